import { bitLength, lowBits, rangeBits, stretchesOf } from '../codec/bits';
import type { Layout } from '../codec/layout';
import type { Term } from '../run/terms';
import { textOf, type Site } from '../syntax/source';
import type { Facts } from './facts';
import { hasMeaning } from './fields';
import { copyChain, isOwn, ownSite } from './graph';
import type { FieldRead } from './reads';
import { sourcesOf, tokenOf, type Masking, type Roles } from './roles';
import { wholeWord, wordAndMask, wordWidth, type Window } from './windows';

/** The layout that a comment gives to the variable declared at a site. */
export type Declared = (site: Site) => Layout | undefined;

const LONGEST_SUBJECT = 60;
const DEEPEST_PART = 32;

/** Stretches of bits, or a repeating pattern, as opposed to the noise of a hash constant. */
function looksLikeMask(bits: bigint): boolean {
  const stretches = stretchesOf(bits);
  const [first, second] = stretches;
  return (
    stretches.length < 2 ||
    stretches.every(
      ({ offset, width }, index) =>
        width === first.width && offset === first.offset + index * (second.offset - first.offset),
    )
  );
}

/** How a hover names a word: as the routine's own text has it, and `x` for `floatBitsToUint(x)`. */
export function subjectOf(word: Term): string | undefined {
  const chain = copyChain(word);
  const named = chain.find(
    (term) =>
      isOwn(term) && !term.site.implicit && ['read', 'result', 'macro'].includes(term.label?.how ?? ''),
  );
  const { plain } = word;
  if (
    !named &&
    ((plain.op === 'encode' && plain.args.length === 1) || (plain.op === 'convert' && plain.site.implicit))
  )
    return subjectOf(plain.args[0]);
  const term = named ?? (isOwn(plain) ? plain : undefined);
  if (!term) return chain.find(({ label }) => label?.name)?.label!.name;
  return term.op === 'input' && term.origin!.name && !term.site.operator
    ? term.origin!.name
    : textOf({ ...term.site, end: Math.min(term.site.end, term.site.start + LONGEST_SUBJECT) });
}

function layoutOfWord(word: Term, declared: Declared): Layout | undefined {
  const { op, coding, origin } = word.plain;
  const declarations = [
    ...copyChain(word)
      .filter(({ label }) => label?.how === 'write')
      .map(({ site }) => site),
    ...(origin ? [origin.site] : []),
  ];
  return (
    declarations.map(declared).find(Boolean) ?? (op === 'encode' && coding!.name ? coding!.layout : undefined)
  );
}

/** Where a mask meets a word. */
interface Application extends Omit<Masking, 'bits'> {
  /** Bit i of the mask is bit i + `shift` of the subject. */
  readonly shift: number;
  /** Replaces the mask's own bits, for the position and width of a bit-field. */
  readonly bits?: bigint;
}

function bitsOf(value: bigint, { shift, subjectWidth }: Application): bigint {
  return (BigInt.asUintN(Math.max(subjectWidth - shift, 0), value) << BigInt(shift)) & lowBits(subjectWidth);
}

/** The constants that a mask is built from, and what each of them does to the subject. */
function partsOf({ op, args }: Term, use: Application): (readonly [Term, Application])[] {
  if (op === 'not')
    return use.action === 'select' || use.action === 'clear'
      ? [
          [
            args[0],
            {
              ...use,
              action: use.action === 'select' ? 'clear' : 'select',
              meaning: undefined,
              values: undefined,
            },
          ],
        ]
      : [];
  if (op === 'or') return args.map((arg) => [arg, { ...use, meaning: undefined, values: undefined }]);
  if (op === 'shiftLeft' && args[1].value === undefined)
    return [
      [
        args[0],
        {
          ...use,
          shift: 0,
          meaning: undefined,
          subject: use.subject && `${use.subject} >> ${textOf(args[1].site).slice(0, LONGEST_SUBJECT)}`,
        },
      ],
    ];
  return op === 'shiftLeft' && args[1].value! < 64
    ? [[args[0], { ...use, shift: use.shift + Number(args[1].value) }]]
    : [];
}

function markMask(roles: Roles, start: Term, own: boolean, use: Application, depth: number = 0): void {
  roles.trace(start, own, {}, (term, marks) => {
    const { shift: _shift, ...role } = use;
    const token = marks && typeof term.value === 'bigint' && tokenOf(term);
    // `w & ~M` clears the bits of M, whether the name is `M` or stands for the complement.
    const complement = term.plain.op === 'not' && use.action === 'select' && term.value !== undefined;
    const bits = token && (use.bits ?? bitsOf(complement ? ~term.value : term.value, use));
    if (token && bits)
      roles.mark(term.site, token, {
        ...role,
        bits,
        ...(complement && { action: 'clear', meaning: undefined }),
      });
    for (const [part, applied] of depth < DEEPEST_PART && term === term.plain ? partsOf(term, use) : [])
      markMask(roles, part, marks, applied, depth + 1);
  });
}

/** It is a constant, or made by choosing among constants, complementing or shifting one. */
function isMask(term: Term, depth: number = 4): boolean {
  const { plain } = term;
  if (plain.value !== undefined) return true;
  const from =
    plain.op === 'not' || plain.op === 'shiftLeft'
      ? [plain.args[0]]
      : plain.op === 'or'
        ? plain.args
        : sourcesOf(plain).slice(0, 8);
  return depth > 0 && from.length > 0 && from.every((each) => isMask(each, depth - 1));
}

/** The values of a mask that keeps some copies of the sign bit. */
function valuesWithSign({ data, sign }: Window, mask: bigint): Masking['values'] {
  const copies = sign & mask;
  if (copies <= 0n || (data & mask) !== data || data & (data + 1n)) return undefined;
  const top = 1n << BigInt(bitLength(data) - 1);
  return [
    [0n, top - 1n],
    [copies | top, copies | data],
  ];
}

function applicationAt(
  facts: Facts,
  term: Term,
  operand: Term,
  action: Masking['action'],
  read: FieldRead | undefined,
  declared: Declared,
): Application {
  const window =
    action === 'select'
      ? facts.windowOf(operand)
      : wholeWord(facts.windowOf(operand).term ? operand : facts.windowOf(operand).word);
  const mask = wordAndMask(term)?.[1].value;
  const misses = typeof mask === 'bigint' && !(mask & window.data);
  const { word, shift } = misses ? wholeWord(operand) : window;
  const field = read && facts.meaningOf(read)?.field;
  const subjectWidth = Math.max(wordWidth(word.type), 8);
  const meant = field && (hasMeaning(field) || field.kind === 'sint' || 'bias' in field);
  return {
    kind: 'masking',
    action,
    shift,
    subject: subjectOf(word),
    subjectWidth,
    subjectLayout: layoutOfWord(word, declared),
    meaning: meant ? { width: subjectWidth, fields: [{ ...field, name: 'field' }] } : undefined,
    values: term.op === 'and' && typeof mask === 'bigint' ? valuesWithSign(window, mask) : undefined,
    site: ownSite(term),
  };
}

function markBitField(roles: Roles, term: Term, use: Application): void {
  const position = term.args.slice(-2);
  const [offset, width] = position.map(({ value }) => Number(value));
  if (!(offset >= 0 && width > 0 && offset + width <= 64) || term.site.implicit) return;
  const bits = bitsOf(rangeBits({ offset, width }), use);
  for (const each of position) markMask(roles, each, isOwn(term), { ...use, bits });
  if (isOwn(term) && term.site.operator && bits) roles.mark(term.site, term.site.operator, { ...use, bits });
}

/** Marks the constants that are ANDed, ORed or XORed with a word. */
export function markMasks(roles: Roles, facts: Facts, declared: Declared): void {
  const reads = new Map(
    facts.reads.flat().flatMap((read) => read.operations.slice(-2).map((term) => [term, read] as const)),
  );
  for (const term of facts.graph.operations) {
    const { op, args, type } = term;
    if (type.kind !== 'int') continue;
    if (op === 'extract' || op === 'insert')
      markBitField(
        roles,
        term,
        applicationAt(facts, term, args[0], op === 'insert' ? 'set' : 'select', reads.get(term), declared),
      );
    if (op !== 'and' && op !== 'or' && op !== 'xor') continue;
    const [word, mask] =
      wordAndMask(term) ?? (isMask(args[1]) ? args : isMask(args[0]) ? args.toReversed() : []);
    if (!mask) continue;
    // Two constants are a word and its mask only if the word is a variable, or is more than a literal that is ANDed.
    const variable = copyChain(word).some(({ label }) => label?.how === 'read' && !label.fixed);
    if (word.value !== undefined && !variable && (op !== 'and' || word.op === 'constant')) continue;
    if (
      op === 'xor' &&
      typeof mask.value === 'bigint' &&
      !looksLikeMask(BigInt.asUintN(type.width, mask.value))
    )
      continue;
    const action = op === 'and' ? 'select' : op === 'or' ? 'set' : 'flip';
    markMask(roles, mask, isOwn(term), applicationAt(facts, term, word, action, reads.get(term), declared));
  }
}
