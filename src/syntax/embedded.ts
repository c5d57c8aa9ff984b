import type { Language, Span } from './language';

/** A script's string, or several that are joined. */
export interface ScriptString extends Span {
  /** The text between quotes and holes. */
  readonly pieces: readonly Span[];
  /** Each runs from `${` to `}`. */
  readonly holes: readonly Span[];
  /** The pieces are lines of an array. */
  readonly lines?: boolean;
}

/** A shader inside a script's string. */
export interface EmbeddedShader {
  readonly language: Language;
  /** As long as the string in the script, so that offsets carry over. Each hole is a name with a `$`. */
  readonly text: string;
}

const MARKER = /(?:\/\*\s*|\b)(glsl|wgsl|hlsl|metal|vert|frag)\s*(?:\*\/\s*)?$/i;
const SIGNS: readonly (readonly [Language, RegExp])[] = [
  [
    'wgsl',
    /\bfn\s+[\w$]+\s*\(|@(?:group|vertex|fragment|compute)\b|\bvar<|\bvec[234](?:[fiuh]\b|<)|:\s*[fiu]32\b|\b(?:bitcast<|(?:un)?pack[24]x\w+\(|[fiu]32\()|\b(?:let|var|const)\s+[\w$]+\s*=[^;\n]*\d[a-fA-F]*u\b/,
  ],
  ['metal', /\bmetal_stdlib\b|\[\[\w+|\bas_type</],
  ['hlsl', /\b(?:float|uint|half)[234][\s(]|\bSV_\w|\bas(?:float|uint)\(/],
  [
    'glsl',
    /#version\s|\bgl_[A-Z]|\b[iu]?vec[234][\s(]|\b(?:void|u?int|float)\s+[\w$]+\s*[=(;]|#define\s+\w+[\s(]|\b(?:un)?pack(?:[US]norm|Half)\w+\(|BitsTo\w+\(|[&|<>]\s*(?:0x[\da-fA-F]+|\d+)u\b/,
  ],
];

const PLAINLY_SHADER =
  /(?:\/\*\s*|\b)(?:glsl|wgsl|hlsl)\s*(?:\*\/\s*)?`|#version\s+\d|\bgl_(?:Position|Frag)|@(?:vertex|fragment|compute)\s|\bvoid\s+main\s*\(/;

/** Whether a script plainly has a shader in a string. This needs no parse. */
export function holdsShader(script: string): boolean {
  return PLAINLY_SHADER.test(script);
}

function holeName(source: string, node: ScriptString, hole: Span): string {
  const before = source.slice(Math.max(node.start, hole.start - 200), hole.start);
  const after = source.slice(hole.end, hole.end + 200);
  // A hole that stands for whole statements must not join the declaration after it.
  const standsAlone = /(?:[;{}`]|^|\n\s*(?:#|\/\/).*)\s*$/.test(before) && /^[ \t]*(?:\r?\n|`)/.test(after);
  const written = source.slice(hole.start, hole.end);
  return standsAlone ? ' '.repeat(written.length) : written.replace(/[^\w]/g, '$');
}

function unescape(text: string): string {
  return text.replace(/\\[^]/g, (escape) => (escape === '\\n' ? ' \n' : escape === '\\\\' ? ' \\' : '  '));
}

/** The shader in a string, recognised by a tag, a comment or its content. */
export function embeddedShader(source: string, node: ScriptString): EmbeddedShader | undefined {
  if (!node.pieces.length || node.end - node.start < 12) return undefined;
  let text = '';
  let hole = 0;
  for (const piece of node.pieces) {
    const position = node.start + text.length;
    if (node.holes.at(hole)?.start === position) text += holeName(source, node, node.holes[hole++]);
    else text += (node.lines ? '\n' : ' ').padStart(piece.start - position);
    text += unescape(source.slice(piece.start, piece.end));
  }
  text = text.replaceAll('0x$', '$$$$$$');
  const marker = MARKER.exec(source.slice(Math.max(0, node.start - 24), node.start))?.[1].toLowerCase();
  if (marker)
    return { text, language: marker === 'vert' || marker === 'frag' ? 'glsl' : (marker as Language) };
  // Prose may name a function, but it has no statements.
  if (!/;[ \t]*(?:$|[}/])|;.*;|^[ \t]*(?:#define|#version|[\w<>]+\(.*\)[ \t]*$)/m.test(text))
    return undefined;
  const language = SIGNS.find(([, sign]) => sign.test(text))?.[0];
  return language && { text, language };
}
