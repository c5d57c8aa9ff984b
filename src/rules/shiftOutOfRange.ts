import { isOwn, type Graph } from '../infer/graph';
import { consumersOf, restsOnGuess } from '../infer/provenance';
import { completed } from '../infer/witness';
import { resultOf } from '../run/compute';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import { checkBitSets } from './bitSetIndex';
import { onEveryPass } from './everyPass';
import type { Check, Example, Repair, Report } from './rule';
import { bracketed, operandText, operatorText, replacing, reportAt, spelled } from './text';

const JOINS = new Set<Term['op']>(['or', 'xor', 'add']);

/** The shifted field must arrive whole, in the word that it is joined to or the variable that it is stored in. */
function exampleOf(graph: Graph, term: Term, count: bigint): Example {
  const field = spelled(term.args[0]);
  const inputs = new Map<Term, bigint>(field.value === undefined ? [[field.plain, 1n]] : []);
  let meant = BigInt(field.value ?? 1n) << count;
  let observed = term;
  for (
    let user = consumersOf(graph, term).at(0);
    user && JOINS.has(user.op);
    user = consumersOf(graph, user).at(0)
  ) {
    const other = spelled(user.args[spelled(user.args[0]).plain === observed ? 1 : 0]);
    if (other.value === undefined) inputs.set(other.plain, 0n);
    else if (typeof other.value === 'bigint')
      meant = user.op === 'add' ? meant + other.value : meant | other.value;
    observed = user;
  }
  observed = graph.labelsOn(observed).find(({ label }) => label!.how === 'write') ?? observed;
  return { inputs: completed(observed, inputs), observed, meant };
}

function repairsOf(graph: Graph, term: Term, count: bigint): Repair[] {
  const { site } = term;
  const { language } = site.file;
  if (operatorText(site) !== '<<' || count < 32n || count > 63n) return [];
  const left = spelled(term.args[0]).site;
  const example = exampleOf(graph, term, count);
  if (language === 'script') {
    const edits = [replacing(site, `${operandText(left)} * 2 ** ${count}`)];
    return [
      { title: `Multiply by 2 ** ${count}`, edits, examples: [{ ...example, meant: Number(example.meant) }] },
    ];
  }
  // Their 64-bit integers are extensions.
  if (language === 'wgsl' || language === 'glsl') return [];
  // A result or a parameter of 32 bits would drop the field again.
  const { observed } = example;
  const leaves = graph
    .labelsOn(observed)
    .some(({ label }) => label!.how === 'returned' || label!.how === 'argument');
  if (leaves && observed.type.width < 64) return [];
  const type = language === 'metal' ? 'ulong' : 'uint64_t';
  const text = language === 'cpp' ? `(${type})${operandText(left)}` : `${type}(${textOf(left)})`;
  return [
    { title: `Convert to ${type} first`, edits: [replacing(bracketed(left), text)], examples: [example] },
  ];
}

function outcomeOf(term: Term, count: bigint): string {
  if (term.edge === 'rejected') return 'the shader does not compile';
  const defined = resultOf(term, [1n, term.args[1].value]) !== undefined;
  return defined ? `it shifts by ${count & BigInt(term.type.width - 1)}` : 'the result is undefined';
}

function check(graph: Graph, term: Term, lanes: readonly Term[]): Report | undefined {
  const { op, type, args } = term;
  const written = Number(spelled(args[1]).value);
  if (!Number.isInteger(written)) return undefined;
  const count = BigInt(written);
  // Compilers differ on whether a narrow value is promoted first.
  if ((count >= 0n && count < Math.max(type.width, 32)) || restsOnGuess(args[0])) return undefined;
  const wider =
    count < 0n || count > 64n
      ? ''
      : op === 'shiftLeft'
        ? `. In a wider type, 1 would give ${1n << count}`
        : `. In a wider type, ${1n << count} would give 1`;
  return reportAt(
    term,
    `A count of ${count} is out of range for a ${type.width}-bit value, so ${outcomeOf(term, count)}${wider}.`,
    () => (lanes.length === 1 ? repairsOf(graph, term, count) : []),
  );
}

function concerns(term: Term): boolean {
  const { op, type, site } = term;
  return (op === 'shiftLeft' || op === 'shiftRight') && !type.abstract && !site.implicit && isOwn(term);
}

export const shiftOutOfRange: Check = (facts) => [
  ...onEveryPass(facts.graph, concerns, (term, lanes) => check(facts.graph, term, lanes)),
  ...checkBitSets(facts),
];
