import { hex } from '../../codec/print';
import type { Span } from '../../syntax/language';
import { ungroup, type Expression } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import type { Change, Fault, FaultKind } from '../findings';
import { ancestry } from '../values/parts';
import type { Doubt, Scalar } from '../values/value';

export interface Report extends Fault, Doubt {
  /** Found inside a call, and shown at that call. */
  readonly atCall?: boolean;
}

/** Reports a fault of the code being run, unless it holds only for one call or in a branch never taken. */
export function report(
  run: Evaluation,
  kind: FaultKind,
  { start, end }: Span,
  message: string,
  fix?: Change,
): Report | undefined {
  if (!run.general || run.unreachable) return undefined;
  const made: Report = { kind, start, end, message, fix };
  run.home.reports.push(made);
  return made;
}

/** Reports a fault that a caller's arguments can cause, at the outermost call if there is one. */
export function reportAtCall(
  run: Evaluation,
  kind: FaultKind,
  span: Span,
  message: string,
  fix?: () => Change | undefined,
): void {
  if (run.general) report(run, kind, span, message, fix?.());
  else if (run.site && !run.unreachable)
    run.home.reports.push({ kind, start: run.site.start, end: run.site.end, message, atCall: true });
}

export function replace(title: string, { start, end }: Span, text: string): Change {
  return { title, edits: [{ start, end, text }] };
}

/** An expression's text, in brackets unless it binds tighter than any operator. */
export function operandText(run: Evaluation, node: Expression): string {
  const text = run.text(node);
  return node.kind === 'binary' || node.kind === 'conditional' || node.kind === 'assign' ? `(${text})` : text;
}

/** Short enough for a message. */
export function quoted(run: Evaluation, node: Expression): string {
  const text = run.text(ungroup(node)).replace(/\s+/g, ' ');
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

export function word32(bits: bigint, width: number = 32): string {
  return hex(BigInt.asUintN(width, bits), width);
}

export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

/** Changes the whole part of a constant that is written as a decimal literal inside `within`. */
export function rewriteNumber(
  run: Evaluation,
  value: Scalar | undefined,
  to: number,
  within: Span | undefined,
): Change | undefined {
  const node =
    value &&
    ancestry(value)
      .map(({ identity }) => identity.node)
      .find(({ kind }) => kind === 'number');
  if (
    node?.kind !== 'number' ||
    run.text(node) !== node.text ||
    !/^[1-9]\d*(?:\.0*)?[a-z]*$/i.test(node.text)
  )
    return undefined;
  if (within && (node.start < within.start || node.end > within.end)) return undefined;
  return replace(`Change ${node.text} to ${to}`, node, node.text.replace(/^\d+/, `${to}`));
}
