import { hex, shortest } from '../codec/print';
import type { ComponentType } from './signature';
import { block, list, operand } from './text';

export type ShaderTarget = 'glsl' | 'wgsl' | 'hlsl' | 'metal';

/** In each template, `#` stands for an expression or a number of lanes. */
interface Spelling {
  /** Float, unsigned and signed. */
  readonly scalars: readonly string[];
  readonly vectors: readonly string[];
  readonly round: string;
  readonly floatBits: string;
  readonly bitsFloat: string;
  readonly halfBits: string;
  readonly bitsHalf: string;
}

const C_TYPES = { scalars: ['float', 'uint', 'int'], vectors: ['float#', 'uint#', 'int#'] };

/** Each `round` takes ties to even. */
const SPELLINGS: Readonly<Record<ShaderTarget, Spelling>> = {
  glsl: {
    scalars: C_TYPES.scalars,
    vectors: ['vec#', 'uvec#', 'ivec#'],
    round: 'roundEven(#)',
    floatBits: 'floatBitsToUint(#)',
    bitsFloat: 'uintBitsToFloat(#)',
    halfBits: 'packHalf2x16(vec2(#, 0.0))',
    bitsHalf: 'unpackHalf2x16(#).x',
  },
  wgsl: {
    scalars: ['f32', 'u32', 'i32'],
    vectors: ['vec#f', 'vec#u', 'vec#i'],
    round: 'round(#)',
    floatBits: 'bitcast<u32>(#)',
    bitsFloat: 'bitcast<f32>(#)',
    halfBits: 'pack2x16float(vec2f(#, 0.0))',
    bitsHalf: 'unpack2x16float(#).x',
  },
  hlsl: {
    ...C_TYPES,
    round: 'round(#)',
    floatBits: 'asuint(#)',
    bitsFloat: 'asfloat(#)',
    halfBits: 'f32tof16(#)',
    bitsHalf: 'f16tof32(#)',
  },
  metal: {
    ...C_TYPES,
    round: 'rint(#)',
    floatBits: 'as_type<uint>(#)',
    bitsFloat: 'as_type<float>(#)',
    halfBits: 'uint(as_type<ushort>(half(#)))',
    bitsHalf: 'float(as_type<half>(ushort(#)))',
  },
};

const INDENT = '    ';

export function bitsLiteral(bits: bigint | number): string {
  return `${hex(BigInt(bits), 1)}u`;
}

/** How one shading language spells types, literals and statements. */
export class Dialect {
  private readonly wgsl: boolean;

  constructor(readonly target: ShaderTarget) {
    this.wgsl = target === 'wgsl';
  }

  type(type: ComponentType, lanes: number = 1): string {
    if (type === 'wide') return this.type('uint', 2);
    const { scalars, vectors } = SPELLINGS[this.target];
    return (lanes > 1 ? vectors : scalars)[['float', 'uint', 'sint'].indexOf(type)].replace('#', `${lanes}`);
  }

  /** A conversion of one argument, or a vector of several. */
  make(type: ComponentType, ...lanes: string[]): string {
    return this.call(this.type(type, lanes.length), lanes);
  }

  call(name: string, args: readonly string[]): string {
    return args.length > 1 ? list(`${name}(`, args, ')', INDENT) : `${name}(${args[0]})`;
  }

  apply(operation: Exclude<keyof Spelling, 'scalars' | 'vectors'>, expression: string): string {
    return SPELLINGS[this.target][operation].replace('#', expression);
  }

  readonly float = (value: number): string => {
    const digits = Number.isSafeInteger(value) ? String(value) : shortest(value);
    return digits + (/[.e]/.test(digits) ? '' : '.0') + (this.target === 'metal' ? 'f' : '');
  };

  clamp(value: string, min: number, max: number): string {
    return `clamp(${value}, ${this.float(min)}, ${this.float(max)})`;
  }

  choose(condition: string, yes: string, no: string): string {
    if (this.wgsl) return `select(${no}, ${yes}, ${condition})`;
    const branches = [yes, no].map((branch) => (branch.includes('?') ? operand(branch) : branch));
    return `${condition} ? ${branches.join(' : ')}`;
  }

  constant(type: string, name: string, value: string): string {
    return `${this.wgsl ? 'let' : type} ${name} = ${value};`;
  }

  variable(type: string, name: string, value?: string): string {
    if (value === undefined) return this.wgsl ? `var ${name}: ${type};` : `${type} ${name};`;
    return `${this.wgsl ? 'var' : type} ${name} = ${value};`;
  }

  returnIf(condition: string, value: string): string {
    return `if (${condition}) { return ${value}; }`;
  }

  function(name: string, parameter: string, from: string, to: string, body: readonly string[]): string {
    // Metal code usually lives in a header that several files include.
    const header = this.wgsl
      ? `fn ${name}(${parameter}: ${from}) -> ${to}`
      : `${this.target === 'metal' ? 'inline ' : ''}${to} ${name}(${from} ${parameter})`;
    return block(`${header} {`, body, INDENT);
  }

  struct(name: string, members: readonly (readonly [type: string, name: string])[]): string {
    const lines = members.map(([type, member]) => (this.wgsl ? `${member}: ${type},` : `${type} ${member};`));
    return block(`struct ${name} {`, lines, INDENT, this.wgsl ? '}' : '};');
  }
}
