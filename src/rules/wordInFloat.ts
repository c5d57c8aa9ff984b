import { bitLength, endOf, lowBits, stretchesOf } from '../codec/bits';
import type { Facts } from '../infer/facts';
import { ancestorsOf, callOf, isOwn, type Graph } from '../infer/graph';
import { isMixed } from '../infer/mixing';
import { halfNamed, namesColourChannel, pairOf } from '../infer/names';
import { isAdrift, sourceOf } from '../infer/packed';
import { consumersOf, restsOnGuess, unconverted } from '../infer/provenance';
import type { FieldRead } from '../infer/reads';
import { tryOut } from '../infer/witness';
import { labelsBehind, writeOf, type FieldWrite } from '../infer/writes';
import type { Term } from '../run/terms';
import { FLOAT } from '../syntax/scalarType';
import type { Check, Report, Surroundings } from './rule';
import { hexWord, isReachable, reportAt } from './text';

const EXPONENT = 0x7f800000n;
const SIGNIFICANT_BITS = 24;
const SAMPLE = 0xff336699n;
const ADVICE = 'An integer type would keep every bit.';

/** A word of several fields, and the term that finishes it. */
interface Packed {
  readonly writes: readonly FieldWrite[];
  readonly made: Term;
  readonly byBuiltin: boolean;
}

function packedIn(facts: Facts, value: Term): Packed | undefined {
  if (value.value !== undefined) return undefined;
  const bare = unconverted(value);
  if (bare.op === 'encode') {
    const { name, by, layout } = bare.coding!;
    const isPacker = Boolean(name) && by === 'builtin' && layout.fields.length > 1 && layout.width === 32;
    return isPacker ? { writes: [], made: bare, byBuiltin: true } : undefined;
  }
  const shape = facts.shapeOf(value);
  if (!shape?.joins.some(({ op }) => op === 'or' || op === 'insert')) return undefined;
  const writes = shape.pieces.map(writeOf).sort((a, b) => a.offset - b.offset);
  const distinct = [sourceOf, ({ offset }: FieldWrite) => offset].every(
    (keyOf) => new Set<unknown>(writes.map((write) => keyOf(write))).size === writes.length,
  );
  return writes.length > 1 && distinct && !writes.some((write) => isAdrift(write) || isMixed(write.word))
    ? { writes, made: shape.joins[shape.joins.length - 1], byBuiltin: false }
    : undefined;
}

/** Code that computes with the float means it as a number. */
function isComputedWith(graph: Graph, float: Term): boolean {
  const forms = new Set([float]);
  for (const form of forms)
    for (const user of consumersOf(graph, form)) {
      if (user.op === 'select') forms.add(user);
      else if (user.op !== 'encode' || user.args.length > 1 || user.coding!.layout.width !== 32) return true;
    }
  return false;
}

/** A function of the file that calls this one computes with the float. */
function isComputedWithByCaller({ all }: Surroundings, { site, op }: Term): boolean {
  const isSame = (term: Term): boolean =>
    term.op === op && term.site.file === site.file && term.site.start === site.start;
  return all.some(({ graph }) =>
    graph.operations.some((term) => term.frame && isSame(term) && isComputedWith(graph, term)),
  );
}

function isFloatBits({ op, args, coding }: Term): boolean {
  return op === 'encode' && args.length === 1 && coding!.layout.width === 32;
}

/** A function of the file spreads the float that it is given over four bytes, so four bytes may be a float. */
function storesFloatsAsBytes({ all }: Surroundings): boolean {
  const spreads = (reads: readonly FieldRead[]): boolean => {
    const word = unconverted(reads[0].word);
    const origin = isFloatBits(word) ? word.args[0].plain.origin : undefined;
    const bytes = new Set(reads.flatMap(({ offset, width }) => (width === 8 ? offset : [])));
    return origin?.parameter !== undefined && !origin.owner && bytes.size === 4;
  };
  return all.some(({ reads }) => reads.some(spreads));
}

/** A function that is named as a decoder returns the float, so it is what the bytes stand for. */
function isDecoded({ trace, graph }: Facts, float: Term): boolean {
  const name = float.frame ? float.frame.callee?.name : trace.routine?.name;
  const isResult = graph
    .labelsOn(float)
    .some(({ label }) => label!.how === 'returned' || label!.name === name);
  return isResult && pairOf(name ?? '')?.unpacks === true;
}

function hasFourFields({ writes, made }: Packed): boolean {
  return (made.coding?.layout.fields ?? writes).length === 4;
}

function isRaw({ quantising, encoded }: FieldWrite): boolean {
  return !quantising.rounding && !encoded;
}

function namesOf({ quantising }: FieldWrite): string[] {
  return labelsBehind(quantising.path).flatMap(({ name }) => name ?? []);
}

/** The sign, exponent and fraction of a float are being put together, or its bytes or halves put back. */
function buildsFloat(writes: readonly FieldWrite[]): boolean {
  if (writes.some(({ offset }) => offset === 23 || offset === 31)) return true;

  if (writes.some(({ word }) => ancestorsOf(word).some(isFloatBits))) return true;
  const step = 32 / writes.length;
  if (!writes.every((write, index) => write.offset === index * step && isRaw(write))) return false;
  if (step === 8) return writes.filter((write) => namesOf(write).some(namesColourChannel)).length < 3;
  return step === 16 && writes.every((write) => namesOf(write).some(halfNamed));
}

/** The bits that a word can have, and those that it always has. */
function bitsOf({ graph }: Facts, word: Term): { readonly possible: bigint; readonly ones: bigint } {
  const { zeros = 0n, ones = 0n } = graph.boundsOf(unconverted(word)).bits ?? {};
  return { possible: ~zeros & lowBits(32), ones: ones & lowBits(32) };
}

function checkBitCast(facts: Facts, term: Term, { writes, byBuiltin }: Packed): Report | undefined {
  const [word] = term.args;
  const { possible, ones } = bitsOf(facts, word);
  if (!byBuiltin && buildsFloat(writes)) return undefined;
  const nan = Number.isNaN(tryOut(term, [[word, possible]]));
  if (!nan && ones & EXPONENT) return undefined;
  const example = nan
    ? `${hexWord(possible)} is a NaN, whose bits may be altered`
    : `${hexWord(possible & ~EXPONENT)} is a subnormal, which may be flushed to 0`;
  return reportAt(term, `This packed word travels as a float, and as a float ${example}. ${ADVICE}`);
}

function checkConversion(facts: Facts, term: Term, { writes }: Packed): Report | undefined {
  const [word] = term.args;
  const { possible, ones } = bitsOf(facts, word);
  const top = writes.at(-1);
  // A top field with no mask may be as small as one bit.
  const end = !top
    ? bitLength(possible)
    : Math.max(top.proven ? endOf(top) : top.offset + 1, bitLength(ones));
  const start = stretchesOf(possible).at(0)?.offset ?? end;
  if (end - start <= SIGNIFICANT_BITS || (term.site.implicit && restsOnGuess(term))) return undefined;
  const sample = (SAMPLE & possible) | ones | (1n << BigInt(start)) | (1n << BigInt(Math.min(end, 32) - 1));
  const stored = BigInt.asUintN(32, BigInt(tryOut(term, [[word, sample]]) ?? sample));
  return stored === sample
    ? undefined
    : reportAt(
        term,
        `A float keeps ${SIGNIFICANT_BITS} significant bits, so the packed word ${hexWord(sample)} is stored as ${hexWord(stored)}. ${ADVICE}`,
      );
}

export const wordInFloat: Check = (facts, surroundings) =>
  facts.graph.operations.flatMap((term) => {
    const { op, type, args, coding } = term;
    if (type !== FLOAT || !isReachable(term)) return [];
    const field = op === 'decode' ? coding!.layout.fields[0] : undefined;
    const casts = field?.kind === 'float' && field.width === 32 && coding!.layout.width === 32;
    const packed = (casts || (op === 'convert' && args[0].type.kind === 'int')) && packedIn(facts, args[0]);
    if (
      !packed ||
      (!isOwn(term) && callOf(packed.made) === callOf(term)) ||
      isComputedWith(facts.graph, term)
    )
      return [];
    const report = (casts ? checkBitCast : checkConversion)(facts, term, packed);
    if (!report || (isOwn(term) && isComputedWithByCaller(surroundings, term))) return [];
    const mayBeOwnBytes = casts && hasFourFields(packed);
    return mayBeOwnBytes && (isDecoded(facts, term) || storesFloatsAsBytes(surroundings)) ? [] : report;
  });
