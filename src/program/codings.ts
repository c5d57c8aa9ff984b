import { builtins, ROUNDING, type Builtin, type BuiltinLanguage } from '../codec/builtins';
import { glmArithmetic } from '../codec/glm';
import type { Layout } from '../codec/layout';
import { parseLayout } from '../codec/layoutText';
import type { Language } from '../syntax/language';
import type { Coding } from './operations';

export interface BuiltinCoding {
  readonly coding: Coding;
  readonly builtin: Builtin;
}

const layouts = new Map<string, Layout>();
const codings = new Map<string, BuiltinCoding | undefined>();
let byName: Map<string, Builtin[]> | undefined;

/** The layout of a format id or of layout text that is known to be valid. */
export function layoutNamed(text: string): Layout {
  if (!layouts.has(text)) layouts.set(text, (parseLayout(text) as { layouts: Layout[] }).layouts[0]);
  return layouts.get(text)!;
}

function builtinsNamed(name: string): readonly Builtin[] | undefined {
  if (!byName) {
    byName = new Map();
    for (const each of builtins()) byName.set(each.name, [...(byName.get(each.name) ?? []), each]);
  }
  return byName.get(name);
}

function findCoding(named: readonly Builtin[], language: Language): BuiltinCoding | undefined {
  const own: readonly BuiltinLanguage[] =
    language === 'script' ? ['glsl', 'wgsl'] : [language === 'cpp' ? 'glm' : language];
  const native = named.find(({ languages }) => own.some((each) => languages.includes(each)));
  const builtin = native ?? (language === 'script' ? undefined : named[0]);
  if (!builtin) return undefined;
  const dialect = own.find((each) => builtin.languages.includes(each)) ?? builtin.languages[0];
  const layout = layoutNamed(builtin.layout);
  const coding: Coding = {
    name: builtin.name,
    by: 'builtin',
    layout,
    rounding: ROUNDING[dialect],
    wraps: builtin.form === 'wraps',
    ...(dialect === 'glm' && glmArithmetic(layout)),
  };
  return { coding, builtin };
}

/** Engines define one language's names in another, so a shader may use any. A script may use GLSL's and WGSL's. */
export function builtinCoding(name: string, language: Language): BuiltinCoding | undefined {
  const named = builtinsNamed(name);
  if (!named) return undefined;
  const key = `${language} ${name}`;
  if (!codings.has(key)) codings.set(key, findCoding(named, language));
  return codings.get(key);
}
