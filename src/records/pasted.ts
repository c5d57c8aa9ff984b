import type { RecordShape } from '../codec/record';
import { languageOfHeader, type Language } from '../syntax/language';
import { LIMITS } from '../syntax/limits';
import { outline } from '../syntax/outline';
import { Module } from '../workspace/module';
import type { Settings } from '../workspace/settings';
import { signOf } from '../workspace/signs';
import { candidatesFor } from './candidates';
import { structsWithin } from './declared';
import { recordsOf } from './inModule';
import { distinctPlacements } from './placements';

export interface PastedRecord {
  /** Under the likeliest rule. */
  readonly record: RecordShape;
  /** Under each other rule that may apply and that gives other offsets. */
  readonly alternatives: readonly RecordShape[];
}

const SIGNS: readonly (readonly [Language, RegExp])[] = [
  [
    'wgsl',
    /\w\s*:\s*(?:[fiu]32|f16|vec[234]|mat[234]x|array\s*<|atomic\s*<)|@(?:group|align|size)\b|[{,]\s*\w+\s*:\s*[A-Za-z_]\w*\s*[,}]/,
  ],
  ['cpp', /\b(?:glm|std|simd|DirectX)::|\b(?:XM[A-Z]{3}|simd_|vector_|matrix_)|#\s*pragma\s+pack\b/],
  ['metal', /\bpacked_[a-z]+[234]\b|\[\[(?!vk)|\bmetal\b/],
  ['slang', /\bParameterBlock\b|DataLayout\b|\bpublic\s+\w/],
  [
    'glsl',
    /\b[biud]?(?:\d\d?)?vec[234]\b|\b[fiu]\d\d?vec|\bd?mat[234]|\blayout\s*\(|\b(?:uniform|buffer)\s+\w+\s*\{/,
  ],
  [
    'hlsl',
    /\b(?:float|half|double|bool|u?int|min16[a-z]+)[1-4](?:x[1-4])?\b|\b[ct]buffer\b|Buffer\s*<|\b(?:uint|matrix)\b/,
  ],
];

function languageOfRecords(text: string): Language {
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
  return SIGNS.find(([, sign]) => sign.test(code))?.[0] ?? languageOfHeader(code) ?? 'cpp';
}

/** Whether a text is meant as a struct's source, and not as a layout or a format's name. */
export function looksLikeRecord(text: string): boolean {
  return /\b(?:struct|class|union|[ct]buffer|uniform|buffer)\b[^{};]*\{/.test(text);
}

/** The records of a text in any language, the outermost first. An error is a whole sentence. */
export function readRecords(
  text: string,
  settings: Settings = { layouts: {} },
): { readonly records: readonly PastedRecord[] } | { readonly error: string } {
  if (text.length > LIMITS.fileCharacters) return { error: 'This text is too long to be read as source.' };
  const language = languageOfRecords(text);
  let limit: string | undefined;
  const module = new Module({ id: '', text, language }, outline(text, language, signOf), {
    ...settings,
    onLimit: (note) => (limit ??= note),
  });
  const found = recordsOf(module)!;
  const structs = module.outline.units
    .flatMap((unit) => found.writtenIn(unit))
    .map(({ declared }) => declared);
  const held = new Set(structs.flatMap((struct) => structsWithin(struct).slice(1)).map(({ id }) => id));
  const ordered = structs.toReversed().toSorted((a, b) => Number(held.has(a.id)) - Number(held.has(b.id)));
  const records: PastedRecord[] = [];
  for (const declared of ordered) {
    const usages = found
      .uses()
      .flatMap(({ structs: ids, usage }) => (ids.includes(declared.id) ? [usage] : []));
    const candidates = candidatesFor(
      { ...settings, declared, language, usages, shows: () => false },
      found.finder.signs,
    );
    const [first, ...others] = distinctPlacements(declared, candidates);
    const why = first ? first.obstacle?.why : 'its layout is shared or packed, which only the driver knows';
    if (why && !records.length) return { error: `${declared.name} can't be laid out: ${why}.` };
    if (!why) records.push({ record: first.shape, alternatives: others.map(({ shape }) => shape) });
  }
  return records.length
    ? { records }
    : { error: limit ?? 'No struct or block with members was found in this text.' };
}
