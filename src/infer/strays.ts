import { endOf, overlaps, rangeBits, stretchesOf } from '../codec/bits';
import type { BitRange } from '../codec/layout';
import type { Term } from '../run/terms';
import type { Facts } from './facts';
import { hasMeaning } from './fields';
import { callOf, groupBy, isOwn } from './graph';
import { scaleOf } from './linear';
import { isCompared, isMixed, mixes, usersOfForms } from './mixing';
import { namesOneNumber, namesSeparateField } from './names';
import { isAdrift, sourceOf, type PackedWord } from './packed';
import { unconverted } from './provenance';
import type { FieldRead } from './reads';
import { familyOf, givenName } from './unpacked';
import { wordWidth } from './windows';
import type { FieldWrite } from './writes';

// A field or a flag that lies wholly on another's bits. Code may look at a part of a field on purpose, so it
// counts only where the word has a place for it.

export interface Stray<Field extends BitRange> {
  readonly inner: Field;
  readonly outer: Field;
}

/** An empty place among the other fields that it would fill, or else their only gap, if that is wider and is beside the field that it lies in. */
type Vacancy = 'exact' | 'beside';

function holds(outer: BitRange, inner: BitRange): boolean {
  return outer.offset <= inner.offset && endOf(inner) <= endOf(outer);
}

function vacancyFor(
  { inner, outer }: Stray<BitRange>,
  others: readonly BitRange[],
  width: number,
): Vacancy | undefined {
  const taken = others.reduce((bits, other) => bits | rangeBits(other), 0n);
  const gaps = stretchesOf(~taken & rangeBits({ offset: 0, width }));
  if (gaps.some((gap) => gap.width === inner.width)) return 'exact';
  const [gap, ...more] = gaps;
  const isBeside = gap && (gap.offset === endOf(outer) || endOf(gap) === outer.offset);
  return isBeside && !more.length && gap.width > inner.width ? 'beside' : undefined;
}

/** The one field that lies in another. Several are a second view of the same bits. `fields` are in the code's order. */
function soleStray<Field extends BitRange>(
  fields: readonly Field[],
): (Stray<Field> & { others: Field[] }) | undefined {
  const pairs = fields.flatMap((later, index) =>
    fields.slice(0, index).flatMap((earlier) => (overlaps(earlier, later) ? [[earlier, later]] : [])),
  );
  if (pairs.length !== 1) return undefined;
  const [outer, inner] = holds(pairs[0][0], pairs[0][1]) ? pairs[0] : pairs[0].toReversed();
  return holds(outer, inner)
    ? { inner, outer, others: fields.filter((field) => field !== inner) }
    : undefined;
}

/** The two values go into one operation, as a magnitude and its sign do. */
function areCombined({ graph }: Facts, a: FieldRead, b: FieldRead): boolean {
  const next = ({ chain }: FieldRead): Term[] =>
    chain.flatMap((term) => [term, ...graph.usersOf(term).slice(0, 16)]);
  const afterA = new Set(next(a));
  return next(b).some((term) => afterA.has(term));
}

function isMisplaced(
  { graph, meaningOf }: Facts,
  { inner, outer }: Stray<FieldRead>,
  vacancy: Vacancy,
  others: number,
  inOneValue: boolean,
): boolean {
  const [name, outerName] = [inner, outer].map((read) => givenName(graph, read, false));
  const namedApart = name !== undefined && outerName !== undefined && namesSeparateField(name, outerName);
  // A struct or a function may offer one field both whole and in part. The lanes of a vector are on a par.
  const areLanes = inOneValue && !name && !outerName;
  // Masks that grow from one bit give prefixes, and the top or bottom bit of a field is its sign or its parity.
  if (others === 1)
    return (
      inOneValue &&
      inner.offset > outer.offset &&
      (namedApart || (areLanes && vacancy === 'exact' && inner.width > 1))
    );
  if (vacancy === 'exact' || namedApart) return true;
  // A vector may repeat a lane, but two members don't hold one flag in the same way.
  const [steps, outerSteps] = [inner, outer].map(({ chain }) => chain.map(({ op }) => op).join());
  if (inner.width === outer.width)
    return inOneValue && !areLanes && inner.width === 1 && steps === outerSteps;
  const field = meaningOf(outer)?.field;
  const isEndBit = inner.width === 1 && (inner.offset === outer.offset || endOf(inner) === endOf(outer));
  return (areLanes && (!isEndBit || others > 2)) || (field !== undefined && hasMeaning(field));
}

function strayAmong(facts: Facts, reads: readonly FieldRead[], inOneValue: boolean): Stray<FieldRead>[] {
  const stray = soleStray(reads);
  if (!stray) return [];
  const { inner, outer, others } = stray;
  if (callOf(inner.term) !== undefined && callOf(inner.term) === callOf(outer.term)) return [];
  // A field with no mask may end anywhere, and one that is cut from another is a part of that.
  if (outer.open && outer.width > inner.width) return [];
  if (inner.operations.includes(outer.term) || areCombined(facts, inner, outer)) return [];
  const vacancy = vacancyFor(stray, others, Math.max(wordWidth(inner.word.type), ...reads.map(endOf)));
  return vacancy && isMisplaced(facts, stray, vacancy, others.length, inOneValue) ? [stray] : [];
}

/** Siblings are the parts of one vector, array or struct, or else all the reads that are kept. */
export function strayReads(facts: Facts, reads: readonly FieldRead[]): Stray<FieldRead>[] {
  const { graph } = facts;
  return groupBy(reads, ({ term }) => term.guard).flatMap((together) => {
    const families = groupBy(together, (read) => familyOf(graph, read));
    const found = families.flatMap((family) =>
      familyOf(graph, family[0]) ? strayAmong(facts, family, true) : [],
    );
    const kept = together.filter((read) => familyOf(graph, read) ?? givenName(graph, read, false));
    // A variable that is assigned again holds one reading after another.
    const alone = kept.filter((read) => !familyOf(graph, read));
    const apart = new Set(alone.map((read) => givenName(graph, read, false))).size === alone.length;
    return found.length || !apart ? found : strayAmong(facts, kept, false);
  });
}

/** The constant that a flag sets, or the test itself where that is shifted into place. */
export function flagOf({
  flag,
  word,
  width,
}: FieldWrite): { readonly test: Term; readonly constant?: Term; readonly when: boolean } | undefined {
  if (width !== 1) return undefined;
  if (flag) return { test: word.plain, ...flag };
  const value = unconverted(word);
  if (value.type.kind === 'bool') return { test: value, when: true };
  const [test, whenTrue, whenFalse] = value.args;
  if (value.op !== 'select' || whenTrue.value === undefined || whenFalse.value === undefined)
    return undefined;
  return { test: test.plain, constant: whenTrue.value ? whenTrue : whenFalse, when: Boolean(whenTrue.value) };
}

/** The names that a flag's constant goes by, its own first. */
export function namesOfFlag(write: FieldWrite): string[] {
  const names: string[] = [];
  for (
    let term = flagOf(write)?.constant;
    term;
    term = term.op === 'convert' || term.op === 'copy' ? term.args[0] : undefined
  )
    if (term.label?.name && term.label.fixed) names.push(term.label.name);
  return names;
}

/** A scale, a clamp, a built-in or a name shows that a write fills its bits with one number, and not with flags. */
function isNumber({ quantising, encoded, name }: FieldWrite): boolean {
  if (encoded) return encoded.kind !== 'float';
  const scaled = quantising.rounding !== undefined && scaleOf(quantising.form) > 1;
  return scaled || quantising.path.some(({ plain }) => plain.op === 'min') || namesOneNumber(name);
}

function isStrayWrite(
  word: PackedWord,
  { inner, outer }: Stray<FieldWrite>,
  others: readonly FieldWrite[],
): boolean {
  const vacancy = vacancyFor({ inner, outer }, others, word.width);
  if (flagOf(inner) && flagOf(outer)) {
    const [own, theirs] = [namesOfFlag(inner), namesOfFlag(outer)];
    // Two causes may set one flag. Then they name it alike.
    if (own.length || theirs.length)
      return own.length > 0 && theirs.length > 0 && !own.some((name) => theirs.includes(name));
    return vacancy !== undefined && others.length > 1;
  }
  // Bounds that arithmetic happens to have are loose.
  const isStated =
    outer.encoded ||
    outer.quantising.rounding ||
    ['input', 'convert', 'decode', 'min'].includes(outer.word.plain.op);
  if (!outer.proven || !isStated || !inner.proven || inner.width === outer.width) return false;
  if (flagOf(inner)) return isNumber(outer) || (vacancy === 'exact' && others.length > 1);
  // One part of a field may be overwritten, unless the code has only just inserted that field.
  const overwrites =
    inner.join!.op === 'insert' && outer.join?.op === 'insert' && inner.offset > outer.offset;
  return inner.shift < 0 && (vacancy !== undefined || overwrites);
}

export function strayWrites({ graph }: Facts, word: PackedWord): Stray<FieldWrite>[] {
  const { writes, firm, term } = word;
  if (!firm || writes.some(isAdrift) || usersOfForms(graph, term).some(mixes)) return [];
  // A word that is only added to is taken as it comes, and a field with no mask ends where the next begins.
  const fields = writes.flatMap((write, index) => {
    const room =
      (writes.slice(index).find(({ offset }) => offset > write.offset)?.offset ?? word.width) - write.offset;
    return write.proven ? write : write.shift < 0 ? { ...write, width: Math.min(write.width, room) } : [];
  });
  const stray = soleStray(fields.toSorted((a, b) => (a.operand?.id ?? 0) - (b.operand?.id ?? 0)));
  if (!stray) return [];
  const { inner, outer, others } = stray;
  const join = inner.join;
  if (
    !join ||
    !isOwn(join) ||
    join.guard?.unreachable ||
    join.site.implicit ||
    !['or', 'insert'].includes(join.op)
  )
    return [];
  if (
    sourceOf(inner) === sourceOf(outer) ||
    [inner, outer].some(
      (write) => isMixed(write.word) || write.needs?.length || stretchesOf(write.data).length > 1,
    )
  )
    return [];
  const guarded = !flagOf(outer) && outer.quantising.path.some((each) => isCompared(graph, each));
  return !guarded && isStrayWrite(word, stray, others) ? [stray] : [];
}
