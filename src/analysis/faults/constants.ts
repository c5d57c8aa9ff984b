import { format } from '../../codec/catalogue';
import { decode } from '../../codec/decode';
import { codeRange } from '../../codec/integers';
import { shortest } from '../../codec/print';
import type { Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import type { Packer } from '../evaluator/packing';
import type { Change } from '../findings';
import { dataRuns } from '../values/bits';
import type { Scalar } from '../values/value';
import { operandText, replace, reportAtCall, rewriteNumber, rounded } from './report';

const LARGEST_HALF = 65504;

export function checkClamped(
  run: Evaluation,
  { layout, node, name, wraps }: Packer,
  lanes: readonly Scalar[],
): void {
  const [field] = layout.fields;
  if (layout.step || wraps || field.kind === 'float') return;
  const range = field.kind.endsWith('int')
    ? codeRange(field)
    : { min: field.kind === 'snorm' ? -1 : 0, max: 1 };
  const [lowest, highest] = [Number(range.min), Number(range.max)];
  const outside = lanes
    .map(({ known }) => Number(known))
    .filter((each) => each > highest + 0.001 || each < lowest - 0.001);
  if (!outside.length) return;
  // 255 over 255 is 1 after all, so any other lane makes a better example.
  const value = outside.find((each) => each !== 255) ?? 255;
  const bytes =
    lowest === 0 &&
    highest === 1 &&
    field.width === 8 &&
    lanes.every(({ known }) => Number.isInteger(known) && Number(known) >= 0 && Number(known) <= 255);
  // With an alpha of 1 among bytes, no one divisor suits every lane.
  const argument =
    node.kind === 'call' &&
    node.args.length === 1 &&
    bytes &&
    lanes.at(-1)!.known !== 1 &&
    run.language !== 'script'
      ? node.args[0]
      : undefined;
  const suffix = run.language === 'cpp' ? 'f' : '';
  const message = `${name.name} clamps to ${lowest}…${highest}, so ${shortest(value)} is stored as ${value > highest ? highest : lowest}${bytes && value !== 255 ? `, where ${rounded(value / 255)} was probably meant` : ''}.`;
  reportAtCall(
    run,
    'clamped-constant',
    node,
    message,
    () => argument && replace('Divide by 255', argument, `${operandText(run, argument)} / 255.0${suffix}`),
  );
}

export function checkHalfRange(run: Evaluation, value: Scalar, node: Expression): void {
  const { bound } = value.traits;
  // A bound near the largest f32 is there to keep out infinity, and says nothing of the range.
  const magnitude =
    value.known !== undefined
      ? Math.abs(Number(value.known))
      : bound && bound.max < 1e30
        ? Math.abs(bound.max)
        : 0;
  const wgsl = run.language === 'wgsl';
  if (!Number.isFinite(magnitude) || (wgsl ? magnitude <= LARGEST_HALF : magnitude < 65520)) return;
  const hlsl = run.language === 'hlsl';
  const outcome = wgsl
    ? value.known === undefined || value.traits.runtime
      ? 'the result is indeterminate'
      : 'the shader does not compile'
    : `it is stored as ${hlsl ? LARGEST_HALF : 'infinity'}`;
  const what =
    value.known === undefined ? `This can be ${shortest(magnitude)}, which` : shortest(Number(value.known));
  reportAtCall(
    run,
    'half-overflow',
    node,
    `${what} is beyond the largest half, ${LARGEST_HALF}, so ${outcome}.`,
    () => rewriteNumber(run, bound, LARGEST_HALF, run.subject),
  );
}

function isOrdinary(value: number): boolean {
  return Math.abs(value) > 1e-12 && Math.abs(value) < 1e18;
}

/** Which word of a double a value is, by where it came from or else by its name. */
function halfOf(value: Scalar, byName: boolean): string | undefined {
  const runs = dataRuns(value.runs ?? []);
  const source = runs.length === 1 && runs[0].source.traits.packed?.id === 'float64' ? runs[0] : undefined;
  const known = value.traits.half ?? (source && (source.from >= 32 ? 'high' : 'low'));
  if (known || !byName) return known;
  const name = (value.traits.key ?? value.name ?? '').replace(/([a-z])([A-Z])/g, '$1_$2');
  return /(?:^|_)(?:hi|high|upper|msw)(?:_|$|bits|word)/i.test(name)
    ? 'high'
    : /(?:^|_)(?:lo|low|lower|lsw)(?:_|$|bits|word)/i.test(name)
      ? 'low'
      : undefined;
}

function swapArguments(run: Evaluation, node: Expression): Change | undefined {
  while (node.kind === 'call' && node.args.length === 1) node = node.args[0];
  if (node.kind !== 'call' || node.args.length !== 2 || run.language === 'script') return undefined;
  const [first, second] = node.args;
  const edits = [
    [first, second],
    [second, first],
  ].map(([{ start, end }, other]) => ({ start, end, text: run.text(other) }));
  return { title: 'Swap the two words', edits };
}

export function checkSwappedWords(
  run: Evaluation,
  low: Scalar,
  high: Scalar,
  word: bigint | undefined,
  node: Expression,
): void {
  let example = '2.5 comes back as 5.3e-315';
  const exponentInLow = high.known === 0n && low.runs?.at(0)?.offset === 20;
  if (exponentInLow) example = 'the exponent of 1.0 gives 5.3e-315';
  else if (word === undefined) {
    const byName = !halfOf(low, false) && !halfOf(high, false);
    const [first, second] = [halfOf(low, byName), halfOf(high, byName)];
    if (
      byName
        ? first !== 'high' || second !== 'low'
        : (first ?? 'high') !== 'high' || (second ?? 'low') !== 'low' || !first
    )
      return;
  } else {
    const [given, swapped] = [word, BigInt.asUintN(64, (word << 32n) | (word >> 32n))].map(
      (bits) => decode(format('float64'), bits)[0],
    );
    if (
      !(isOrdinary(swapped) || Math.abs(swapped) === Infinity) ||
      isOrdinary(given) ||
      (Math.abs(given) > 1e-40 && Math.abs(given) < 1e40)
    )
      return;
    example = `this is ${rounded(given)} where ${swapped} was meant`;
  }
  reportAtCall(
    run,
    'swapped-double-words',
    node,
    `The low word of a double comes first, so ${example}.`,
    () => swapArguments(run, node),
  );
}
