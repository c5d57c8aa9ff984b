import { formats } from '../../../src/codec/catalogue';
import type { Layout } from '../../../src/codec/layout';
import { Dialect, type ShaderTarget } from '../../../src/codegen/dialect';
import { generate, type Generated } from '../../../src/codegen/generate';
import { layoutOf, sampleLayoutTexts } from '../codec/samples';

/** Names that a careless generator would turn into broken or harmful code. */
const HOSTILE_NAMES = [
  ...'type class in out filter sample half float3 vec2 uint8_t texture2D sampler Texture2D NULL gl_Position'.split(
    ' ',
  ),
  ...'__proto__ constructor value word min length a__b _ 2 höhe 色 色 x x'.split(' '),
  '',
  '*/ } evil() {\n#error\n`${evil()}` \\',
];

export const HOSTILE_LAYOUT: Layout = {
  id: '*/ gl_\n#error `${evil()}` \\',
  width: 64,
  fields: HOSTILE_NAMES.map((name, index) => ({ name, kind: 'uint', offset: index * 2, width: 2 })),
};

export function testLayouts(randomCount: number): [string, Layout][] {
  return [
    ...formats().map((entry): [string, Layout] => [entry.id, entry]),
    ...['oct2x10', 'oct2x20', ...sampleLayoutTexts(randomCount)].map((text): [string, Layout] => [
      text,
      layoutOf(text),
    ]),
    ['hostile names', HOSTILE_LAYOUT],
  ];
}

/** The spelled-out form, and the built-in one where it differs. */
export function bothForms(layout: Layout, target: ShaderTarget, name?: string): Generated[] {
  const [spelledOut, builtIn] = [true, false].map((form) =>
    generate(layout, target, { spelledOut: form, name }),
  );
  return builtIn.code === spelledOut.code ? [spelledOut] : [spelledOut, builtIn];
}

/**
 * Statements that call both functions. `read(n)` and `write(n, …)` move pairs of words: slot 0 is the packed
 * word and the others are the components. Unpacking reads slot 0, and packing writes it.
 */
export function callBoth(
  generated: Generated,
  target: ShaderTarget,
  read: (slot: number) => string,
  write: (slot: number, pair: string) => string,
): string {
  const dialect = new Dialect(target);
  const { components, shape, valueType, wordType } = generated;
  const pair = dialect.type('wide');
  const member = (owner: string, index: number) =>
    shape === 'scalar' ? owner : `${owner}.${components[index].name}`;
  const load = (type: (typeof components)[0]['type'], slot: number) => {
    if (type === 'wide') return read(slot);
    return type === 'float'
      ? dialect.apply('bitsFloat', `${read(slot)}.x`)
      : dialect.make(type, `${read(slot)}.x`);
  };
  const store = (type: (typeof components)[0]['type'], value: string) => {
    if (type === 'wide') return value;
    return `${pair}(${type === 'float' ? dialect.apply('floatBits', value) : dialect.make('uint', value)}, 0u)`;
  };
  const word = wordType === pair ? 'wide' : 'uint';
  const narrowed = (value: string) => (valueType === 'double' ? `float(${value})` : value);
  return [
    dialect.variable(valueType, 'given'),
    dialect.constant(valueType, 'decoded', `${generated.unpackName}(${load(word, 0)})`),
    ...components.map(({ type }, index) => `${member('given', index)} = ${load(type, index + 1)};`),
    write(0, store(word, `${generated.packName}(given)`)),
    ...components.map(({ type }, index) => write(index + 1, store(type, narrowed(member('decoded', index))))),
  ].join('\n');
}
