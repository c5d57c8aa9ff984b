import { printLayout } from '../codec/layoutText';
import type { Facts } from '../infer/facts';
import type { Recovered } from '../infer/fields';
import { groupBy } from '../infer/graph';
import { gapIn } from '../run/snapshot';
import type { Origin, Term } from '../run/terms';
import type { CallRecord, Snapshot } from '../run/trace';
import { BIGINT } from '../syntax/scalarType';
import type { Module } from '../workspace/module';
import type { CallFinding, Result } from './findings';
import { locatedAt, offsetIn } from './places';

function scalarResult({ type, value }: Term, inScript: boolean): Result {
  if (type.kind === 'bool') return { kind: 'boolean', value: Boolean(value) };
  if (typeof value === 'number' && !(inScript && Number.isSafeInteger(value) && !Object.is(value, -0)))
    return { kind: 'float', value, double: inScript || type.width === 64 };
  const integer = BigInt(value!);
  if (!inScript && !type.abstract)
    return { kind: 'integer', value: integer, width: type.width, signed: type.signed };
  const narrow = type !== BIGINT && integer >= -(2n ** 31n) && integer < 2n ** 32n;
  return { kind: 'integer', value: integer, width: narrow ? 32 : 64, signed: integer < 0n };
}

export function resultOf(snapshot: Snapshot, inScript: boolean): Result | undefined {
  if (snapshot.kind === 'term') return scalarResult(snapshot, inScript);
  if (snapshot.kind !== 'list') return undefined;
  const parts = snapshot.parts.map((part) => resultOf(part, inScript));
  const names = snapshot.names?.filter((_, index) => parts[index]);
  // An array with a hole in it can't be shown as a vector. An object can do without its strings and methods.
  return (!names && parts.includes(undefined)) || !parts.some(Boolean)
    ? undefined
    : { kind: 'list', parts: parts.filter((part) => part !== undefined), names };
}

type Laid = Pick<Recovered, 'layout'> & Partial<Pick<Recovered, 'notes'>>;

/** The layout of a word, if it was made by a built-in or put together by hand. */
export function layoutOfWord(facts: Facts, word: Term): Laid | undefined {
  for (let { plain } = word; ; plain = plain.args[0].plain) {
    const packed = facts.packed.find(({ term }) => term === plain);
    if (packed) return packed.recovered;
    if (plain.op === 'encode' && plain.coding!.name) return { layout: plain.coding!.layout };
    if (plain.op !== 'convert' && !(facts.windowOf(plain).shift === 0 && plain.op === 'shiftRight'))
      return undefined;
  }
}

/** The layout of the word that a routine returns, if all its ways of returning agree. */
export function returnedLayout(facts: Facts): Laid | undefined {
  const returned = facts.trace.terms.filter(
    ({ label, value }) => label?.how === 'returned' && value === undefined,
  );
  const layouts = returned.slice(0, 16).map((word) => layoutOfWord(facts, word));
  return new Set(layouts.map((each) => each && printLayout(each.layout))).size === 1 ? layouts[0] : undefined;
}

function packedBy(
  module: Module,
  facts: Facts,
  { callee, args, outputs }: CallRecord,
): CallFinding['packed'] {
  const wordOf = (value: Snapshot | CallRecord['args'][number] | undefined): bigint | undefined =>
    value?.kind === 'term' && Number.isInteger(Number(value.value)) ? BigInt(value.value!) : undefined;
  const returned = wordOf(outputs![0].value);
  const written = returned === undefined ? undefined : returnedLayout(facts);
  if (written)
    return {
      direction: 'encode',
      word: BigInt.asUintN(written.layout.width, returned!),
      layout: written.layout,
      notes: written.notes,
    };
  const [read, ...others] = module.parameterRoles(callee)?.parameters ?? [];
  const given = read && !others.length && read[1].length === 1 ? wordOf(args.at(read[0])) : undefined;
  if (given === undefined) return undefined;
  const [{ layout, notes }] = read[1];
  return { direction: 'decode', word: BigInt.asUintN(Math.max(layout.width, 32), given), layout, notes };
}

function packs(facts: Facts): boolean {
  return (
    facts.graph.operations.some(
      ({ coding }) => coding?.name !== undefined && coding.layout.fields[0].width < 32,
    ) ||
    facts.packed.some(({ recovered }) => recovered) ||
    facts.unpacked.some(({ slight }) => !slight) ||
    facts.inFloats.length > 0 ||
    facts.digits.length > 0
  );
}

/** Why a call with constant arguments has no result, if it has none. */
export function stopOf({ halted, outputs }: CallRecord): Origin | undefined {
  return halted ?? outputs!.map(({ value }) => gapIn(value)).find(Boolean);
}

function present(module: Module, call: CallRecord): CallFinding | undefined {
  const { source } = module;
  const { callee, site, outputs } = call;
  // A default export may have no name but the one that it is imported under.
  const base = {
    role: 'call',
    ...locatedAt(source, site.operator!),
    name: callee.name || source.text.slice(site.operator!.start, site.operator!.end),
  } as const;
  const stop = stopOf(call);
  if (stop)
    return {
      ...base,
      outputs: [],
      stop: { reason: stop.reason, at: offsetIn(source, stop.site.expansion ?? stop.site) },
      notable: false,
    };
  const shown = outputs!.flatMap(({ name, value }) => {
    const result = resultOf(value, source.language === 'script');
    return result ? [{ name, value: result }] : [];
  });
  const facts = shown.length ? module.factsOf(callee) : undefined;
  if (!shown.length) return undefined;
  const packed = facts && packedBy(module, facts, call);
  return {
    ...base,
    outputs: shown,
    packed,
    notable: packed !== undefined || (facts !== undefined && call.args.length > 0 && packs(facts)),
  };
}

/** The calls with constant arguments in a routine's own text. One that gives different results by turns has none. */
export function callsIn(
  module: Module,
  { trace }: Facts,
  wanted: (call: CallRecord) => boolean,
): CallFinding[] {
  const calls = trace.calls.filter(
    (call) => call.site.operator && !call.site.expansion && !call.site.implicit && wanted(call),
  );
  const printed = (finding: CallFinding | undefined): string =>
    JSON.stringify(finding, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value));
  return groupBy(calls, ({ site }) => site.operator!.start).flatMap((versions) => {
    if (versions.some(({ outputs }) => !outputs)) return [];
    const [first, ...others] = versions.map((call) => present(module, call));
    return first && others.every((other) => printed(other) === printed(first)) ? [first] : [];
  });
}
