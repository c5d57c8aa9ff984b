/** Digits in groups of three, as in `4,286,578,943`, `4.286.578.943` and `4 286 578 943`. */
export const THOUSANDS = /^[-+]?[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3})*$/;

/** The integer suffixes of the shading languages, C, JavaScript and Rust. */
export const INTEGER_SUFFIX = /(?<=[\da-f])(?:_?[ui](?:8|16|32|64|size)|u?(?:ll?|[sz])|l{0,2}u|[in])$/i;

/** Gives typographic signs, odd spaces and full-width characters their ASCII form. */
export function plain(text: string): string {
  return text
    .replace(/[\p{Zs}！-～]/gu, (character) => character.normalize('NFKC'))
    .replace(/[−‐-—]/g, '-')
    .replace(/’/g, "'")
    .replace(/\p{Cf}/gu, '')
    .trim();
}

export function withoutSeparators(text: string): string {
  return text.replace(/(?<=[\da-fx])[_'`](?=[\da-f])/gi, '');
}

/** A decimal number in any language's or debugger's spelling, as text that `Number` reads. */
export function decimalText(text: string): string | undefined {
  const sign = text[0] === '-' ? '-' : '';
  const body = withoutSeparators(text.replace(/^[-+]\s*/, '')).toLowerCase();
  if (/^(?:\w+(?:\.|::))?(?:[qs]?nanf?(?:\(\w*\))?|1\.#(?:ind|[qs]nan)0*)$/.test(body)) return 'NaN';
  if (/^(?:\w+(?:\.|::))?(?:inf(?:inity)?|∞|1\.#inf0*)$/.test(body)) return `${sign}Infinity`;
  const digits =
    /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)(?:[lhb]?f|[hld]|_?f(?:16|32|64))?$/.exec(body)?.[1] ??
    /^\d+$/.exec(body.replace(INTEGER_SUFFIX, ''))?.[0];
  return digits && sign + digits;
}

/** `0,5` and `1.234,5` with a decimal point. Other text is left alone. */
export function withDecimalPoint(text: string): string {
  return /^[-+]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:e[-+]?\d+)?f?$/i.test(text)
    ? text.replaceAll('.', '').replace(',', '.')
    : text;
}

/** Like `String`, but keeps the sign of zero. */
export function numberText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}
