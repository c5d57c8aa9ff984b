import type { RecordShape } from '../codec/record';
import type { Ends, Summary } from '../contracts/contract';
import { withWordLayouts, type RecordEnd } from '../contracts/records/ends';
import { isHost } from '../contracts/records/folders';
import { records, twinsOf } from '../contracts/records/structs';
import { buffersHolding, candidatesOf, ruled, type Ruled, type UseEnd } from '../contracts/records/uses';
import { vertexDescriptors, type DescriptorEnd } from '../contracts/records/vertices';
import { namedMembers, type DeclaredMember } from '../records/declared';
import { recordsOf, type Written } from '../records/inModule';
import { place, type Placed } from '../records/place';
import { distinctPlacements } from '../records/placements';
import { RULES } from '../records/rules';
import { uniformProblem } from '../records/uniformLimits';
import type { Span } from '../syntax/language';
import { covers } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { MemberPlace, RecordFinding, RecordMember } from './recordFinding';
import { presentVertex, vertexAt } from './recordVertices';

const UNSEEN = 'No buffer is seen to hold it, so this rule is only the likeliest.';
const BY_DEFAULT =
  'The block names no layout. This is the default in Vulkan; OpenGL leaves it to the driver.';
const BY_DRIVER = 'its layout is shared or packed, which only the driver knows';

function caveatsOf({ language }: Ruled, buffers: readonly UseEnd[], { shape }: Placed): string[] {
  if (!buffers.length)
    return language === 'glsl' || language === 'hlsl' || language === 'slang' ? [UNSEEN] : [];
  const problem = buffers.some(({ usage }) => usage.rule === 'wgslUniform') && uniformProblem(shape);
  if (problem)
    return [
      `A uniform buffer needs multiples of 16 here, unless uniform_buffer_standard_layout is on: ${problem}.`,
    ];
  return buffers.every(({ usage }) => usage.byDefault) ? [BY_DEFAULT] : [];
}

function placeOf({ members, rule }: Placed, { name }: DeclaredMember): MemberPlace {
  const found = members.find(({ declared }) => declared.name === name);
  return { rule: rule.name, offset: found?.offset, size: found?.shape && found.size };
}

function memberOf(member: DeclaredMember, record: RecordShape, placements: readonly Placed[]): RecordMember {
  const { name } = member;
  const [first] = placements;
  const [own, ...others] = placements.map((placed) => placeOf(placed, member));
  if (own?.offset === undefined) return { name };
  const end = own.offset + (own.size ?? NaN);
  const later = first.members
    .filter(({ offset, size }) => offset >= end || offset + size > end)
    .map(({ offset }) => offset);
  const next = later.reduce(
    (a, b) => Math.min(a, b),
    first.obstacle && !later.length ? end : Math.max(end, record.size),
  );
  const shape = record.members.find((each) => each.name === name)?.shape;
  const differing = others.filter(({ offset, size }) => offset !== own.offset || size !== own.size);
  return {
    ...own,
    name,
    shape: shape ?? first.members.find(({ declared }) => declared.name === name)?.shape,
    padding: next > end ? next - end : undefined,
    others: differing.filter(
      (other, index) =>
        differing.findIndex((each) => each.offset === other.offset && each.size === other.size) === index,
    ),
  };
}

function present(struct: Ruled, { start, end }: Span, ends: Ends, member?: DeclaredMember): RecordFinding {
  const { declared, language } = struct;
  const buffers = buffersHolding(struct, ends);
  const placements = distinctPlacements(declared, candidatesOf(struct, ends, buffers));
  const [first, ...others] = placements;
  const record = first
    ? withWordLayouts(first.shape, declared, ends)
    : {
        ...place(declared, RULES.std140).shape,
        size: 0,
        stride: 0,
        rule: undefined,
        members: [],
        incomplete: BY_DRIVER,
      };
  return {
    role: 'record',
    start,
    end,
    language,
    origin: declared.form === 'block' ? 'block' : 'struct',
    record,
    alternatives: others.map(({ shape }) => shape),
    member: member && memberOf(member, record, placements),
    caveats: first && caveatsOf(struct, buffers, first),
    configurable: first?.obstacle?.configurable,
    notable: false,
  };
}

/** In a header that shaders include too, their reading is shown. */
function isAlsoShader({ language, declared }: Ruled, ends: Ends): boolean {
  const same = ends.find(records, declared.id);
  return language === 'cpp' && same.some((end) => end.language !== 'cpp');
}

function findingIn(
  module: Module,
  written: Written,
  offset: number,
  ends: () => Ends,
): RecordFinding | undefined {
  const { conditions, declared } = written.around(offset);
  const member = namedMembers(declared).find(
    ({ span, file }) => span && file === module.source.id && covers(span, offset),
  );
  const span = [written.span, ...written.aliases].find((each) => covers(each, offset)) ?? member?.span;
  if (!span) return undefined;
  const struct = ruled(module, declared);
  if (isAlsoShader(struct, ends()) || (written.isInterface && !buffersHolding(struct, ends()).length))
    return undefined;
  const finding = present(struct, span, ends(), span === member?.span ? member : undefined);
  // In host code the language server knows the types that we don't.
  const isKnown = finding.member ? finding.member.offset !== undefined : !finding.record.incomplete;
  if (declared.hostOnly && !isKnown) return undefined;
  return finding.member && conditions.length
    ? { ...finding, member: { ...finding.member, conditions } }
    : finding;
}

/** The struct or block whose name is at an offset, or the member whose name is. */
export function recordAt(module: Module, offset: number, ends: () => Ends): RecordFinding | undefined {
  for (const written of recordsOf(module)?.writtenAround(offset) ?? []) {
    const finding = module.withinLimits(() => findingIn(module, written, offset, ends));
    if (finding) return finding;
  }
  return vertexAt(module, offset);
}

/** The records of a file that get a lens. */
export function recordLenses(summary: Summary, ends: () => Ends): RecordFinding[] {
  const own = (summary.get(records) ?? []) as readonly RecordEnd[];
  const vertices = (summary.get(vertexDescriptors) ?? []) as readonly DescriptorEnd[];
  const structs = own
    .filter((end) =>
      isHost(end)
        ? !isAlsoShader(end, ends()) && twinsOf(end, ends()).length
        : buffersHolding(end, ends()).length,
    )
    .map((end) => ({ ...present(end, end.place, ends()), notable: true }))
    .filter(({ record }) => record.members.length);
  return [
    ...structs,
    ...vertices.map((end) => presentVertex(end, end.language)).filter(({ notable }) => notable),
  ];
}
