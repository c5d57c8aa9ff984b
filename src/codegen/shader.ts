import { matchFormat } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { Dialect, type ShaderTarget } from './dialect';
import { wordBuiltins, type WordBuiltins } from './shaderBuiltins';
import { FieldWriter } from './shaderFields';
import { sharedExponentConversion, type Conversion } from './shaderHelpers';
import type { Signature, Source } from './signature';

/** The value that pack takes and unpack returns, in one language. */
class Value {
  readonly type: string;

  constructor(
    private readonly dialect: Dialect,
    readonly signature: Signature,
  ) {
    const { shape, stem, components } = signature;
    this.type = shape === 'struct' ? `${stem}Fields` : dialect.type(components[0].type, components.length);
  }

  component(index: number): string {
    return this.signature.shape === 'scalar' ? 'value' : `value.${this.signature.components[index].name}`;
  }

  /** The given components as one vector. */
  gather(lanes: readonly number[]): string {
    const { shape, components } = this.signature;
    if (shape === 'struct') {
      return this.dialect.make(components[lanes[0]].type, ...lanes.map((lane) => this.component(lane)));
    }
    const whole = components.every((_, index) => lanes[index] === index);
    return whole ? 'value' : `value.${lanes.map((lane) => components[lane].name).join('')}`;
  }

  returning(expressions: readonly string[]): string[] {
    const { dialect, type, signature } = this;
    if (signature.shape === 'scalar') return [`return ${expressions[0]};`];
    if (signature.shape === 'vector') return [`return ${dialect.call(type, expressions)};`];
    const assignments = expressions.map((expression, index) => `${this.component(index)} = ${expression};`);
    return [dialect.variable(type, 'value'), ...assignments, 'return value;'];
  }
}

function throughBuiltins(dialect: Dialect, value: Value, words: readonly WordBuiltins[]): Conversion {
  const { components, shape } = value.signature;
  const packed = words.map(({ encode, lanes }) => encode.replace('#', value.gather(lanes)));
  const encode = [`return ${words.length > 1 ? dialect.make('uint', ...packed) : packed[0]};`];
  const names = words.length > 1 ? ['low', 'high'] : ['lanes'];
  const calls = words.map(({ decode }, at) =>
    decode.replace('#', words.length > 1 ? `word.${'xy'[at]}` : 'word'),
  );
  const letters = components[0].name === 'r' ? 'rgba' : 'xyzw';
  const sources = components.map((_, index) => {
    const word = words.findIndex(({ lanes }) => lanes.includes(index));
    return [names[word], letters[words[word].lanes.indexOf(index)]];
  });
  if (shape === 'vector' && words.length === 1) {
    const swizzle = sources.map(([, lane]) => lane).join('');
    return { encode, decode: [`return ${calls[0]}${letters.startsWith(swizzle) ? '' : `.${swizzle}`};`] };
  }
  const locals = words.map(({ lanes }, at) =>
    dialect.constant(dialect.type(components[lanes[0]].type, lanes.length), names[at], calls[at]),
  );
  return { encode, decode: [...locals, ...value.returning(sources.map((source) => source.join('.')))] };
}

function fieldByField(dialect: Dialect, layout: Layout, value: Value, writer: FieldWriter): Conversion {
  const { fields, step } = layout;
  const wide = layout.width > 32;
  const moves = fields.flatMap((field, index) =>
    writer.pack(field, step ? 'uv'[index] : value.component(index), value.signature.components[index].name),
  );
  const noBits = wide ? dialect.make('uint', '0u', '0u') : '0u';
  const empty = dialect.variable(dialect.type(wide ? 'wide' : 'uint'), 'word', noBits);
  const only = moves.length === 1 && !wide;
  const encode = only ? [moves[0].replace('word |=', 'return')] : [empty, ...moves, 'return word;'];
  const decoded = fields.map((field) => writer.unpack(field));
  return step ? octahedral(dialect, encode, decoded, noBits) : { encode, decode: value.returning(decoded) };
}

/** Wraps the code that packs and unpacks `u` and `v`. */
function octahedral(
  dialect: Dialect,
  pack: readonly string[],
  [u, v]: readonly string[],
  noBits: string,
): Conversion {
  const local = (name: string, expression: string): string =>
    dialect.constant(dialect.type('float'), name, expression);
  const [zero, one] = [0, 1].map(dialect.float);
  const fold = (name: string, own: string, other: string, lower: string): string => {
    const folded = dialect.choose(`${own} >= ${zero}`, `${one} - abs(${other})`, `abs(${other}) - ${one}`);
    return local(name, dialect.choose(lower, folded, own));
  };
  return {
    encode: [
      local('sum', 'abs(value.x) + abs(value.y) + abs(value.z)'),
      dialect.returnIf(`sum == ${zero}`, noBits),
      local('x', 'value.x / sum'),
      local('y', 'value.y / sum'),
      '// The lower half of the octahedron folds out over the corners.',
      fold('u', 'x', 'y', `value.z <= ${zero}`),
      fold('v', 'y', 'x', `value.z <= ${zero}`),
      ...pack,
    ],
    decode: [
      local('u', u),
      local('v', v),
      local('z', `${one} - abs(u) - abs(v)`),
      fold('x', 'u', 'v', `z < ${zero}`),
      fold('y', 'v', 'u', `z < ${zero}`),
      `return normalize(${dialect.make('float', 'x', 'y', 'z')});`,
    ],
  };
}

const DOUBLES: Partial<Record<ShaderTarget, Conversion>> = {
  glsl: { encode: ['return unpackDouble2x32(value);'], decode: ['return packDouble2x32(word);'] },
  hlsl: {
    encode: ['uint2 word;', 'asuint(value, word.x, word.y);', 'return word;'],
    decode: ['return asdouble(word.x, word.y);'],
  },
};

/** What a reader must know before using the code: a pattern found in it, and the remark. */
const REMARKS: readonly (readonly [RegExp, string])[] = [
  [/f32tof16\(/, 'f32tof16 rounds toward zero.'],
  [/snorm10a2\(/, 'Needs Metal 4.'],
  [/decodeFloat64For/, 'The double is narrowed to a 32-bit float.'],
  [/word\.y/, 'The word is its low 32 bits in x and its high 32 bits in y.'],
];

/** The first desktop and ES versions that have each built-in, latest first. `uint` itself needs the last. */
const GLSL_VERSIONS: readonly (readonly [pattern: RegExp, desktop: number, es: number])[] = [
  [/\bpack(?:Half|Snorm)2x16\(/, 4.2, 3],
  [/\bpackDouble2x32\(/, 4, Infinity],
  [/\bpack[US]norm4x8\(/, 4, 3.1],
  [/\bpackUnorm2x16\(/, 4, 3],
  [/\b(?:floatBitsToUint|uintBitsToFloat)\(/, 3.3, 3],
  [/./, 1.3, 3],
];

function glslRemarks(code: string): string[] {
  const needed = GLSL_VERSIONS.filter(([pattern]) => pattern.test(code));
  const desktop = `Needs GLSL ${needed[0][1].toFixed(2)}`;
  const es = Math.max(...needed.map(([, , version]) => version));
  if (es === Infinity) return [`${desktop}.`];
  return [
    `${desktop} or ES ${es.toFixed(2)}${es > 3 ? ', so not WebGL 2' : ''}.`,
    'In GLSL ES, int and float must be highp.',
  ];
}

export function shaderSource(
  layout: Layout,
  signature: Signature,
  target: ShaderTarget,
  spelledOut: boolean,
): Source {
  const dialect = new Dialect(target);
  const value = new Value(dialect, signature);
  const writer = new FieldWriter(dialect, signature.stem, layout.width > 32, spelledOut);
  const words = spelledOut ? undefined : wordBuiltins(layout, dialect);
  const double = !spelledOut && matchFormat(layout)?.id === 'float64' ? DOUBLES[target] : undefined;
  const bodies =
    layout.step === 'sharedExponent'
      ? sharedExponentConversion(dialect)
      : (double ??
        (words ? throughBuiltins(dialect, value, words) : fieldByField(dialect, layout, value, writer)));

  const wordType = dialect.type(layout.width > 32 ? 'wide' : 'uint');
  const valueType = double ? 'double' : value.type;
  const members = signature.components.map(({ type, name }) => [dialect.type(type), name] as const);
  const declarations = [
    ...(signature.shape === 'struct' ? [dialect.struct(valueType, members)] : []),
    ...writer.helpers.values(),
    dialect.function(signature.packName, 'value', valueType, wordType, bodies.encode),
    dialect.function(signature.unpackName, 'word', wordType, valueType, bodies.decode),
  ];
  const code = [...bodies.encode, ...bodies.decode].join();
  const remarks = REMARKS.filter(([pattern]) => pattern.test(code)).map(([, remark]) => remark);
  if (target === 'glsl') remarks.push(...glslRemarks(declarations.join()));
  return { wordType, valueType, remarks, declarations };
}
