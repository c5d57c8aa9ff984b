import { fits, I32, type ScalarType } from '../../syntax/scalarType';
import type { Expression, NumberNode } from '../../syntax/tree';
import type { Module } from '../document/module';
import type { Evaluation } from '../evaluator/evaluation';
import type { Packer } from '../evaluator/packing';
import type { Scalar } from '../values/value';
import { quoted, replace, report, word32 } from './report';

/** Whether an integer can take this type. In WGSL an abstract one that can't is a compile error. */
export function checkAbstractFits(
  run: Evaluation,
  { known, type, node, origin }: Scalar,
  target: ScalarType,
): boolean {
  if (run.language !== 'wgsl' || !type.abstract || typeof known !== 'bigint' || fits(known, target))
    return true;
  const needsSuffix = target === I32 && known > 0n && known < 1n << 32n;
  const span = origin?.module === run.module && origin.on !== 'operator' ? origin.span : node;
  // Where i32 is spelled out, or comes from another operand, the suffix would only move the error.
  const line = run
    .text({ start: Math.max(0, span.start - 100), end: span.end })
    .split(/[\n;{]/)
    .at(-1)!;
  const after = run.text({ start: span.end, end: span.end + 8 });
  const decidedHere = /(?:\b(?:let|var)\b[^=]*=|[(,])\s*\w+$/.test(line) && /^\s*[;),]/.test(after);
  const literal =
    origin?.on === 'literal' &&
    needsSuffix &&
    !/\bi32\b(?!>\()|vec\di\b/.test(line) &&
    (decidedHere || /^\s*(?:>>|<<)/.test(after));
  const message = `${known} does not fit ${target.signed ? 'an i' : 'a u'}${target.width}, the type that it must take here, so the shader does not compile.`;
  const fix = literal ? replace('Add the suffix u', { start: span.end, end: span.end }, 'u') : undefined;
  if (origin?.module === run.module)
    report(
      run,
      'wgsl-literal-type',
      span,
      message + (needsSuffix ? ` As a u32 it is ${word32(known)}.` : ''),
      fix,
    );
  return false;
}

export function reportWideLiteral(module: Module, { start, end }: NumberNode, error: string): void {
  module.reports.push({
    kind: 'wgsl-literal-type',
    start,
    end,
    message: `The shader does not compile with this literal. ${error}`,
  });
}

/** A constant left shift that loses bits. */
export function checkConstantResult(
  run: Evaluation,
  { known, type }: Scalar,
  count: number,
  node: Expression,
): void {
  if (run.language !== 'wgsl' || typeof known !== 'bigint' || type.abstract) return;
  report(
    run,
    'wgsl-literal-type',
    node,
    `${known} shifted by ${count} is ${known << BigInt(count)}, which does not fit ${type.signed ? 'an i32' : 'a u32'}, so the shader does not compile.`,
  );
}

export function checkFiniteConstant(
  run: Evaluation,
  { node }: Packer,
  word: Scalar,
  values: readonly number[],
): void {
  const special = values.find((value) => !Number.isFinite(value));
  if (run.language !== 'wgsl' || word.traits.runtime || special === undefined) return;
  reportNonFinite(run, node, `${word32(word.known as bigint)} holds`, special);
}

function reportNonFinite(run: Evaluation, node: Expression, subject: string, value: number): void {
  const what = Number.isNaN(value) ? 'NaN' : 'infinity';
  report(
    run,
    'wgsl-nonfinite-constant',
    node,
    `${subject} ${what}, which a WGSL constant may not be, so a conforming compiler rejects the shader.`,
  );
}

/** Constant arithmetic such as `1.0 / 0.0`. Returns `result`. */
export function checkFiniteResult(run: Evaluation, result: Scalar, operands: readonly Scalar[]): Scalar {
  const arises = !Number.isFinite(result.known) && operands.every(({ max }) => Number.isFinite(max));
  if (arises && run.language === 'wgsl' && !result.traits.runtime)
    reportNonFinite(run, result.node, `${quoted(run, result.node)} is`, result.max);
  return result;
}
