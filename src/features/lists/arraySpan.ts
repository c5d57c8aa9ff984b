/** How far into the text the values must start. */
const MAX_HEAD_LENGTH = 4000;

/** A bracket that belongs to the declaration: `[4] =`, `(4) [`, `[u32; 4] =`, `(char[]){` or `{data:`. */
const BEFORE_VALUES =
  /^(?:(?:\[[^\]\n,]*\]|\(\d+\))[ \t]*(?:[=[({:]|[a-z_])|\[\d*\]\)|\{\s*["'[]?[a-z_]\w*["'\]]?:)/i;
/** A call or a cast with the array inside or after it. `a[0]` and lldb's `[0] =` are no arrays. */
const AROUND_VALUES =
  /^\((?:(?:[^()[{]|\([^()[{]*\))*?(?:[\w.]+\()*(?<![\w\]])(?:\[(?!\d+\] ?=)|\{)|[\w ]+\[\d*\]\))/;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const ROW_OF_NUMBERS = /^[ \t"]*[-+]?\d/m;

export interface ArraySpan {
  /** The declaration or the console's prefix, through the opening bracket. */
  readonly head: string;
  readonly body: string;
  /** The start of what follows the closing bracket. Absent when there is no such bracket. */
  readonly tail?: string;
}

function findOpening(text: string): number | undefined {
  const assignment = text.search(/=[^=;\n]*\s*[([{]/);
  const isDeclared = assignment >= 0 && !/\d\s*,\s*-?\d/.test(text.slice(0, assignment));
  const brackets = /[([{]|<(?:Buffer|(?=[\da-f]{2}[ >]))/g;
  brackets.lastIndex = isDeclared ? assignment : 0;
  for (const { index } of text.matchAll(brackets)) {
    const from = text.slice(index, index + 200);
    // A parenthesis after a word and a space is a remark, as in `Colour (8 bit)`.
    const isRemark = from[0] === '(' && /\w $/.test(text.slice(0, index)) && !isDeclared;
    if (!isRemark && !BEFORE_VALUES.test(from) && !AROUND_VALUES.test(from)) return index;
  }
  return undefined;
}

/** Arrays that follow one another, as rows of a log do, count as one. */
function findClosing(text: string, opening: number): number | undefined {
  const opener = text[opening];
  const brackets = new RegExp(`[\\${opener}\\${CLOSERS[opener]}]`, 'g');
  const nextArray = new RegExp(`[\\s,]*\\${opener}`, 'y');
  let depth = 0;
  brackets.lastIndex = opening;
  while (brackets.test(text)) {
    const at = brackets.lastIndex - 1;
    depth += text[at] === opener ? 1 : -1;
    nextArray.lastIndex = at + 1;
    if (depth === 0 && !nextArray.test(text)) return at;
  }
  return undefined;
}

/** Finds the bracketed values of an array. Brackets inside a table's titles or cells give nothing. */
export function findArray(text: string): ArraySpan | undefined {
  const opening = findOpening(text.slice(0, MAX_HEAD_LENGTH));
  if (opening === undefined) return undefined;
  const start = opening + (text.startsWith('<Buffer', opening) ? '<Buffer'.length : 1);
  const head = text.slice(0, start);
  const lineStart = head.lastIndexOf('\n') + 1;
  const isInCell = /^[^=:]*[,;]|^[^=]*\S\t[^=]*$/.test(
    head.slice(lineStart).replace(/<.*>|\[.*\]|\w\([^)]*$/g, ''),
  );
  if (isInCell || ROW_OF_NUMBERS.test(head.slice(0, lineStart))) return undefined;

  const closing = findClosing(text, opening);
  if (closing === undefined)
    return text[opening] === '(' && !/\w\($/.test(head) ? undefined : { head, body: text.slice(start) };
  const tail = text.slice(closing + 1, closing + MAX_HEAD_LENGTH);
  const [, restOfLine, below] = /^(.*)([^]*)$/.exec(tail)!;
  const goesOn =
    /^[\s,:=]*[-+]?\d/.test(restOfLine) ||
    (ROW_OF_NUMBERS.test(below) && !/[([{]/.test(below) && !restOfLine.startsWith(';'));
  const body = text.slice(start, closing);
  const isBytes = text[opening] === '<';
  return goesOn || (!/(?<![a-z_\d])\d/i.test(body) && !isBytes) ? undefined : { head, body, tail };
}
