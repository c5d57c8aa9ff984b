import { Facts } from '../../infer/facts';
import { formsOf } from '../../infer/formats';
import { ancestorsOf, groupBy } from '../../infer/graph';
import { unconverted } from '../../infer/provenance';
import { isMasked, writeOf } from '../../infer/writes';
import type { Routine } from '../../program/operations';
import { signatureOf, type Leaf, type Signature } from '../../run/signature';
import type { Term } from '../../run/terms';
import type { Language } from '../../syntax/language';
import { contains, textOf, type Site } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import { Cutter, type Circuit, type Gate, type Literal } from './circuit';
import { nameAt, namingsOf, type Cut, type Port } from './ports';

/** A function in a form that can be run once its file is closed. */
export interface Side {
  readonly language: Language;
  readonly circuit: Circuit;
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  /** The inputs that are the answers to `#if`s, by their tests. */
  readonly conditions: ReadonlyMap<string, Gate>;
}

export interface Cutting {
  readonly side: Side;
  /** The functions that it calls and that have a part in its results. */
  readonly callees: readonly Routine[];
}

const MOST_GATES = 1500;
const MOST_PORTS = 48;

export function isHostLanguage(language: Language): boolean {
  return language === 'cpp' || language === 'script';
}

function reachedFrom(leaves: readonly Leaf[]): Set<Term> {
  const reached = new Set(leaves.map(({ term }) => term));
  for (const { args } of reached) for (const arg of args) reached.add(arg);
  return reached;
}

/** With the index at 0, the elements that `store(data, i, …)` and `load(data, i)` reach can be told apart. */
function withIndexesAtZero({ globals }: Module, routine: Routine): Signature {
  const open = signatureOf(routine, globals, new Set());
  const indexes = open.trace.terms
    .filter(({ label, value }) => label?.how === 'index' && value === undefined)
    .slice(0, MOST_PORTS)
    .flatMap(ancestorsOf);
  const cutsWord = indexes.some(({ op }) => op === 'and' || op === 'shiftRight');
  const reached = reachedFrom(open.given);
  const zeros = open.taken.flatMap(({ term, path }) =>
    path.length === 1 && indexes.includes(term) && !reached.has(term) ? (term.origin!.parameter ?? []) : [],
  );
  return zeros.length && !cutsWord ? signatureOf(routine, globals, new Set(zeros)) : open;
}

function cutsWritten({ shapeOf, graph }: Facts, word: Term): Cut[] {
  const writes = (shapeOf(word)?.pieces ?? []).filter(({ data }) => data > 0n).map(writeOf);
  return writes.map((write) => {
    const { offset, width, proven } = write;
    if (proven) return { offset, width, top: isMasked(graph, write) ? 'mask' : 'bound' };
    const above = writes.map((other) => other.offset - offset).filter((gap) => gap > 0);
    return { offset, width: Math.min(width, ...above), top: 'none' };
  });
}

function cutsRead({ reads }: Facts, inputs: readonly Term[]): Cut[] {
  const own = reads.flat().filter(({ word, within }) => !within && inputs.includes(unconverted(word)));
  return groupBy(own, ({ offset, width }) => `${offset} ${width}`).map(([{ offset, width, open }]) => ({
    offset,
    width,
    top: open ? 'none' : 'mask',
  }));
}

function literalIn(within: Site, { site, frame }: Term): Literal | undefined {
  if (frame || site.implicit || site.expansion || site.file !== within.file || !contains(within, site))
    return undefined;
  const { offset = 0 } = site.file;
  return { start: site.start + offset, end: site.end + offset, text: textOf(site) };
}

/** Undefined for a function that is too large to run many times. */
export function cutSide(module: Module, routine: Routine): Cutting | undefined {
  const { trace, taken, given } = withIndexesAtZero(module, routine);
  if (given.length > MOST_PORTS) return undefined;
  const cutter = new Cutter((term) => literalIn(routine.site, term));
  const results = given.map(({ term }) => cutter.cut(term));
  const isFilled = ({ path }: Leaf): boolean =>
    given.some((leaf) => leaf.root === 'parameter' && leaf.path.join() === path.join());
  const used = taken.filter(
    (leaf) => cutter.known(leaf.term) ?? (leaf.root === 'parameter' && !isFilled(leaf)),
  );
  if (cutter.gates.length > MOST_GATES || used.length > MOST_PORTS) return undefined;
  const facts = new Facts(trace);
  const uses = groupBy(used, ({ root, path }) => `${root} ${path.join()}`);
  const inputs = namingsOf(uses.map(([leaf]) => leaf)).map((naming, index): Port => {
    const terms = uses[index].map(({ term }) => term);
    const { type, candidates } = terms.find((term) => term.type.kind !== 'bool') ?? terms[0];
    const gates = terms.flatMap((term) => cutter.known(term) ?? []);
    return { ...naming, type, gates, fallback: candidates?.at(0)?.value, cuts: cutsRead(facts, terms) };
  });
  const outputs = namingsOf(given).map((naming, index): Port => {
    const { term } = given[index];
    const variable = formsOf(term).find(({ label, frame }) => !frame && label?.how === 'read' && !label.slot);
    const alias = variable?.label!.name && nameAt([variable.label.name]);
    return { ...naming, alias, type: term.type, gates: [results[index]], cuts: cutsWritten(facts, term) };
  });
  const conditions = new Map<string, Gate>();
  const callees = new Set<Routine>();
  for (const term of reachedFrom(given)) {
    const gate = term.origin?.configuration === undefined ? undefined : cutter.known(term);
    if (gate) conditions.set(term.origin!.configuration!, gate);
    if (term.frame?.callee) callees.add(term.frame.callee);
  }
  const side = { language: module.source.language, circuit: cutter.gates, inputs, outputs, conditions };
  return { side, callees: [...callees] };
}
