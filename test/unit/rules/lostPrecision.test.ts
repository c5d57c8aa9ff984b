import assert from 'node:assert/strict';
import { analysed, edited, repairs } from '../analysis/check';
import { checkedWorkspace } from '../workspace/memory';

function messages(id: string, text: string) {
  return analysed(id, text)
    .faults()
    .map(({ message }) => message);
}

function fixed(id: string, text: string) {
  return repairs(id, text).map(({ title, edits }) => [title, edited(text, edits)]);
}

/** The two numbers of "gives … where … was meant", and the inputs before them. */
function exampleIn(message: string) {
  const [, inputs, given, meant] = /^Here (.*) gives? (-?\d+) where (\d+) was meant/.exec(message)!;
  return { inputs: inputs.match(/(?<== )\d+/g)!.map(Number), given: Number(given), meant: Number(meant) };
}

describe('lost-precision', () => {
  it('gives what a 16-bit integer holds', () => {
    const [message] = messages(
      'glsl',
      'precision mediump int; int f(highp vec2 c) { ivec2 b = ivec2(c * 255.0 + 0.5); return b.x + b.y * 256; }',
    );
    const { inputs, given, meant } = exampleIn(message);
    assert.equal(meant, inputs[0] * 256 + inputs[1]);
    assert.equal(given, Int16Array.of(meant)[0]);
    assert.notEqual(given, meant);
  });

  it('gives what an f32 holds', () => {
    const [message] = messages('hlsl', 'uint F(uint w) { float id = w & 0x3FFFFFF; return (uint)id; }');
    const { inputs, given, meant } = exampleIn(message);
    assert.deepEqual([given, meant], [Math.fround(inputs[0]), inputs[0]]);
    assert.notEqual(given, meant);
  });

  it('gives what a half holds, which from 2048 on is only even numbers', () => {
    assert.deepEqual(messages('metal', 'half f(uint w) { return half(w & 0xFFF); }'), [
      'Here w = 2049 gives 2048 where 2049 was meant. A half has 11 significant bits and ends at 65504.',
    ]);
  });

  it('changes the default, a qualifier or a type, whichever set the precision', () => {
    const top = 'uint f(uint w) { return w >> 16; }';
    assert.deepEqual(fixed('glsl', `precision mediump int; ${top}`), [
      ['Use highp', `precision highp int; ${top}`],
    ]);
    assert.deepEqual(fixed('glsl', 'uint f(in lowp uint w) { return w >> 16; }'), [
      ['Use highp', 'uint f(in highp uint w) { return w >> 16; }'],
    ]);
    assert.deepEqual(fixed('hlsl', 'uint F(min16uint2 v) { return v.x | v.y << 16; }'), [
      ['Use uint', 'uint F(uint2 v) { return v.x | v.y << 16; }'],
    ]);
  });

  it("qualifies the declarations that have a fragment shader's own default", () => {
    const shader = (qualifier: string) =>
      `#version 300 es\nprecision highp float;\nuniform ${qualifier}uint id;\nout vec4 o;\nvoid main() { o = vec4(id >> 16) * gl_FragCoord; }`;
    assert.deepEqual(fixed('glsl', shader('')), [['Use highp', shader('highp ')]]);
  });

  it('offers rounding first for a sample that is cut off', () => {
    const shader = (qualifier: string, half: string) =>
      `uniform ${qualifier} sampler2D t; int f(vec2 uv) { return int(texture(t, uv).r * 255.0${half}); }`;
    assert.deepEqual(fixed('glsl', shader('mediump', '')), [
      ['Add 0.5, to round to the nearest code', shader('mediump', ' + 0.5')],
      ['Use highp', shader('highp', '')],
    ]);
  });

  it('takes the default from an included file', async () => {
    const files = (precision: string) => ({
      'prologue.glsl': `precision ${precision} float;\n`,
      'pick.frag':
        '#include "prologue.glsl"\nuniform float id;\nvoid main() { gl_FragColor = vec4(floor(id / 65536.0), mod(floor(id / 256.0), 256.0), mod(id, 256.0), 255.0) / 255.0; }\n',
    });
    const { problems } = await checkedWorkspace(files('mediump'));
    assert.deepEqual(
      problems.map(({ file, code }) => [file, code]),
      [['pick.frag', 'lost-precision']],
    );
    assert.deepEqual((await checkedWorkspace(files('highp'))).problems, []);
  });

  it('leaves a word in a float to that diagnostic', () => {
    const { 0: fault, length } = analysed(
      'glsl',
      'float f(uint a, uint b) { return float((a & 0xFFFFu) << 16 | (b & 0xFFFFu)); }',
    ).faults();
    assert.deepEqual([fault.kind, length], ['word-in-float', 1]);
  });
});
