/** `hlsl` includes ShaderLab, `cpp` includes C, and `script` is TypeScript or JavaScript. */
export type Language = 'glsl' | 'wgsl' | 'hlsl' | 'slang' | 'metal' | 'cpp' | 'script';

/** Offsets into a document's text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

interface Recognised {
  readonly language: Language;
  /** The editor's language ids. */
  readonly ids: readonly string[];
  readonly extensions: readonly string[];
}

function row(language: Language, ids: string, extensions: string): Recognised {
  return { language, ids: ids.split(' '), extensions: extensions.split(' ') };
}

export const LANGUAGES: readonly Recognised[] = [
  row('script', 'typescript typescriptreact javascript javascriptreact', 'ts tsx cts mts js jsx cjs mjs'),
  row(
    'glsl',
    'glsl',
    'glsl glsli glslf glslv vert frag geom comp tesc tese rgen rint rahit rchit rmiss rcall',
  ),
  row('wgsl', 'wgsl wesl', 'wgsl wesl'),
  row('slang', 'slang', 'slang slangh'),
  row('hlsl', 'hlsl shaderlab', 'hlsl hlsli fx fxh cginc compute shader usf ush'),
  row('metal', 'metal', 'metal'),
  row('cpp', 'c cpp cuda-cpp objective-c objective-cpp', 'c cc cpp cxx cu cuh h hh hpp hxx inl'),
];

/** The editor's language id decides, except that a shader's extension outranks a borrowed C mode. */
export function languageOf(languageId: string, path: string): Language | undefined {
  const byId = LANGUAGES.find(({ ids }) => ids.includes(languageId))?.language;
  if (byId && byId !== 'cpp') return byId;
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '';
  const byPath = LANGUAGES.find(({ extensions }) => extensions.includes(extension))?.language;
  return byId && byPath === 'script' ? byId : (byPath ?? byId);
}

const METAL =
  /<metal_\w+>|\bmetal(?:::|;)|\[\[(?:buffer|thread_\w+)\b|\bMETAL_FUNC\b|\bas_type<|\bthreadgroup\s/;
const HLSL =
  /\b(?:cbuffer\s|SV_[A-Z]|RW(?:Texture|Structured|ByteAddress)|as(?:uint|float)\(|f16tof32\(|f32tof16\()/;
const GLSL = /#version\s|\blayout\s*\((?:location|binding|set|std\d)|\bgl_[A-Z]/m;
const HOST_ONLY = /\bstd::|\bglm\b|#include\s*<(?:std\w+\.h|windows\.h|d3d|vector|string)/;
const GRAPHICS =
  /\b(?:[iuIUD]?[vV]ec(?:tor)?[234]f?|(?:float|half|uint)[234]|glm|gl[A-Z]\w+|GL(?:u?int|float|u?short|ubyte|enum)|(?:GL|VK|DXGI)_\w+|Vk[A-Z]\w+|I?D3D\w+|(?:MTL|WGPU|XMFLOAT|XMMATRIX|simd_float)\w*)\b|[sS]hader|[tT]exel|[tT]exture|[pP]ixel|[vV]ertex|[cC]olou?r|COLOU?R|rgb|RGB|[uUsS]norm|ackHalf|@bits|include\s*[<"](?:vulkan|GL|d3d|webgpu|Metal|glad)/;

/** What a C or C++ file really is, as shaders often live in `.h` files. Undefined if it is not graphics. */
export function languageOfHeader(text: string): Language | undefined {
  if (!HOST_ONLY.test(text)) {
    if (METAL.test(text)) return 'metal';
    if (HLSL.test(text)) return 'hlsl';
    if (GLSL.test(text)) return 'glsl';
  }
  return GRAPHICS.test(text) || METAL.test(text) ? 'cpp' : undefined;
}
