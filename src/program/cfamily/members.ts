import type { Attribute, Declarator, Statement, StructNode, TypeNode } from '../../syntax/cfamily/tree';
import type { Site } from '../../syntax/source';
import { sameType, UNKNOWN, type Member, type Type } from '../types';
import { flattened } from './alternatives';
import { withWrittenType } from './enumTypes';
import { measure, placeMembers, type Abi, type Measure, type Slot } from './placement';
import { declaredPrecision } from './precision';
import type { Scope } from './scope';
import { pointerTo, type Reference } from './shapes';
import { coreOf, coreType } from './typeNodes';

// The data that a struct holds.

/** A member, a base, an anonymous struct, or an unnamed bit-field. */
export interface Entry {
  readonly name: string;
  type: Type;
  readonly site: Site;
  readonly node?: Declarator;
  readonly width?: number;
  /** An `#if` may leave it out. */
  readonly conditional: boolean;
  /** Absent where its size or its presence is uncertain. */
  readonly slot?: Slot;
}

export interface Contents {
  readonly entries: readonly Entry[];
  readonly members: readonly Member[];
  readonly declarators: readonly (Declarator | undefined)[];
  readonly settled: number;
  readonly whole?: Measure;
}

export function isStatic({ specifiers }: { specifiers: readonly string[] }): boolean {
  return specifiers.includes('static') || specifiers.includes('constexpr');
}

/** Whether a variable or an alias among `siblings` has this struct written out as its type. */
export function hasInstance(node: StructNode, siblings: readonly Statement[]): boolean {
  return siblings.some((each) => {
    const core = (each.kind === 'variable' || each.kind === 'alias') && each.type && coreOf(each.type);
    return core && core.kind === 'inlineType' && core.declaration === node;
  });
}

/** The structs and unions with no name and no instance, whose members belong to the struct round them. */
export function anonymousIn(node: StructNode): StructNode[] {
  const nodes = flattened(node.members).map((each) => each.node);
  return nodes.filter(
    (each): each is StructNode => each.kind === 'struct' && !each.name && !hasInstance(each, nodes),
  );
}

export function hasBitFields({ members }: StructNode): boolean {
  return members.some((each) => each.kind === 'variable' && each.bits);
}

export function packingOf({ packing, attributes }: StructNode): number | undefined {
  return attributes.some(({ name }) => /^(?:gnu::|__)?packed/.test(name)) ? 1 : packing;
}

export function nativeAbi({ rules }: Scope): Abi {
  return rules.abi ?? (rules.likeHlsl ? 'msvc' : 'itanium');
}

function withAttributes(
  scope: Scope,
  natural: Measure | undefined,
  attributes: readonly Attribute[],
): Measure | undefined {
  let measured = natural;
  for (const { name, args } of attributes) {
    if (/^(?:vk::)?(?:pack)?offset$/.test(name)) return undefined;
    if (!/^(?:align(?:as|ed)?|_Alignas|size)$/.test(name)) continue;
    const count = args.length ? scope.count(args[0]) : undefined;
    if (!measured || !count) return undefined;
    measured =
      name === 'size'
        ? { ...measured, size: count }
        : { ...measured, alignment: Math.max(count, measured.alignment) };
  }
  return measured;
}

function heldBy(type: Type): Type {
  return type.kind === 'array' ? heldBy(type.element) : type;
}

/** `open` holds the structs whose contents are being worked out. None of them can be a member. */
function entriesOf(scope: Scope, node: StructNode, open: ReadonlySet<Type>): Entry[] {
  const finite = (type: Type): Type => (open.has(heldBy(type)) ? UNKNOWN : type);
  const inner = (type: Type, site: Site, conditional: boolean): Entry => {
    const measured = conditional ? undefined : measure(scope, type);
    return { name: '', type, site, conditional, slot: measured && { ...measured, named: true } };
  };
  const base = (written: TypeNode): Entry[] => {
    const type = finite(scope.type(written));
    // What a Slang struct names after its colon is an interface, unless it has data.
    const empty = type.kind === 'struct' ? !type.members.length : scope.rules.language === 'slang';
    return empty ? [] : [inner(type, written.site, false)];
  };
  const anonymous = new Set<Statement>(anonymousIn(node));
  const entries = node.bases.flatMap(base);
  const named = new Map<string, Entry>();
  for (const { node: member, conditions } of flattened(node.members)) {
    const conditional = conditions.length > 0;
    if (member.kind === 'struct' && anonymous.has(member)) {
      entries.push(
        inner(
          scope.type({ kind: 'inlineType', declaration: member, site: member.site }),
          member.site,
          conditional,
        ),
      );
    }
    // A macro that we can't expand may declare members.
    if (member.kind === 'unknown' || member.kind === 'call' || member.kind === 'name')
      entries.push({ ...inner(UNKNOWN, member.site, true), width: 0 });
    if (member.kind !== 'variable' || isStatic(member)) continue;
    const entity = member.type && scope.under(conditions).typeEntity(member.type);
    const declared = finite((member.bits && entity?.storedAs) ?? entity?.type ?? UNKNOWN);
    const reference: Reference = { ...pointerTo(entity?.type ?? UNKNOWN), reference: true };
    const type = member.type?.kind === 'referenceType' ? reference : declared;
    const name = member.name?.name ?? '';
    const width = member.bits && scope.count(member.bits);
    const natural = measure(scope, type);
    const measured =
      conditional || (member.bits && width === undefined)
        ? undefined
        : withAttributes(scope, natural, member.attributes);
    const entry: Entry = {
      name,
      type: member.bits && width === undefined ? UNKNOWN : type,
      site: member.name?.site ?? member.site,
      node: member,
      width,
      conditional,
      slot: measured && { ...measured, width, named: name !== '' },
    };
    const twin = named.get(name);
    if (!twin) entries.push(entry);
    else if (!sameType(twin.type, entry.type) || twin.width !== width) twin.type = UNKNOWN;
    if (name && !twin) named.set(name, entry);
  }
  return entries;
}

/** The byte at which the aligned unit round a bit-field starts, or its own first byte if it crosses two units. */
export function unitStart(start: number, width: number, size: number): number {
  return (start % (8 * size)) + width > 8 * size
    ? Math.floor(start / 8)
    : Math.floor(start / (8 * size)) * size;
}

export function contentsOf(scope: Scope, node: StructNode, open: ReadonlySet<Type>): Contents {
  const entries = entriesOf(scope, node, open);
  // A table of virtual functions, or a block's own layout rules, move every member.
  const hidden =
    node.keyword === 'block' ||
    node.members.some((each) => each.kind === 'function' && each.specifiers.includes('virtual'));
  const slots = entries.map(({ slot }) => slot);
  const { starts, whole } = placeMembers(
    hidden ? [undefined] : slots,
    nativeAbi(scope),
    node.keyword === 'union',
    packingOf(node),
  );
  const members: Member[] = [];
  const declarators: (Declarator | undefined)[] = [];
  let settled = Infinity;
  for (const [index, { name, type, site, node: declarator, width, conditional, slot }] of entries.entries()) {
    if (conditional) settled = Math.min(settled, members.length);
    if (!name && (width !== undefined || declarator)) continue;
    const start = starts.at(index);
    const offset =
      start === undefined ? undefined : width === undefined ? start / 8 : unitStart(start, width, slot!.size);
    const bits = width === undefined ? undefined : { offset: (start ?? 0) - 8 * (offset ?? 0), width };
    const precision = declaredPrecision(scope, declarator, declarator?.type);
    members.push(
      withWrittenType({ name, type, site, offset, bits, precision }, coreType(scope, declarator?.type)),
    );
    declarators.push(declarator);
  }
  const aligned = withAttributes(scope, whole, node.attributes);
  const padded = aligned && {
    ...aligned,
    size: Math.ceil(aligned.size / aligned.alignment) * aligned.alignment,
  };
  return { entries, members, declarators, settled, whole: padded };
}
