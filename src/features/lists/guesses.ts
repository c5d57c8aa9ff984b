import { quote } from '../../codec/fieldText';
import type { Choices, Notation } from './choices';
import type { Column, List } from './list';

export function chosenColumn({ columns, likeliest }: List, choices: Choices): Column {
  return columns.find(({ name }) => name === choices.column) ?? columns[likeliest];
}

/** A phrase for each thing that the reader settled because the user had not. */
export function guessesOf(
  list: List,
  choices: Choices,
  notation: Notation | undefined,
  isMatched: boolean = false,
): string[] {
  const { form, separator, headerRow, element } = list;
  const { name } = chosenColumn(list, choices);
  const phrases = [
    !choices.form && form,
    !choices.separator &&
      separator &&
      (separator === 'none' ? 'one cell a row' : `${separator}s between cells`),
    choices.headerRow === undefined &&
      headerRow !== undefined &&
      (headerRow ? `header in row ${headerRow}` : 'no header'),
    !choices.element && element && (element === 'word' ? 'each value is one word' : `${element} elements`),
    isMatched &&
      (headerRow === 0 ? 'a column for each member, in order' : 'columns matched to members by name'),
    !isMatched && choices.column !== name && list.columns.length > 1 && `column ${quote(name)}`,
    !choices.notation && notation && (notation === 'float' ? 'floats' : `${notation} without 0x`),
  ];
  return phrases.filter((phrase) => typeof phrase === 'string');
}
