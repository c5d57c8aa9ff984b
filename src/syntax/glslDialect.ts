import type { Source } from './source';

/** What a GLSL source shows of the target that it is compiled for. */
export interface GlslDialect {
  /** Absent with no `#version` line, as in a chunk that an engine gives its own prologue. */
  readonly target?: 'es' | 'vulkan' | 'desktop';
  readonly fragment: boolean;
}

const VERSION = /#\s*version\s+(\d+)[ \t]*(es\b)?/;
const VULKAN =
  /\blayout\s*\([^)]*\b(?:set\s*=|push_constant|constant_id|input_attachment_index)|\bgl_(?:Vertex|Instance)Index\b/;
const FRAGMENT_FILE = /\.(?:frag|glslf|fsh?)(?:\.glsl)?$/;
const FRAGMENT_CODE = /\b(?:gl_Frag\w+|gl_PointCoord|gl_FrontFacing|discard)\b/;

const dialects = new WeakMap<Source, GlslDialect>();

function read({ id, text }: Source): GlslDialect {
  const [, version, es] = VERSION.exec(text) ?? [];
  const named = version && (es || version === '100' ? 'es' : 'desktop');
  return {
    target: VULKAN.test(text) ? 'vulkan' : named || undefined,
    fragment: FRAGMENT_FILE.test(id) || (FRAGMENT_CODE.test(text) && !text.includes('gl_Position')),
  };
}

export function glslDialectOf(source: Source): GlslDialect {
  if (!dialects.has(source)) dialects.set(source, read(source));
  return dialects.get(source)!;
}
