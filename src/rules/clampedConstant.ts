import { decode } from '../codec/decode';
import { codeRange } from '../codec/integers';
import type { Field } from '../codec/layout';
import { shortest } from '../codec/print';
import { isOwn } from '../infer/graph';
import { writtenValue } from '../infer/linear';
import { comesFromCaller } from '../infer/provenance';
import type { Range } from '../infer/ranges';
import { tryOut } from '../infer/witness';
import type { Term } from '../run/terms';
import { contains } from '../syntax/source';
import { onEveryPass } from './everyPass';
import type { Check, Repair, Report } from './rule';
import { operandText, replacing, reportAt, rounded, spelled } from './text';

/** Rounding may leave a computed constant this far outside its range. */
const SLACK = 0.001;
/** Channels that are all below this may as well be those of a bright colour. */
const DIMMEST_BYTE = 32;

function rangeOf(field: Field): Range {
  if (field.kind === 'float' || !field.kind.endsWith('int'))
    return { min: field.kind === 'snorm' ? -1 : 0, max: 1 };
  const { min, max } = codeRange(field);
  return { min: Number(min), max: Number(max) };
}

/** The lanes were written on a scale of 0 to 255, though the last may be an alpha of 1. */
function areBytes({ coding, args }: Term): boolean {
  const values = args.map(({ value }) => Number(value));
  return (
    coding!.layout.fields.every(
      ({ kind, width }) => width === 8 && kind !== 'snorm' && !kind.endsWith('int'),
    ) &&
    values.every((value) => Number.isInteger(value) && value >= 0 && value <= 255) &&
    Math.max(...values) >= DIMMEST_BYTE
  );
}

function repairsOf(term: Term): Repair[] {
  const { args, site } = term;
  const [argument, ...others] = args.map((lane) => spelled(lane).site);
  const whole =
    contains(site, argument) &&
    others.every(({ start, end }) => start === argument.start && end === argument.end);
  // With an alpha of 1 among bytes, no one divisor suits every lane.
  if (!whole || !areBytes(term) || args[args.length - 1].value === 1 || site.file.language === 'script')
    return [];
  const meant = tryOut(
    term,
    args.map((lane) => [lane, Number(lane.value) / 255]),
  );
  const text = `${operandText(argument)} / 255.0${site.file.language === 'cpp' ? 'f' : ''}`;
  return meant === undefined
    ? []
    : [
        {
          title: 'Divide by 255',
          edits: [replacing(argument, text)],
          examples: [{ inputs: new Map(), observed: term, meant }],
        },
      ];
}

function check(term: Term): Report | undefined {
  const { layout, name } = term.coding!;
  const outside = term.args.flatMap((lane, index) => {
    const { min, max } = rangeOf(layout.fields[index]);
    const value = Number(lane.value);
    const strays = (value > max + SLACK || value < min - SLACK) && (isOwn(term) || comesFromCaller(lane));
    return strays ? [{ index, min, max, value: writtenValue(lane) }] : [];
  });
  // 255 over 255 is 1 after all, so any other lane makes a better example.
  const example = outside.find(({ value }) => value !== 255) ?? outside.at(0);
  const word = example && tryOut(term, []);
  if (!example || typeof word !== 'bigint') return undefined;
  const { index, min, max, value } = example;
  const stored = decode(layout, BigInt.asUintN(layout.width, word))[index];
  const meant = areBytes(term) && value !== 255 ? `, where ${rounded(value / 255)} was probably meant` : '';
  return reportAt(
    term,
    `${name} clamps to ${min}…${max}, so ${shortest(value)} is stored as ${stored}${meant}.`,
    () => repairsOf(term),
  );
}

function clamps({ op, coding }: Term): boolean {
  if (op !== 'encode') return false;
  const { name, wraps, layout } = coding!;
  return Boolean(name) && !wraps && !layout.step && layout.fields.every(({ kind }) => kind !== 'float');
}

export const clampedConstant: Check = ({ graph }) => onEveryPass(graph, clamps, check);
