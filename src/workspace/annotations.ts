import type { Layout } from '../codec/layout';
import { parseLayout } from '../codec/layoutText';
import type { Span } from '../syntax/language';
import { indexAt, type Outline } from '../syntax/outline';
import { lineAt } from '../syntax/source';

/** Another end, as a comment names it: `unpackId` or `unpackId in shaders/trace.hlsl`. */
export interface Mention {
  readonly name: string;
  /** How its file's path ends. */
  readonly file?: string;
}

export interface Pairing {
  /** What `@bits-pair` comments name. */
  readonly pairs?: readonly Mention[];
  /** What `@bits-unpair` comments name; none listed means all. */
  readonly unpairs?: readonly Mention[];
}

/** A comment that starts with `@bits`. Its span is the layout's text, or the bad part of it. */
export interface Annotation extends Span, Pairing {
  /** The line of code that it applies to. */
  readonly target: Span;
  readonly layout?: Layout;
  readonly error?: string;
  /** The kinds of fault that it turns off; none listed means all. */
  readonly ignores?: readonly string[];
}

const LONGEST_LINE = 4000;
const COMMENT_LINE = /^\s*(?:\/\/|\*|\/\*(?!.*\*\/\s*\S))/;
/** A template's head or attributes, on a line above the name that they belong to. */
const HEADING_LINE = /^\s*(?:template\s*<.*>|\[.*\]|(?:@\w+(?:\([^()]*\))?\s*)+)\s*$/;
const MENTION = /\s*`?([\w$]+(?:(?:\.|::)[\w$]+)*)(?:\(\))?`?(?:\s+in\s+`?([^\s,`]+\.\w+)`?)?\s*(,|$)?/y;

/** Reads names that commas separate. Prose may follow them. */
function readMentions(text: string): Mention[] {
  const mentions: Mention[] = [];
  MENTION.lastIndex = 0;
  for (let match; (match = MENTION.exec(text));) {
    const [, name, file, comma] = match;
    mentions.push(file ? { name, file: file.replaceAll('\\', '/').replace(/^(?:\.*\/)+/, '') } : { name });
    if (!comma) break;
  }
  return mentions;
}

/** Reads the comment in which `@bits` stands at `at`. Prose that merely mentions it is no annotation. */
function readAnnotation(
  text: string,
  at: number,
  named: Readonly<Record<string, string>>,
): Annotation | undefined {
  let target = lineAt(text, at);
  const before = text.slice(Math.max(target.start, at - LONGEST_LINE), at);
  const match = /^@bits(?:-(ignore|pair|unpair))?(?![\w-])[ \t:]*(.*?)\s*(?:\*\/(.*)|\/\/.*)?$/.exec(
    text.slice(at, Math.min(target.end, at + LONGEST_LINE)).trimEnd(),
  );
  if (!match) return undefined;
  const [, verb, body, after] = match as (string | undefined)[];
  if (/^\s*(?:\/\/|\/\*|\*)/.test(before) && !after?.trim()) {
    // Alone on its line, it applies to the next line of code.
    for (let skipped = 0; skipped < 8 && target.end < text.length; skipped++) {
      target = lineAt(text, target.end + 1);
      const line = text.slice(target.start, Math.min(target.end, target.start + 200));
      if (!COMMENT_LINE.test(line) && !(verb?.endsWith('pair') && HEADING_LINE.test(line))) break;
    }
  }
  const start = body ? text.indexOf(body, at + `@bits${verb ? `-${verb}` : ''}`.length) : at;
  const span = { start, end: start + (body || '@bits').length };
  const startsComment = /(?:\/\/+|\/?\*+)!?\s*$/.test(before);
  if (verb === 'pair' || verb === 'unpair') {
    if (!startsComment) return undefined;
    const mentions = readMentions(body ?? '');
    if (verb === 'unpair') return { ...span, target, unpairs: mentions };
    return mentions.length
      ? { ...span, target, pairs: mentions }
      : { ...span, target, error: 'Name the other end, as in "@bits-pair unpackId in trace.hlsl".' };
  }
  if (verb) return { ...span, target, ignores: body?.match(/\b[a-z]+(?:-[a-z]+)+\b/g) ?? [] };
  const parsed = parseLayout(body ?? '', named);
  if ('layouts' in parsed && parsed.layouts.length === 1)
    return { ...span, target, layout: parsed.layouts[0] };
  if (!startsComment) return undefined;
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

/** One list for several comments, of which an empty one stands for everything. */
function merged<Item>(lists: readonly (readonly Item[] | undefined)[]): readonly Item[] | undefined {
  const given = lists.filter((list) => list !== undefined);
  return given.find(({ length }) => !length) ?? (given.length ? given.flat() : undefined);
}

/** A file's comments that start with `@bits`. */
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
    return merged(this.on({ start: offset, end: offset + 1 }).map(({ ignores }) => ignores));
  }

  /** What comments say about the partners of the declaration whose name is at `offset`. */
  pairingAt(offset: number): Pairing {
    const comments = this.on({ start: offset, end: offset + 1 });
    const pairs = merged(comments.map((comment) => comment.pairs));
    const unpairs = merged(comments.map((comment) => comment.unpairs));
    return { ...(pairs && { pairs }), ...(unpairs && { unpairs }) };
  }

  /** The one that gives a layout to the line of `offset`. */
  layoutFor(offset: number): Annotation | undefined {
    return this.all.length
      ? this.on({ start: offset, end: offset + 1 }).find(({ layout }) => layout)
      : undefined;
  }
}
