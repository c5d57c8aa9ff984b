import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { globSync } from 'glob';
import { ROOT } from '../../../scripts/lib/paths';
import faultCases from '../../data/fault-cases.json';
import readingCases from '../../data/reading-cases.json';

export interface Source {
  /** A language id or a file extension. */
  readonly id: string;
  readonly text: string;
}

export const IDS = ['glsl', 'wgsl', 'hlsl', 'slang', 'metal', 'cpp', 'typescript'];

export const SOURCES: Source[] = [
  ...globSync('examples/*.{glsl,wgsl,hlsl,hlsli,ts}', { cwd: ROOT })
    .toSorted()
    .map((file) => ({ id: path.extname(file).slice(1), text: readFileSync(path.join(ROOT, file), 'utf8') })),
  ...readingCases.map(({ language, source }) => ({ id: language, text: source })),
  ...faultCases.flatMap(({ language, faulty, sound }) =>
    [faulty, sound].flatMap((text) => (text ? { id: language, text } : [])),
  ),
];

/** Words, runs of operators, and every other character alone. */
export function pieces(text: string): string[] {
  return text.match(/\w+(?:\.\d\w*)?|[<>|&=]+|[^]/g) ?? [];
}

export const NUMBERS =
  `0 1 -1 0u 31 32 33 64 65 255 256 0.0 -0.0 0.5 255.0 1e38 1e999 1e-999 0x 0xFFu 0xFFFFFFFF
  0x80000000u 0xFFFFFFFFFFFFFFFFul 4294967296 99999999999999999999999 0n 4000000000n 09 0x1p9999`.split(
    /\s+/,
  );
export const OPERATORS = '<< >> >>> | & ^ + - * / % ** |= &= <<= >>= += *= /= = == < > && || , ? :'.split(
  ' ',
);
const MARKS = [
  ...'( ) [ ] { } ; . ~ ! " \' ` ${ /* */ // \\ \n \r\n # ## @ => ... :: -> <a> </a> \uFEFF é'.split(' '),
  ...['#define ', '#if ', '#else', '#endif', '#undef ', '// @bits ', '// @bits-ignore'].map(
    (mark) => `\n${mark}`,
  ),
];
const WORDS = [...new Set(SOURCES.flatMap(({ text }) => pieces(text)))].filter((piece) =>
  /^[a-z_]/i.test(piece),
);

const token = fc.oneof(...[NUMBERS, OPERATORS, MARKS, WORDS].map((list) => fc.constantFrom(...list)));
export const anyIndex = fc.noBias(fc.nat(99_999));

export interface Edit {
  readonly place: number;
  readonly action: 'alike' | 'replace' | 'insert' | 'cut' | 'copy';
  readonly choice: number;
  readonly inserted: string;
}

export const edit: fc.Arbitrary<Edit> = fc.record({
  place: anyIndex,
  action: fc.constantFrom('alike', 'alike', 'alike', 'replace', 'insert', 'cut', 'copy'),
  choice: anyIndex,
  inserted: token,
});

/** An `alike` edit keeps the syntax valid, so that odd values reach the evaluator. */
export function applied(text: string, { place, action, choice, inserted }: Edit): string {
  const all = pieces(text);
  const solid = all.flatMap((piece, index) => (piece.trim() ? index : []));
  const at = solid[place % solid.length] ?? 0;
  const old = all[at] ?? '';
  const names = choice % 3 ? all.filter((piece) => /^[a-z_]/i.test(piece)) : WORDS;
  const kin = /^\d/.test(old)
    ? NUMBERS
    : /^\w/.test(old)
      ? names
      : OPERATORS.includes(old)
        ? OPERATORS
        : [old];
  if (action === 'alike') all[at] = kin[choice % kin.length];
  else if (action === 'cut') all.splice(at, 1 + (choice % 6));
  else if (action === 'copy') all.splice(at, 0, ...all.slice(choice % all.length).slice(0, 12));
  else all.splice(at, action === 'replace' ? 1 : 0, inserted);
  return all.join('');
}

export const sample = anyIndex.map((index) => SOURCES[index % SOURCES.length]);

export const editedSample = fc
  .tuple(sample, fc.array(edit, { minLength: 1, maxLength: 6 }))
  .map(([{ id, text }, edits]): Source => ({ id, text: edits.reduce(applied, text) }));

/** Several samples of one language in one file. */
export const longSample = fc
  .tuple(sample, fc.array(anyIndex, { maxLength: 4 }))
  .map(([{ id, text }, others]): Source => {
    const kin = SOURCES.filter((source) => source.id === id);
    return { id, text: [text, ...others.map((index) => kin[index % kin.length].text)].join('\n') };
  });

export const soup = fc
  .tuple(fc.array(token, { maxLength: 40, size: 'max' }), fc.constantFrom('', ' ', ' '))
  .map(([tokens, gap]) => tokens.join(gap));

/** Where each piece that is not a space starts. */
export function offsets(text: string): number[] {
  return [...text.matchAll(/\w+|[<>|&=]+|\S/g)].map(({ index }) => index);
}
