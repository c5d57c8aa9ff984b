import { lowerLoneExpression } from '../program/cfamily/program';
import { evaluateAlone, foldConstant } from '../run/run';
import { isUndefined } from '../run/terms';
import { tokenizeText } from '../syntax/cfamily/tokens';
import { parseLoneExpression } from '../syntax/cfamily/translate';
import { LimitError } from '../syntax/limits';
import { readLiteral, type Literal } from '../syntax/literal';
import { DOUBLE, FLOAT, intType, type ScalarType } from '../syntax/scalarType';
import { Kind } from '../syntax/scanner';

export type Constant = { word: bigint; width: 32 | 64 } | { number: number } | { error: string };

const NO_VALUE = 'It has no value: it is incomplete, divides by zero or calls an unknown function.';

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
  const tokens = tokenizeText(source, 'cpp');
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
  const tree = parseLoneExpression({ id: '', text: source, language: 'cpp' });
  if (!tree && /[-+*/%&|^~<>!?:]$/.test(tokens.at(-1)?.text ?? '')) return { error: NO_VALUE };
  if (
    !tree ||
    tree.kind === 'assign' ||
    tree.kind === 'list' ||
    (tree.kind === 'binary' && tree.operator === ',')
  )
    return { error: 'This is not one constant expression.' };

  // Nobody means the -1 of `-1 * 0.5` to wrap round.
  const negatesFloats =
    source.includes('-') &&
    literals.some(([, literal]) => 'value' in literal && typeof literal.value === 'number');
  const run = (float: ScalarType): ReturnType<typeof evaluateAlone> => {
    const typed = (written: string): Literal => {
      const literal = readAnyLiteral(written);
      if ('error' in literal) return literal;
      const signed = negatesFloats && /^\d{1,9}$/.test(written);
      return { ...literal, type: typeof literal.value === 'bigint' ? intType(width, signed) : float };
    };
    return evaluateAlone(lowerLoneExpression(tree, { fold: foldConstant, readLiteral: typed }));
  };
  const precise = run(DOUBLE);
  // A cast of a float's bits to 32 has no value for a double.
  const { value, trace } =
    precise.value.kind === 'term' && precise.value.value !== undefined ? precise : run(FLOAT);
  if (value.kind === 'term' && typeof value.value === 'number') return { number: value.value };
  if (value.kind === 'term' && typeof value.value === 'bigint') {
    const bits = value.type.width === 64 ? 64 : 32;
    return { word: BigInt.asUintN(bits, value.value), width: bits };
  }
  const shift = trace.terms.some((term) => term.op.startsWith('shift') && isUndefined(term));
  if (shift)
    return {
      error: `The shift is too long for ${width} bits.${width === 32 ? ' Write 1ull for a 64-bit literal.' : ''}`,
    };
  const starts = new Set(
    [value, ...trace.terms.flatMap(({ args }) => args)].map((each) =>
      each.kind === 'unknown'
        ? each.secret.origin.site.start
        : each.kind === 'term' && each.origin?.site.start,
    ),
  );
  const name = tokens.find(
    ({ kind, start }, index) => kind === Kind.Name && starts.has(start) && tokens.at(index + 1)?.text !== '(',
  );
  return { error: name ? `"${name.text.slice(0, 40)}" is not a number.` : NO_VALUE };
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
