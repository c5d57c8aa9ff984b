import { lowBits } from '../codec/bits';
import type { Term } from '../run/terms';
import { isConstantStyle } from '../syntax/declaredConstants';
import { textOf, type Site } from '../syntax/source';
import { remembered, type Facts } from './facts';
import { copyChain } from './graph';
import { unconverted } from './provenance';
import { bitsInWord, wordAndMask, wordWidth } from './windows';

/** A constant that the code refers to by name. */
export interface NamedConstant {
  readonly name: string;
  readonly value: bigint;
  /** Somewhere in its declaration. Absent for a script's constant in a shader's `${}`. */
  readonly declared?: Site;
}

/** Where a constant meets a word. */
export interface Meeting {
  /** It is ANDed with the word, ORed or XORed into it, compared with it, or is the word's whole value. */
  readonly how: 'masks' | 'sets' | 'equals' | 'is';
  readonly constant: Term;
  /** Bit i of the constant is bit i + `shift` of the word. */
  readonly shift: number;
  /** The bits of the word that the constant meets, if they are not all of them. */
  readonly within?: bigint;
}

/** One word in a routine, in all the forms that it takes as bits are set and cleared in it. */
export interface UsedWord {
  readonly forms: Set<Term>;
  readonly meetings: Meeting[];
}

const DEEPEST_PART = 64;
const HOLE = /^\$\$(?:\w+\$)*?([A-Za-z_]\w*)\$[a-z]{0,2}$/;

/** A term's copies, and those of what it was converted from. */
export function sameValues(term: Term): Term[] {
  const { op, args } = term.plain;
  return op === 'convert' ? [...copyChain(term), ...sameValues(args[0])] : copyChain(term);
}

export function integerOf({ value, type }: Term): bigint | undefined {
  return type.kind !== 'bool' && (typeof value === 'bigint' || Number.isInteger(value))
    ? BigInt(value!)
    : undefined;
}

/** The name that a constant goes by. That of a function's own variable says where a value is, not what it means. */
function nameOf(term: Term): NamedConstant | undefined {
  const value = integerOf(term);
  const chain = value === undefined ? [] : sameValues(term);
  for (const { label, frame, site, args, op } of chain) {
    const hole = op === 'constant' && site.file.offset !== undefined && HOLE.exec(textOf(site));
    if (hole) return { name: hole[1], value: value! };
    if (!label?.name) continue;
    const { how, name, fixed } = label;
    if (how === 'macro') return { name, value: value!, declared: args[0].site };
    const isShared = (frame && !frame.callee) || isConstantStyle(name);
    if (isShared && (how === 'part' || (how === 'write' && fixed)))
      return { name, value: value!, declared: site };
  }
  return undefined;
}

/** The constants that a value is ORed together from, or chosen among. Nothing if it has any other part. */
export function partsOf(term: Term, depth: number = DEEPEST_PART): Term[] | undefined {
  const { op, args, type } = unconverted(term);
  const isTest = (operand: Term): boolean => unconverted(operand).type.kind === 'bool';
  const operands =
    op === 'select'
      ? args.slice(1)
      : op === 'multiply' && args.some(isTest)
        ? args.filter((arg) => !isTest(arg))
        : op === 'or' && type.kind === 'int'
          ? args
          : [];
  const parts: Term[] = [];
  for (const operand of depth > 0 ? operands : []) {
    const found = partsOf(operand, depth - Math.max(parts.length, 1));
    if (!found) return integerOf(term) === undefined ? undefined : [term];
    parts.push(...found);
  }
  const isMadeOfNames = parts.some(nameOf);
  if (integerOf(term) !== undefined) return isMadeOfNames ? parts : [term];
  return parts.length ? parts : undefined;
}

/** The named constants in a meeting. */
export function namedIn({ constant }: Pick<Meeting, 'constant'>): NamedConstant[] {
  return (partsOf(constant) ?? []).flatMap((part) => nameOf(part) ?? []);
}

function withoutNot(term: Term): Term {
  const { op, args } = unconverted(term);
  return op === 'not' ? args[0] : term;
}

/** The words of one routine, with the constants that meet each. */
export class UsedWords {
  private readonly words = new Map<Term, UsedWord>();

  constructor(private readonly facts: Facts) {
    for (const term of facts.graph.operations) {
      const { op, type } = term;
      if (op === 'equal' || op === 'notEqual') this.readComparison(term);
      else if (op === 'select' && type.kind !== 'bool') this.readChoice(term);
      else if (type.kind === 'int' && (op === 'and' || op === 'or' || op === 'xor')) this.readMasking(term);
    }
    const returned = facts.trace.terms.filter(
      ({ label, site }) => label?.how === 'returned' && !site.implicit,
    );
    const isOneValue = new Set(returned.map(({ site }) => site.start)).size === returned.length;
    for (const term of isOneValue ? returned : []) this.join(returned[0], term);
  }

  get all(): UsedWord[] {
    return [...new Set(this.words.values())];
  }

  /** A named constant is shared by all its uses, so each of them is a word of its own. */
  private formOf(term: Term): Term {
    const chain = sameValues(term);
    if (term.value === undefined) return chain.at(-1)!;
    const name = nameOf(term)?.name;
    return chain.find(({ label }) => name && label?.name === name) ?? chain.at(-1)!;
  }

  wordOf(term: Term): UsedWord {
    const form = this.formOf(term);
    if (!this.words.has(form)) {
      const meetings: Meeting[] = form.value === undefined ? [] : [{ how: 'is', constant: form, shift: 0 }];
      this.words.set(form, { forms: new Set([form]), meetings });
    }
    return this.words.get(form)!;
  }

  private join(a: Term, b: Term): void {
    const [large, small] = [this.wordOf(a), this.wordOf(b)].sort((x, y) => y.forms.size - x.forms.size);
    if (large === small) return;
    for (const form of small.forms) this.words.set(form, large).get(form)!.forms.add(form);
    for (const meeting of small.meetings) large.meetings.push(meeting);
  }

  private meet(operand: Term, how: Meeting['how'], constant: Term): void {
    const window = this.facts.windowOf(operand);
    const bits = bitsInWord(window);
    // A value that is moved up is on its way into another word.
    if (window.shift < 0 || !bits)
      return void this.wordOf(operand).meetings.push({ how, constant, shift: 0 });
    // A field that is kept in a member, as a bit-field is, is also a word in its own right.
    if (window.term && sameValues(operand).some(({ label }) => label?.storage && !label.fixed))
      this.wordOf(operand).meetings.push({ how, constant, shift: 0 });
    const within = bits === lowBits(wordWidth(window.word.type)) ? undefined : bits;
    this.wordOf(window.word).meetings.push({ how, constant, shift: window.shift, within });
  }

  private readComparison({ args }: Term): void {
    const [word, constant] = args[1].value === undefined ? args.toReversed() : args;
    if (integerOf(constant) !== undefined && word.type.kind !== 'bool') this.meet(word, 'equals', constant);
  }

  private readChoice(term: Term): void {
    for (const side of term.args.slice(1)) this.join(term, side);
  }

  private readMasking(term: Term): void {
    const { op, args } = term;
    const isConstant = (operand: Term): boolean => partsOf(withoutNot(operand)) !== undefined;
    const [word, mask] = wordAndMask(term) ?? (isConstant(args[1]) ? args : args.toReversed());
    const constant = withoutNot(mask);
    if (op === 'and' && isConstant(mask)) {
      this.meet(word, 'masks', constant);
      if (constant !== mask) this.join(term, word);
    } else if (op !== 'and') {
      for (const operand of args) {
        const isFlags =
          isConstant(operand) && (operand === mask || namedIn({ constant: operand }).length > 0);
        if (isFlags) this.wordOf(term).meetings.push({ how: 'sets', constant: operand, shift: 0 });
        else this.join(term, operand);
      }
    }
  }
}

export const usedWordsIn = remembered((facts) => new UsedWords(facts));
