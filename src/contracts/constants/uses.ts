import { rangeBits } from '../../codec/bits';
import type { Facts } from '../../infer/facts';
import { copyChain, isOwn } from '../../infer/graph';
import { namedIn, usedWordsIn, type Meeting, type UsedWord } from '../../infer/namedConstants';
import { unconverted } from '../../infer/provenance';
import type { Term } from '../../run/terms';
import type { Source } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import type { Analysed, End, Place } from '../contract';
import { plainName } from '../pairing';

/** A named constant, and what the code does with it on one word. */
export interface ConstantUse extends Omit<Meeting, 'constant'> {
  readonly name: string;
  readonly value: bigint;
  /** A place in its declaration. Absent for a script's constant in a shader's `${}`. */
  readonly declared?: { readonly file: string; readonly at: number };
}

/** A word, with the named constants that one routine uses on it. */
export interface WordConstants {
  readonly file: string;
  /** What the code calls it. */
  readonly subject?: string;
  /** The members and globals that it is loaded from or stored to. */
  readonly homes: readonly string[];
  readonly uses: readonly ConstantUse[];
}

/** Bits that the code shifts down and uses as a number. */
export interface NumberField {
  readonly bits: bigint;
  readonly place: Place;
}

export interface WordEnd extends End, WordConstants {
  /** Those of the word, in this routine or anywhere in its file that has the same member or global. */
  readonly fields?: readonly NumberField[];
}

/** Starts the key of a script's member, of whose object nothing is known. */
export const ANY_OBJECT = 'member of anything';

export function keyOfHome(...path: readonly (string | undefined)[]): string {
  return `word ${path.flatMap((part) => (part ? plainName(part) : [])).join('.')}`;
}

export function keyOfConstant({
  name,
  value,
  declared,
}: Pick<ConstantUse, 'name' | 'value' | 'declared'>): string {
  return `constant ${name} ${value} ${declared?.file}`;
}

/** The homes of what a declaration names, where no load or store shows them. */
export function homesDeclared(owner: string | undefined, path: readonly string[], file: string): string[] {
  return [keyOfHome(owner, ...path), `${keyOfHome(owner && 'this', ...path)} of ${file}`];
}

function homesOfCopy({ label, plain }: Term, { id, language }: Source): string[] {
  const { how, name, storage, fixed, slot } = label!;
  if (fixed || !name || (how !== 'read' && how !== 'write' && how !== 'part')) return [];
  // A buffer that is read at an offset from some base holds words of many kinds.
  if (storage?.index && unconverted(storage.index).op === 'add') return [];
  if (language !== 'script') {
    const lane =
      slot?.index === undefined || storage?.key.endsWith(`.${slot.index}`) ? undefined : `${slot.index}`;
    return storage ? [keyOfHome(...storage.key.split('.'), lane)] : [];
  }
  const owner = label!.owner ?? (plain.origin?.name === name ? plain.origin.owner : undefined);
  if (slot?.index !== undefined || name === owner) return [];
  if (!owner && how !== 'part') return storage ? [`${keyOfHome(storage.key)} of ${id}`] : [];
  const own = owner === 'this' ? `${keyOfHome(owner, name)} of ${id}` : owner && keyOfHome(owner, name);
  return [...(own ? [own] : []), `${ANY_OBJECT} ${name}`];
}

function copiesOf({ graph }: Facts, form: Term): Term[] {
  const converted = graph.usersOf(form).filter(({ op }) => op === 'convert');
  const copies = [form, ...converted].flatMap((each) => graph.labelsOn(each));
  if (form.value === undefined) return copies;
  // A named constant's other copies belong to its other uses.
  const comesFromForm = (copy: Term): boolean =>
    copyChain(copy.plain.op === 'convert' && copy.plain !== form.plain ? copy.plain.args[0] : copy).includes(
      form,
    );
  return copies.filter((copy) => copy !== form && comesFromForm(copy));
}

export function usesOn({ meetings }: UsedWord): ConstantUse[] {
  const uses = new Map<string, ConstantUse>();
  for (const { constant, ...met } of meetings) {
    const named = namedIn({ constant });
    // One name for a whole value may be a default. Several that are ORed together are flags.
    const meeting = met.how === 'is' ? { ...met, how: 'sets' as const } : met;
    for (const { name, value, declared: site } of met.how === 'is' && named.length < 2 ? [] : named) {
      const declared = site && { file: site.file.id, at: site.start + (site.file.offset ?? 0) };
      uses.set([name, meeting.how, meeting.shift, meeting.within].join(), {
        ...meeting,
        name,
        value,
        declared,
      });
    }
  }
  return [...uses.values()];
}

export function describeWord(facts: Facts, word: UsedWord, source: Source): WordConstants {
  const copies = [...word.forms].flatMap((form) => copiesOf(facts, form));
  const homes = [...new Set(copies.flatMap((copy) => homesOfCopy(copy, source)))];
  const nameIn = ({ label }: Term): string | undefined =>
    label!.slot?.index === undefined ? label!.name : label!.owner;
  const named = copies.filter(
    (copy) =>
      nameIn(copy) && copy.label!.how !== 'result' && !(copy.label!.fixed && copy.value !== undefined),
  );
  const best = named.find((copy) => homesOfCopy(copy, source).length) ?? named.at(0);
  const subject = best && nameIn(best);
  return { file: source.id, subject, homes, uses: usesOn(word) };
}

/** A test against a constant's name is no sign of packing, so such routines of a shader are traced here. */
function* comparingRoutines(module: Module): Iterable<Facts | undefined> {
  const { text, language } = module.source;
  if (language === 'script' || language === 'cpp') return;
  for (const unit of module.outline.units) {
    const compares =
      !unit.mayPack && /(?:[=!]=|\bcase\b)\s*(?:[A-Z]|k[A-Z])/.test(text.slice(unit.start, unit.end));
    for (const routine of compares ? module.routinesIn(unit) : []) yield module.factsOf(routine);
  }
}

/** Whole bytes are often moved with all the flags that they hold, and a field that meets flags is made of them. */
function numberFieldsIn(
  facts: Facts,
  { module, placeOf }: Analysed,
): (NumberField & { word: UsedWord; homes: readonly string[] })[] {
  return facts.reads.flat().flatMap((read) => {
    const { offset, width, position, open, term } = read;
    const isNarrow = width > 1 && !position && !open && (offset % 8 !== 0 || width % 8 !== 0);
    if (!isNarrow || !isOwn(term) || term.site.file !== module.source || term.value !== undefined) return [];
    const word = usedWordsIn(facts).wordOf(read.word);
    const isOfFlags = word.meetings.some(({ how, within }) => how === 'masks' && within === rangeBits(read));
    const { homes } = describeWord(facts, word, module.source);
    return isOfFlags ? [] : { bits: rangeBits(read), place: placeOf(term.site), word, homes };
  });
}

export function* wordsIn(analysed: Analysed): Iterable<WordEnd | undefined> {
  const { module, traced, placeOf } = analysed;
  const { source } = module;
  const found = new Map<string, { end: WordEnd; words: UsedWord[] }>();
  for (const routines of [traced, comparingRoutines(module)]) {
    for (const facts of routines) {
      for (const word of facts ? usedWordsIn(facts).all : []) {
        if (!usesOn(word).length) continue;
        const described = describeWord(facts!, word, source);
        const keys = [...new Set([...described.homes, ...described.uses.map(keyOfConstant)])];
        const identity = [
          ...keys,
          ...described.uses.map(({ how, shift, within }) => `${how} ${shift} ${within}`),
        ].join();
        const { site } = facts!.trace.routine!;
        const end = { ...described, keys, place: placeOf(site.operator ?? site), language: source.language };
        (found.get(identity) ?? found.set(identity, { end, words: [] }).get(identity)!).words.push(word);
      }
      yield undefined;
    }
  }
  const read: ReturnType<typeof numberFieldsIn> = [];
  for (const facts of found.size ? traced : []) {
    read.push(...numberFieldsIn(facts, analysed));
    yield undefined;
  }
  for (const { end, words } of found.values()) {
    const [home] = end.homes;
    const fields = read.filter(
      ({ word, homes }) =>
        words.includes(word) || (home && !home.startsWith(ANY_OBJECT) && homes[0] === home),
    );
    yield fields.length ? { ...end, fields: fields.map(({ bits, place }) => ({ bits, place })) } : end;
  }
}
