import assert from 'node:assert/strict';
import { builtins } from '../../../src/codec/builtins';
import { generate, TARGET_NAMES, type Target } from '../../../src/codegen/generate';
import { memberNames, typeName } from '../../../src/codegen/names';
import { layoutOf } from '../codec/samples';
import { HOSTILE_LAYOUT, testLayouts } from './harness';

const TARGETS = Object.keys(TARGET_NAMES) as Target[];

describe('code generation', () => {
  it("uses the language's built-in where there is one", () => {
    const cases: [string, Target, string][] = [
      ['unorm4x8', 'glsl', 'return packUnorm4x8(value);'],
      ['bgra8unorm', 'wgsl', 'return unpack4x8unorm(word).bgra;'],
      ['u:snorm16 v:snorm16', 'glsl', 'return packSnorm2x16(vec2(value.u, value.v));'],
      ['sint4x8', 'wgsl', 'return pack4xI8Clamp(value);'],
      ['half4x16', 'wgsl', 'pack2x16float(value.ba)'],
      ['half2x16', 'hlsl', 'f32tof16(value.y) << 16'],
      ['half2x16', 'metal', 'return float2(as_type<half2>(word));'],
      ['bgra8unorm-srgb', 'metal', 'return pack_float_to_srgb_unorm4x8(value.bgra);'],
      ['rgb10a2unorm', 'metal', 'return unpack_unorm10a2_to_float(word);'],
      ['float64', 'glsl', 'return packDouble2x32(word);'],
      ['float64', 'hlsl', 'return asdouble(word.x, word.y);'],
    ];
    for (const [text, target, expected] of cases) {
      const { code } = generate(layoutOf(text), target);
      assert.ok(code.includes(expected), code);
    }
  });

  it('calls no packing built-in when spelled out', () => {
    const names = builtins()
      .map(({ name }) => name)
      .filter((name) => /pack|f16/.test(name));
    for (const target of TARGETS) {
      for (const [, layout] of testLayouts(20)) {
        const { code } = generate(layout, target, { spelledOut: true, name: 'mine' });
        assert.deepEqual(
          names.filter((name) => code.includes(`${name}(`)),
          [],
        );
        assert.doesNotMatch(code, /\bhalf2?\(/);
      }
    }
  });

  it('writes Metal as the HLSL that is compiled, apart from spelling', () => {
    for (const [label, layout] of testLayouts(50)) {
      const respelled = generate(layout, 'metal', { spelledOut: true })
        .code.replace(/^inline /gm, '')
        .replace(/as_type<(\w+)>/g, 'as$1')
        .replaceAll('rint(', 'round(')
        .replace(/(\.\d+|e[+-]\d+)f\b/g, '$1');
      const { code } = generate(layout, 'hlsl', { spelledOut: true });
      assert.equal(respelled.replace(/\s/g, ''), code.replace(/\s/g, ''), label);
    }
  });

  it('keeps names where it can, and repairs the rest', () => {
    assert.deepEqual(
      memberNames([
        'meshId',
        'bone_index',
        'v.x',
        'type',
        'Buffer',
        'LOD',
        'höhe',
        '2',
        '色',
        '色',
        'gl_Layer',
      ]),
      [
        'meshId',
        'bone_index',
        'v_x',
        'typeField',
        'bufferField',
        'lod',
        'hohe',
        'field2',
        'field',
        'field3',
        'glLayer',
      ],
    );
    assert.deepEqual(['rgba8unorm-srgb', 'my vertex', '32', '*/'].map(typeName), [
      'Rgba8unormSrgb',
      'MyVertex',
      'Layout32',
      'Layout',
    ]);
  });

  it("lets nothing of a user's text through but letters and digits", () => {
    for (const target of TARGETS) {
      assert.doesNotMatch(generate(HOSTILE_LAYOUT, target).code, /evil\(|[#`$\\]|\*\/|__|[^\n -~]/);
    }
  });
});
