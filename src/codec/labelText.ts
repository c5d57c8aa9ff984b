import { bitLength, lowBits } from './bits';
import { codeRange, isPlainInteger } from './integers';
import type { Field, IntegerField, Label, Labels } from './layout';
import { hex } from './print';
import { NAME, quote, type LayoutError } from './textRules';

/** `flags(…)` or `enum(…)`, also while its last bracket is still to be typed. */
export const LABEL_LIST = /(?<![^\s,;])(?:flags|enum)\s*\((?:[^()]|\([^()]*\))*\)?/gi;
/** Spaces may stand around the operators in one label. */
const LABEL = /[^\s,;|](?:[^\s,;|]|\s+(?=[=/<])|(?<=[=/<])\s+(?![\s,;|]))*/g;
const INTEGER = String.raw`(0x[\da-f]+|0b[01]+|[1-9]\d*|0)u?l{0,2}`;
const CODE = new RegExp(`^([-−]?)${INTEGER}(?:<<(\\d\\d?)u?)?$`, 'i');

function readCode(text: string): bigint | undefined {
  const [, sign, digits, shift = 0] = CODE.exec(text.replace(/[()]/g, '')) ?? [];
  return digits ? (sign ? -1n : 1n) * (BigInt(digits) << BigInt(shift)) : undefined;
}

/** The code of a label that gives none: the next number, or the bit above those of the label before. */
function nextCode(kind: Labels['kind'], previous?: Label): bigint {
  if (kind === 'enum') return BigInt(previous?.code ?? -1) + 1n;
  return 1n << BigInt(bitLength(BigInt(previous?.mask ?? previous?.code ?? 0)));
}

/** A label, or what is wrong with it. */
function readLabel(
  text: string,
  field: IntegerField,
  kind: Labels['kind'],
  previous?: Label,
): Label | string {
  const [, name, codeText, maskText] = /^([^=]*)(?:=([^/]*)(?:\/(.*))?)?$/.exec(text) as unknown as [
    string,
    string,
    string?,
    string?,
  ];
  if (!NAME.test(name)) return 'write it as NAME or NAME=4, and do not start a name with a digit';
  const code = codeText === undefined ? nextCode(kind, previous) : readCode(codeText);
  const mask = maskText === undefined ? code : readCode(maskText);
  if (code === undefined || mask === undefined) return 'its value is a whole number, such as 4, 0x10 or 1<<4';
  const { min, max } = kind === 'enum' ? codeRange(field) : { min: 0n, max: lowBits(field.width) };
  const outside = [code, mask].find((value) => value < min || value > max);
  if (outside !== undefined) return `${outside} does not fit in ${field.kind}${field.width}`;
  if (maskText === undefined) return { name, code: String(code) };
  if (kind === 'enum') return 'only a name in flags(…) takes a mask';
  if (!mask || code & ~mask) return 'its value must lie within its mask';
  return { name, code: String(code), mask: String(mask) };
}

/** Gives a field the labels of the list that follows it, which stands at `start` in the layout's text. */
export function withLabelText(field: Field | undefined, list: string, start: number): Field | LayoutError {
  const kind = /^f/i.test(list) ? 'flags' : 'enum';
  const whole = (message: string): LayoutError => ({ message, start, end: start + list.length });
  if (!field || field.kind === 'float' || !isPlainInteger(field) || field.labels) {
    return whole(`Labels follow a uint or sint field with no scale, as in mode:uint2 ${kind}(A, B).`);
  }
  if (list.split('(').length !== list.split(')').length) return whole('A closing bracket is missing.');
  const opening = list.indexOf('(') + 1;
  const names: Label[] = [];
  let previous: Label | undefined;
  for (const { 0: written, index } of list.slice(opening, -1).matchAll(LABEL)) {
    const label = readLabel(written.replace(/\s/g, ''), field, kind, previous);
    if (typeof label === 'string' || names.some(({ name }) => name === label.name)) {
      const problem = typeof label === 'string' ? label : 'an earlier label has the same name';
      const at = start + opening + index;
      return { message: `Label ${quote(written)}: ${problem}.`, start: at, end: at + written.length };
    }
    if (label.name !== '_') names.push(label);
    previous = label;
  }
  return names.length
    ? { ...field, labels: { kind, names } }
    : whole(`Give some names, as in ${kind}(A, B).`);
}

/** As layout text spells them, with only the values that don't follow from the order. */
export function printLabelText({ kind, names }: Labels): string {
  const number = (text: string): string => (kind === 'flags' ? hex(BigInt(text), 0) : text);
  const parts = names.map(({ name, code, mask }, index) => {
    if (mask !== undefined) return `${name}=${number(code)}/${number(mask)}`;
    return BigInt(code) === nextCode(kind, names[index - 1]) ? name : `${name}=${number(code)}`;
  });
  return `${kind}(${parts.join(', ')})`;
}
