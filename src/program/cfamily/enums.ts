import type { Declarator, EnumNode } from '../../syntax/cfamily/tree';
import { fits, I32, U32, type ScalarType } from '../../syntax/scalarType';
import { implicitAt } from '../../syntax/source';
import type { Expression, Variable } from '../operations';
import { UNKNOWN, type Type } from '../types';
import { flattened } from './alternatives';
import { load, primitive, supplied, unknownValue, variableAt } from './build';
import { convert } from './conversions';
import { commonScalar } from './promotions';
import { withWrittenType } from './enumTypes';
import { lazy, type Meaning, type Scope, type TypeEntity } from './scope';

interface Enumerators {
  readonly names: Map<string, Meaning[]>;
  readonly variables: readonly Variable[];
  readonly type: Type;
}

/** Each is an `int` if it fits one, unless `base` is given. */
function enumerate(outer: Scope, node: EnumNode, names: Map<string, Meaning[]>, base?: Type): Enumerators {
  const inner = outer.child({ names });
  const variables: Variable[] = [];
  let widest: ScalarType = I32;
  // Counting from the last written value keeps a long enum from becoming a long chain.
  let anchor: Variable | 'start' | 'lost' = 'start';
  let distance = -1;
  // Slang's `[Flags]` enums start at 1 and double.
  const flags = node.attributes.some(({ name }) => name === 'Flags');
  names.clear();
  for (const { node: member, conditions } of flattened(node.members)) {
    if (member.kind !== 'variable' || !member.name) {
      anchor = 'lost';
      continue;
    }
    const scope = inner.under(conditions);
    distance = member.value ? 0 : distance + 1;
    const value = member.value
      ? scope.expression(member.value)
      : counted(member, anchor, distance, base ?? I32, flags);
    const type = base ?? typeToHold(scope, value);
    const initial = convert(scope, value, type);
    const { name, site } = member.name;
    const variable: Variable = { name, type, site, storage: 'constant', fixed: true, initial: () => initial };
    if (type.kind === 'int') widest = commonScalar(widest, type);
    if (conditions.length) anchor = 'lost';
    else if (member.value) anchor = variable;
    variables.push(variable);
    names.set(name, [
      ...(names.get(name) ?? []),
      { entity: { kind: 'variable', variable }, conditions: scope.conditions },
    ]);
  }
  return base || widest === I32
    ? { names, variables, type: base ?? I32 }
    : enumerate(outer, node, names, widest);
}

function counted(
  member: Declarator,
  anchor: Variable | 'start' | 'lost',
  distance: number,
  first: Type,
  flags: boolean,
): Expression {
  const site = implicitAt(member.site);
  const type = typeof anchor === 'string' ? first : anchor.type;
  if (anchor === 'lost' || type.kind !== 'int') {
    return unknownValue(
      `the value of ${member.name!.name} depends on code that is not settled`,
      [],
      type,
      site,
    );
  }
  const step = supplied(distance, type, site);
  if (flags) {
    const from = anchor === 'start' ? supplied(1, type, site) : load(variableAt(anchor, site));
    return primitive('shiftLeft', 'undefined', [from, step], type, site);
  }
  return anchor === 'start'
    ? step
    : primitive('add', 'wrap', [load(variableAt(anchor, site)), step], type, site);
}

function typeToHold(scope: Scope, value: Expression): ScalarType {
  if (value.type.kind !== 'int' || value.type === I32) return I32;
  const known = scope.lowering.host.fold(value);
  return typeof known === 'bigint' && fits(known, I32) ? I32 : value.type;
}

export function declareEnum(outer: Scope, node: EnumNode): TypeEntity {
  const names = new Map<string, Meaning[]>();
  const base = node.base && outer.type(node.base);
  const settled = lazy(
    // The values are still good numbers where the type that holds them is unknown.
    () => {
      const made = outer.lowering.deeper(() =>
        enumerate(outer, node, names, base === UNKNOWN ? undefined : base),
      );
      for (const variable of made.variables) withWrittenType(variable, () => entity);
      return made;
    },
    (): Enumerators => ({ names, variables: [], type: I32 }),
  );
  const negative = (variable: Variable): boolean =>
    Number(outer.lowering.host.fold(variable.initial!()!)) < 0;
  const entity: TypeEntity = {
    kind: 'type',
    get type() {
      return base ?? (node.scoped ? I32 : settled().type);
    },
    // GCC and Clang keep an enum with no negative value unsigned.
    get storedAs() {
      return base || node.scoped || settled().type !== I32 || settled().variables.some(negative)
        ? undefined
        : U32;
    },
    scope: outer.child({ search: (name) => settled().names.get(name) ?? [] }),
    enumerators: () => settled().variables,
  };
  return entity;
}
