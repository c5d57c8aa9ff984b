import type { Layout } from './layout';
import { layoutLabel } from './layoutText';
import { printKind } from './print';

const MAX_NAMES = 4;

/** A lone field says little by its bits, so it also gives its kind. */
export function wordLabel(layout: Layout): string {
  const [field, ...others] = layout.fields;
  return layout.id || others.length || field.kind === 'uint'
    ? layoutLabel(layout)
    : `${layoutLabel(layout)} ${printKind(field)}`;
}

/** `x, y: half2x16 | z: id 0–23 · lod 24–31`. Neighbours that hold the same share an entry. */
export function printParts(parts: readonly { readonly name: string; readonly content: string }[]): string {
  const runs: { names: string[]; content: string }[] = [];
  for (const { name, content } of parts) {
    if (runs.at(-1)?.content === content) runs.at(-1)!.names.push(name);
    else runs.push({ names: [name], content });
  }
  const entries = runs.map(({ names, content }) => {
    const named =
      names.length > MAX_NAMES ? `${names[0]} to ${names.at(-1)}` : names.filter(Boolean).join(', ');
    return named ? `${named}: ${content}` : content;
  });
  return entries.join(' | ');
}
