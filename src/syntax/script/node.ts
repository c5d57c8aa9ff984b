import type { SyntaxNode } from '@lezer/common';
import type { Span } from '../language';
import { LIMITS, tooDeep } from '../limits';

/** Lezer builds its tree by recursion, which a longer chain of operators could overflow. */
export const LONGEST_CHAIN = 800;
const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ',', ';', '.']);

/** A node of Lezer's tree, placed in its file and without comments. Compared by identity. */
export class Node implements Span {
  /** Its name in Lezer's JavaScript grammar. */
  readonly kind: string;
  start: number;
  end: number;
  /** The outermost round brackets that stand directly around it. */
  brackets?: Span;
  private made?: readonly Node[];

  constructor(
    private readonly syntax: SyntaxNode,
    private readonly fileText: string,
    /** Where the parsed text starts in the file. */
    private readonly base: number,
    private readonly depth = 0,
    /** How many binary operations have it as their leftmost part. */
    private readonly links = 0,
  ) {
    this.kind = syntax.name;
    // An open class is parsed with a brace added, which may lie past the file's end.
    this.start = Math.min(base + syntax.from, fileText.length);
    this.end = Math.min(base + syntax.to, fileText.length);
  }

  get text(): string {
    return this.fileText.slice(this.start, this.end);
  }

  get isExpression(): boolean {
    return this.syntax.type.is('Expression');
  }

  get isStatement(): boolean {
    return this.syntax.type.is('Statement');
  }

  get isError(): boolean {
    return this.syntax.type.isError;
  }

  /** The parser had to skip or supply one of its own tokens. */
  get broken(): boolean {
    return this.children.some((child) => child.isError);
  }

  /** Throws a `LimitError` past the limit on nesting. */
  get children(): readonly Node[] {
    return (this.made ??= this.readChildren());
  }

  /** The children that are not brackets or separators. */
  get parts(): Node[] {
    return this.children.filter(({ kind }) => !PUNCTUATION.has(kind));
  }

  get expressions(): Node[] {
    return this.children.filter((child) => child.isExpression);
  }

  child(kind: string): Node | undefined {
    return this.children.find((child) => child.kind === kind);
  }

  /** The child that follows the first of this kind. */
  after(kind: string): Node | undefined {
    const index = this.children.findIndex((child) => child.kind === kind);
    return index < 0 ? undefined : this.children.at(index + 1);
  }

  /** The runs of parts between commas. Only an array's holes are empty. */
  get items(): Node[][] {
    const items: Node[][] = [[]];
    for (const child of this.children) {
      if (child.kind === ',') items.push([]);
      else if (!PUNCTUATION.has(child.kind)) items[items.length - 1].push(child);
    }
    if (!items[items.length - 1].length) items.pop();
    return items;
  }

  /** A node of this kind with other children. */
  with(children: readonly Node[]): Node {
    const node = new Node(this.syntax, this.fileText, this.base, this.depth);
    node.made = children;
    node.start = children[0].start;
    node.end = children[children.length - 1].end;
    return node;
  }

  private readChildren(): Node[] {
    if (this.depth > LIMITS.nesting || this.links > LONGEST_CHAIN) throw tooDeep();
    const children: Node[] = [];
    for (let child = this.syntax.firstChild; child; child = child.nextSibling) {
      if (child.type.isSkipped && !child.type.isError) continue;
      const link = Number(!children.length && this.kind === 'BinaryExpression' && child.name === this.kind);
      const node = new Node(child, this.fileText, this.base, this.depth + 1 - link, this.links + link);
      if (this.kind === 'ParenthesizedExpression')
        node.brackets = this.brackets ?? { start: this.start, end: this.end };
      children.push(node);
    }
    return children;
  }
}

export function isBinary(node: Node): boolean {
  return node.kind === 'BinaryExpression' && node.children.length === 3 && !node.broken;
}

function isPower(node: Node): boolean {
  return isBinary(node) && node.children[1].text === '**';
}

/** Lezer groups `a ** b ** c` from the left, and reads `-a++` as `(-a)++`. */
function regrouped(node: Node): Node {
  const [first, operator, last] = node.children;
  if (node.broken || !operator) return node;
  let result = node;
  if (node.kind === 'PostfixExpression' && first.kind === 'UnaryExpression' && !first.broken) {
    result = first.with([first.children[0], node.with([first.children[1], operator])]);
  } else if (isPower(node) && isPower(first)) {
    const terms = [node.children[1], last];
    let base = first;
    for (; isPower(base); base = base.children[0]) {
      if (terms.length > LIMITS.nesting) throw tooDeep();
      terms.unshift(...base.children.slice(1));
    }
    terms.unshift(base);
    while (terms.length > 1) terms.push(node.with(terms.splice(-3)));
    result = terms[0];
  }
  result.brackets = node.brackets;
  return result;
}

/** An expression without the brackets, casts and type arguments that leave its value as it is. */
export function bare(node: Node): Node {
  for (;;) {
    if (node.kind === 'BinaryExpression' || node.kind === 'PostfixExpression') {
      const operator = node.children.at(1)?.text;
      if (operator !== 'as' && operator !== 'satisfies' && operator !== '!') return regrouped(node);
    } else if (node.kind !== 'ParenthesizedExpression' && node.kind !== 'InstantiationExpression')
      return node;
    const inner = node.expressions.at(0);
    if (!inner || node.broken) return node;
    node = inner;
  }
}
