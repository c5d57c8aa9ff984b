import { componentNames } from '../../codec/decode';
import { DOUBLE, FLOAT, intType, U64 } from '../../syntax/scalarType';
import { bare, type Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import { builtinCoding } from '../codings';
import type { Changes, Expression } from '../operations';
import { vectorOf, type Type } from '../types';
import { dynamic, string } from './build';
import { ACCESSOR_NAME, CAST_NAME, isGlobal, TSL_OPERATORS, VECTOR_NAME, VIEW_NAME } from './dynamics';
import { declaratorsOf, functionIn, memberName } from './forms';
import { foreignName } from './references';
import type { Scope } from './scope';

/** The name of a callee that comes from outside the file, by itself or in a namespace, as in `d.vec4f`. */
export function libraryName(callee: Node, scope: Scope): string | undefined {
  const name = memberName(callee);
  const binding = callee.kind === 'VariableName' ? scope.find(callee.text) : undefined;
  // A library makes such functions in a factory, as TSL does, and its own files import them.
  if (binding?.isMade && binding.variable.site.file !== scope.script.source) return callee.text;
  return name ? foreignName(bare(callee.children[0]), scope) && name.text : foreignName(callee, scope);
}

/** The arguments of a built-in's call, as the lanes of this type. */
function lanes(type: Type, site: Site, operands: readonly Expression[]): Expression {
  return { ...dynamic('lanes', implicitAt(site), operands), type };
}

function lowerPacking(name: string, operands: readonly Expression[], site: Site): Expression | undefined {
  const { coding, builtin } = builtinCoding(name, 'script') ?? {};
  if (!coding || !builtin || builtin.form === 'twoWords' || builtin.form === 'dot') return undefined;
  const { width, fields } = coding.layout;
  const count = componentNames(coding.layout).length;
  const { kind } = fields[0];
  const lane =
    kind === 'uint' || kind === 'sint'
      ? intType(32, kind === 'sint')
      : width === 64 && count === 1
        ? DOUBLE
        : FLOAT;
  const values = count > 1 ? vectorOf(lane, count) : lane;
  const word = intType(Math.max(32, width), builtin.signedWord === true);
  const op = builtin.direction;
  const [from, type] = op === 'encode' ? [values, word] : [word, values];
  const result: Expression = { op, coding, edge: 'wrap', type, site, operand: lanes(from, site, operands) };
  return type.kind === 'vector' || type === U64 || type === intType(64, true)
    ? dynamic('fromLanes', implicitAt(site), [result])
    : result;
}

/** A call that the file does not define, of something that we know by its name. */
export function lowerLibraryCall(
  callee: Node,
  operands: readonly Expression[],
  site: Site,
  scope: Scope,
): Expression | undefined {
  const name = libraryName(callee, scope);
  if (!name) return undefined;
  if (VECTOR_NAME.test(name) || CAST_NAME.test(name))
    return dynamic(
      'new',
      site,
      [dynamic('global', scope.site(callee), [], 'nothing', name), ...operands],
      'nothing',
      name,
    );
  if (callee.kind === 'VariableName' && TSL_OPERATORS.has(name) && operands.length)
    return dynamic(
      'method',
      site,
      [operands[0], string(name, implicitAt(site)), ...operands.slice(1)],
      'nothing',
      name,
    );
  return lowerPacking(name, operands, site);
}

const LOOKS =
  /^(?:indexOf|lastIndexOf|includes|join|toString|toFixed|keys|slice|values|entries|flat|toReversed)$/;
const VISITS = /^(?:map|forEach|filter|some|every|find(?:Last)?(?:Index)?|flatMap|reduce(?:Right)?)$/;
const STORES = /^(?:set|fill|push|unshift)$/;

/** What a call of an array's or view's method may do to it. */
export function methodChanges(name: string, first: Node | undefined, scope: Scope): Changes {
  const changes = builtinChanges(name, first);
  if (changes === 'anything' || scope.script.definesMethod(name)) return 'anything';
  // The method of an imported class may change its object where the built-in one only looks.
  const imported = changes !== 'target' && scope.script.others(name).some((each) => each.definesMethod(name));
  return imported ? 'anything' : changes;
}

function builtinChanges(name: string, first: Node | undefined): Changes {
  if (LOOKS.test(name)) return 'nothing';
  if (name === 'subarray') return 'same';
  if (ACCESSOR_NAME.test(name) && first) return /^(?:get|read)/.test(name) ? 'nothing' : 'target';
  if (name === 'at') return 'part';
  if (STORES.test(name)) return 'target';
  const visitor = VISITS.test(name) && functionIn(first);
  if (!visitor) return 'anything';
  // A callback is handed the array itself as its last argument, and may change the elements that it is given.
  const parameters = declaratorsOf(visitor.child('ParamList'));
  if (parameters.some(({ rest }) => rest) || parameters.length > (name.startsWith('reduce') ? 3 : 2))
    return 'anything';
  return 'nothing';
}

/** What a call of a built-in such as `Math.max` or `Uint32Array` may do to its arguments. */
export function globalChanges(callee: Node, scope: Scope): Changes | undefined {
  const member = memberName(callee)?.text;
  const name = foreignName(member ? bare(callee.children[0]) : callee, scope);
  if (!name || !isGlobal(name)) return undefined;
  if (name === 'Object' || name === 'Array')
    return /^(?:keys|values|entries|isArray|from)$/.test(member ?? '') ? 'nothing' : 'anything';
  // A view's argument may be a buffer, which the view can then change.
  return VIEW_NAME.test(name) && member !== 'of' ? 'anything' : 'nothing';
}
