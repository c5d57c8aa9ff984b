import { isOwn, type Graph } from '../infer/graph';
import { consumersOf } from '../infer/provenance';
import { tryOut } from '../infer/witness';
import { isUndefined, type Term } from '../run/terms';
import { I32, type ScalarType } from '../syntax/scalarType';
import { lineAt, textOf } from '../syntax/source';
import type { Check, Example, Repair, Report } from './rule';
import { hexWord, inserting, isReachable, reportAt, spelled, wrapping } from './text';

function typeName({ abstract, signed, width }: ScalarType): string {
  return abstract ? 'an abstract integer' : `${signed ? 'an i' : 'a u'}${width}`;
}

/** The code asks for an i32 here, so that a suffix would only move the error. */
function wantsSigned(graph: Graph, term: Term): boolean {
  const meetsOther = consumersOf(graph, term).some(
    ({ op, args }) =>
      args.length > 1 && op !== 'encode' && !(op.startsWith('shift') && args[0].plain === term),
  );
  const { label, site } = graph.labelsOn(term).at(0) ?? term;
  if (label?.how === 'write') return false;
  const typed = label?.how === 'part' ? /^(?:vec\di|\w+<\s*i32)/.test(textOf(site)) : label !== undefined;
  return meetsOther || typed;
}

/** What must come of the value. Where it is stored as an i32 it is still wrong, and the repair is dropped. */
function exampleOf(graph: Graph, term: Term, value: bigint): Example | undefined {
  const inputs = new Map<Term, bigint>();
  const { file, start } = term.site;
  // A bit cast to i32 leaves no term behind, and takes a u32 as well.
  if (/bitcast\s*<\s*i32\s*>\s*\(\s*$/.test(file.text.slice(lineAt(file.text, start).start, start)))
    return { inputs, observed: term, meant: value };
  if (wantsSigned(graph, term)) return undefined;
  const observed =
    graph.labelsOn(term).find(({ label }) => label!.how === 'write') ??
    consumersOf(graph, term).find(({ args }) => args.length === 1) ??
    term;
  const meant = observed.type === I32 ? value : tryOut(observed, [[term, value]]);
  return meant === undefined ? undefined : { inputs, observed, meant };
}

function repairsOf(graph: Graph, term: Term, value: bigint): Repair[] {
  const example = exampleOf(graph, term, value);
  if (!example) return [];
  const examples = [example];
  const written = spelled(term.args[0]);
  const first = written.op === 'shiftLeft' ? spelled(written.args[0]) : written;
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
