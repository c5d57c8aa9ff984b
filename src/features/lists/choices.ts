export const FORMS = ['table', 'array', 'hex dump', 'binary file'] as const;
export type Form = (typeof FORMS)[number];

/** Never in the text, so `none` gives a table of one column. */
const NO_CHARACTER = '\uFFFF';
export const SEPARATORS = { comma: ',', semicolon: ';', tab: '\t', bar: '|', space: ' ', none: NO_CHARACTER };
export type Separator = keyof typeof SEPARATORS;

export const ELEMENT_TYPES = [
  'word',
  'int8',
  'int16',
  'int32',
  'int64',
  'float16',
  'float32',
  'float64',
] as const;
/** `word` is no type: each value is one word of the layout. An `int` may be signed or unsigned. */
export type ElementType = (typeof ELEMENT_TYPES)[number];

export const NOTATIONS = ['decimal', 'hex', 'octal', 'binary', 'float'] as const;
/** How cells with no prefix are read. `float` stores each number as a float of the word's width. */
export type Notation = (typeof NOTATIONS)[number];

export const RADIXES = { decimal: 10, hex: 16, octal: 8, binary: 2, float: 10 };

/** How text or a file divides into columns. The reader guesses whatever is absent. */
export interface Structure {
  readonly form?: Form;
  readonly separator?: Separator;
  /** From 1, or 0 for a table with no header. */
  readonly headerRow?: number;
  readonly element?: ElementType;
}

/** How one column becomes words. */
export interface ColumnChoices {
  /** Overrides the guess, for a column that has a `notation`. */
  readonly notation?: Notation;
  /** Bytes before the first word, for a column that is `memory`. */
  readonly offset?: number;
  /** Bytes from one word to the next, for a column that is `memory`. By default the words touch. */
  readonly stride?: number;
  readonly bigEndian?: boolean;
}

/** All that the user has settled. */
export interface Choices extends Structure, ColumnChoices {
  /** By name, so that it outlasts an edit of the text. */
  readonly column?: string;
  /** For a record: the label of the array in it whose elements are the rows. */
  readonly rows?: string;
}
