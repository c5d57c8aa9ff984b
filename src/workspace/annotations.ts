import type { Layout } from '../codec/layout';
import { parseLayout } from '../codec/layoutText';
import type { Span } from '../syntax/language';
import { indexAt, type Outline } from '../syntax/outline';
import { lineAt } from '../syntax/source';

/** A `@bits` or `@bits-ignore` comment. Its span is the layout's text, or the bad part of it. */
export interface Annotation extends Span {
  /** The line of code that it applies to. */
  readonly target: Span;
  readonly layout?: Layout;
  readonly error?: string;
  /** The kinds of fault that it turns off; none listed means all. */
  readonly ignores?: readonly string[];
}

const LONGEST_LINE = 4000;

/** Reads the comment in which `@bits` stands at `at`. Prose that merely mentions it is no annotation. */
function readAnnotation(
  text: string,
  at: number,
  named: Readonly<Record<string, string>>,
): Annotation | undefined {
  let target = lineAt(text, at);
  const before = text.slice(Math.max(target.start, at - LONGEST_LINE), at);
  const match = /^@bits(-ignore)?(?![\w-])[ \t:]*(.*?)\s*(?:\*\/(.*)|\/\/.*)?$/.exec(
    text.slice(at, Math.min(target.end, at + LONGEST_LINE)).trimEnd(),
  );
  if (!match) return undefined;
  const [, ignore, body, after] = match as (string | undefined)[];
  if (/^\s*(?:\/\/|\/\*|\*)/.test(before) && !after?.trim()) {
    // Alone on its line, it applies to the next line of code.
    for (let skipped = 0; skipped < 8 && target.end < text.length; skipped++) {
      target = lineAt(text, target.end + 1);
      if (
        !/^\s*(?:\/\/|\*|\/\*(?!.*\*\/\s*\S))/.test(
          text.slice(target.start, Math.min(target.end, target.start + 200)),
        )
      )
        break;
    }
  }
  const start = body ? text.indexOf(body, at + 5) : at;
  const span = { start, end: start + (body || '@bits').length };
  if (ignore) return { ...span, target, ignores: body?.match(/\b[a-z]+(?:-[a-z]+)+\b/g) ?? [] };
  const parsed = parseLayout(body ?? '', named);
  if ('layouts' in parsed && parsed.layouts.length === 1)
    return { ...span, target, layout: parsed.layouts[0] };
  if (!/(?:\/\/+|\/?\*+)!?\s*$/.test(before)) return undefined;
  if ('layouts' in parsed) {
    const ids = parsed.layouts.map(({ id }) => id).join(' and ');
    return {
      ...span,
      target,
      error: `"${body}" fits both ${ids}. Add the API's prefix, such as VK_FORMAT_, or GL's pixel format, such as + GL_BGRA, or use one of those ids.`,
    };
  }
  const { message, start: from, end: to } = parsed.error;
  return { ...(to > from ? { start: start + from, end: start + to } : span), target, error: message };
}

export function isIgnored(kind: string, { ignores }: Pick<Annotation, 'ignores'>): boolean {
  return ignores !== undefined && (!ignores.length || ignores.includes(kind));
}

/** A file's `@bits` and `@bits-ignore` comments. */
export class Annotations {
  readonly all: Annotation[] = [];
  private readonly lines: Span[];

  constructor({ text, units }: Outline, named: Readonly<Record<string, string>>) {
    for (const { start, annotations } of units) {
      for (const at of annotations) {
        const annotation = readAnnotation(text, start + at, named);
        if (annotation) this.all.push(annotation);
      }
    }
    this.lines = this.all.map(({ target }) => target);
  }

  /** Those whose lines of code meet a span, the last first. */
  on({ start, end }: Span): Annotation[] {
    const found: Annotation[] = [];
    for (
      let index = indexAt(this.lines, end - 1);
      index >= 0 && index < this.all.length && found.length < 8;
      index--
    ) {
      const line = this.lines[index];
      if (line.start >= end || line.end <= start) break;
      found.push(this.all[index]);
    }
    return found;
  }

  /** The kinds of fault that are turned off on the line of `offset`; none listed means all. */
  ignoresAt(offset: number): readonly string[] | undefined {
    const lists = this.on({ start: offset, end: offset + 1 }).flatMap(({ ignores }) =>
      ignores ? [ignores] : [],
    );
    return lists.find(({ length }) => !length) ?? (lists.length ? lists.flat() : undefined);
  }

  /** The one that gives a layout to the line of `offset`. */
  layoutFor(offset: number): Annotation | undefined {
    return this.all.length
      ? this.on({ start: offset, end: offset + 1 }).find(({ layout }) => layout)
      : undefined;
  }
}
