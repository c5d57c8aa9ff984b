/** A template literal or JSX element that is being scanned, piece by piece between its holes. */
export interface OpenText {
  readonly jsx: boolean;
  /** Open braces in the current hole. */
  braces: number;
  /** Open JSX elements. */
  elements: number;
  inTag: boolean;
  closed: boolean;
}

const TEMPLATE_MARK = /[`\\]|\$\{/g;
const TAG_MARK = /"[^"]*"|'[^']*'|\/?>|\{/g;
const CHILD_MARK = /<\/[^>]*>|[<{]/g;
const ELEMENT_START = /<(?:([\w.:-]*)\s*>|[\w.:-]+(?:\s*\/>|\s+(?!extends\b)(?:\{|[\w:-]+\s*[=/>\w{])))/y;

/** Finds where the text of a script's templates and JSX ends and code resumes. */
export class MarkupScanner {
  private closingTags: Set<string> | undefined;

  constructor(private readonly text: string) {}

  template(): OpenText {
    return { jsx: false, braces: 0, elements: 0, inTag: false, closed: false };
  }

  /** The element that starts here, unless the `<` opens a type, as in `<T>(x: T) => x`. */
  element(start: number): OpenText | undefined {
    ELEMENT_START.lastIndex = start;
    const match = ELEMENT_START.exec(this.text);
    if (!match || match[0].startsWith('<const ')) return undefined;
    const name = match[1] as string | undefined;
    this.closingTags ??= new Set(this.text.match(/(?<=<\/)[\w.:-]*/g));
    if (name !== undefined && !this.closingTags.has(name)) return undefined;
    return { jsx: true, braces: 0, elements: 1, inTag: true, closed: false };
  }

  /** Returns the end of the piece that goes on at `at`, which is past its closer or its hole's `{`. */
  scan(open: OpenText, at: number): number {
    for (;;) {
      const marks = !open.jsx ? TEMPLATE_MARK : open.inTag ? TAG_MARK : CHILD_MARK;
      marks.lastIndex = at;
      const mark = marks.exec(this.text)?.[0];
      at = mark ? marks.lastIndex : this.text.length;
      if (mark === '{' || mark === '${') return at;
      if (mark === '\\') at++;
      else if (mark === '<') open.elements++;
      else if (mark === '/>' || mark?.[0] === '<') open.elements--;
      if (mark === '<' || mark === '>' || mark === '/>') open.inTag = mark === '<';
      open.closed = !mark || (open.jsx ? open.elements === 0 : mark === '`');
      if (open.closed) return at;
    }
  }
}
