import type { Language, Span } from './language';

/** One file, or one shader inside a script's string. Compared by identity. */
export interface Source {
  /** Names the file to its host, as a URI or a path does. */
  readonly id: string;
  readonly text: string;
  readonly language: Language;
  /** For a shader in a string: where its text begins in the file. */
  readonly offset?: number;
}

/** Where a piece of code is written. */
export interface Site extends Span {
  readonly file: Source;
  /** The span with its round brackets, if it has any. */
  readonly brackets?: Span;
  /** The operator of an operation, or the name in a call, a member access or a macro's use. */
  readonly operator?: Span;
  /** For code in a macro's body: the outermost use of a macro that brought it here. */
  readonly expansion?: Site;
  /** The language supplies this step, as it does a promotion. The span is that of the code that needs it. */
  readonly implicit?: boolean;
}

export function textOf({ file, start, end }: Site): string {
  return file.text.slice(start, end);
}

export function covers({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The site of a step that the language adds at `site`. */
export function implicitAt(site: Site): Site {
  // Spreading is several times slower, and this runs for nearly every operation.
  const { file, start, end, brackets, operator, expansion } = site;
  return site.implicit ? site : { file, start, end, brackets, operator, expansion, implicit: true };
}

export function lineAt(text: string, offset: number): Span {
  const end = text.indexOf('\n', offset);
  return { start: text.lastIndexOf('\n', offset - 1) + 1, end: end < 0 ? text.length : end };
}
