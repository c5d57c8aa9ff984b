import { endOf, rangeBits } from '../codec/bits';
import { decodeField } from '../codec/decode';
import { floatFormatOf } from '../codec/floats';
import { isNormalised } from '../codec/integers';
import type { BitRange, Field } from '../codec/layout';
import { replayer } from '../run/compute';
import { identityOf, placeOf, type Term } from '../run/terms';
import { hasMeaning, sampleCodes, scaledField, scaleWidthOf, type NotedField } from './fields';
import type { Graph } from './graph';
import { applied, composed, IDENTITY, linearStep, scaleOf, type Linear } from './linear';
import type { FieldRead } from './reads';

/** A value that is a field's code, scaled, moved and perhaps clamped. */
export interface Stage {
  readonly term: Term;
  readonly signed: boolean;
  readonly form: Linear;
  readonly least: number;
  readonly most: number;
  /** The constant of the step that led here. */
  readonly factor?: Term;
}

/** What a field is read as. It has been confirmed by running. */
export interface Meaning extends NotedField {
  /** The value that the field describes. */
  readonly term: Term;
  /** Each step of its arithmetic that is linear, also after `term`. */
  readonly stages: readonly Stage[];
}

/** Runs the code that reads a field, on the word that holds a code there and `around` elsewhere. */
export function runOnWord({ word }: Pick<FieldRead, 'word'>, value: bigint): (term: Term) => number {
  const { plain } = word;
  const identity = plain.value === undefined && plain.op !== 'input' ? identityOf(plain) : undefined;
  const isWord = (term: Term): boolean =>
    term === plain ||
    (term.op === plain.op &&
      term.type === plain.type &&
      (identity
        ? identityOf(term) === identity
        : term.value !== undefined && term.value === plain.value && placeOf(term) === placeOf(plain)));
  const run = replayer((term) => (isWord(term) ? value : undefined));
  return (term) => Number(run(term) ?? NaN);
}

interface Sample {
  readonly word: bigint;
  readonly code: bigint;
  readonly valueOf: (term: Term) => number;
}

/** The other bits are all clear or all set by turns, to show that they don't count. */
function samplesOf(read: FieldRead, range: BitRange): Sample[] {
  return sampleCodes(range.width).map((code, index) => {
    const others =
      index % 2
        ? ~rangeBits(read) &
          rangeBits({ offset: 0, width: read.word.type.kind === 'float' ? 32 : read.word.type.width })
        : 0n;
    const word = (code << BigInt(range.offset)) | others;
    return { word, code, valueOf: runOnWord(read, word) };
  });
}

/** Whether a value is the field's code, signed or not, perhaps left at its position. */
function codeStage(
  term: Term,
  { width, position }: FieldRead,
  samples: readonly Sample[],
): Stage | undefined {
  for (const multiplier of new Set([2 ** position, 1])) {
    for (const signed of width > 1 ? [false, true] : [false]) {
      const holds = samples.every(
        ({ code, valueOf }) =>
          valueOf(term) === Number(signed ? BigInt.asIntN(width, code) : code) * multiplier,
      );
      if (holds) return { term, signed, form: { ...IDENTITY, multiplier }, least: -Infinity, most: Infinity };
    }
  }
  return undefined;
}

function nextStage(last: Stage, term: Term): Stage | undefined {
  const step = linearStep(term, ({ plain }) => plain === last.term);
  if (!step) return undefined;
  const [least, most] = [last.least, last.most].map((limit) => applied(step, limit)).sort((a, b) => a - b);
  const form = composed(last.form, step);
  return {
    term,
    signed: last.signed,
    form,
    least: Math.max(least, step.least ?? least),
    most: Math.min(most, step.most ?? most),
    factor: step.factor,
  };
}

function stagesOf(read: FieldRead, samples: readonly Sample[]): Stage[] {
  let stages: Stage[] = [];
  for (const term of read.chain) {
    const last = stages.at(-1);
    const scaled = last !== undefined && !Number.isInteger(scaleOf(last.form));
    const next = last && nextStage(last, term);
    // A cast, a test or a trick with the sign may make the code anew, which only running can tell.
    const anew =
      !scaled && (!next || (term.op === 'convert' && term.type.kind === 'int'))
        ? codeStage(term, read, samples)
        : undefined;
    if (anew && (!next || anew.signed !== next.signed)) stages = [anew];
    else if (next) stages.push(next);
    else if (scaled) break;
  }
  return stages;
}

/** The value is stored, returned or handed on, and is not just a step in an expression. */
function isKept(graph: Graph, term: Term): boolean {
  return graph.labelsOn(term).some(({ label }) => {
    const { how, name, bounds } = label!;
    return how === 'write'
      ? name !== undefined
      : !bounds && ['part', 'result', 'returned', 'passed'].includes(how);
  });
}

function close(actual: number, expected: number, reach: number, { type }: Term): boolean {
  if (Number.isNaN(expected) || !Number.isFinite(expected)) return Object.is(actual, expected);
  return (
    Math.abs(actual - expected) <= (type.kind !== 'float' ? 0 : reach * (type.width === 16 ? 2e-3 : 2e-6))
  );
}

/** Whether decoding by a field gives what the code does. The spare code of an snorm may go unclamped. */
function agrees(
  field: Field,
  stage: Pick<Stage, 'term' | 'least' | 'most'>,
  samples: readonly Sample[],
): boolean {
  const expected = samples.map(({ word }) =>
    Math.min(Math.max(decodeField(field, word), stage.least), stage.most),
  );
  const reach = field.kind === 'float' ? 0 : Math.max(...expected.map(Math.abs));
  const spare = field.kind === 'snorm' ? 1n << BigInt(field.width - 1) : undefined;
  return samples.every(
    ({ code, valueOf }, index) =>
      code === spare || close(valueOf(stage.term), expected[index], reach, stage.term),
  );
}

/** The clamp, if it changes any value of the field. */
function limitsOf(
  field: Field,
  { least, most }: Stage,
  samples: readonly Sample[],
): readonly [number, number] | undefined {
  const values = samples.map(({ word }) => decodeField(field, word));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const slack = (high - low) * 1e-7;
  return least > low + slack || most < high - slack
    ? [Math.max(least, low), Math.min(most, high)]
    : undefined;
}

function fieldAt(read: FieldRead, stage: Stage, samples: readonly Sample[]): NotedField | undefined {
  const { form, signed } = stage;
  // `rgb >> 16` over 255 is a byte, on the assumption that the word holds no more.
  const scaleWidth = read.open ? scaleWidthOf(form.divisor) : 0;
  const range =
    scaleWidth > 1 && scaleWidth < read.width - 1 ? { offset: read.offset, width: scaleWidth } : read;
  const { field, note } = scaledField('', range, signed && range === read, form);
  const tried = range === read ? samples : samplesOf(read, range);
  if (!agrees(field, stage, tried)) return undefined;
  return {
    field,
    note: { ...note, limits: limitsOf(field, stage, tried), assumedWidth: range !== read || undefined },
  };
}

/** A float that a built-in decodes. The top of a half without its sign is an unsigned small float. */
function floatField({ term, decoded, offset, width, position }: FieldRead): Field | undefined {
  if (decoded) return { ...decoded, name: '', offset };
  const ofHalf = term.coding!.layout.fields[term.lane!];
  const float =
    ofHalf.kind === 'float' && ofHalf.width === 16 && endOf({ offset: position, width }) === 15
      ? floatFormatOf(width, false)
      : undefined;
  return float && { name: '', offset, width, kind: 'float', float };
}

/** Whether more than a plain test, cast or index follows the value that a field describes. */
function goesOn(graph: Graph, term: Term): boolean {
  const users = new Set(graph.usersOf(term));
  for (const user of users) {
    if (user.op === 'convert') for (const next of graph.usersOf(user)) users.add(next);
    else if (user.type.kind === 'float' && user.op !== 'select') return true;
  }
  return false;
}

/** From 0 or −1 to 1. */
function isPlainNorm(field: Field): boolean {
  return (
    field.kind !== 'float' &&
    isNormalised(field) &&
    ['1,0', '2,-1'].includes(`${field.scale ?? 1},${field.bias ?? 0}`)
  );
}

export function meaningOf(graph: Graph, read: FieldRead): Meaning | undefined {
  const samples = samplesOf(read, read);
  const { term, offset, width, position } = read;
  const builtin = term.op === 'decode' && term.type.kind === 'float';
  const own = builtin ? floatField(read) : undefined;
  const unclamped = { term, least: -Infinity, most: Infinity };
  if (own && agrees(own, unclamped, samples))
    return { field: own, note: { continues: goesOn(graph, term) }, term, stages: [] };
  const stages = builtin ? [] : stagesOf(read, samples);
  const raw = (signed: boolean, at: Term): Meaning => ({
    field: { name: '', offset, width, kind: signed ? 'sint' : 'uint' },
    note: { continues: builtin || goesOn(graph, at) },
    term: at,
    stages,
  });
  if (!stages.length) return builtin ? raw(false, term) : undefined;
  const fields = stages.map((stage, index) => {
    const clamped = stage.least > -Infinity || stage.most < Infinity;
    const inPlace = scaleOf(stage.form) === 2 ** position && !stage.form.bias && !clamped;
    return index === 0 || inPlace ? undefined : fieldAt(read, stage, samples);
  });
  // The value that the code keeps is the field. If that is a bare integer, a later scale still shows what it means.
  const kept = stages.findLastIndex((stage) => isKept(graph, stage.term));
  const later = (test: (field: Field) => boolean): number =>
    fields.findLastIndex((each, index) => index > kept && each && test(each.field));
  const scaled = fields[kept] && hasMeaning(fields[kept].field);
  const chosen = (scaled ? [] : [later(isPlainNorm), later(hasMeaning)]).find((index) => index >= 0) ?? kept;
  const noted = fields[chosen];
  // A field that is only moved to the top of a signed word is not thereby signed.
  if (!noted) return raw(stages[0].signed && scaleOf(stages[0].form) === 1, stages[0].term);
  const { term: value } = stages[chosen];
  return {
    field: noted.field,
    note: { ...noted.note, continues: goesOn(graph, value) },
    term: value,
    stages,
  };
}
