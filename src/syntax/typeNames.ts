import { BFLOAT, BOOL, DOUBLE, FLOAT, HALF, I32, intType, U32, type ScalarType } from './scalarType';

/** A scalar, with `size` 1, or a vector. */
export interface NumericType {
  readonly scalar: ScalarType;
  readonly size: number;
}

let table: Map<string, NumericType> | undefined;

function buildTable(): Map<string, NumericType> {
  const rows: [ScalarType, string, string][] = [
    [
      FLOAT,
      'float f32 float32_t FLOAT GLfloat min16float min10float fixed real',
      'vec# vec#f fvec# f32vec# XMFLOAT#',
    ],
    [HALF, 'half f16 float16_t _Float16', 'vec#h f16vec#'],
    [BFLOAT, 'bfloat bfloat16_t', 'bf16vec#'],
    [DOUBLE, 'double f64 float64_t GLdouble', 'dvec# f64vec#'],
    [BOOL, 'bool', 'bvec#'],
    [
      U32,
      'unsigned,int unsigned UINT DWORD dword char32_t GLuint GLenum GLbitfield VkFlags min16uint uint8_t4_packed int8_t4_packed',
      'uvec# vec#u XMUINT#',
    ],
    [I32, 'signed INT GLint min16int min12int', 'ivec# vec#i XMINT#'],
    [intType(8, false), 'BYTE GLubyte char8_t', ''],
    [intType(8, true), 'GLbyte', ''],
    [intType(16, true), 'GLshort', ''],
    [intType(16, false), 'WORD GLushort char16_t', ''],
    [intType(64, false), 'size_t uintptr_t GLuint64 VkDeviceSize unsigned,long,long', ''],
    [intType(64, true), 'ptrdiff_t intptr_t long,long', ''],
  ];
  ['char', 'short', 'int', 'long'].forEach((name, index) => {
    const width = 8 << index;
    rows.push([
      intType(width, true),
      `${name} signed,${name} i${width} int${width} int${width}_t INT${width} INT${width}_C`,
      `i${width}vec#`,
    ]);
    rows.push([
      intType(width, false),
      `u${name} unsigned,${name} u${width} uint${width} uint${width}_t UINT${width} UINT${width}_C`,
      `u${width}vec#`,
    ]);
  });
  const types = new Map<string, NumericType>();
  for (const [scalar, scalars, vectors] of rows) {
    for (const name of scalars.split(' ')) {
      types.set(name.replaceAll(',', ' '), { scalar, size: 1 });
      for (const size of [2, 3, 4]) {
        const names = [...vectors.split(' '), `${name}#`, `packed_${name}#`].filter((each) =>
          /\D#/.test(each),
        );
        for (const each of names) types.set(each.replace('#', `${size}`), { scalar, size });
      }
    }
  }
  return types;
}

/** The built-in scalar or vector of this name, in any of the shader languages. */
export function namedType(name: string): NumericType | undefined {
  return (table ??= buildTable()).get(name);
}
