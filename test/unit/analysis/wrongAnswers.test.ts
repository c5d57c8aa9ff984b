import assert from 'node:assert/strict';
import { decode } from '../../../src/codec/decode';
import { displayColour } from '../../../src/codec/colour';
import { printLayout } from '../../../src/codec/layoutText';
import { isColourLiteral, recolour } from '../../../src/features/colours';
import rows from '../../data/wrong-answers.json';
import { analysed } from '../hover/analysed';
import { edited } from './check';

/** What a user sees of a source. A place is given as the text that starts there, at its last occurrence. */
function see(extension: string, source: string) {
  const { analysis, hover, lenses } = analysed(extension, source);
  const offsetOf = (text: string) => {
    assert.ok(source.includes(text), text);
    return source.lastIndexOf(text);
  };
  const layouts = analysis.findings().filter((finding) => finding.role === 'layout');
  return {
    source,
    layouts,
    at: (text: string) => analysis.at(offsetOf(text)),
    hover: (text: string) => hover(offsetOf(text)),
    layoutHover: () => hover(layouts[0].start),
    lenses: lenses().map(({ title }) => title),
    faults: analysis.faults().map(({ kind }) => kind),
    /** For each fault, the source after each of its repairs. */
    repairs: () =>
      analysis.faults().map((fault) => analysis.repairs(fault).map(({ edits }) => edited(source, edits))),
    refactorings: () => analysis.refactorings(layouts[0].start).map(({ title }) => title),
  };
}

type Seen = ReturnType<typeof see>;
type Check = (seen: Seen) => void;

const all =
  (...checks: Check[]): Check =>
  (seen) =>
    checks.forEach((check) => check(seen));
const lenses =
  (...titles: string[]): Check =>
  (seen) =>
    assert.deepEqual(seen.lenses, titles);
const faults =
  (...kinds: string[]): Check =>
  (seen) =>
    assert.deepEqual(seen.faults, kinds);
/** The text that Copy layout gives for each layout. */
const layouts =
  (...texts: string[]): Check =>
  (seen) =>
    assert.deepEqual(
      seen.layouts.map(({ layout }) => printLayout(layout)),
      texts,
    );
const hover =
  (place: string, ...firstLines: string[]): Check =>
  (seen) =>
    assert.deepEqual(seen.hover(place).slice(0, firstLines.length || undefined), firstLines);
const layoutSays =
  (...lines: string[]): Check =>
  (seen) =>
    assert.deepEqual(
      seen.layoutHover().filter((line) => lines.includes(line)),
      lines,
      seen.layoutHover().join('\n'),
    );
/** One list for each fault. Each repair is the text that it changes, and what that becomes. */
const repairs =
  (...expected: [string, string][][]): Check =>
  (seen) =>
    assert.deepEqual(
      seen.repairs(),
      expected.map((own) => own.map(([from, to]) => seen.source.replace(from, to))),
    );
const also =
  (extension: string, change: (source: string) => string, check: Check): Check =>
  ({ source }) => {
    assert.notEqual(change(source), source);
    check(see(extension, change(source)));
  };

const noLayout = all(layouts(), lenses());
const unpacks = (word: string) => hover('unpackUnorm4x8', `${word} unorm4x8`);
const unpacksNoValue = all(
  lenses(),
  hover('unpackUnorm4x8', 'unorm4x8', 'unpackUnorm4x8 reads 32 bits in this layout.'),
);
const noBuiltin: Check = (seen) =>
  assert.deepEqual(seen.refactorings(), ['Describe this layout in a @bits comment']);
const IN_GCC = 'as in GCC and Clang, assuming lowest bit first';

/** The right answer to each row, by its name. */
const CHECKS: Record<string, Check> = {
  'or-unknown-imported-shift': noLayout,
  'or-unknown-ifdef-shift': noLayout,
  'ifdef-inside-expression': all(layouts('a:uint8 b:uint8 c:uint8'), lenses('a 0–7 · b 8–15 · c 16–23')),
  'same-source-thrice': noLayout,
  'unpack-unknown-shift-omitted': all(
    lenses('id 0–7 · mat 16–23 · flags 24–31 · lod unresolved'),
    layoutSays('id 0–7 · mat 16–23 · flags 24–31 · lod unresolved', 'Inspect'),
  ),
  'stale-readpixels-js': lenses('px0 0–7 · px1 8–15 · px2 16–23'),
  'stale-readpixels-c': lenses('uint4x8'),
  'stale-getdimensions': lenses('uint2x16'),
  'stale-out-vector': all(
    lenses(),
    hover('packUnorm4x8', 'unorm4x8', 'packUnorm4x8 writes 32 bits in this layout.'),
  ),
  'stale-global': all(unpacks('0xFF800000'), lenses('unorm4x8 (0, 0, 0.502, 1)')),
  'stale-cursor-mask': hover('0xf;', 'bits 8–11 of w'),
  'stale-array-parameter': unpacks('0x11223344'),
  'stale-method': unpacks('0x0000000A'),
  'stale-reference': unpacks('0x11223344'),
  'stale-static-local': unpacksNoValue,
  'stale-capitals': unpacksNoValue,
  'sign-extension-by-or': all(layouts('x:snorm10 y:snorm10 z:snorm10'), faults()),
  'signed-pack': all(
    lenses('sint2x16', 'pack → 0xFFFEFFFF · sint2x16 (-1, -2)'),
    hover('pack(', 'pack → 0xFFFEFFFF = 4294901759', 'sint2x16 (-1, -2)'),
  ),
  'bitfields-bool': all(
    lenses(`mesh 0–7 · vis 8 · lod 9–15 · mat 16–23 · flags 24–31 · ${IN_GCC}`),
    layoutSays('In MSVC, 3 words: mesh 0–7; then vis 0; then lod 0–6 · mat 7–14 · flags 15–22'),
  ),
  'bitfields-after-byte': all(
    lenses(`a 8–15 · b 16–23 · c 24–31 · ${IN_GCC}`),
    layoutSays('In MSVC: a 0–7 · b 8–15 · c 16–23'),
  ),
  'bitfields-ifdef': noLayout,
  'bitfields-unknown-type': noLayout,
  'bitfields-union': noLayout,
  'inout-reader-drops-last': layouts('a:uint5 b:uint6 c:uint5 _:16'),
  'uint16-return': layouts('b:uint5 g:uint6 r:uint5'),
  'quoted-keys': lenses('id 0–7 · lod 8–15 · mat 16–23'),
  'foreign-qualifier': all(hover('Mask;'), hover('&Other'), hover('>>'), lenses()),
  'template-parameter-shadow': hover('0xF', 'bits 0–3 of w>>N'),
  'negated-or': unpacks('0xFFFFFF80'),
  'refactor-330': noBuiltin,
  'refactor-polyfill': all(
    noBuiltin,
    also('glsl', (source) => source.replace('330', '450'), noBuiltin),
  ),
  'refactor-dvec4': noBuiltin,
  'refactor-uint64': noBuiltin,
  'refactor-webgl2-chunk': noBuiltin,
  'loop-counter-written': unpacks('0x00000101'),
  'table-reversed': unpacks('0x22000022'),
  'name-hides-fault': faults('scale-mismatch'),
  'spelling-hides-fault': faults('empty-mask'),
  'two-word-cast': faults(),
  'factor-dropped': layoutSays(`|kind|${'unorm10 × 0.7071068 − 0.3535534|'.repeat(3)}`),
  'unknown-factor-hides-scale': layoutSays('uint4x8', 'More arithmetic follows for each field.'),
  'integer-steps-dropped': (seen) =>
    assert.deepEqual(decode(seen.layouts[0].layout, 0x0a0c1fbfn), [64, 127, 82304]),
  'one-branch-bias': layouts('m:uint23 e:uint8 s:uint1'),
  'clamp-ignored': layoutSays(`|kind|${'uint16 / 65534 × 2 − 1|'.repeat(2)}`, '|range|-1 to 1|-1 to 1|'),
  'zigzag-invented': noLayout,
  'named-after-condition': lenses('fmt 0–5 · cmp 6–9 · st 10–31'),
  'call-shows-fields-not-result': all(lenses('oct → (0.408, 0.408, 0.816) · from snorm2x16'), (seen) =>
    assert.match(seen.hover('oct(')[0], /^oct → \(0\.408\d+, 0\.408\d+, 0\.816\d+\)$/),
  ),
  'swizzle-after-built-in': all(hover('0xFFFF0000u', '0xFFFF0000 bgra8unorm', '(1, 0, 0, 1) ▣'), (seen) => {
    const literal = seen.at('0xFFFF0000u');
    assert.ok(isColourLiteral(literal));
    assert.deepEqual(displayColour(literal.layout, literal.word), [1, 0, 0, 1]);
    assert.equal(recolour(literal.layout, 0xff0000ffn, [1, 0, 0, 1]), 0xffff0000n);
  }),
  'signed-source-mask': hover(
    '0xFF',
    'bits 28–31 of p',
    'with copies of the sign bit, so 0 to 7 and 248 to 255',
  ),
  'script-vector-constructor': all(
    hover('packUnorm4x8', '0x990040FF unorm4x8'),
    ...['d.vec4f($1)', 'new Vector4($1)', 'new Float32Array([$1])'].map((vector) =>
      also(
        'ts',
        (source) => source.replace(/vec4\((.*?)\)/, vector),
        hover('packUnorm4x8', '0x990040FF unorm4x8'),
      ),
    ),
  ),
  'glm-truncates': all(
    hover('packF2x11', '0x765CCB4C rg11b10ufloat'),
    also(
      'cpp',
      (source) => source.replace(/packF2x11.*/, 'packF3x9_E1x5(glm::vec3(50000,0,0));'),
      hover('packF3x9', '0xF8000100 rgb9e5ufloat'),
    ),
  ),
  'fix-after-shift-in-place': repairs([
    ['w&0xFFu', 'int(w << 24) >> 24'],
    ['127.0', '255.0'],
  ]),
  'fix-one-bound-of-clamp': all(
    repairs([['-100000.0,100000.0', '-65504.0,65504.0']]),
    also(
      'glsl',
      (source) => source.replace(',100000.0', ',1.0'),
      all(faults('half-overflow'), repairs([['100000', '65504']])),
    ),
  ),
  'fix-scale-when-mask-is-wrong': repairs([['p>>5&0x1Fu', 'p>>5&0x3Fu']]),
  'fix-sign-when-scale-is-wrong': repairs(
    [
      ['p&31u', 'int(p << 27) >> 27'],
      ['/15.0,', '/31.0,'],
    ],
    [
      ['p>>5&63u', 'int(p << 21) >> 26'],
      ['/31.0', '/63.0'],
    ],
    [
      ['p>>11&31u', 'int(p << 16) >> 27'],
      ['/15.0)', '/31.0)'],
    ],
  ),
  'fix-that-drops-the-field': all(faults('shift-out-of-range'), repairs([])),
  'fix-darkens-a-bright-colour': all(faults('clamped-constant'), repairs([])),
};

describe('code that is easy to get wrong', () => {
  it('has a check for each row', () =>
    assert.deepEqual(
      Object.keys(CHECKS),
      rows.map(({ name }) => name),
    ));

  for (const { name, extension, source, expected } of rows)
    it(`${name}: ${expected}`, () => CHECKS[name](see(extension, source)));
});
