export interface LayoutError {
  readonly message: string;
  /** Offsets into the text that was parsed; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
}

/** Of a field or a label. */
export const NAME = /^[\p{L}_$][\p{L}\p{M}\p{N}_$]*$/u;
export const MAX_TEXT_LENGTH = 10_000;

export function quote(text: string): string {
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}
