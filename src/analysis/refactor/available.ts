import { builtins, type Builtin } from '../../codec/builtins';
import type { Layout } from '../../codec/layout';
import type { Site } from '../../syntax/source';

export interface Callable {
  readonly name: string;
  /** Where it won't compile, if the file does not say where it is compiled. */
  readonly caveat?: string;
}

interface Requirement {
  readonly desktop: number;
  readonly es: number;
}

/** The first GLSL versions that have each format's built-ins. */
const GLSL_REQUIREMENTS: Readonly<Partial<Record<string, Requirement>>> = {
  unorm2x16: { desktop: 400, es: 300 },
  unorm4x8: { desktop: 400, es: 310 },
  snorm4x8: { desktop: 400, es: 310 },
  snorm2x16: { desktop: 420, es: 300 },
  half2x16: { desktop: 420, es: 300 },
};

/** It brings them all to desktop GLSL. ARB_gpu_shader5 should bring some, but glslang does not accept that. */
const PACKING_EXTENSION = { name: 'GL_ARB_shading_language_packing', since: 150 };
const WEBGL_2 = 300;

function withoutComments(text: string): string {
  return text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ' ');
}

/** Whether an extension is on at the end of some code, whatever its `#if`s decide. */
function isEnabled(extension: string, code: string): boolean {
  let enabled = false;
  let depth = 0;
  for (const [, directive, name, behaviour] of code.matchAll(
    /#[ \t]*(if|endif|extension)(?:[ \t]+(\w+)[ \t]*:[ \t]*(\w+))?/g,
  )) {
    if (directive !== 'extension') depth += directive === 'if' ? 1 : -1;
    else if (behaviour === 'disable') enabled &&= name !== extension && name !== 'all';
    else enabled ||= name === extension && depth === 0;
  }
  return enabled;
}

/** A script's chunk with no `#version` is taken to be for WebGL 2. A file with none may be included by any other. */
function inGlsl(
  name: string,
  { desktop, es }: Requirement,
  before: string,
  inScript: boolean,
): Callable | undefined {
  const versions = [...before.matchAll(/#[ \t]*version[ \t]+(\d+)([ \t]+es)?/g)];
  if (!versions.length) {
    if (es <= WEBGL_2) return { name };
    return inScript ? undefined : { name, caveat: 'not in WebGL 2' };
  }
  const leastDesktop = isEnabled(PACKING_EXTENSION.name, before) ? PACKING_EXTENSION.since : desktop;
  return versions.every(([, number, profile]) => Number(number) >= (profile ? es : leastDesktop))
    ? { name }
    : undefined;
}

/** The built-in that equals a layout, if code at `site` can call it. */
export function builtinAt(
  { file, start }: Site,
  { id, width }: Layout,
  direction: Builtin['direction'],
  inScript: boolean,
): Callable | undefined {
  const { language, text } = file;
  // Older versions of Metal lack its snorm10a2 pair, and no file says which version it is for.
  if (language === 'script' || language === 'cpp' || width !== 32 || !id || /int|10a2snorm/.test(id))
    return undefined;
  const name = builtins().find(
    (each) =>
      each.layout === id && each.direction === direction && !each.form && each.languages.includes(language),
  )?.name;
  if (!name) return undefined;
  // A function, macro or variable of that name hides the built-in.
  if (new RegExp(String.raw`\b(?!return\b|else\b)\w+\s+${name}\b`).test(withoutComments(text)))
    return undefined;
  const before = withoutComments(text.slice(0, start));
  if (language === 'glsl')
    return GLSL_REQUIREMENTS[id] && inGlsl(name, GLSL_REQUIREMENTS[id], before, inScript);
  const qualified =
    language === 'metal' && /<metal_\w+>/.test(before) && !/\bnamespace\s+metal\b/.test(before);
  return { name: qualified ? `metal::${name}` : name };
}

export function titleFor({ name, caveat }: Callable, ...changes: (string | false | undefined)[]): string {
  const notes = [...changes, caveat].filter(Boolean).join('; ');
  return `Replace with ${name}${notes && ` (${notes})`}`;
}
