import { GLSL } from '../programs/dialects';
import { Expressions } from '../programs/expressions';

/** GLSL that rounds, compares and packs inexact floats, with inputs that lie at the edges of those roundings. */
export function floatProgram(seed: number) {
  const random = new Expressions(GLSL, seed);
  const constant = () => random.pick(['0.5', '1.0', '3.0', '0.1', '255.0', '1023.0', '7.0']);
  const float = (depth: number): string => {
    if (!depth) return random.pick(['a', 'b', 'a', 'b', constant(), 'unpackUnorm4x8(w).y']);
    const [x, y] = [float(depth - 1), float(random.below(depth))];
    return random.pick([
      ...['+', '-', '*', '/'].map((operator) => `(${x} ${operator} ${y})`),
      ...['floor', 'ceil', 'fract', 'roundEven', 'abs', 'sign', 'sin', 'atan'].map((name) => `${name}(${x})`),
      ...['min', 'mod', 'step', 'distance'].map((name) => `${name}(${x}, ${y})`),
      `(${x} / ${constant()})`,
      `(${x} ${random.pick(['<', '>=', '=='])} ${y} ? a : 2.0 - b)`,
      `pow(abs(${x}) + 0.25, 2.4)`,
      `normalize(vec2(${x}, 1.0)).x`,
      `unpackHalf2x16(packHalf2x16(vec2(${y}, ${x}))).y`,
      `uintBitsToFloat((floatBitsToUint(${x}) + 0x7Fu) & 0xFFFFFF00u)`,
      `float(${word(depth - 1)} % 1000u)`,
    ]);
  };
  const word = (depth: number): string => {
    const [x, y] = [float(depth), float(random.below(depth + 1))];
    return random.pick([
      `(uint(abs(${x}) * 255.0) << 8 | uint(abs(${y}) * 7.0 + 0.5))`,
      `uint(int(${x} * 1e7) >> 3)`,
      `(floatBitsToUint(${x}) >> ${random.below(20)} ^ w)`,
      `uint(floatBitsToInt(${x}) / 5 - floatBitsToInt(${y}) / 7)`,
      `packSnorm2x16(vec2(${x}, ${y}))`,
      `(packUnorm4x8(vec4(${x}, a, ${y}, b)) * 31u)`,
      `packHalf2x16(vec2(${x}, ${y}))`,
    ]);
  };

  const input = () =>
    `${random.pick([0, 0.5, -0.5, 1, 3, 6, 0.3, -21, 1e-39, random.below(256) / 255, random.below(1e6) / 1e5 - 5])}`;
  return {
    source: `uint §f(float a, float b, uint w, out float x) { x = ${float(3)}; return ${word(2)}; }`,
    inputs: Array.from({ length: 3 }, () => ({
      a: input(),
      b: input(),
      w: `0x${random.below(2 ** 32).toString(16)}`,
    })),
  };
}
