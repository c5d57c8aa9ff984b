/** The settings that change how code is read. */
export interface Settings {
  readonly layouts: Readonly<Record<string, string>>;
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value ? Object.entries(value) : [];
}

/** `get` gives the value of `shaderBits.<key>`. Entries of the wrong type are left out. */
export function readSettings(get: (key: string) => unknown): Settings {
  const layouts = entriesOf(get('layouts')).flatMap(([name, text]) =>
    typeof text === 'string' ? [[name, text] as const] : [],
  );
  return { layouts: Object.fromEntries(layouts) };
}
