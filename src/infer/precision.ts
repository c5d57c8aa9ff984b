import type { Scalar } from '../program/operations';
import { MEDIUMP, precisionOfType, type Precision } from '../program/precision';
import { resultOf } from '../run/compute';
import { roundFloat } from '../run/primitives';
import { bottomUp, type Term } from '../run/terms';
import { glslDialectOf } from '../syntax/glslDialect';
import { DOUBLE, HALF } from '../syntax/scalarType';
import { textOf } from '../syntax/source';
import { remembered, type Facts } from './facts';
import { addTo } from './graph';
import type { Inputs } from './witness';

// Running a trace at the least precision that its declarations allow.

/** `full` is all that the type holds. A literal has `none`, and takes that of the operation that it is in. */
type Level = Precision | 'full' | 'none';

/** The built-ins whose results are `mediump` in GLSL ES. */
const MEDIUM_RESULT = /^unpack(?:[US]norm4x8|Half2x16)$/;
const CAST_BEFORE = /(\w+)\s*\(\s*$|\(\s*(\w+)\s*\)\s*$/;
const LONGEST_CAST = 32;
const CAST = /^\(?\s*(\w+)/;
const FIXED_STEPS = 256;

function rankOf(level: Level): number {
  return level === 'none'
    ? 0
    : level === 'full'
      ? Infinity
      : level.integerBits + Number(level.float === 'half');
}

function highest(levels: readonly Level[]): Level {
  return levels.reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a), 'none');
}

/** The level that a term has from a declaration or a built-in, whatever it is computed from. */
function statedLevel({ trace }: Facts, term: Term): Level | undefined {
  const { op, type, label, origin, coding, site } = term;
  if (type.kind === 'bool' || op === 'constant') return 'none';
  if (op === 'input') return origin?.texture?.precision?.() ?? 'full';
  if (op === 'encode' || op === 'decode')
    return MEDIUM_RESULT.test(coding!.name ?? '') && glslDialectOf(site.file).target === 'es'
      ? MEDIUMP
      : 'full';
  const holder = label?.how === 'returned' ? trace.routine : label?.holder;
  return holder && (holder.precision?.() ?? 'full');
}

/** A vector's constructor is one operation, so its lanes share a precision. */
function constructorsIn({ trace }: Facts): Map<object, Term[]> {
  const lanes = new Map<object, Term[]>();
  for (const { label, args } of trace.terms)
    if (label?.how === 'part' && label.slot?.index !== undefined) addTo(lanes, label.slot.group, args[0]);
  return lanes;
}

/**
 * In HLSL, a cast that changes only the precision leaves no term, so it is looked for in the text. Any name there
 * but the operation's own may be a macro for a wide type. A literal is wide if it has a suffix.
 */
function isWidened({ site }: Term, operand: Term): boolean {
  const { file, start, brackets } = operand.site;
  if (operand.op === 'constant')
    return operand.type.kind === 'float' && !operand.site.implicit && /f$/i.test(textOf(operand.site));
  const end = brackets?.start ?? start;
  const [, called, cast] = CAST_BEFORE.exec(file.text.slice(Math.max(end - LONGEST_CAST, 0), end)) ?? [];
  const name = called ?? cast;
  const own = site.operator && site.file.text.slice(site.operator.start, site.operator.end);
  return (
    name !== undefined && name !== own && !precisionOfType(name) && (site.file !== file || site.start < start)
  );
}

function levelInHlsl(term: Term, inherited: Level): Level {
  const { op, site, args } = term;
  if (op === 'convert')
    return site.implicit && inherited === 'none'
      ? 'none'
      : (!site.implicit && precisionOfType(CAST.exec(textOf(site))?.[1] ?? '')) || 'full';
  return typeof inherited === 'object' && args.some((operand) => isWidened(term, operand))
    ? 'full'
    : inherited;
}

/** An operation has the highest precision of its operands, and a shift has that of what is shifted. */
const levelFinder = remembered((facts): ((term: Term) => Level) => {
  const known = new Map<Term, Level>();
  const constructors = constructorsIn(facts);
  const operandsOf = (term: Term): readonly Term[] => {
    const { op, args, label } = term;
    if (statedLevel(facts, term)) return [];
    if (op === 'shiftLeft' || op === 'shiftRight' || op === 'extract') return args.slice(0, 1);
    const lanes = label?.how === 'part' && label.slot && constructors.get(label.slot.group);
    return lanes || (op === 'insert' ? args.slice(0, 2) : args);
  };
  const compute = (term: Term): Level => {
    const stated = statedLevel(facts, term);
    if (stated) return stated;
    const level = highest(operandsOf(term).map((operand) => known.get(operand)!));
    if (level === 'none' && term.value === undefined) return 'full';
    return term.site.file.language === 'hlsl' ? levelInHlsl(term, level) : level;
  };
  return (term) => bottomUp(known, term, operandsOf, compute);
});

/** Undefined if the term is sure of all that its type holds. */
export function precisionOf(facts: Facts, term: Term): Precision | undefined {
  const level = levelFinder(facts)(term);
  return typeof level === 'object' && term.type.width === 32 ? level : undefined;
}

/** Some value of the routine is a half, or is declared with less precision than its type has. */
export const hasNarrowValues = remembered((facts): boolean =>
  facts.trace.terms.some((term) =>
    [term, ...term.args].some((each) => each.type === HALF || typeof statedLevel(facts, each) === 'object'),
  ),
);

function narrowed(value: Scalar, { signed }: Term['type'], { float, integerBits }: Precision): Scalar {
  if (typeof value === 'bigint')
    return signed ? BigInt.asIntN(integerBits, value) : BigInt.asUintN(integerBits, value);
  if (float === 'half') return roundFloat(value, HALF);
  return Math.min(Math.max(Math.round(value * FIXED_STEPS) / FIXED_STEPS, -2), 2);
}

/** A literal with all the digits that it is written with. */
function exactConstant({ value, site }: Term): Scalar | undefined {
  if (typeof value !== 'number' || site.implicit) return value;
  const written = Number.parseFloat(textOf(site).replace(/['_]/g, ''));
  return Math.abs(written - value) <= Math.abs(written) * 1e-3 || (value === Infinity && written > 0)
    ? written
    : value;
}

/**
 * `exact` makes every float a double, and `typed` follows the types alone. A device may keep values at their
 * precision and compute with more, which is `stored`, or do both at that precision, which is `least`.
 */
export type Arithmetic = 'exact' | 'typed' | 'stored' | 'least';

export interface Run {
  valueOf(term: Term): Scalar | undefined;
  /** The terms that have been run, each after its operands. */
  readonly terms: ReadonlyMap<Term, unknown>;
  /** Those whose precision or type has changed a value. */
  readonly lossy: readonly Term[];
}

export function runAt(facts: Facts, arithmetic: Arithmetic, inputs: Inputs): Run {
  const values = new Map<Term, Scalar | undefined>();
  const lossy: Term[] = [];
  const operandsOf = (term: Term): readonly Term[] => (inputs.has(term) ? [] : term.args);
  const widened = (term: Term): Term => (term.type.kind === 'float' ? { ...term, type: DOUBLE } : term);
  const precisionAt = (term: Term): Precision | undefined =>
    arithmetic === 'least' || (arithmetic === 'stored' && statedLevel(facts, term))
      ? precisionOf(facts, term)
      : undefined;
  const compute = (term: Term): Scalar | undefined => {
    const precision = precisionAt(term);
    const cut = (value: Scalar | undefined, type: Term['type']): Scalar | undefined => {
      const result = precision && value !== undefined ? narrowed(value, type, precision) : value;
      if (!Object.is(result, value)) lossy.push(term);
      return result;
    };
    const given = inputs.get(term);
    if (given !== undefined && term.type.kind !== 'float') return cut(BigInt(given), term.type);
    if (given !== undefined)
      return arithmetic === 'exact' ? Number(given) : cut(roundFloat(Number(given), term.type), term.type);
    if (!term.args.length) return arithmetic === 'exact' ? exactConstant(term) : term.value;
    const operands = term.args.map((arg) =>
      arg.type === term.type && term.op !== 'decode' ? cut(values.get(arg), arg.type) : values.get(arg),
    );
    const result = resultOf(arithmetic === 'exact' ? widened(term) : term, operands);
    return cut(result, term.type);
  };
  return { valueOf: (term) => bottomUp(values, term, operandsOf, compute), terms: values, lossy };
}
