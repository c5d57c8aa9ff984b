import { matchFormat } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { printLayout } from '../codec/layoutText';
import type { Routine } from '../program/operations';
import type { Term } from '../run/terms';
import { textOf } from '../syntax/source';
import type { Facts } from './facts';
import { hasMeaning } from './fields';
import { copyChain, groupBy, isOwn, ownSite, type Graph } from './graph';
import { tokenOf, type Reading, type Roles } from './roles';

/** Where a decoded lane ends up in its vector, if all its uses agree. It is -1 if they don't. */
function finalIndex(graph: Graph, lane: Term): number | undefined {
  const copies = graph.labelsOn(lane);
  const inner = new Set(copies.map(({ args }) => args[0]));
  const operands = graph.usersOf(lane).flatMap(({ args }) => args.filter(({ plain }) => plain === lane));
  const ends = [...copies.filter((copy) => !inner.has(copy)), ...operands];
  const indexes = new Set(
    ends.map(
      (end) =>
        copyChain(end).find(({ label }) => label?.slot?.index !== undefined)?.label!.slot!.index ??
        lane.lane!,
    ),
  );
  return indexes.size > 1 ? -1 : [...indexes].at(0);
}

/** The layout that a built-in decodes, with its components in the order of the swizzle that follows it. */
export function layoutAfterSwizzle(graph: Graph, lanes: readonly Term[]): Layout {
  const { layout } = lanes[0].coding!;
  const count = layout.fields.length;
  if (layout.step || lanes.length !== count || count < 2) return layout;
  const found = lanes.map((lane) => finalIndex(graph, lane));
  const spare = found.indexOf(undefined);
  // `.bgr` leaves the fourth lane where it was.
  const order = count === 4 && spare === 3 ? found.with(3, 3) : found;
  if (
    order.toSorted((a, b) => a! - b!).some((index, at) => index !== at) ||
    order.every((index, at) => index === at)
  )
    return layout;
  const fields = layout.fields.map(({ name }, index) => ({ ...layout.fields[order.indexOf(index)], name }));
  return matchFormat({ width: layout.width, fields }) ?? { width: layout.width, fields };
}

/** The lanes that each named built-in, cast or view decodes from one word. */
export function decodings(graph: Graph): Term[][] {
  const lanes = graph.operations.filter(({ op, coding }) => op === 'decode' && coding!.name !== undefined);
  const runs: Term[][] = [];
  for (const lane of lanes) {
    const last = runs.at(-1)?.at(-1);
    if (last?.site === lane.site && last.lane! + 1 === lane.lane) runs.at(-1)!.push(lane);
    else runs.push([lane]);
  }
  return runs;
}

/** Among other values that may arrive, 0 and 1 are defaults, and all ones is a sentinel unless it is a colour. */
function isPlaceholder({ value, type }: Term, { fields }: Layout): boolean {
  const allOnes = value === -1n || (value === 0xffffffffn && type.kind === 'int');
  return value === 0n || value === 1n || (allOnes && (fields.length === 1 || fields[0].kind === 'uint'));
}

/** Gives a reading to every constant that may arrive at a word. */
export function markReading(
  roles: Roles,
  word: Term,
  own: boolean,
  reading: Reading,
  certain: boolean = word.value !== undefined,
): void {
  const purpose = reading.half ? reading : `${reading.by} ${printLayout(reading.layout)}`;
  roles.trace(word, own, purpose, (term, marks) => {
    const { value, origin, label, plain, site } = term;
    const token =
      marks && value !== undefined && (certain || !isPlaceholder(term, reading.layout)) && tokenOf(term);
    if (token) roles.mark(site, token, reading);
    if (origin?.parameter !== undefined && origin.slot === undefined)
      roles.parameters.set(origin.parameter, [...(roles.parameters.get(origin.parameter) ?? []), reading]);
    const key = label?.how === 'read' && plain.op === 'input' && label.storage?.key;
    if (key) roles.stored.set(key, [...(roles.stored.get(key) ?? []), reading]);
  });
}

/** Bytes that `memcpy` writes and nothing reads, as in an upload, say nothing of the value's format. */
function isOnlyCopied(graph: Graph, lanes: readonly Term[]): boolean {
  const isRead = (lane: Term): boolean =>
    graph.usersOf(lane).length > 0 || graph.labelsOn(lane).some(({ label }) => label!.how === 'read');
  const [{ coding, type }] = lanes;
  return coding!.name === 'memcpy' && type.width === 8 && !lanes.some(isRead);
}

function markDecoded(roles: Roles, graph: Graph, lanes: readonly Term[]): void {
  const [{ coding, site, args }] = lanes;
  const own = isOwn(lanes[0]);
  const reading: Reading = {
    kind: 'reading',
    layout: layoutAfterSwizzle(graph, lanes),
    by: coding!.by,
    name: coding!.name!,
    site,
  };
  const { op, coding: joining, args: halves, value } = args[0].plain;
  if (op !== 'encode' || joining!.name !== undefined || halves.length !== 2 || args[0].type.width !== 64)
    return markReading(roles, args[0], own, reading);
  if (typeof value === 'bigint')
    halves.forEach((half, index) =>
      markReading(roles, half, own, {
        ...reading,
        half: { which: index ? 'high' : 'low', word: BigInt.asUintN(64, value) },
      }),
    );
}

/** A branch on a constant word's bits has been run one way only, so what follows it shows nothing of the rest. */
function steersCode({ graph }: Facts, reads: Facts['unpacked'][number]['reads']): boolean {
  const reached = new Set(reads.map(({ term }) => term));
  for (const term of reached) {
    if (graph.labelsOn(term).some(({ label }) => label!.how === 'test')) return true;
    if (reached.size < 200) for (const user of graph.usersOf(term)) reached.add(user);
  }
  return false;
}

/** Marks the words that built-ins, views and the user's own functions decode. */
export function markReadings(
  roles: Roles,
  facts: Facts,
  rolesOf: (routine: Routine) => Roles | undefined,
): void {
  const { graph, trace } = facts;
  for (const lanes of decodings(graph)) if (!isOnlyCopied(graph, lanes)) markDecoded(roles, graph, lanes);
  for (const { layout, notes, word, reads, delegated, slight } of facts.unpacked) {
    // A size that is halved here and tested for oddness there is not a packed word.
    const substantial = reads.filter(({ width }) => width > 2).length > 1;
    const small =
      typeof word.value === 'bigint' &&
      word.value >= 0n &&
      word.value <= 0xffn &&
      !layout.fields.some(hasMeaning);
    if (slight || !substantial || small || (word.value !== undefined && steersCode(facts, reads))) continue;
    const site = ownSite(reads[0].term);
    const name = delegated && site.operator ? textOf({ ...site, ...site.operator }) : 'shifts and masks';
    markReading(roles, word, isOwn(reads[0].term), {
      kind: 'reading',
      layout,
      notes,
      by: 'function',
      name,
      site,
    });
  }
  for (const calls of groupBy(trace.calls, ({ callee }) => callee)) {
    const given = calls.filter(({ args }) =>
      args.some(
        (arg) =>
          arg.kind === 'term' &&
          arg.type.kind !== 'bool' &&
          (arg.value !== undefined || arg.plain.op === 'input' || arg.plain.op === 'select'),
      ),
    );
    for (const [index, readings] of (given.length && rolesOf(calls[0].callee)?.parameters) || []) {
      for (const { args, site, callee } of given) {
        const word = args.at(index);
        for (const reading of word?.kind === 'term' ? readings : [])
          markReading(
            roles,
            word as Term,
            !site.expansion,
            reading.by === 'function'
              ? { ...reading, name: callee.name, site: site.expansion ?? site }
              : reading,
          );
      }
    }
  }
}
