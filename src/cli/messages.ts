import { lines, type Note } from './formats';

const REDRAW_MS = 80;

/** All that goes to stderr: notes, and on a terminal one line of progress below them. */
export class Messages {
  readonly notes: Note[] = [];
  summary: string | undefined;
  private drawnAt = -Infinity;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  note(file: string, message: string): void {
    if (this.notes.some((note) => note.file === file && note.message === message)) return;
    this.notes.push({ file, message });
    this.clear();
    this.stream.write(lines([`shader-bits: ${file}: ${message}`]));
  }

  progress(text: string): void {
    if (!this.stream.isTTY || performance.now() - this.drawnAt < REDRAW_MS) return;
    this.clear();
    this.drawnAt = performance.now();
    // A line that wraps could not be cleared.
    this.stream.write(
      lines([text])
        .trimEnd()
        .slice(0, (this.stream.columns || 80) - 1),
    );
  }

  /** Leaves a last word on a terminal, where silence would not tell a clean run from an empty one. */
  finish(): void {
    if (this.stream.isTTY && this.summary) this.stream.write(lines([this.summary]));
  }

  clear(): void {
    if (!this.stream.isTTY) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
    this.drawnAt = -Infinity;
  }
}
