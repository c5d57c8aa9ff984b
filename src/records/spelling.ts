import { flattened } from '../program/cfamily/alternatives';
import { isStatic } from '../program/cfamily/members';
import { coreOf } from '../program/cfamily/typeNodes';
import type {
  Attribute,
  Declarator,
  Expression,
  Statement,
  StructNode,
  TypeNode,
} from '../syntax/cfamily/tree';
import { textOf } from '../syntax/source';

// What a declaration's own words say, with no name looked up.

/** `__declspec(align(16))` is read as `align(16)`. */
export function unwrapped(attributes: readonly Attribute[]): Attribute[] {
  return attributes.flatMap((attribute) =>
    attribute.name !== '__declspec'
      ? [attribute]
      : attribute.args.flatMap((arg) =>
          arg.kind === 'call' && arg.callee.kind === 'name'
            ? [{ ...attribute, name: arg.callee.name, args: arg.args }]
            : [],
        ),
  );
}

export function matrixOrder(words: readonly string[]): boolean | undefined {
  const word = words.findLast((each) => each === 'row_major' || each === 'column_major');
  return word === undefined ? undefined : word === 'row_major';
}

/** `c3.y` is 52. */
export function packOffset(node: Expression | undefined): number | undefined {
  const bare = node?.kind === 'macro' ? node.value : node;
  const register = bare?.kind === 'member' ? bare.object : bare;
  const row = register?.kind === 'name' ? /^c(\d+)$/i.exec(register.name)?.[1] : undefined;
  const lane = bare?.kind === 'member' ? 'xyzwrgba'.indexOf(bare.member.name) % 4 : 0;
  return row === undefined || lane < 0 ? undefined : 16 * Number(row) + 4 * lane;
}

/** The parser takes the `__int64` of MSVC's `unsigned __int64` for a macro. */
export function writtenType({ type, specifiers }: Declarator): TypeNode | undefined {
  const bits = specifiers.map((word) => /^__int(\d+)$/.exec(word)?.[1]).find(Boolean);
  const sized = (node: TypeNode): TypeNode =>
    node.kind === 'arrayType'
      ? { ...node, element: sized(node.element) }
      : node.kind === 'namedType'
        ? { ...node, name: { ...node.name, name: `${node.name.name === 'unsigned' ? 'u' : ''}int${bits}_t` } }
        : node;
  return type && bits ? sized(type) : type;
}

/** C++ lays out such a class with no regard for C, and so fills its tail padding. */
export function isUnlikeC({ bases, keyword, members, site }: StructNode): boolean {
  return (
    bases.length > 0 ||
    /\b(?:private|protected)\s*:/.test(textOf(site)) ||
    (keyword === 'class' && !/\{\s*public\s*:/.test(textOf(site))) ||
    members.some((each) =>
      each.kind === 'function'
        ? each.body && (each.form === 'constructor' || each.name?.name.startsWith('~'))
        : each.kind === 'variable' && each.value && !isStatic(each),
    )
  );
}

export function isVirtual(node: Statement): boolean {
  return node.kind === 'function' && node.specifiers.includes('virtual');
}

/** A pointer, a reference, or a library's container or string. */
function isForeign(node: Statement): boolean {
  if (node.kind !== 'variable' || isStatic(node) || !node.type) return false;
  const core = coreOf(node.type);
  const name = core.kind === 'namedType' ? core.name : undefined;
  const isStandard = name?.qualifiers.at(0)?.name === 'std' && !/^(?:array|byte|\w+_t)$/.test(name.name);
  return isStandard || node.type.kind === 'pointerType' || node.type.kind === 'referenceType';
}

/** Whether a C++ class holds something that is never copied to a GPU. */
export function looksHostOnly({ members }: StructNode): boolean {
  return flattened(members).some(({ node }) => isVirtual(node) || isForeign(node));
}
