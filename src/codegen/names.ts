import { takeUniqueName } from '../codec/layoutText';

/** Words that GLSL, WGSL, HLSL or Metal will not take as a member's name. */
const RESERVED_WORDS =
  'abstract active alias alignas alignof and as asm assert async attribute auto await become bitand bitor break ' +
  'buffer case cast catch cbuffer centroid class common compile compl concept const constant consteval ' +
  'constexpr constinit constructor continue continuing crate debugger decltype default delete demote device ' +
  'diagnostic discard do else enable enum explicit export extends extern external fallthrough false filter ' +
  'final finally flat fn for fragment friend from fxgroup get goto groupshared highp if impl ' +
  'implements import in indices inline inout input instanceof interface invariant kernel layout length let line ' +
  'lineadj linear loop lowp macro match matrix mediump meta mod module move mut mutable namespace new nil ' +
  'noexcept noinline nointerpolation noperspective not null nullptr of operator or out output ' +
  'override package packoffset partition pass patch payload pixelfragment point precise precision premerge ' +
  'primitives priv private protected pub public readonly ref regardless register require requires resource ' +
  'restrict return sample self set shared signed sizeof smooth snorm stateblock static std string struct ' +
  'subroutine super superp switch target tbuffer template this thread threadgroup throw trait triangle ' +
  'triangleadj true try type typedef typeid typename typeof uniform union unless unorm unsafe unsigned ' +
  'unsized use using var varying vector vertex vertexfragment vertices virtual void volatile wgsl where while ' +
  'with writeonly xor yield';

/** Families of them: types, names that the languages keep for themselves, and keywords of two words. */
const RESERVED_FORMS = [
  /^(packed_|min1\d)?(u?(char|short|int|long)|bool|b?float|half|double|dword|fixed|[bdfhiu]?(\d\d?)?(vec|mat))(\d(x\d)?|\d+_t.*)?$/,
  /^[iu]?((sampler|texture|image)(\d.*|cube.*|buffer|shadow|external.*|state|comparisonstate)|subpassinput.*)$|^(sampler|texture|technique\d*)$/i,
  /^(gl|webgl|co|atomic|thread|threadgroup|ray|object|stateblock|demote|binding|asm|compile|macro|non|static|const|sampler)_/,
  /_(cast|major|eq|t)$|coherent$|^(pervertex|nonprivate)/,
];

export function isReserved(name: string): boolean {
  return ` ${RESERVED_WORDS} `.includes(` ${name} `) || RESERVED_FORMS.some((form) => form.test(name));
}

/** Long enough for any real name, and far below what any compiler refuses. */
const MAX_NAME_LENGTH = 60;

/** Runs of ASCII letters and digits, with accents dropped. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '');
  return plain.slice(0, MAX_NAME_LENGTH).match(/[a-z\d]+/gi) ?? [];
}

export function upperFirst(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `rgba8unorm-srgb` gives `Rgba8unormSrgb`. */
export function typeName(text: string): string {
  return wordsOf(text)
    .map(upperFirst)
    .join('')
    .replace(/^(?=\d|$)/, 'Layout');
}

/** Distinct identifiers that are valid in every target, as close to the given names as they can be. */
export function memberNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const joined = wordsOf(name).join('_');
    // Capitals belong to macros and to HLSL's object types.
    const plain = joined.replace(/^[^a-z]+$|^./, (capitals) => capitals.toLowerCase());
    const valid = /^[a-z]/.test(plain) ? plain : `field${plain}`;
    const camel = valid.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return takeUniqueName(
      [valid, camel, `${camel}Field`].find((free) => !isReserved(free)) ?? 'field',
      taken,
    );
  });
}
