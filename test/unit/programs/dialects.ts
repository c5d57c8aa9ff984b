export type Type = 'u8' | 'i8' | 'u16' | 'i16' | 'u32' | 'i32' | 'u64' | 'i64' | 'f32' | 'f64';

/** How one language spells what the generator asks for. */
export interface Dialect {
  readonly id: 'cpp' | 'wgsl' | 'glsl';
  readonly types: Partial<Record<Type, string>>;
  /** Goes before a function of the math library. */
  readonly math: string;
  readonly floatBits: (value: string) => string;
  readonly select: (test: string, whenTrue: string, whenFalse: string) => string;
  readonly local: (type: string, name: string, value: string) => string;
  readonly global: (type: string, name: string) => string;
  readonly array: (name: string, values: string[]) => string;
  readonly struct: (name: string) => string;
  readonly record: (name: string, values: string[]) => string;
  readonly head: (name: string, type: string, parameters: string[]) => string;
  readonly parameter: (type: string, name: string) => string;
  /** Ways to let a function change its argument: the parameter, its use inside, and the argument. */
  readonly passings: readonly ((type: string, name: string) => readonly [string, string, string])[];
}

const C_LIKE = {
  select: (test: string, whenTrue: string, whenFalse: string) => `(${test} ? ${whenTrue} : ${whenFalse})`,
  local: (type: string, name: string, value: string) => `${type} ${name} = ${value};`,
  global: (type: string, name: string) => `${type} ${name};`,
  head: (name: string, type: string, parameters: string[]) => `${type} ${name}(${parameters.join(', ')})`,
  parameter: (type: string, name: string) => `${type} ${name}`,
};

export const CPP: Dialect = {
  ...C_LIKE,
  id: 'cpp',
  types: {
    u8: 'uint8_t',
    i8: 'int8_t',
    u16: 'uint16_t',
    i16: 'int16_t',
    u32: 'uint32_t',
    i32: 'int32_t',
    u64: 'uint64_t',
    i64: 'int64_t',
    f32: 'float',
    f64: 'double',
  },
  math: 'std::',
  floatBits: (value) => `std::bit_cast<uint32_t>(${value} + 0.0f)`,
  array: (name, values) => `uint32_t ${name}[4] = {${values.join(', ')}};`,
  struct: (name) => `struct ${name} { uint32_t m; int32_t n; uint32_t low : 5; int32_t high : 7; };`,
  record: (name, values) => `${name}{${values.join(', ')}}`,
  passings: [
    (type, name) => [`${type} &${name}`, name, ''],
    (type, name) => [`${type} *${name}`, `(*${name})`, '&'],
  ],
};

export const GLSL: Dialect = {
  ...C_LIKE,
  id: 'glsl',
  types: { u32: 'uint', i32: 'int', f32: 'float' },
  math: '',
  floatBits: (value) => `floatBitsToUint(abs(${value}) + 1.0)`,
  array: (name, values) => `uint ${name}[4] = uint[4](${values.join(', ')});`,
  struct: (name) => `struct ${name} { uint m; int n; };`,
  record: (name, values) => `${name}(${values.join(', ')})`,
  passings: [(type, name) => [`inout ${type} ${name}`, name, '']],
};

export const WGSL: Dialect = {
  id: 'wgsl',
  types: { u32: 'u32', i32: 'i32', f32: 'f32' },
  math: '',
  floatBits: (value) => `bitcast<u32>(abs(${value}) + 1.0)`,
  select: (test, whenTrue, whenFalse) => `select(${whenFalse}, ${whenTrue}, ${test})`,
  local: (type, name, value) => `var ${name}: ${type} = ${value};`,
  global: (type, name) => `var<private> ${name}: ${type};`,
  array: (name, values) => `var ${name} = array<u32, 4>(${values.join(', ')});`,
  struct: (name) => `struct ${name} { m: u32, n: i32 }`,
  record: GLSL.record,
  head: (name, type, parameters) => `fn ${name}(${parameters.join(', ')}) -> ${type}`,
  parameter: (type, name) => `${name}: ${type}`,
  passings: [(type, name) => [`${name}: ptr<function, ${type}>`, `(*${name})`, '&']],
};
