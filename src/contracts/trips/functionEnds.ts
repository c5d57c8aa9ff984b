import type { Facts } from '../../infer/facts';
import type { Routine } from '../../program/operations';
import { hashName } from '../../syntax/characters';
import type { Language, Span } from '../../syntax/language';
import type { Unit } from '../../syntax/outline';
import { contains, lineAt } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import type { Analysed, Contract } from '../contract';
import { commentKeys, type NamedEnd } from '../pairing';
import { isWhole, worksOnBits } from './gates';
import { conversionKey, namingOf, PACKING_VERB, SHADER_VERB, type Role } from './inverses';
import { cutSide, isHostLanguage, type Side } from './sides';

/** A function that may write or read a packed word. */
export interface FunctionEnd extends NamedEnd {
  /** The whole definition. */
  readonly extent: Span;
  /** Absent if neither its name nor its types tell. */
  readonly role?: Role;
  /** Absent if it cannot be run. It still keeps a farther function of its name from being paired. */
  readonly side?: Side;
  /** The keys that its inverses have too. */
  readonly namings: readonly string[];
  /** The key of the layout that its `@bits` comment gives by one of the user's names. */
  readonly layout?: string;
  /** Another rule has reported a fault in it, or in a function of the same file that it calls. */
  readonly explained: boolean;
  /** The functions that it calls, each as the key that finds it. */
  readonly callees: readonly string[];
}

/** A function with no telling name is kept for a comment to name, if its trace is no longer than this. */
const MOST_UNNAMED_TERMS = 600;
const LONGEST_NAME = 200;

export function keyAt(file: string, start: number): string {
  return `at ${start} ${file}`;
}

export function keyOfFile(file: string): string {
  return `functions of ${file}`;
}

function keyOfRoutine({ site }: Routine): string {
  return keyAt(site.file.id, (site.operator ?? site).start + (site.file.offset ?? 0));
}

/** Its name alone says that it may pack. */
function isTelling(name: string, language: Language): boolean {
  const naming = namingOf(name);
  return naming !== undefined && (!naming.weak || (!isHostLanguage(language) && /^(?:to|from)/i.test(name)));
}

/** A packer needs no bit operator, so those that the speed filter passes over are found by their names. */
function unitsNamedAsPackers(module: Module): Set<Unit> {
  const { text, language } = module.source;
  const units = new Set<Unit>();
  for (const { index } of text.matchAll(isHostLanguage(language) ? PACKING_VERB : SHADER_VERB)) {
    let start = index;
    while (index - start < LONGEST_NAME && /[\w$]/.test(text[start - 1] ?? '')) start--;
    const [name] = /^[\w$]+/.exec(text.slice(start, index + LONGEST_NAME))!;
    const unit = module.unitAt(start);
    if (unit.declares.includes(hashName(name)) && isTelling(name, language)) units.add(unit);
  }
  for (const { pairs, target } of module.annotationsOf().all)
    if (pairs) units.add(module.unitAt(target.end - 1));
  return units;
}

/** The class or struct that an indented or qualified function stands in. */
function ownerOf({ site }: Routine): string {
  const { text } = site.file;
  const { start } = site.operator ?? site;
  const line = text.slice(lineAt(text, start).start, start);
  const qualifier = /(\w+)::$/.exec(line.slice(-LONGEST_NAME))?.[1];
  if (qualifier ?? !/^\s|\b(?:class|struct)\s/.test(line)) return qualifier ?? '';
  const heading = Math.max(text.lastIndexOf('class ', start), text.lastIndexOf('struct ', start));
  return heading < 0 ? '' : (/\s+(\w+)/.exec(text.slice(heading, heading + LONGEST_NAME))?.[1] ?? '');
}

/** A writer gives fewer values than it takes, or makes integers of fractions. */
function roleByTypes({ inputs, outputs }: Side, byCount: boolean = true): Role | undefined {
  const taken = inputs.filter(({ gates, root }) => gates.length && root === 'parameter');
  if (!outputs.length) return undefined;
  const givesWholes = outputs.every(({ gates }) => isWhole(gates[0]));
  const takesWholes = taken.every(
    ({ type, cuts }) => type.kind !== 'float' || (type.width === 64 && cuts.length),
  );
  if (givesWholes !== takesWholes) return givesWholes ? 'writer' : 'reader';
  // A method's object is a setting that both directions share, as a frame's axes are.
  const given = taken.filter(({ label }) => !label.startsWith('this.')).length || taken.length;
  return !byCount || given === outputs.length ? undefined : given > outputs.length ? 'writer' : 'reader';
}

/** The size of a float matters only where a word is converted to one. */
function explains({ circuit }: Side, { kind }: Analysed['faults'][number]): boolean {
  return (
    kind !== 'word-in-float' ||
    !circuit.some(({ op, coding }) => op === 'decode' && coding!.layout.fields[0].width === 32)
  );
}

function showsPacking(facts: Facts | undefined): boolean {
  if (!facts || facts.trace.terms.length > MOST_UNNAMED_TERMS) return false;
  return (
    facts.packed.length > 0 ||
    facts.reads.length > 0 ||
    facts.inFloats.length > 0 ||
    facts.graph.operations.some(({ op }) => op === 'encode')
  );
}

function endFor(analysed: Analysed, routine: Routine, facts: Facts | undefined): FunctionEnd | undefined {
  const { module, faults, placeOf } = analysed;
  const { name, site, kind } = routine;
  if (!name || (kind !== 'function' && kind !== 'macro') || site.file !== module.source || site.expansion)
    return undefined;
  const naming = namingOf(name);
  const nameSpan = site.operator ?? site;
  const comments = module.annotationsOf();
  const id = comments.layoutFor(nameSpan.start)?.layout!.id;
  const isNamed =
    id !== undefined &&
    Object.keys(module.options.layouts).some((own) => own.toLowerCase() === id.toLowerCase());
  const isMeant =
    isTelling(name, module.source.language) ||
    isNamed ||
    comments.pairingAt(nameSpan.start).pairs !== undefined;
  const isLikely =
    (naming !== undefined || conversionKey(name) !== undefined) && module.unitAt(nameSpan.start).mayPack;
  if (!isMeant && !isLikely && !showsPacking(facts)) return undefined;
  const { side, callees = [] } = module.withinLimits(() => cutSide(module, routine)) ?? {};
  const isIdle =
    !side?.inputs.some(({ gates, cuts }) => gates.length > 0 || cuts.length > 0) &&
    !side?.outputs.some(({ cuts }) => cuts.length);
  if (isIdle && (!isMeant || kind === 'macro')) return undefined;
  // Host code is full of conversions between floats, such as map projections, which hold only in some range.
  const byCount = !isHostLanguage(module.source.language);
  const handlesWords =
    side?.circuit.some(worksOnBits) === true || (side && roleByTypes(side, byCount)) !== undefined;
  const scope = naming?.local ? ` ${ownerOf(routine) || module.source.id}` : '';
  const namings = [
    naming && (!naming.weak || handlesWords) && naming.key + scope,
    handlesWords && conversionKey(name),
  ].filter((key) => typeof key === 'string');
  const byTypes = side && roleByTypes(side);
  // `toFloat` may be the reader, and `fromFloat` the writer.
  const role =
    !naming || (naming.key.startsWith('to ') && side?.circuit.some(worksOnBits)) ? byTypes : naming.role;
  const place = placeOf(nameSpan);
  const layout = isNamed ? `layout ${id.toLowerCase()}` : undefined;
  const sites = [site, ...callees.map((callee) => callee.site).filter(({ file }) => file === site.file)];
  const { offset = 0 } = site.file;
  return {
    name,
    place,
    extent: { start: site.start + offset, end: site.end + offset },
    language: module.source.language,
    keys: [
      ...namings,
      ...(layout ? [layout] : []),
      ...commentKeys({ name, place }),
      keyOfRoutine(routine),
      keyOfFile(place.file),
    ],
    role,
    side,
    namings,
    layout,
    explained:
      side !== undefined &&
      faults.some((fault) => sites.some((each) => contains(each, fault)) && explains(side, fault)),
    callees: callees.map(keyOfRoutine),
  };
}

/** The functions of a workspace that may write or read a word. `roundTrips` checks them. */
export function* gatherFunctions(analysed: Analysed): ReturnType<Contract<FunctionEnd>['gather']> {
  const { module, traced } = analysed;
  const routines = new Map(
    traced.map((facts): [Routine, Facts | undefined] => [facts.trace.routine!, facts]),
  );
  for (const unit of unitsNamedAsPackers(module))
    for (const routine of module.routinesIn(unit))
      if (!routines.has(routine)) routines.set(routine, undefined);
  for (const [routine, facts] of routines) yield endFor(analysed, routine, facts);
}
