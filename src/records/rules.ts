import type { Abi } from '../program/cfamily/placement';
import type { VectorStyle } from './declared';

/** The switches of the one placement algorithm. */
export interface Rule {
  readonly name: string;
  readonly vectors: VectorStyle;
  /** A vector member aligns as its lanes do, unless it would then cross a 16-byte row. */
  readonly relaxed?: boolean;
  /** Structs, array elements and the vectors of a matrix each start a 16-byte row. */
  readonly rows?: boolean;
  /** The last element of an array and the last member of a struct have no padding after them. */
  readonly bareTails?: boolean;
  readonly boolSize: 1 | 4;
  readonly abi: Abi;
  /** HLSL's `half` and minimum precisions take 2 bytes. */
  readonly narrowTypes?: boolean;
  /** For matrices that don't say. */
  readonly rowMajor?: boolean;
}

const GPU = { vectors: 'aligned', boolSize: 4, abi: 'msvc' } as const;
const HOST = { vectors: 'tight', boolSize: 1, abi: 'itanium' } as const;

const TABLE = {
  std140: { ...GPU, name: 'std140', rows: true },
  std430: { ...GPU, name: 'std430' },
  scalar: { ...GPU, name: 'scalar', vectors: 'tight', bareTails: true },
  wgsl: { ...GPU, name: 'WGSL' },
  wgslUniform: { ...GPU, name: 'WGSL uniform' },
  wgslStorage: { ...GPU, name: 'WGSL storage' },
  cbuffer: { ...GPU, name: 'cbuffer', vectors: 'tight', relaxed: true, rows: true, bareTails: true },
  structured: { ...GPU, name: 'structured buffer', vectors: 'tight' },
  relaxed140: { ...GPU, name: "DXC's std140 for Vulkan", relaxed: true, rows: true },
  relaxed430: { ...GPU, name: "DXC's std430 for Vulkan", relaxed: true },
  metal: { ...HOST, name: 'Metal', vectors: 'padded' },
  itanium: { ...HOST, name: 'C/C++' },
  msvc: { ...HOST, name: 'C/C++ in MSVC', abi: 'msvc' },
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof TABLE;

export const RULES: Readonly<Record<RuleId, Rule>> = TABLE;

const VARIANTS = { narrowTypes: 'with 16-bit types', rowMajor: 'with row-major matrices' };
const variants = new Map<string, Rule>();

/** A rule under a compiler's option. Each is made once, so rules are compared by identity. */
export function variantOf(rule: Rule, option: keyof typeof VARIANTS): Rule {
  if (rule[option]) return rule;
  const name = `${rule.name} ${VARIANTS[option]}`.replace(/( with .*) with /, '$1 and ');
  return variants.get(name) ?? variants.set(name, { ...rule, name, [option]: true }).get(name)!;
}
