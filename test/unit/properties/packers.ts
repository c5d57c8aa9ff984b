import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Layout } from '../../../src/codec/layout';
import { analysed } from '../analysis/check';

export interface Lane {
  readonly offset: number;
  readonly width: number;
  readonly kind: 'uint' | 'sint' | 'unorm' | 'snorm';
  /** Picks among the ways to write it. */
  readonly style: number;
}

export interface Design {
  readonly lanes: readonly Lane[];
  readonly style: number;
}

export type Dialect = 'js' | 'wgsl';

const style = fc.noBias(fc.nat(59));
const lane = fc.record({
  width: fc.integer({ min: 2, max: 16 }),
  gap: fc.constantFrom(0, 0, 0, 1, 3),
  kind: fc.constantFrom('uint', 'sint', 'unorm', 'snorm'),
  style,
});

/** Three or four fields of one 32-bit word, from the bottom up or from the top down. */
export const design: fc.Arbitrary<Design> = fc
  .tuple(fc.array(lane, { minLength: 3, maxLength: 4 }), fc.boolean(), style)
  .map(([drawn, downward, choice]) => {
    let end = 0;
    const lanes = drawn.map(({ gap, ...rest }) => {
      end += gap + rest.width;
      return { ...rest, offset: downward ? 32 - end : end - rest.width };
    });
    return { lanes, style: choice };
  })
  .filter(({ lanes }) => lanes.every(({ offset, width }) => offset >= 0 && offset + width <= 32))
  // Its scale is 1, so nothing in the code tells it from an integer.
  .filter(({ lanes }) => !lanes.some(({ kind, width }) => kind === 'snorm' && width === 2));

export const NAMES = ['x', 'y', 'z', 'w'];

const pick = <T>(choices: T[], choice: number) => choices[choice % choices.length];
const isSigned = ({ kind }: Lane) => kind[0] === 's';
const isScaled = ({ kind }: Lane) => kind.endsWith('norm');
const topCode = (each: Lane) => 2 ** (isSigned(each) ? each.width - 1 : each.width) - 1;

function reader(each: Lane, dialect: Dialect) {
  const { offset, width } = each;
  const wgsl = dialect === 'wgsl';
  const [u, down] = wgsl ? ['u', '>>'] : ['', '>>>'];
  const hex = (value: number) => `0x${value.toString(16)}${u}`;
  const mask = 2 ** width - 1;
  const unsigned = [
    `((p ${down} ${offset}${u}) & ${hex(mask)})`,
    `((p & ${hex(mask * 2 ** offset)}) ${down} ${offset}${u})`,
    `((p >> ${offset}${u}) & ((1${u} << ${width}${u}) - 1${u}))`,
    `((p << ${32 - offset - width}${u}) ${down} ${32 - width}${u})`,
    wgsl ? `((p / ${2 ** offset}u) % ${mask + 1}u)` : `(Math.floor(p / ${2 ** offset}) % ${mask + 1})`,
    wgsl ? `extractBits(p, ${offset}u, ${width}u)` : `(p >> ${offset} & ${mask})`,
  ];
  const half = 2 ** (width - 1);
  const signed = wgsl
    ? [
        `(bitcast<i32>(p << ${32 - offset - width}u) >> ${32 - width}u)`,
        `((i32(p) << ${32 - offset - width}u) >> ${32 - width}u)`,
        `extractBits(i32(p), ${offset}u, ${width}u)`,
        `((i32(${unsigned[0]}) ^ ${half}) - ${half})`,
      ]
    : [
        `((p << ${32 - offset - width}) >> ${32 - width})`,
        `(${unsigned[0]} << ${32 - width} >> ${32 - width})`,
        `((${unsigned[0]} ^ ${half}) - ${half})`,
      ];
  const code = pick(isSigned(each) ? signed : unsigned, each.style);
  const real = wgsl ? `f32(${code})` : code;
  if (!isScaled(each)) return real;
  const scaled = each.style < 30 ? `${real} / ${topCode(each)}.0` : `${real} * (1.0 / ${topCode(each)}.0)`;
  return isSigned(each) ? `${wgsl ? '' : 'Math.'}max(${scaled}, -1.0)` : scaled;
}

/** `unpack(p)` gives four components. Those past the last lane are 0. */
export function unpacker({ lanes, style: choice }: Design, dialect: Dialect) {
  const reads = lanes.map((each) => reader(each, dialect));
  const locals =
    choice % 2
      ? reads.map((read, index) => `  ${dialect === 'js' ? 'const' : 'let'} ${NAMES[index]} = ${read};\n`)
      : [];
  const list = NAMES.map((name, index) =>
    index >= lanes.length ? '0.0' : locals.length ? name : reads[index],
  ).join(', ');
  return dialect === 'js'
    ? `function unpack(p) {\n${locals.join('')}  return [${list}];\n}\n`
    : `fn unpack(p: u32) -> vec4f {\n${locals.join('')}  return vec4f(${list});\n}\n`;
}

function writer(each: Lane, name: string, dialect: Dialect) {
  const low = isSigned(each) ? '-1.0' : '0.0';
  const wgsl = dialect === 'wgsl';
  const clamped = wgsl ? `clamp(${name}, ${low}, 1.0)` : `Math.min(Math.max(${name}, ${low}), 1)`;
  const product = `${clamped} * ${topCode(each)}.0`;
  const math = wgsl ? '' : 'Math.';
  const code = !isScaled(each)
    ? name
    : each.style < 30
      ? `${math}round(${product})`
      : `${math}floor(${product} + 0.5)`;
  const bits = !wgsl
    ? code
    : isSigned(each)
      ? `${pick(['u32', 'bitcast<u32>'], each.style)}(i32(${code}))`
      : `u32(${code})`;
  const u = wgsl ? 'u' : '';
  const mask = 2 ** each.width - 1;
  const placed = [
    `((${bits} & 0x${mask.toString(16)}${u}) << ${each.offset}${u})`,
    `((${bits} << ${each.offset}${u}) & 0x${(mask * 2 ** each.offset).toString(16)}${u})`,
    `((${bits} & ${mask}${u}) * ${2 ** each.offset}${u})`,
    ...(each.kind === 'unorm' ? [`(${bits} << ${each.offset}${u})`] : []),
  ];
  return { bits, placed: pick(placed, each.style) };
}

/** `pack(v)` takes a vector. */
export function packer({ lanes, style: choice }: Design, dialect: Dialect) {
  const written = lanes.map((each, index) => writer(each, `v.${NAMES[index]}`, dialect));
  const terms = written.map(({ placed }) => placed);
  const [start, end] = dialect === 'js' ? ['let p = 0;', 'return p >>> 0;'] : ['var p = 0u;', 'return p;'];
  const inserts = lanes.map(
    ({ offset, width }, index) => `p = insertBits(p, ${written[index].bits}, ${offset}u, ${width}u);`,
  );
  const bodies = [
    ...[' | ', ' + '].map((join) => [`return (${terms.join(join)})${dialect === 'js' ? ' >>> 0' : ''};`]),
    [start, ...terms.map((term) => `p |= ${term};`), end],
    [start, ...(dialect === 'js' ? terms.map((term) => `p = ${term} | p;`) : inserts), end],
  ];
  const head = dialect === 'js' ? 'function pack(v)' : 'fn pack(v: vec4f) -> u32';
  return `${head} {\n  ${pick(bodies, choice).join('\n  ')}\n}\n`;
}

/** The one layout that the analysis finds in sound code, if it finds any. */
export function recovered(dialect: Dialect, source: string): Layout | undefined {
  const analysis = analysed(dialect, source);
  assert.deepEqual(
    analysis.faults().map(({ message }) => message),
    [],
    `A false alarm in\n${source}`,
  );
  const layouts = analysis
    .findings()
    .flatMap((finding) => (finding.role === 'layout' && finding.notable ? finding.layout : []));
  assert.ok(layouts.length <= 1, `Several layouts in\n${source}`);
  return layouts[0];
}

/** What each lane of a word stands for, by the definition of its kind. */
export function valuesOf({ lanes }: Design, word: number) {
  return lanes.map((each) => {
    const bits = BigInt(word) >> BigInt(each.offset);
    const code = Number(isSigned(each) ? BigInt.asIntN(each.width, bits) : BigInt.asUintN(each.width, bits));
    return isScaled(each) ? Math.max(code / topCode(each), -1) : code;
  });
}

export function assertClose(actual: readonly number[], expected: readonly number[], source: string) {
  const close =
    actual.length === expected.length &&
    actual.every((value, index) => Math.abs(value - expected[index]) < 1e-6);
  assert.ok(close, `(${actual.join(', ')}) is not (${expected.join(', ')}) in\n${source}`);
}

/**
 * Code that only masks a value and shifts it into place does not say whether it is signed, so for
 * such a lane either reading of its bits is right.
 */
export function assertPacked(layout: Layout, decoded: number[], values: number[], source: string) {
  const signed = decoded.map((value, index) => {
    const { kind, width } = layout.fields[index];
    return kind === 'uint' && values[index] < 0 ? value - 2 ** width : value;
  });
  assertClose(signed, values, source);
}
