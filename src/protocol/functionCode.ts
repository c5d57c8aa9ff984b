import { hasShape, isBoolean, isText, optional } from './checks';

/** Paths as they are written, each with the index of the file that it leads to. */
type Paths = readonly (readonly [string, number])[];

export interface CodeFile {
  readonly id: string;
  readonly text: string;
  readonly includes: Paths;
  readonly imports: Paths;
}

/** A file with all that its analysis reads, as JSON. The inspector lowers it itself, so a page needs no editor. */
export interface FunctionCode {
  /** The file itself comes first. */
  readonly files: readonly CodeFile[];
  readonly language: string;
  /** For a header: the file that includes it, and the hashes of the names that its includers dispute. */
  readonly view?: { readonly language: string; readonly root: number; readonly disputed: readonly number[] };
  readonly layouts: Readonly<Record<string, string>>;
  readonly defines?: Readonly<Record<string, string | false>>;
  readonly cppAbi?: string;
}

/** A function's name, or that in a call of it. */
export interface FunctionPlace {
  readonly uri: string;
  readonly at: number;
  readonly name: string;
}

/** The other function of a round trip. `writes` is absent where nothing says which of the two does. */
export interface PairedPlace extends FunctionPlace {
  readonly writes?: boolean;
}

type Texts = Readonly<Record<string, string>>;

export interface SavedSide extends FunctionPlace {
  /** What was typed, by the input's id. */
  readonly texts: Texts;
}

/** The function view's part of the saved state. */
export interface SavedFunction extends SavedSide {
  /** The other function of a round trip. */
  readonly other?: SavedSide & PairedPlace;
  /** What was typed or chosen for the round trip and its sweep. */
  readonly ranges?: Texts;
  /** The function view was the one on show. */
  readonly active?: boolean;
}

function isTexts(data: unknown): boolean {
  return hasShape<object>(data, {}) && Object.values(data).every(isText);
}

export function isSavedFunction(data: unknown): boolean {
  const side = { uri: isText, at: Number.isInteger, name: isText, texts: isTexts };
  return hasShape<SavedFunction>(data, {
    ...side,
    other: optional((other) =>
      hasShape<NonNullable<SavedFunction['other']>>(other, { ...side, writes: optional(isBoolean) }),
    ),
    ranges: optional(isTexts),
    active: optional(isBoolean),
  });
}
