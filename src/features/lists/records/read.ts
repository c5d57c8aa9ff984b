import type { RecordShape } from '../../../codec/record';
import type { Choices } from '../choices';
import { chosenColumn } from '../guesses';
import { type Failure, type List, orFailure } from '../list';
import { rowsFromTable } from './fromTable';
import { matchColumns } from './match';
import { chosenRowKind, type RecordRows, rowsIn } from './rows';

/** A table's columns are matched to the members, unless one was chosen to be read as memory. */
export function readRecords(list: List, record: RecordShape, choices: Choices): RecordRows | Failure {
  const kind = chosenRowKind(record, choices);
  const isChosen = list.columns.some(({ name }) => name === choices.column);
  const matches = isChosen ? [] : matchColumns(list, kind.shape);
  return orFailure(() =>
    matches.length > 0
      ? rowsFromTable(list, kind, matches, choices.notation)
      : rowsIn(chosenColumn(list, choices).load(choices.notation), record, choices),
  );
}
