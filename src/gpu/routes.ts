import { builtins } from '../codec/builtins';
import { matchFormat, type Format, type FormatId } from '../codec/catalogue';
import type { Layout } from '../codec/layout';
import { builtinKernel, generatedKernel, PACKED_INTEGERS, runKernel } from './compute';
import type { Gpu } from './device';
import {
  fetchVertices,
  loadTexels,
  renderTexels,
  storeTexels,
  vertexPipeline,
  type Hardware,
} from './fixedFunction';
import { lanesOf, SCALARS, type Words } from './lanes';
import type { Direction, RouteKind, RouteSummary } from './results';

/** One way to make the GPU convert a layout, in one direction. */
export interface Route {
  readonly summary: RouteSummary;
  supported(gpu: Gpu): boolean | Promise<boolean>;
  /** From the data of a `WordList` to that of a `VectorList`, or the reverse. */
  run(gpu: Gpu, input: Words): Promise<Words>;
}

/** Device features and WGSL language extensions. */
type Needs = readonly string[];

const CORE: Needs = [];
const TIER_1: Needs = ['texture-formats-tier1'];
const TIER_1_STORAGE: Needs = ['texture-formats-tier1', 'texture_formats_tier1'];

/** WebGPU's format, and what each use of it needs. A use that is missing does not exist. */
interface Capabilities {
  readonly texture?: string;
  readonly load?: Needs;
  readonly store?: Needs;
  readonly render?: Needs;
  readonly vertex?: string;
}

/** Formats that have a core built-in are not here, since that always comes first. */
const CAPABILITIES: Partial<Record<FormatId, Capabilities>> = {
  uint4x8: { texture: 'rgba8uint', load: CORE, store: CORE },
  sint4x8: { texture: 'rgba8sint', load: CORE, store: CORE },
  bgra8unorm: { texture: 'bgra8unorm', load: CORE, store: ['bgra8unorm-storage'], render: CORE },
  'rgba8unorm-srgb': { texture: 'rgba8unorm-srgb', load: CORE, render: CORE },
  'bgra8unorm-srgb': { texture: 'bgra8unorm-srgb', load: CORE, render: CORE },
  rgb10a2unorm: { texture: 'rgb10a2unorm', load: CORE, store: TIER_1_STORAGE, render: CORE },
  rgb10a2uint: { texture: 'rgb10a2uint', load: CORE, store: TIER_1_STORAGE, render: CORE },
  rgb10a2snorm: { vertex: 'snorm10-10-10-2' },
  rg11b10ufloat: {
    texture: 'rg11b10ufloat',
    load: CORE,
    store: TIER_1_STORAGE,
    render: ['rg11b10ufloat-renderable'],
  },
  rgb9e5ufloat: { texture: 'rgb9e5ufloat', load: CORE },
  uint2x16: { texture: 'rg16uint', load: CORE, store: TIER_1_STORAGE, render: CORE },
  sint2x16: { texture: 'rg16sint', load: CORE, store: TIER_1_STORAGE, render: CORE },
  unorm4x16: {
    texture: 'rgba16unorm',
    load: TIER_1,
    store: TIER_1_STORAGE,
    render: TIER_1,
    vertex: 'unorm16x4',
  },
  snorm4x16: {
    texture: 'rgba16snorm',
    load: TIER_1,
    store: TIER_1_STORAGE,
    render: TIER_1,
    vertex: 'snorm16x4',
  },
  half4x16: { texture: 'rgba16float', load: CORE, store: CORE },
  uint4x16: { texture: 'rgba16uint', load: CORE, store: CORE },
  sint4x16: { texture: 'rgba16sint', load: CORE, store: CORE },
};

const HARDWARE_ENCODING = 'Either neighbouring code is allowed.';

const NOTES: Readonly<Record<RouteKind, string>> = {
  'built-in': "Held to the accuracy that WGSL's specification gives.",
  'texture load':
    "Held to WebGPU's conformance suite, which allows a result that encodes to within 3 codes of the texel.",
  'vertex fetch': "Held to WebGPU's conformance suite, which allows a tenth of a code.",
  'storage write': HARDWARE_ENCODING,
  render: HARDWARE_ENCODING,
  'generated WGSL':
    'The GPU ran the code that Shader Bits generates, so this is not an independent check. ' +
    "It is allowed the error of WGSL's arithmetic.",
  emulated:
    'WGSL has no f64, so this is emulated: integer arithmetic splits the two words and narrows them to f32, ' +
    "or widens an f32 to two words. The CPU's side is narrowed to f32 too.",
};

function summarise(direction: Direction, kind: RouteKind, detail?: string): RouteSummary {
  return { direction, kind, label: detail ? `${kind} ${detail}` : kind, note: NOTES[kind] };
}

function builtinName({ id }: Format, direction: Direction): string | undefined {
  if (id === 'float32') return direction === 'decode' ? 'bitcast<f32>' : 'bitcast<u32>';
  const packed = id === 'float16' ? 'half2x16' : id;
  // The codec clamps integers, so the packers that wrap are of no use here.
  return builtins().find(
    (builtin) =>
      builtin.layout === packed &&
      builtin.direction === direction &&
      builtin.languages.includes('wgsl') &&
      (direction === 'decode' || builtin.form !== 'wraps'),
  )?.name;
}

function builtinRoutes(format: Format, direction: Direction): Route[] {
  const name = builtinName(format, direction);
  if (!name) return [];
  return [
    {
      summary: summarise(direction, 'built-in', name),
      supported: (gpu) => lanesOf(format)[0].type === 'float' || gpu.has(PACKED_INTEGERS),
      run: (gpu, input) => runKernel(gpu, builtinKernel(format, direction, name), input),
    },
  ];
}

/** A vertex format has no feature to ask for, so the only test for a new one is to use it. */
function knowsVertexFormat(gpu: Gpu, hardware: Hardware): Promise<boolean> {
  return vertexPipeline(gpu, hardware).then(
    () => true,
    () => false,
  );
}

function hardwareRoutes(format: Format, direction: Direction): Route[] {
  const { texture = '', load, store, render, vertex } = CAPABILITIES[format.id] ?? {};
  const hardware = (name: string): Hardware => ({
    format: name,
    scalar: SCALARS[lanesOf(format)[0].type],
    bytes: format.width / 8,
  });
  const textureRoutes = (kind: RouteKind, needs: Needs | undefined, convert: typeof loadTexels): Route[] =>
    needs === undefined
      ? []
      : [
          {
            summary: summarise(direction, kind, texture),
            supported: (gpu) => needs.every((feature) => gpu.has(feature)),
            run: (gpu, input) => convert(gpu, hardware(texture), input),
          },
        ];
  if (direction === 'encode') {
    return [
      ...textureRoutes('storage write', store, storeTexels),
      ...textureRoutes('render', render, renderTexels),
    ];
  }
  const routes = textureRoutes('texture load', load, loadTexels);
  if (vertex) {
    routes.push({
      summary: summarise(direction, 'vertex fetch', vertex),
      supported: (gpu) => knowsVertexFormat(gpu, hardware(vertex)),
      run: (gpu, input) => fetchVertices(gpu, hardware(vertex), input),
    });
  }
  return routes;
}

/** The most independent come first. The last runs on every adapter. */
export function routesFor(layout: Layout, direction: Direction): Route[] {
  const format = matchFormat(layout);
  const generated: Route = {
    summary:
      format?.id === 'float64'
        ? summarise(direction, 'emulated', 'f64')
        : summarise(direction, 'generated WGSL'),
    supported: () => true,
    run: (gpu, input) => runKernel(gpu, generatedKernel(gpu, layout, direction), input),
  };
  // A user's own layout is checked with its own code, even where it happens to equal a format.
  if (!format || format.id !== layout.id || format.width !== layout.width) return [generated];
  return [...builtinRoutes(format, direction), ...hardwareRoutes(format, direction), generated];
}

export async function bestRoute(gpu: Gpu, layout: Layout, direction: Direction): Promise<Route> {
  const routes = routesFor(layout, direction);
  let index = 0;
  while (!(await routes[index].supported(gpu))) index++;
  return routes[index];
}
