import { wordsOf } from '../pairing';

export type Role = 'writer' | 'reader';

/** What a function's name says that it does. Inverses have the same `key` and opposite roles. */
export interface Naming {
  readonly key: string;
  readonly role: Role;
  /** Its verb is also common in code that packs nothing. */
  readonly weak: boolean;
  /** It means something only within its class or file, as a bare `pack` or a setter does. */
  readonly local: boolean;
}

const PACKING = [
  ['pack', 'unpack'],
  ['encode', 'decode'],
  ['compress', 'decompress'],
  ['compress', 'uncompress'],
  ['quantize', 'dequantize'],
  ['quantize', 'unquantize'],
  ['quantise', 'dequantise'],
];
const COMMON = [
  ['store', 'load'],
  ['to', 'from'],
  ['write', 'read'],
  ['set', 'get'],
];

export const PACKING_VERB = /pack|(?:en|de)code|compress|quanti[sz]e/gi;
/** In a shader, `to` and `from` are rare enough to be looked for too. */
export const SHADER_VERB = new RegExp(`${PACKING_VERB.source}|\\b(?:to|from)`, 'gi');

/** `packNormal` and `decode_normal` are inverses, and so are `floatToHalf` and `halfToFloat`. */
export function namingOf(name: string): Naming | undefined {
  const spaced = name
    .split(/\.|::/)
    .at(-1)!
    .replace(/(?<=[Uu]n)Pack/, 'pack');
  // A verb may run on into digits, as in `pack8888`.
  const words = wordsOf(spaced).flatMap((word) => word.match(/\d+|\D+/g)!);
  for (const verbs of [PACKING, COMMON]) {
    const at = words.findIndex((word) => verbs.some((pair) => pair.includes(word)));
    if (at < 0) continue;
    const [writes] = verbs.find((pair) => pair.includes(words[at]))!;
    const role = words[at] === writes ? 'writer' : 'reader';
    const [before, after] = [words.slice(0, at).join(''), words.slice(at + 1).join('')];
    const weak = verbs === COMMON;
    return {
      key: `${weak ? writes : 'pack'} ${before}${after}`,
      role,
      weak,
      local: writes === 'set' || !(before + after),
    };
  }
  return undefined;
}

/** What `floatToHalf` and `half_to_float` have in common. Only their types tell which of them writes. */
export function conversionKey(name: string): string | undefined {
  const words = wordsOf(name.split(/\.|::/).at(-1)!);
  const at = words.findIndex((word) => word === 'to' || word === 'from');
  const sides = [words.slice(0, at).join(''), words.slice(at + 1).join('')];
  return at > 0 && sides[1] ? `between ${sides.sort().join(' ')}` : undefined;
}
