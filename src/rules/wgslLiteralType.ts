import { isOwn, type Graph } from '../infer/graph';
import { consumersOf } from '../infer/provenance';
import { tryOut } from '../infer/witness';
import { isUndefined, type Term } from '../run/terms';
import { I32, type ScalarType } from '../syntax/scalarType';
import { lineAt } from '../syntax/source';
import type { Check, Repair, Report } from './rule';
import { hexWord, inserting, isReachable, reportAt, spelled, wrapping } from './text';

function typeName({ abstract, signed, width }: ScalarType): string {
  return abstract ? 'an abstract integer' : `${signed ? 'an i' : 'a u'}${width}`;
}

/** Where the value goes next, unless it meets another operand there, which asks for an i32 too. */
function destinationOf(graph: Graph, term: Term): Term | undefined {
  const [user] = consumersOf(graph, term).filter(({ id }) => id > term.id);
  const copy = graph.labelsOn(term).find(({ label }) => label!.how !== 'part');
  const next = copy && (!user || copy.id < user.id) ? copy : (user ?? term);
  const shifted = next.op.startsWith('shift') && next.args[0].plain === term;
  return next.args.length > 1 && !shifted ? undefined : next;
}

function repairsOf(graph: Graph, term: Term, value: bigint): Repair[] {
  const { file, start } = term.site;
  // A bit cast to i32 leaves no term behind, and takes a u32 as well.
  if (/bitcast\s*<\s*i32\s*>\s*\(\s*$/.test(file.text.slice(lineAt(file.text, start).start, start)))
    return suffixRepair(term, term, value);
  const observed = destinationOf(graph, term);
  if (!observed || observed.args.length > 1) return observed ? suffixRepair(term, term, value) : [];
  // Where the code spells out i32, the value that arrives is still not the one meant, and the repair is dropped.
  const meant = observed.type === I32 ? value : tryOut(observed, [[term, value]]);
  return meant === undefined ? [] : suffixRepair(term, observed, meant);
}

function suffixRepair(term: Term, observed: Term, meant: bigint | number): Repair[] {
  const written = spelled(term.args[0]);
  const first = written.op === 'shiftLeft' ? spelled(written.args[0]) : written;
  const examples = [{ inputs: new Map(), observed, meant }];
  // A named constant may have other uses, so it is left as it is.
  return first.op === 'constant' && isOwn(first)
    ? [{ title: 'Add the suffix u', edits: [inserting(first.site.end, 'u')], examples }]
    : [{ title: 'Convert to u32', edits: wrapping(written.site, 'u32(', ')'), examples }];
}

function checkConversion(graph: Graph, term: Term): Report {
  const value = term.args[0].value as bigint;
  const fitsUnsigned = term.type === I32 && value > 0n && value < 1n << 32n;
  return reportAt(
    term,
    `${value} does not fit ${typeName(term.type)}, the type that it must take here, so the shader does not compile.${fitsUnsigned ? ` As a u32 it is ${hexWord(value)}.` : ''}`,
    () => (fitsUnsigned && term.site.implicit ? repairsOf(graph, term, value) : []),
  );
}

function checkShift(term: Term): Report | undefined {
  const [value, count] = term.args.map((arg) => arg.value as bigint);
  // A count that is out of range has a rule of its own.
  if (count < 0n || count >= term.type.width) return undefined;
  return reportAt(
    term,
    `${value} shifted by ${count} is ${value << count}, which does not fit ${typeName(term.type)}, so the shader does not compile.`,
  );
}

export const wgslLiteralType: Check = ({ graph }) =>
  graph.operations.flatMap((term) => {
    const { op, edge, type, args } = term;
    if (edge !== 'rejected' || type.kind !== 'int' || args[0].type.kind !== 'int') return [];
    if (!isUndefined(term) || !isOwn(term) || !isReachable(term)) return [];
    return (op === 'convert' ? checkConversion(graph, term) : op === 'shiftLeft' && checkShift(term)) || [];
  });
