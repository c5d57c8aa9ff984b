import type { Scalar } from '../program/operations';
import type { Type } from '../program/types';
import type { Site } from '../syntax/source';

/** A WGSL expression that changes nothing. */
export interface Code {
  readonly text: string;
  /** The type in the source, which WGSL may hold as another. */
  readonly type: Type;
  /** It needs brackets to be an operand. */
  readonly compound?: boolean;
  /** Its outermost operator, if another of the same may follow with no brackets. */
  readonly chain?: string;
  /** It costs nothing to repeat, and no store changes it. */
  readonly settled?: boolean;
  /** WGSL works it out as it compiles, and rejects the shader if that overflows or has no result. */
  readonly constant?: boolean;
  /** The numbers in a constant, where they are known. */
  readonly scalars?: readonly Scalar[];
}

/** Code that WGSL can't express. The message completes "It can't be translated: …". */
export class Untranslatable extends Error {
  constructor(
    reason: string,
    public site?: Site,
  ) {
    super(reason);
  }
}

export function bracketed({ text, compound }: Code): string {
  return compound ? `(${text})` : text;
}

/** Between brackets WGSL would take `a < b, c > d` for a template's arguments. */
export function listed(operands: readonly Code[]): string {
  const mayOpen = ({ text }: Code): boolean => text.includes(' < ');
  return operands
    .map((operand, at) => (at < operands.length - 1 && mayOpen(operand) ? bracketed(operand) : operand.text))
    .join(', ');
}

export function called(name: string, operands: readonly Code[], type: Type): Code {
  const text = `${name}(${listed(operands)})`;
  return { text, type, constant: operands.every(({ constant }) => constant) };
}

/** WGSL lets few operators mix without brackets, so nearly every compound operand has them. */
export function infix(operator: string, operands: readonly Code[], type: Type): Code {
  const texts = operands.map((operand, at) =>
    !at && operand.chain === operator ? operand.text : bracketed(operand),
  );
  const chain = /^(?:[|&^+*]|&&|\|\|)$/.test(operator) ? operator : undefined;
  return {
    text: texts.join(` ${operator} `),
    type,
    compound: true,
    chain,
    constant: operands.every(({ constant }) => constant),
  };
}

export function prefixed(operator: string, operand: Code): Code {
  const { type, constant } = operand;
  return { text: operator + bracketed(operand), type, compound: true, constant };
}

/** A lane, member or element of a value, such as `.x`. */
export function suffixed(whole: Code, suffix: string, type: Type): Code {
  return { text: bracketed(whole) + suffix, type, settled: whole.settled, constant: whole.constant };
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function braced(head: string, lines: readonly string[]): string[] {
  return [`${head} {`.trimStart(), ...indented(lines), '}'];
}
