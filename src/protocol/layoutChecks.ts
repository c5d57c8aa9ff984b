import { endOf } from '../codec/bits';
import { matchFormat } from '../codec/catalogue';
import { KINDS, parseFields } from '../codec/fieldText';
import type { Field, FloatField, IntegerField, Label, Labels } from '../codec/layout';
import { printKind } from '../codec/print';
import { type Check, hasShape, isBoolean, isText, listOf, oneOf, optional, whole } from './checks';
import type { InspectedNote, NotedLayout } from './inspectRequest';

export const isTexts = listOf(isText);
export const isNotes = listOf((note) =>
  hasShape<InspectedNote>(note, {
    assumedWidth: optional(isBoolean),
    continues: optional(isBoolean),
    limits: optional(isTexts),
  }),
);
const isCode: Check = (value) => typeof value === 'string' && /^-?\d{1,20}$/.test(value);

function isLabels(data: unknown): boolean {
  const isLabel: Check = (label) =>
    hasShape<Label>(label, { name: isText, code: isCode, mask: optional(isCode) });
  return hasShape<Labels>(data, { kind: oneOf('enum', 'flags'), names: listOf(isLabel) });
}

/** One of the floats that layout text can name. */
function isKnownFloat(field: FloatField): boolean {
  const parsed = parseFields(`x:${printKind(field)}`);
  const [known]: readonly (Field | undefined)[] = 'fields' in parsed ? parsed.fields : [];
  return (
    known?.kind === 'float' &&
    known.width === field.width &&
    Object.entries(known.float).every(([key, value]) => Reflect.get(field.float, key) === value)
  );
}

function isField(data: unknown): boolean {
  const range = { name: isText, offset: whole(0), width: whole(1) };
  if (
    hasShape<FloatField>(data, {
      ...range,
      kind: oneOf('float'),
      float: (float) => hasShape<object>(float, {}),
    })
  )
    return isKnownFloat(data);
  return hasShape<IntegerField>(data, {
    ...range,
    kind: oneOf(...KINDS.filter((kind) => !kind.endsWith('float'))),
    scale: optional((scale) => Number.isFinite(scale) && scale !== 0),
    bias: optional(Number.isFinite),
    labels: optional(isLabels),
  });
}

/** Whether the decoders can be given it. */
export function isLayout(data: unknown): boolean {
  return (
    hasShape<NotedLayout>(data, {
      id: optional(isText),
      width: whole(1, 64),
      fields: listOf(isField, 1, 64),
      step: optional(isText),
      notes: optional(isNotes),
      unresolved: optional(isTexts),
    }) &&
    data.fields.every((field) => endOf(field) <= data.width) &&
    // A step reads its fields by position, as the catalogue's formats have them.
    (!data.step || [16, 32].some((width) => matchFormat({ ...data, width })))
  );
}
