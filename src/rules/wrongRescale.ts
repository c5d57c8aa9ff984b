import type { Facts } from '../infer/facts';
import { isOwn } from '../infer/graph';
import { runOnWord } from '../infer/meaning';
import { isCompared } from '../infer/mixing';
import { unconverted } from '../infer/provenance';
import type { FieldRead } from '../infer/reads';
import { rescaleEndingIn, type Factor, type Rescale } from '../infer/rescales';
import { fieldsByWord, mayBeFields, misfitsOf } from '../infer/scales';
import { familyOf } from '../infer/unpacked';
import { tryOut } from '../infer/witness';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import { aField, reportFor, servesOnly } from './lanes';
import type { Example, Repair, Report } from './rule';
import { isReachable, literalBehind, replacing, rewriteNumber, rounded } from './text';

// The part of `scale-mismatch` that concerns a multiplier and a divisor together.

function largestOf({ width }: Pick<Factor, 'width'>): number {
  return 2 ** width - 1;
}

/** Exchanges the two literals, if nothing else uses them. */
function swapping({ multiplier, divisor }: Rescale, examples: readonly Example[]): Repair[] {
  const [above, below] = [multiplier!, divisor!].map(({ constant }) => literalBehind(constant));
  if (!above || !below || !isOwn(above) || !isOwn(below)) return [];
  const digits = /^[\dA-Fa-fx]*?(?=\.|[uU]?[lL]*$)/;
  const [top, bottom] = [above, below].map(({ site }) => digits.exec(textOf(site))?.[0]);
  if (!top || !bottom) return [];
  const edits = [
    replacing(above.site, textOf(above.site).replace(top, bottom)),
    replacing(below.site, textOf(below.site).replace(bottom, top)),
  ];
  return [{ title: `Swap ${top} and ${bottom}`, edits, examples }];
}

/** The longest rescaling that is done to a field as it is. */
function rescaleOf({ graph }: Facts, { chain, position }: FieldRead): Rescale | undefined {
  if (position !== 0) return undefined;
  for (const term of chain.toReversed()) {
    const rescale = term.op === 'multiply' || term.op === 'divide' ? rescaleEndingIn(term) : undefined;
    if (!rescale || unconverted(rescale.operand) !== unconverted(chain[0])) continue;
    const plain = !chain.some((each) => each.id <= term.id && isCompared(graph, each));
    return plain && isOwn(term) && isReachable(term) ? rescale : undefined;
  }
  return undefined;
}

function checkRead(facts: Facts, read: FieldRead, fellows: readonly FieldRead[]): Report[] {
  const rescale = rescaleOf(facts, read);
  if (!rescale) return [];
  const { term, multiplier, divisor, truncated } = rescale;
  const { width, offset, word, chain, open } = read;
  const at = (code: number): bigint => BigInt(code) << BigInt(offset);
  const largest = largestOf(read);
  const given = rounded(runOnWord(read, at(largest))(term));
  const say = (message: string, repairs?: () => Repair[]): Report[] =>
    Number.isNaN(given) ? [] : [reportFor(term, message, repairs)];
  const giving = (meant: number): Example[] => [
    {
      inputs: new Map([[word.plain, at(largest)]]),
      observed: term,
      meant: term.type.kind === 'int' ? BigInt(meant) : meant,
    },
  ];
  if (multiplier?.width === width && divisor?.width !== width) {
    const isAlone = (other: FieldRead): boolean => {
      const theirs = rescaleOf(facts, other);
      return (
        theirs?.divisor?.width === other.width &&
        !theirs.multiplier &&
        familyOf(facts.graph, other) === familyOf(facts.graph, read)
      );
    };
    // With no divisor, only its fellows show that it was meant to be divided.
    if (!divisor && (term.type.kind !== 'float' || !familyOf(facts.graph, read) || !fellows.some(isAlone)))
      return [];
    const meant = divisor ? largestOf(divisor) : 1;
    return say(
      `The scale is upside down: ${aField(width).toLowerCase()} is multiplied by its own largest code, so ${largest} gives ${given} where ${meant} was meant.`,
      () => (divisor ? swapping(rescale, giving(meant)) : []),
    );
  }
  if (!divisor) return [];
  if (truncated && divisor.width === width) {
    const goesOn = multiplier || chain.some((each) => each.id >= term.id && each.type.kind === 'float');
    const code = largest - 1;
    const meant = rounded((code * (multiplier ? largestOf(multiplier) : 1)) / largest);
    return goesOn && runOnWord(read, at(code))(term) === 0
      ? say(`This division is done in integers, so the code ${code} gives 0 where ${meant} was meant.`)
      : [];
  }
  const near = width > 3 && divisor.width > 3 && Math.abs(divisor.width - width) <= 2;
  const fitsFellow = fellows.some((other) => {
    const theirs = rescaleOf(facts, other);
    return theirs?.divisor?.width === other.width && theirs.multiplier?.width === multiplier?.width;
  });
  if (!multiplier || divisor.width === width || multiplier.width === divisor.width || !(near || fitsFellow))
    return [];
  if ((open && divisor.width < width) || (read.term.type.signed && facts.graph.boundsOf(read.term).min < 0))
    return [];
  if (misfitsOf(facts).some((misfit) => misfit.read.term === read.term)) return [];
  const refitting = (): Repair[] => {
    const literal = literalBehind(divisor.constant);
    const change =
      literal &&
      servesOnly(facts, literal, [divisor.term]) &&
      rewriteNumber(literal, largest, facts.trace.routine?.site);
    return change ? [{ ...change, examples: giving(largestOf(multiplier)) }] : [];
  };
  return say(
    `${aField(width)} is divided by ${largestOf(divisor)}, so its largest code gives ${given} where ${largestOf(multiplier)} was meant.`,
    refitting,
  );
}

/** An integer that is rescaled to more bits than it is then given. */
export function checkNarrowing(integer: Term, room: number, at: Term): Report[] {
  const rescale = rescaleEndingIn(integer);
  const { multiplier, divisor } = rescale ?? {};
  if (!rescale || !multiplier || !divisor || multiplier.width <= room || !isOwn(rescale.term)) return [];
  const upsideDown = divisor.width === room;
  const code = largestOf(upsideDown ? multiplier : divisor);
  const given = tryOut(integer, [[rescale.operand.plain, code]]);
  if (!(Number(given) >= 2 ** room) || (!upsideDown && divisor.width <= multiplier.width)) return [];
  const meant = 2 ** room - 1;
  const cause = upsideDown ? 'The scale is upside down' : `The scale is that of ${multiplier.width} bits`;
  const examples = [
    {
      inputs: new Map([[rescale.operand.plain, code]]),
      observed: rescale.term,
      meant: rescale.term.type.kind === 'int' ? BigInt(meant) : meant,
    },
  ];
  const message = `${cause}: ${code} becomes ${given}, which does not fit its ${room} bits. The largest code is ${meant}.`;
  return [reportFor(at, message, () => (upsideDown ? swapping(rescale, examples) : []))];
}

export function checkRescales(facts: Facts): Report[] {
  const reads = fieldsByWord(facts).flatMap((fields) =>
    mayBeFields(fields)
      ? fields.flatMap((read) =>
          read.word.value === undefined && read.width > 1 && read.width < 32 && read.operations.length
            ? checkRead(
                facts,
                read,
                fields.filter((other) => other !== read),
              )
            : [],
        )
      : [],
  );
  const writes = facts.packed.flatMap(({ writes: all, width, firm }) =>
    all.flatMap((write, index) => {
      const room = (all.at(index + 1)?.offset ?? width) - write.offset;
      const fits =
        !firm ||
        write.from !== 0 ||
        room < 2 ||
        !isReachable(write.word) ||
        facts.graph.boundsOf(write.word).max < 2 ** room;
      return fits ? [] : checkNarrowing(write.word, room, write.word);
    }),
  );
  return [...reads, ...writes];
}
