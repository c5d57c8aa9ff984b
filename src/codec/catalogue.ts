import { componentNames } from './decode';
import { parseFields, storageWidth } from './fieldText';
import { FORMAT_ROWS, type FormatId, type Row } from './formatRows';
import type { Field, Layout } from './layout';
import { printKind } from './print';

export type { FormatId };

export const APIS = ['WebGPU', 'Vulkan', 'DXGI', 'GL', 'Metal'] as const;
export type Api = (typeof APIS)[number];

export interface Format extends Layout {
  readonly id: FormatId;
  readonly description: string;
  /** In full, with the API's prefix. A list is empty where the API has no such format. */
  readonly names: Readonly<Record<Api, readonly string[]>>;
  /** Names that may mean this format, but do not give the bit order by themselves. */
  readonly opaqueNames: readonly string[];
}

const PREFIXES = ['', 'VK_FORMAT_', 'DXGI_FORMAT_', 'GL_', 'MTLPixelFormat'];

interface Catalogue {
  readonly list: readonly Format[];
  readonly byId: ReadonlyMap<string, Format>;
  readonly byShape: ReadonlyMap<string, Format>;
}

let catalogue: Catalogue | undefined;
let byName: Map<string, Format[]> | undefined;

function buildFormat(id: FormatId, row: Row): Format {
  const parsed = parseFields(row.fields) as Layout;
  const columns = row.names?.split('|') ?? [];
  const opaqueNames: string[] = [];
  const names = APIS.map((api, column) => {
    const definite: string[] = [];
    for (const name of columns[column]?.match(/\S+/g) ?? []) {
      const full = PREFIXES[column] + name.replace('?', '').replace('+', ' + GL_');
      (name.startsWith('?') ? opaqueNames : definite).push(full);
    }
    return [api, definite];
  });
  return {
    id,
    width: row.width ?? parsed.width,
    fields: parsed.fields,
    ...(row.step && { step: row.step }),
    description: row.about,
    names: Object.fromEntries(names) as Format['names'],
    opaqueNames,
  };
}

function shapeOf({ width, fields, step }: Layout): string {
  return [storageWidth(width), step, ...fields.map((field) => `${field.offset}:${printKind(field)}`)].join();
}

function load(): Catalogue {
  if (catalogue) return catalogue;
  const list = Object.entries(FORMAT_ROWS).map(([id, row]) => buildFormat(id as FormatId, row));
  return (catalogue = {
    list,
    byId: new Map(list.map((entry) => [entry.id, entry])),
    byShape: new Map(list.map((entry) => [shapeOf(entry), entry])),
  });
}

/** The commonest come first. */
export function formats(): readonly Format[] {
  return load().list;
}

export function format(id: FormatId): Format {
  return load().byId.get(id)!;
}

const octahedrals = new Map<number, Format>();

/** Octahedral vectors come in every width that fits a word, and the catalogue lists only the common ones. */
function octahedralOf(bits: number): Format | undefined {
  if (!(bits >= 2 && bits <= 32)) return undefined;
  const row: Row = {
    fields: `u:snorm${bits} v:snorm${bits}`,
    step: 'octahedral',
    about: `Octahedral unit vector in ${2 * bits} bits`,
  };
  if (!octahedrals.has(bits)) octahedrals.set(bits, buildFormat(`oct2x${bits}` as FormatId, row));
  return octahedrals.get(bits);
}

/** By id alone, in any letter case. */
export function formatById(id: string): Format | undefined {
  return load().byId.get(id.toLowerCase()) ?? octahedralOf(Number(/^oct2x([1-9]\d?)$/i.exec(id)?.[1]));
}

/** Lower case, with the parts of a GL pair in a fixed order, and WebGL's and Swift's dots undone. */
function nameKey(name: string): string {
  const lower = name.toLowerCase().replaceAll('gl.', 'gl_').replace('format.', 'format');
  return (lower.match(/[^\s+,]+/g) ?? []).sort().join();
}

/** People leave out the prefix or Vulkan's `_PACK16`, and give a GL type with the pixel format that it implies. */
function spellings(name: string, entry: Format): Set<string> {
  const pixelFormat = componentNames(entry).length > 3 ? 'GL_RGBA' : 'GL_RGB';
  const short = [
    name,
    name.replace(/_PACK\d+$/, ''),
    name.replace(/^GL_UNSIGNED_\w+$/, `$& + ${pixelFormat}`),
  ];
  const bare = short.map((text) => PREFIXES.reduce((rest, prefix) => rest.replaceAll(prefix, ''), text));
  return new Set([...short, ...bare].map(nameKey));
}

function indexNames(namesOf: (entry: Format) => readonly string[]): Map<string, Format[]> {
  const index = new Map<string, Format[]>();
  for (const entry of formats()) {
    for (const key of new Set(namesOf(entry).flatMap((name) => [...spellings(name, entry)]))) {
      index.set(key, [...(index.get(key) ?? []), entry]);
    }
  }
  return index;
}

/** By id or API name, in any letter case. A name without its prefix may fit two formats. */
export function findFormats(name: string): Format[] {
  // A name that settles the bit order in one API replaces the same name where it is opaque.
  byName ??= new Map([
    ...indexNames((entry) => entry.opaqueNames),
    ...indexNames((entry) => [entry.id, ...Object.values(entry.names).flat()]),
  ]);
  return [...(byName.get(nameKey(name)) ?? [formatById(name) ?? []].flat())];
}

/** The format with the same word size, bit ranges, kinds, scales and component order. Names don't count. */
export function matchFormat(layout: Layout): Format | undefined {
  if (layout.step === 'octahedral') return formatById(`oct2x${layout.fields[0].width}`);
  return load().byShape.get(shapeOf(layout));
}

const CHANNEL_NAMES = [/^r(ed)?$/i, /^g(reen)?$/i, /^b(lue)?$/i, /^a(lpha)?$/i];

/** Where red, green, blue and alpha are among the components, or -1. */
export function colourChannels({ fields, step }: Layout): number[] {
  const holdsLight = ({ kind }: Field): boolean =>
    step === 'sharedExponent' || kind === 'unorm' || kind === 'srgb' || kind === 'float';
  return CHANNEL_NAMES.map((name) => fields.findIndex((field) => name.test(field.name) && holdsLight(field)));
}

export function isColour(layout: Layout): boolean {
  return !colourChannels(layout).slice(0, 3).includes(-1);
}
