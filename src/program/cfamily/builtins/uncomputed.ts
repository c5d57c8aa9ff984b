import { BOOL, FLOAT, U32 } from '../../../syntax/scalarType';
import type { Expression, OpaqueOperation } from '../../operations';
import { scalarOf, UNKNOWN, vectorOf, type Type } from '../../types';
import { opaque } from '../build';
import { isContainer, isWritableHandle } from '../shapes';
import { exposed } from '../userCalls';
import { typeArgument, type Use } from './builtin';

// The built-ins that we know but don't compute. Knowing their effects keeps them from disturbing other values.

interface Uncomputed {
  readonly names: RegExp;
  /** Follows the name in the reason. */
  readonly why: string;
  readonly effects: OpaqueOperation['effects'];
  readonly result?: Type | ((use: Use) => Type);
  /** The arguments from this one on may be written to. */
  readonly writesFrom?: number;
  /** It is not a name of C or C++. */
  readonly shaders?: boolean;
}

function first({ args }: Use): Type {
  return args.at(0)?.type ?? UNKNOWN;
}

function texel(use: Use): Type {
  const { type } = use.args.find((each) => isContainer(each.type)) ?? { type: UNKNOWN };
  if (!isContainer(type) || type.container === 'bytes') return typeArgument(use) ?? UNKNOWN;
  const scalar = scalarOf(type.element);
  if (/cmp|compare/i.test(use.name)) return /gather/i.test(use.name) ? vectorOf(FLOAT, 4) : FLOAT;
  return scalar && /gather/i.test(use.name) ? vectorOf(scalar, 4) : type.element;
}

const TEXTURE = {
  why: 'reads a texture or a buffer',
  effects: 'pure',
  result: texel,
  shaders: true,
} as const;
const SIZE = { why: 'asks for the size of a resource', effects: 'pure', shaders: true } as const;
const WRITE = { why: 'writes to a resource', effects: 'operands', shaders: true } as const;
const LANES = { why: 'depends on other invocations', effects: 'operands', shaders: true } as const;

const FUNCTIONS: readonly Uncomputed[] = [
  { ...SIZE, names: /^(?:texture|image)(?:Size|Samples|Query\w+|Dimensions|Num\w+)$/ },
  { ...WRITE, names: /^(?:texture|image)Store$/ },
  {
    ...TEXTURE,
    names:
      /^(?:texture(?:[123]D|Cube)?(?:Proj|Lod|Grad|Offset|Offsets|Gather|Load|Sample|Level|Bias|Compare|BaseClampToEdge|EXT)*|texelFetch(?:Offset)?|(?:image|subpass)Load|tex(?:[123]D|CUBE)(?:lod|bias|grad|proj)?)$/,
  },
  { ...LANES, names: /^(?:subgroupBallot|WaveActiveBallot|WaveMatch)$/, result: vectorOf(U32, 4) },
  {
    ...LANES,
    names:
      /^(?:subgroup(?:All|Any|Elect|AllEqual)|Wave(?:IsFirstLane|Active(?:Any|All)True)|simd_(?:all|any|is_first))$/,
    result: BOOL,
  },
  {
    ...LANES,
    names: /^(?:subgroupBallot(?:\w*BitCount|Find\w+)|Wave(?:GetLane\w+|\w+CountBits))$/,
    result: U32,
  },
  { ...LANES, names: /^(?:simd_ballot|subgroup\w*Ballot\w+|WaveActiveAllEqual|workgroupUniformLoad)$/ },
  {
    why: 'waits for other invocations',
    effects: 'anything',
    names: /^(?:barrier|\w+Barrier(?:WithGroupSync|Shared|Buffer|Image)?|\w+group_barrier|__syncthreads)$/,
    shaders: true,
  },
  {
    ...LANES,
    names:
      /^(?:dFd[xy]|dpd[xy]|dfd[xy]|dd[xy]|fwidth)(?:_?(?:[fF]ine|[cC]oarse))?$|^(?:subgroup|quad|Wave|Quad)[A-Z]\w+$|^(?:simd|quad)_\w+$|^interpolateAt\w+$/,
    result: first,
  },
  {
    why: 'may discard the fragment',
    effects: 'operands',
    names: /^(?:clip|discard_fragment|EmitVertex|EndPrimitive)$/,
    shaders: true,
  },
  {
    why: 'is not run',
    effects: 'operands',
    names: /^(?:assert|static_assert|_Static_assert|const_assert|printf|fprintf|puts|debugPrintfEXT)$/,
  },
  { why: 'is not run', effects: 'operands', names: /^(?:strlen|strcmp|strncmp|memcmp|rand)$/ },
  { why: 'is not run', effects: 'operands', names: /^sincos$/, writesFrom: 1 },
  {
    why: 'is not run',
    effects: 'pure',
    names: /^(?:inverse|erfc?f?|log1pf?|expm1f?|nextafterf?|remainderf?|(?:sin|cos|tan)pi)$/,
    result: first,
  },
  { why: 'is not run', effects: 'pure', names: /^(?:outerProduct|(?:un)?pack\w*565\w*)$/ },
];

const METHODS: readonly Uncomputed[] = [
  {
    ...TEXTURE,
    names:
      /^(?:Load[234]?|Sample(?:Level|Bias|Grad|Cmp\w*)?|Gather\w*|SubpassLoad|read|sample(?:_compare)?|gather(?:_compare)?)$/,
  },
  { ...SIZE, names: /^get_(?:width|height|depth|array_size|num_\w+)$/, result: U32 },
  { ...SIZE, names: /^GetDimensions$/, effects: 'operands', writesFrom: 1 },
  { ...WRITE, names: /^(?:Store[234]?|write|Append)$/, writesFrom: 0 },
  {
    ...WRITE,
    names: /^(?:Consume|(?:In|De)crementCounter)$/,
    result: (use) => (use.name === 'Consume' ? texel(use) : U32),
  },
];

function rowFor({ scope, name }: Pick<Use, 'scope' | 'name'>, method: boolean): Uncomputed | undefined {
  return (method ? METHODS : FUNCTIONS).find(
    ({ names, shaders }) => names.test(name) && !(shaders && scope.rules.language === 'cpp'),
  );
}

export function isUncomputed(use: Pick<Use, 'scope' | 'name'>): boolean {
  return rowFor(use, false) !== undefined;
}

export function callUncomputed(use: Use, method: boolean): Expression | undefined {
  const row = rowFor(use, method);
  if (!row) return undefined;
  const { scope, name, args, site } = use;
  const { why, result = UNKNOWN, writesFrom = Infinity } = row;
  // A resource that is written to is the only argument that changes.
  const writes = (at: number): boolean => (writesFrom === 0 ? at === 0 : at >= writesFrom);
  const operands = args.map((each, at) => (writes(at) ? exposed(scope, each, true) : each));
  const changing =
    row.effects === 'pure' &&
    (name === 'imageLoad' ||
      (method && first(use) === UNKNOWN) ||
      args.some(({ type }) => isWritableHandle(type)));
  return opaque(
    `${name} ${why}`,
    changing ? 'operands' : row.effects,
    operands,
    typeof result === 'function' ? result(use) : result,
    site,
    name,
  );
}

/** A maths function whose operands' types we don't know. It changes nothing, and some have a known result. */
export function callUntyped({ name, args, site }: Use): Expression {
  const type = /^(?:length|distance|determinant)/.test(name)
    ? FLOAT
    : /^(?:all|any)$/.test(name)
      ? BOOL
      : UNKNOWN;
  return opaque(`the types of the arguments of ${name} are not known`, 'pure', args, type, site, name);
}
