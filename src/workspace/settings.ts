import type { Abi } from '../program/cfamily/placement';
import type { Defines } from '../syntax/cfamily/translation';

export const HLSL_TARGETS = [
  'direct3d',
  'vulkan',
  'vulkan-dx-layout',
  'vulkan-gl-layout',
  'vulkan-scalar-layout',
] as const;
export type HlslTarget = (typeof HLSL_TARGETS)[number];

/** The settings that change how code is read. */
export interface Settings {
  readonly layouts: Readonly<Record<string, string>>;
  readonly defines?: Defines;
  /** Folders, with forward slashes. Each is absolute, or relative to the workspace folder. */
  readonly includePaths?: readonly string[];
  /** Absent while C and C++ may be built for either. */
  readonly cppAbi?: Abi;
  /** What HLSL and Slang are compiled for. Absent while the workspace is left to show it. */
  readonly hlslTarget?: HlslTarget;
}

export const READING_SETTINGS: readonly (keyof Settings)[] = [
  'layouts',
  'defines',
  'includePaths',
  'cppAbi',
  'hlslTarget',
];

export function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value && !Array.isArray(value) ? Object.entries(value) : [];
}

function definesIn(setting: unknown): Defines {
  const entries = entriesOf(setting).flatMap(([head, value]): [string, string | false][] => {
    if (!/^[A-Za-z_]\w*(?:\([\w\s,.]*\))?$/.test(head)) return [];
    if (typeof value === 'boolean') return [[head, value && '1']];
    return typeof value === 'string' || typeof value === 'number'
      ? [[head, `${value}`.replace(/\s+/g, ' ')]]
      : [];
  });
  return Object.fromEntries(entries);
}

function foldersIn(setting: unknown): string[] {
  return (Array.isArray(setting) ? setting : [setting])
    .filter((path) => typeof path === 'string')
    .map((path) => path.replaceAll('\\', '/').replace(/^\$\{workspaceFolder\}/, '.'));
}

/** `get` gives the value of `shaderBits.<key>`. Entries of the wrong type are left out. */
export function readSettings(get: (key: string) => unknown): Settings {
  const layouts = entriesOf(get('layouts')).flatMap(([name, text]) =>
    typeof text === 'string' ? [[name, text] as const] : [],
  );
  const abi = get('cppAbi');
  return {
    layouts: Object.fromEntries(layouts),
    defines: definesIn(get('defines')),
    includePaths: foldersIn(get('includePaths')),
    cppAbi: abi === 'itanium' || abi === 'msvc' ? abi : undefined,
    hlslTarget: HLSL_TARGETS.find((target) => target === get('hlslTarget')),
  };
}
