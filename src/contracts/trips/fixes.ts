import { lowBits, rangeBits } from '../../codec/bits';
import { shortest } from '../../codec/print';
import type { Scalar } from '../../program/operations';
import type { TextEdit } from '../../rules/rule';
import { respelled } from '../../rules/text';
import type { Breach } from '../contract';
import type { Gate, Literal } from './circuit';
import { Course } from './course';
import { judge, type Witness } from './judge';
import { isNear } from './nearness';
import type { Side } from './sides';
import type { Wiring } from './wiring';

const MOST_LITERALS = 48;
const MOST_VALUES = 64;
/** Changes that mend the one input, and that are then tried on all. */
const MOST_TRIED = 8;

/** The numbers that the other side spells, the bounds of its fields, and then those that the function has elsewhere. */
function valuesFrom(own: Side, other: Side): number[] {
  const constants = ({ circuit }: Side): number[] =>
    circuit.flatMap(({ value }) => (value === undefined ? [] : Number(value)));
  const cuts = [...other.inputs, ...other.outputs].flatMap((port) => port.cuts);
  const bounds = cuts.flatMap((cut) => [
    cut.offset,
    cut.width,
    Number(lowBits(cut.width)),
    Number(rangeBits(cut)),
  ]);
  const values = new Set([...constants(other), ...bounds, ...constants(own)]);
  return [...values].filter((value) => value >= 0 && value <= Number.MAX_SAFE_INTEGER).slice(0, MOST_VALUES);
}

function editFor({ text, start, end }: Literal, value: number): TextEdit | undefined {
  const [, suffix] = /^\d*\.\d*([a-z]*)$/i.exec(text) ?? [];
  if (suffix !== undefined && (!Number.isInteger(value) || Number.parseFloat(text) < 1)) {
    const digits = shortest(value);
    return { start, end, text: (/[.e]/.test(digits) ? digits : `${digits}.0`) + suffix };
  }
  if (!Number.isInteger(value)) return undefined;
  const spelt = text.replace(/^0(?![\dx])/i, '1');
  const edit = respelled(
    { file: { id: '', text: spelt, language: 'glsl' }, start: 0, end: spelt.length },
    value,
  );
  return edit && { start, end, text: edit.text };
}

/** Changes to one number in `own` after which the pair agrees on every input. None if several would do. */
export function fixesFor(
  wiring: Wiring,
  own: Side,
  witness: Witness,
  otherName: string,
): NonNullable<Breach['fixes']> {
  const course = new Course(wiring);
  const groups = course.groups.filter(({ lanes }) =>
    lanes.some(({ at }) => witness.wrong.some((lane) => lane.at === at)),
  );
  const values = valuesFrom(own, own === wiring.writer ? wiring.reader : wiring.writer);
  const error = (back: readonly number[]): number =>
    Math.max(...witness.wrong.map(({ at }) => Math.abs(back[at] - witness.sent[at])));
  const mends = (gate: Gate, value: Scalar): boolean => {
    const trip = course.send(witness.sent, [gate, value]);
    return (
      error(trip.back) < error(witness.back) &&
      (own === wiring.writer || groups.every((group) => isNear(course, group, trip)))
    );
  };
  const fixes = own.circuit
    .filter(({ literal }) => literal)
    .slice(0, MOST_LITERALS)
    .flatMap((gate) =>
      values
        .filter((value) => editFor(gate.literal!, value) && mends(gate, value))
        .map((value) => ({ gate, value, error: error(course.send(witness.sent, [gate, value]).back) })),
    )
    .sort((a, b) => a.error - b.error)
    .slice(0, MOST_TRIED)
    .filter(({ gate, value }) => {
      const fellows = own.circuit.filter(({ literal }) => literal?.start === gate.literal!.start);
      const settings = new Map<Gate, Scalar>([
        ...wiring.settings,
        ...fellows.map((each) => [each, value] as const),
      ]);
      return judge({ ...wiring, settings }).agreed > 0;
    });
  // Of several values for one number, the nearest to what is written is the likeliest.
  const distance = ({ gate, value }: (typeof fixes)[number]): number => Math.abs(value - Number(gate.value));
  const [fix] = fixes.toSorted((a, b) => a.error - b.error || distance(a) - distance(b));
  if (!fixes.length || fixes.some(({ gate }) => gate.literal!.start !== fix.gate.literal!.start)) return [];
  const edit = editFor(fix.gate.literal!, fix.value)!;
  return [
    { title: `Change ${fix.gate.literal!.text} to ${edit.text}, to agree with ${otherName}`, edits: [edit] },
  ];
}
