/** What a message calls a file. Its id may be a URI, which has escapes, or a path, which has none. */
export function fileNameOf(id: string): string {
  const name = id.slice(Math.max(id.lastIndexOf('/'), id.lastIndexOf('\\')) + 1);
  return /^[\w+.-]{2,}:/.test(id) ? decodeURIComponent(name) : name;
}
