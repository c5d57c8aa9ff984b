import { isTypeNode } from '../../program/cfamily/lookup';
import type { Scope } from '../../program/cfamily/scope';
import type { Declarator, Expression, Statement, TypeNode } from '../../syntax/cfamily/tree';
import { namedTypeOf } from '../../syntax/cfamily/types';
import type { DeclaredStruct, DeclaredType } from '../declared';
import type { Describer } from '../describe';
import { place, shapeOf } from '../place';
import { RULES, type Rule } from '../rules';
import { asTypeNode, declaredType } from '../types';

/** An expression without the macros and casts that leave its value as it is. */
export function bare(node: Expression): Expression {
  for (;;) {
    const isCast =
      node.kind === 'call' &&
      node.callee.kind === 'name' &&
      /^(?:static_cast|u?int\d\d_t|UINT)$/.test(node.callee.name);
    const inner =
      node.kind === 'macro'
        ? node.value
        : node.kind === 'cast'
          ? node.operand
          : isCast && node.kind === 'call' && node.args.at(0);
    if (!inner) return node;
    node = inner;
  }
}

/** The constants of one function of host code, where `sizeof` and `offsetof` follow the libraries' layouts. */
export class HostValues {
  private readonly locals = new Map<string, Declarator | undefined>();
  private readonly rule: Rule;

  /** `nodes` are all those of the function, and `structs` are those that it declares. */
  constructor(
    readonly scope: Scope,
    private readonly describer: Describer,
    nodes: readonly Statement[],
    private readonly structs: readonly DeclaredStruct[],
  ) {
    this.rule = RULES[scope.rules.abi ?? 'itanium'];
    for (const node of nodes)
      if (node.kind === 'variable' && node.name)
        this.locals.set(node.name.name, this.locals.has(node.name.name) ? undefined : node);
  }

  private typeOf(node: TypeNode | Expression): DeclaredType | undefined {
    const type = asTypeNode(node);
    const local = type?.kind === 'namedType' && this.structs.filter(({ name }) => name === type.name.name);
    return local && local.length
      ? local.length === 1
        ? local[0]
        : undefined
      : type && declaredType(this.describer, this.scope, type);
  }

  /** The struct in `sizeof(Vertex)`. */
  sizedStruct(written: Expression): DeclaredStruct | undefined {
    const node = bare(written);
    const type = node.kind === 'sizeof' ? this.typeOf(node.operand) : undefined;
    return type?.kind === 'struct' ? type : undefined;
  }

  /** The member in `offsetof(Vertex, uv)`. */
  memberAt(written: Expression): { name: string; struct: DeclaredStruct } | undefined {
    const node = bare(written);
    if (node.kind !== 'call' || node.callee.kind !== 'name' || !node.callee.name.endsWith('offsetof'))
      return undefined;
    const [owner, member] = node.args;
    const struct = owner && this.typeOf(owner);
    return struct?.kind === 'struct' && member?.kind === 'name' ? { name: member.name, struct } : undefined;
  }

  private measured(node: Expression): number | undefined {
    const member = this.memberAt(node);
    if (member)
      return place(member.struct, this.rule).members.find(({ declared }) => declared.name === member.name)
        ?.offset;
    if (node.kind !== 'sizeof') return undefined;
    const { operand } = node;
    const name =
      operand.kind === 'namedType'
        ? operand.name
        : !isTypeNode(operand) && operand.kind === 'name'
          ? operand
          : undefined;
    const owner = name?.qualifiers.length
      ? this.typeOf(namedTypeOf({ ...name.qualifiers.at(-1)!, qualifiers: name.qualifiers.slice(0, -1) }))
      : undefined;
    // `sizeof(Vertex::position)` names a member.
    const inner =
      owner?.kind === 'struct' ? owner.members.find((each) => each.name === name!.name)?.type : undefined;
    const type = inner ?? this.typeOf(operand);
    return type && shapeOf(type, this.rule)?.size;
  }

  /** The same expression, with numbers in place of what its scope can't work out. */
  private settled(written: Expression): Expression | undefined {
    return this.scope.lowering.deeper((): Expression | undefined => {
      const node = bare(written);
      if (node.kind === 'binary') {
        const [left, right] = [this.settled(node.left), this.settled(node.right)];
        return left && right && { ...node, left, right };
      }
      if (node.kind === 'name' && !node.qualifiers.length && this.locals.has(node.name)) {
        const local = this.locals.get(node.name);
        const isFixed = local?.specifiers.some((word) => word === 'const' || word === 'constexpr');
        return isFixed && local?.value ? this.settled(local.value) : undefined;
      }
      if (node.kind === 'list' && node.items.length === 1) return this.settled(node.items[0].value);
      if (node.kind !== 'sizeof' && !this.memberAt(node)) return node;
      const value = this.measured(node);
      return value === undefined ? undefined : { kind: 'number', text: `${value}`, site: node.site };
    });
  }

  number(node: Expression | undefined): number | undefined {
    const settled = node && this.settled(node);
    return settled && this.scope.count(settled);
  }
}
