import type { SyntaxNode, Tree } from '@lezer/common';
import { parser } from '@lezer/javascript';
import type { Span } from '../language';
import { LimitError, LIMITS } from '../limits';
import type { Unit } from '../outline';
import type { Source } from '../source';
import { LONGEST_CHAIN, Node } from './node';

/** An assignment to a variable or a member, or an update of one. */
export interface Write {
  readonly at: number;
  /** It is to a member of `this`. */
  readonly onThis: boolean;
}

export interface ParsedUnit {
  /** Its statements, or its members if it is inside a class. */
  readonly nodes: readonly Node[];
  /** The writes to a variable's name, or to a member's name after a dot, as in `.size`. */
  writes(name: string): readonly Write[];
}

interface Parsed {
  readonly text: string;
  readonly dialect: string;
  readonly tree: Tree;
  readonly writes: ReadonlyMap<string, readonly Write[]>;
}

interface Patch extends Span {
  readonly fill: string;
}

/** Private fields of Lezer's parse. The tests of long chains and of garbled text depend on them. */
interface ParseState {
  bigReductionCount: number;
  readonly recovering: number;
}

/** Recovering from errors is slow, so a unit is read no further after this many steps of it. */
const MOST_RECOVERIES = 2000;
const CLASS_OPENING = 'class _{';
const MOST_REPARSES = 3;
const parsers = new Map<string, typeof parser>();
/** A unit that an edit only moved keeps its list of names, and so its tree. */
const parsedUnits = new WeakMap<Unit['names'], Parsed>();

/** JSX and TypeScript's angle brackets conflict, so a file of unknown kind gets JSX only where it has a tag. */
function dialectOf({ id }: Source, text: string): string {
  if (/\.[cm]?jsx?$/i.test(id)) return 'jsx';
  return !/\.[cm]?ts$/i.test(id) && /<\/|\/>/.test(text) ? 'ts jsx' : 'ts';
}

function treeOf(text: string, dialect: string): Tree {
  if (!parsers.has(dialect)) parsers.set(dialect, parser.configure({ dialect }));
  const parse = parsers.get(dialect)!.startParse(text);
  const state = parse as unknown as ParseState;
  let recoveries = 0;
  let reductions = 0;
  for (;;) {
    // Lezer cuts a chain after 150 long operands, which a shader made of joined strings passes. It counts two
    // reductions for each, and is held off until `Node` would refuse the chain anyway.
    if (state.bigReductionCount < 2) reductions = 0;
    if (state.bigReductionCount > 100 && reductions < 2 * LONGEST_CHAIN) {
      reductions += state.bigReductionCount - 2;
      state.bigReductionCount = 2;
    }
    if (state.recovering && ++recoveries === MOST_RECOVERIES) parse.stopAt(parse.parsedPos);
    const tree = parse.advance();
    if (tree) return tree;
  }
}

/** Where Lezer misreads valid code: text of the same length that it reads with the right shape. */
function patchFor(node: SyntaxNode, text: string): Patch | undefined {
  const { name, from, to, firstChild, lastChild } = node;
  // `x * <T>a + b` would take `a + b` as the operand.
  if (name === 'PrefixCast' && lastChild) return { start: from, end: lastChild.from, fill: ' ' };
  // `-a!.b` would be a member of `-a`.
  if (name === 'PostfixExpression')
    return firstChild?.name === 'UnaryExpression' && lastChild?.name === 'LogicOp'
      ? { start: to - 1, end: to, fill: ' ' }
      : undefined;
  // `i < n >> 1` and `a < b || c > (d)` would have type arguments.
  if (name === 'InstantiationExpression' && lastChild) {
    const compares =
      /^\s*[-+<>[/]/.test(text.slice(to, to + 40)) || /\|\||&&/.test(text.slice(lastChild.from, to));
    return compares ? { start: lastChild.from, end: lastChild.from + 1, fill: '>' } : undefined;
  }
  // A target in brackets, or a pattern with members as in `[a[i], a[j]] = …`, becomes a name. See `parseTarget`.
  const assigns =
    node.type.isError && /^\s*(?:[-+*/%&|^?]{0,2}|<<|>>>?)=[^=>]/.test(text.slice(from, from + 40));
  const before = assigns && node.prevSibling;
  if (before && /^(?:Array|Object|Parenthesized)Expression$/.test(before.name))
    return { start: before.from, end: before.to, fill: '$' };
  return undefined;
}

function patched(text: string, patches: Patch[]): string {
  let result = '';
  for (const { start, end, fill } of patches.sort((a, b) => a.start - b.start))
    if (start >= result.length) result += text.slice(result.length, start) + fill.repeat(end - start);
  return result + text.slice(result.length);
}

/** The part of a node that it writes to. */
function targetOf(node: SyntaxNode, text: string): SyntaxNode | null {
  const { name, firstChild, lastChild } = node;
  if (name === 'AssignmentExpression') return firstChild;
  if (name === 'PostfixExpression') return lastChild?.name === 'ArithOp' ? firstChild : null;
  if (name === 'UnaryExpression')
    return /^(?:\+\+|--|delete)/.test(text.slice(node.from, node.from + 6)) ? lastChild : null;
  const target = firstChild?.nextSibling;
  return target && !/^(?:let|const)$/.test(target.name)
    ? target.name === 'var'
      ? target.nextSibling
      : target
    : null;
}

function noteWrite(target: SyntaxNode, text: string, writes: Map<string, Write[]>): void {
  const add = (name: string, onThis: boolean): void => {
    if (!writes.has(name)) writes.set(name, []);
    writes.get(name)!.push({ at: target.from, onThis });
  };
  const { lastChild } = target;
  if (target.name === 'MemberExpression' && lastChild) {
    if (lastChild.name !== ']')
      add(`.${text.slice(lastChild.from, lastChild.to)}`, target.firstChild?.name === 'this');
    return;
  }
  // Every name in a pattern counts, which errs on the safe side.
  for (const [name] of text.slice(target.from, target.to).matchAll(/(?:(?<!\.)\.)?[#$\p{ID_Continue}]+/gu))
    add(name, false);
}

const WRITER = /^(?:(?:Assignment|Postfix|Unary)Expression|For(?:In|Of)Spec)$/;
const MISREAD = /^(?:PrefixCast|(?:Postfix|Instantiation)Expression|⚠)$/;
const writers = parser.nodeSet.types.map(({ name }) => WRITER.test(name));
const misread = parser.nodeSet.types.map(({ name }) => MISREAD.test(name));

function parseText(text: string, dialect: string): Parsed {
  let input = text.replace(/\b0[XBO]/g, (prefix) => prefix.toLowerCase());
  // The grammar has no type predicate on an arrow function, so each becomes a plain type.
  input = input.replace(/(?<=\): )\w+ is /g, (predicate) => ' '.repeat(predicate.length));
  for (let round = 0; ; round++) {
    const tree = treeOf(input, dialect);
    const patches: Patch[] = [];
    const writes = new Map<string, Write[]>();
    for (const cursor = tree.cursor(); cursor.next();) {
      const patch = misread[cursor.type.id] && patchFor(cursor.node, input);
      if (patch) patches.push(patch);
      const target = writers[cursor.type.id] && targetOf(cursor.node, text);
      if (target) noteWrite(target, text, writes);
    }
    if (!patches.length || round === MOST_REPARSES) return { text, dialect, tree, writes };
    input = patched(input, patches);
  }
}

/** `open` says that a class is open at the unit's end. */
export function parseUnit(source: Source, unit: Unit, open: boolean): ParsedUnit {
  if (unit.end - unit.start > LIMITS.statementCharacters)
    throw new LimitError(
      `A statement of more than ${LIMITS.statementCharacters.toLocaleString('en')} characters is not analysed.`,
    );
  const opening = unit.member ? CLASS_OPENING : '';
  const text = opening + source.text.slice(unit.start, unit.end) + (open ? '\n}' : '');
  const dialect = dialectOf(source, text);
  let parsed = parsedUnits.get(unit.names);
  if (parsed?.text !== text || parsed.dialect !== dialect)
    parsedUnits.set(unit.names, (parsed = parseText(text, dialect)));
  const { tree, writes } = parsed;
  const base = unit.start - opening.length;
  const statements = new Node(tree.topNode, source.text, base).parts;
  return {
    nodes: unit.member
      ? [...(statements[0].child('ClassBody')?.parts ?? []), ...statements.slice(1)]
      : statements,
    writes: (name) => (writes.get(name) ?? []).map(({ at, onThis }) => ({ at: base + at, onThis })),
  };
}

/** An assignment's target as it is written, where the tree has a name that was patched in. */
export function parseTarget(source: Source, target: Node): Node {
  if (target.kind !== 'VariableName' || !/^[[{(]/.test(target.text)) return target;
  const { tree } = parseText(`(${target.text})`, dialectOf(source, ''));
  return new Node(tree.topNode, source.text, target.start - 1).children[0].children[0];
}
