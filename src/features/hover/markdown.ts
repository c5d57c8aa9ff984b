/** Shortens text that has no natural bound, such as an expression from the source. */
export function clip(text: string, length: number): string {
  const characters = Array.from(text.replace(/\s+/g, ' '));
  return characters.slice(0, length).join('') + (characters.length > length ? '…' : '');
}

/**
 * Text that stays text within a line or a table cell. Besides markup, this breaks the bare web and
 * mail addresses that would become links. An underscore inside a name is not markup.
 */
export function plain(text: string, length: number = 80): string {
  return clip(text, length).replace(
    /[\\`*[\]<>&|~@]|:(?=\/)|(?<=www)\.|(?<![a-z\d])_|_(?![a-z\d])/gi,
    '\\$&',
  );
}

/** Only for text of our own making, such as numbers. */
export function code(text: string): string {
  return `\`${text}\``;
}

type Optional = string | false | undefined;

export function lines(...parts: Optional[]): string {
  return parts.filter(Boolean).join('  \n');
}

export function paragraphs(...parts: Optional[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function dotted(...parts: Optional[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

export function table([header, ...rows]: readonly (readonly string[])[]): string {
  // A hover's cells have no padding of their own.
  const row = (cells: readonly string[]): string => `|${cells.join('&emsp;|')}|`;
  return [row(header), `|${':-|'.repeat(header.length)}`, ...rows.map(row)].join('\n');
}

export function commandLink(label: string, command: string, ...args: (string | number | object)[]): string {
  // VS Code decodes the query twice, which would turn the %23 of a file's URI back into #.
  const json = JSON.stringify(args).replaceAll('%', '\\u0025');
  const query = encodeURIComponent(json).replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${label}](command:${command}?${query})`;
}
