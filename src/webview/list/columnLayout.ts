import { format, type FormatId } from '../../codec/catalogue';
import { storageWidth } from '../../codec/fieldText';
import type { Layout } from '../../codec/layout';
import type { Column, List } from '../../features/lists/list';

const FLOAT_FORMATS: Readonly<Record<number, FormatId>> = { 16: 'float16', 32: 'float32', 64: 'float64' };
const MAX_KEPT = 8;

function isFloat({ fields }: Layout): boolean {
  return fields.length === 1 && fields[0].kind === 'float';
}

/** The layouts to go back to, latest first. One that only showed a column of floats is not among them. */
export function layoutsToKeep(kept: readonly Layout[], current: Layout, leaving?: Column): readonly Layout[] {
  if (leaving?.floats && isFloat(current)) return kept;
  return [current, ...kept.filter((layout) => layout !== current)].slice(0, MAX_KEPT);
}

/** The latest layout of the user's that suits the column, or else the usual one for its words. */
export function fitLayout(list: List, column: Column, current: Layout, kept: readonly Layout[]): Layout {
  if (column.floats) {
    // Fractions in text can be stored at any size, so a size that was chosen for them stays.
    const stays = isFloat(current) && !column.memory && !kept.includes(current);
    return stays ? current : format(FLOAT_FORMATS[column.width]);
  }
  const anySize = column.width === 8 || (column.memory && list.form !== 'array');
  const suited = kept.find((layout) => anySize || storageWidth(layout.width) === column.width);
  return (
    suited ?? format(column.width === 16 || column.width === 64 ? FLOAT_FORMATS[column.width] : 'unorm4x8')
  );
}
