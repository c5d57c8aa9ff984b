import type { Dialect, Type } from './dialects';

export interface Place {
  readonly type: Type;
  /** `#` stands for an index from 0 to 3. */
  readonly text: string;
  /** It is a loop's counter or a parameter, which nothing assigns. */
  readonly fixed?: boolean;
  /** A pointer or a reference can refer to it. */
  readonly addressable?: boolean;
}

const WORDS = [0, 1, 2, 3, 5, 8, 15, 100, 127, 255, 0x3ff, 0xff00, 0x7fffffff, 0x80000000, 0xffffffff];

/**
 * Draws expressions that have no effects and always a defined value. A left operand is never a literal, as WGSL
 * rejects a constant that overflows.
 */
export class Expressions {
  places: Place[] = [];
  readonly types: Type[];

  constructor(
    readonly dialect: Dialect,
    private seed: number,
  ) {
    this.types = Object.keys(dialect.types) as Type[];
  }

  below(count: number) {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    const once = Math.imul(this.seed ^ (this.seed >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) % count;
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)];
  }

  anyType() {
    return this.below(2) ? 'u32' : this.pick(this.types);
  }

  cast(type: Type, value: string) {
    const name = this.dialect.types[type]!;
    return this.dialect.id === 'cpp' ? `((${name})${value})` : `${name}(${value})`;
  }

  literal(type: Type) {
    if (type[0] === 'f') return this.float(type, this.pick(['0.0', '0.5', '1.0', '2.25', '100.0']));
    const word = this.pick(WORDS);
    if (type === 'u32') return this.below(2) ? `${word}u` : `0x${word.toString(16)}u`;
    if (type === 'i32') return `${word % 0x10000}`;
    return this.cast(type, type.endsWith('64') ? `0x${word.toString(16)}00000081ull` : `${word}u`);
  }

  private float(type: Type, digits: string) {
    return type === 'f32' && this.dialect.id === 'cpp' ? `${digits}f` : digits;
  }

  spelled({ text }: Place) {
    if (!text.includes('#')) return text;
    const index = this.pick(this.places.filter((each) => each.type === 'u32' && !each.text.includes('#')));
    return text.replace('#', this.below(3) ? `${this.below(4)}` : `${index.text} & 3u`);
  }

  converted(from: Type, to: Type, value: string): string {
    if (from === to) return value;
    if (to[0] === 'f') return this.cast(to, from[0] === 'f' ? value : `(${this.cast('i32', value)} >> 20u)`);
    if (from[0] !== 'f') return this.cast(to, value);
    if (from === 'f32' && this.below(2)) return this.cast(to, this.dialect.floatBits(value));
    const bound = this.float(from, '9000.0');
    return this.cast(to, this.cast('i32', `${this.dialect.math}clamp(${value}, -${bound}, ${bound})`));
  }

  test(depth = 1): string {
    if (depth > 0 && !this.below(4)) return `(${this.test(0)} ${this.pick(['&&', '||'])} !${this.test(0)})`;
    if (!this.below(2)) return `((${this.value('u32', 0)} & ${1 << this.below(4)}u) != 0u)`;
    const type = this.anyType();
    const operator = this.pick(['<', '<=', '>', '>=', '==', '!=']);
    return `((${this.value(type, depth)}) ${operator} ${this.operand(type, 0)})`;
  }

  operand(type: Type, depth: number) {
    return this.below(3) ? this.value(type, depth) : this.literal(type);
  }

  value(type: Type, depth = 2): string {
    if (depth <= 0 || !this.below(5)) {
      const alike = this.places.filter((each) => each.type === type);
      const place = this.pick(alike.length && this.below(5) ? alike : this.places);
      const text = this.spelled(place);
      // C++ promotes a bit-field to an int.
      return this.converted(place.type, type, text.endsWith('.low') ? this.cast('u32', text) : text);
    }
    const { math, id, select } = this.dialect;
    const [a, b] = [() => this.value(type, depth - 1), () => this.operand(type, depth - 1)];
    const other = this.anyType();
    const forms = [
      () => `${math}${this.pick(['min', 'max'])}(${a()}, ${b()})`,
      () => select(this.test(0), a(), b()),
      () => this.converted(other, type, this.value(other, depth - 1)),
      ...(type[0] === 'f' ? this.floatForms(type, a, b) : this.integerForms(type, a, b)),
    ];
    const text = this.pick(forms)();
    return id === 'cpp' && /8|16/.test(type) ? this.cast(type, text) : text;
  }

  /** A GPU may fuse or approximate, so shaders multiply only by powers of two. */
  private floatForms(type: Type, a: () => string, b: () => string) {
    const { math, id } = this.dialect;
    const scales = id === 'cpp' ? ['* 0.1', '/ 255.0', '/ 3.0'] : ['* 0.5'];
    const functions = ['floor', 'ceil', 'trunc', 'abs', ...(id === 'cpp' ? ['round'] : [])];
    return [
      () => `(${a()} ${this.pick(['+', '-'])} ${b()})`,
      () => `(${a()} ${this.float(type, this.pick(scales))})`,
      () => `${math}${this.pick(functions)}(${a()})`,
      () => `(-${a()})`,
    ];
  }

  private integerForms(type: Type, a: () => string, b: () => string) {
    const { id } = this.dialect;
    const width = Number(type.slice(1));
    const count = () => (this.below(4) ? `${this.below(width)}u` : `(${this.value('u32', 0)} & 7u)`);
    const small = (value: number) => (type === 'u32' ? `${value}u` : `${value}`);
    const mayOverflow = id === 'cpp' && /i32|i64|u16/.test(type);
    const half = (operand: () => string) => (mayOverflow ? `(${operand()} >> ${width / 2 + 1})` : operand());
    // GLSL does not define division with a negative operand.
    const dividend = () => (id === 'glsl' && type === 'i32' ? `(${a()} & 0xFFFF)` : a());
    const field = () => `${this.below(17)}u, ${this.below(17)}u`;
    return [
      () => `(${half(a)} ${this.pick(['+', '-', '*'])} ${half(b)})`,
      () => `(${a()} ${this.pick(['&', '|', '^'])} ${b()})`,
      () => `(${a()} & ${this.literal(type)})`,
      () => `(${a()} << ${count()})`,
      () => `(${a()} >> ${count()})`,
      () => `(~${a()})`,
      () => `(${dividend()} ${this.pick(['/', '%'])} ${small(this.pick([2, 3, 16, 255, 256]))})`,
      () => `(${dividend()} ${this.pick(['/', '%'])} ((${a()} & ${small(15)}) + ${small(1)}))`,
      ...(id === 'wgsl'
        ? [
            () => `extractBits(${a()}, ${field()})`,
            () => `insertBits(${a()}, ${b()}, ${field()})`,
            () => `${this.pick(['countOneBits', 'reverseBits', 'firstLeadingBit'])}(${a()})`,
            () => `(${a()} ${this.pick(['/', '%'])} ${a()})`,
          ]
        : []),
    ];
  }
}
