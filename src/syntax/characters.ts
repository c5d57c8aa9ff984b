export const enum Char {
  Newline = 10,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Percent = 37,
  Ampersand = 38,
  Apostrophe = 39,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Caret = 94,
  Backtick = 96,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
}

export function isNameCharacter(code: number): boolean {
  if (code >= 97) return code <= 122 || (code > 160 && code !== 0xfeff && (code < 0x2000 || code > 0x3000));
  return code >= 65 ? code <= 90 || code === 95 : code >= 48 ? code <= 57 : code === 36;
}

/** The hash that the scanner gives a name. It stays a small integer, which V8 stores unboxed. */
export function hashName(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (Math.imul(hash, 31) + name.charCodeAt(at)) | 0;
  return hash & 0x3fffffff;
}
