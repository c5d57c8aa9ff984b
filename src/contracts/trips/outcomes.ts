import { overlaps } from '../../codec/bits';
import { withinRuns } from './circuit';
import { exampleOf, type Example } from './examples';
import { areAlike, fieldFault, type Fields } from './fieldTrips';
import { judge, type Judgement } from './judge';
import type { Cut, Port } from './ports';
import type { Side } from './sides';
import type { Wiring } from './wiring';

export interface Outcome extends Judgement {
  /** Present if the two disagree. */
  readonly example?: Example;
}

/** An edit makes all of its file's ends anew, and only the pairs whose code has changed need running again. */
const MOST_KEPT = 128;
const kept = new Map<string, Outcome>();

/** All that running depends on, which leaves out where the code stands. */
function fingerprintOf({ language, circuit, inputs, outputs, conditions }: Side): string {
  const gates = circuit.map(({ op, type, edge, args, lane, coding, value }) =>
    [
      op,
      type.kind,
      type.width,
      type.signed,
      type.abstract,
      edge,
      lane,
      coding && JSON.stringify(coding),
      Object.is(value, -0) ? '-0' : value,
      ...args.map(({ index }) => index),
    ].join(),
  );
  const ports = [inputs, outputs].map((all) =>
    all.map(({ gates: own, fallback, ...port }) =>
      JSON.stringify([port, `${fallback}`, own.map(({ index }) => index)]),
    ),
  );
  return [language, gates.join(';'), ...ports, ...conditions.keys()].join('\n');
}

function haveOverlap(cuts: readonly Cut[]): boolean {
  return cuts.some((a) => cuts.some((b) => a !== b && overlaps(a, b)));
}

function fieldsOf({ cuts, type }: Port): Fields {
  const fields = cuts.map(({ offset, width, top }) => ({
    field: { name: 'field', offset, width, kind: 'uint' as const },
    note: { assumedWidth: top === 'none' },
    masked: top === 'mask',
  }));
  return { fields, width: type.kind === 'int' ? type.width : 32 };
}

/** Where values pass through code that cannot be followed, the bits that hold their codes can still be compared. */
function inFields({ words }: Wiring): Example | undefined {
  return words
    .map((ports) => {
      const [written, read] = ports.map(fieldsOf);
      const [given, taken] = ports.map(({ cuts }) => cuts);
      // A word of several forms has more cuts than it has room for.
      const isOneForm =
        given.length > 1 &&
        taken.length > 1 &&
        !haveOverlap(given) &&
        (taken.length === given.length || !haveOverlap(taken));
      return isOneForm && areAlike(written, read) ? fieldFault(written, read) : undefined;
    })
    .find(Boolean);
}

function compared(wiring: Wiring): Outcome {
  const first = judge(wiring);
  const second =
    !first.agreed && wiring.otherSettings ? judge({ ...wiring, settings: wiring.otherSettings }) : undefined;
  const judgement = second && (second.agreed > 0 || !first.witness) ? second : first;
  if (judgement.witness) return { ...judgement, example: exampleOf(judgement.witness) };
  const example = judgement.complete ? undefined : inFields(wiring);
  return example ? { agreed: 0, example } : judgement;
}

export function outcomeOf(wiring: Wiring): Outcome {
  const key = [wiring.writer, wiring.reader].map(fingerprintOf).join('\n\n');
  const outcome = kept.get(key) ?? withinRuns(() => compared(wiring)) ?? { agreed: 0 };
  kept.delete(key);
  kept.set(key, outcome);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
  return outcome;
}
