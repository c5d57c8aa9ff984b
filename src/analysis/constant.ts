import { tokenize } from '../syntax/cursor';
import { LimitError } from '../syntax/limits';
import { readLiteral, type Literal } from '../syntax/literal';
import { parse } from '../syntax/parse';
import { ABSTRACT_FLOAT, intType } from '../syntax/scalarType';
import { Kind } from '../syntax/scanner';
import type { Expression, Statement } from '../syntax/tree';
import { Budget } from './document/context';
import { signOf } from './document/hot';
import { Module } from './document/module';
import { Evaluation } from './evaluator/evaluation';
import { evaluate } from './evaluator/expressions';
import { Scope } from './evaluator/scope';

export type Constant = { word: bigint; width: 32 | 64 } | { number: number } | { error: string };

const STATEMENT = /^(?:declare|block|if|loop|return|break|struct|enum|alias|function|unknown|assign)$/;

function isExpression(node: Statement | undefined): node is Expression {
  return node !== undefined && !STATEMENT.test(node.kind);
}

/** A literal in any language's spelling. */
function readAnyLiteral(text: string): Literal {
  const plain = text.replace(/['_]/g, '');
  if (/^0\d+[uil]*$/i.test(plain))
    return { error: 'A leading zero makes it octal in some languages. Drop the zero, or write 0o.' };
  const integer = /^(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+)(?:[uil]*|n)$/i.exec(plain);
  return integer
    ? { value: BigInt(integer[1]), type: intType(/l/i.test(plain) ? 64 : 32, false) }
    : readLiteral(plain, 'cpp');
}

function evaluateText(text: string): Constant {
  // Everything is unsigned here, so a script's `>>>` is `>>`. Its separators would end a C number early.
  const source = text.replaceAll('>>>', '>> ').replace(/(?<=\b\d[\da-fx_]*)_/gi, '');
  const tokens = tokenize(source, 'cpp', { start: 0, end: source.length }, signOf);
  const literals = tokens
    .filter(({ kind }) => kind === Kind.Number)
    .map((token) => [token.text, readAnyLiteral(token.text)] as const);
  let width: 32 | 64 = 32;
  for (const [written, literal] of literals) {
    if ('error' in literal || (literal.value >= 2 ** 64 && typeof literal.value === 'bigint')) {
      return {
        error: `${written.slice(0, 40)} is not a valid number. ${'error' in literal ? literal.error : 'It needs more than 64 bits.'}`,
      };
    }
    if (typeof literal.value === 'bigint' && (literal.value >= 2 ** 32 || literal.type.width === 64))
      width = 64;
  }
  const count = (bracket: string): number => tokens.filter((token) => token.text === bracket).length;
  if (count('(') !== count(')')) return { error: 'Its brackets do not match.' };
  const statements = parse(tokens, 'cpp', false);
  const [node] = statements;
  if (
    statements.length !== 1 ||
    !isExpression(node) ||
    node.end < tokens[tokens.length - 2].end ||
    node.start > tokens[0].start
  )
    return { error: 'This is not one constant expression.' };

  const typed = (written: string): Literal => {
    const literal = readAnyLiteral(written);
    return 'error' in literal
      ? literal
      : { ...literal, type: typeof literal.value === 'bigint' ? intType(width, false) : ABSTRACT_FLOAT };
  };
  const module = new Module(
    { layouts: {}, budget: new Budget(), readLiteral: typed },
    { text: source, language: 'cpp' },
  );
  const run = new Evaluation(module, new Scope());
  const value = evaluate(run, node);
  if (value.kind === 'scalar' && typeof value.known === 'number') return { number: value.known };
  if (value.kind === 'scalar' && typeof value.known === 'bigint') {
    const bits = value.type.width === 64 ? 64 : 32;
    return { word: BigInt.asUintN(bits, value.known), width: bits };
  }
  const shift = module.reports.find(({ kind }) => kind === 'shift-out-of-range');
  if (shift)
    return {
      error: `The shift is too long for ${width} bits.${width === 32 ? ' Write 1ull for a 64-bit literal.' : ''}`,
    };
  const [name] = [...run.shared.keys()];
  return {
    error:
      typeof name === 'string'
        ? `"${name.slice(0, 40)}" is not a number.`
        : 'It has no value: it is incomplete, divides by zero or calls an unknown function.',
  };
}

/** A pasted constant expression. Its integers are unsigned, and 32 bits wide unless a literal needs 64. */
export function evaluateConstant(text: string): Constant {
  try {
    return evaluateText(text);
  } catch (error) {
    if (error instanceof LimitError) return { error: error.message };
    throw error;
  }
}
