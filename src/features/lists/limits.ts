/** The largest file, in bytes, and the longest text, in characters. */
export const MAX_LIST_BYTES = 128 * 2 ** 20;
export const MAX_WORDS = 2 ** 24;
/** A column with more bad cells than this is not a column of words. */
export const MAX_BAD_CELLS = 100_000;

export const TOO_LARGE = `A list is limited to ${MAX_LIST_BYTES / 2 ** 20} MiB. Open a part of it.`;
export const TOO_MANY_WORDS = 'A list is limited to 16,777,216 words. Open a part of it.';

export const MAX_COLUMNS = 256;
export const TOO_MANY_COLUMNS = `Only the first ${MAX_COLUMNS} columns are offered.`;
