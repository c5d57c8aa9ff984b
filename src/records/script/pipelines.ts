import { importsOf } from '../../syntax/imports/script';
import type { Node } from '../../syntax/script/node';
import type { Attribute, Descriptor, ShaderSource } from '../vertex/descriptor';
import { vertexFormat } from '../vertex/formats';
import { callOf, type ScriptCode } from './code';
import { numberOf } from './views';

// WebGPU's pipelines in a script: the shaders that they are made from, and their vertex buffers.

/** Where the text that is given as `code` comes from: a string, an imported file, or one that is fetched. */
function sourceOf(code: ScriptCode, written: Node | undefined): ShaderSource | undefined {
  const { source, outline, files } = code.module;
  const node = written && code.resolve(written);
  if (!node) return undefined;
  const string = node.kind === 'TaggedTemplateExpression' ? node.child('TemplateString') : node;
  if (string?.kind === 'TemplateString' || string?.kind === 'String')
    return { file: source.id, offset: string.start };
  const imported = importsOf(outline).get(node.text)?.path;
  const file = imported && files[0].imported(imported)?.source.id;
  if (file) return { file };
  const path = imported ?? /['"`]([^'"`\n]*\.wgsl)\b/.exec(node.text)?.[1];
  if (path?.includes('.wgsl')) return { path: path.replace(/\?.*/, '') };
  const call = callOf(node);
  return call?.name === 'text' ? sourceOf(code, call.object) : undefined;
}

/** The shader of one stage of a pipeline, such as the object that is given as `vertex`. */
function stageSource(code: ScriptCode, stage: Node | undefined): ShaderSource | undefined {
  const module = code.property(stage, 'module');
  const made = callOf(module && code.resolve(module));
  const source =
    made?.name === 'createShaderModule' ? sourceOf(code, code.property(made.args.at(0), 'code')) : undefined;
  return source && { ...source, entry: code.text(code.property(stage, 'entryPoint')) };
}

/** The shaders of a pipeline. Undefined unless all of them are known. */
export function pipelineSources(code: ScriptCode, pipeline: Node | undefined): ShaderSource[] | undefined {
  const made = callOf(pipeline && code.resolve(pipeline));
  if (!made || !/^create(?:Render|Compute)Pipeline/.test(made.name)) return undefined;
  const stages = ['vertex', 'fragment', 'compute'].flatMap(
    (name) => code.property(made.args.at(0), name) ?? [],
  );
  const sources = stages.map((stage) => stageSource(code, stage));
  return sources.length && sources.every((each) => each !== undefined) ? sources : undefined;
}

/** All the shaders that a script compiles or holds. Empty if it compiles one that can't be told. */
export function everySource(code: ScriptCode): ShaderSource[] {
  const { source, outline, files } = code.module;
  const compiled = code
    .calls('createShaderModule')
    .map(({ args }) => sourceOf(code, code.property(args.at(0), 'code')));
  if (compiled.length) return compiled.every((each) => each !== undefined) ? compiled : [];
  const imported = [...importsOf(outline).values()].map(({ path }) => files[0].imported(path)?.source);
  return [source, ...imported.filter((each) => each?.language === 'wgsl')].map((each) => ({
    file: each!.id,
  }));
}

function attributeOf(code: ScriptCode, node: Node): Attribute {
  const [format, offset, location] = ['format', 'offset', 'shaderLocation'].map((name) =>
    code.property(node, name),
  );
  const { start, end } = format ?? node;
  return {
    input: numberOf(code, location)?.toString(),
    format: vertexFormat(code.text(format) ?? ''),
    offset: numberOf(code, offset),
    at: { start, end },
    offsetAt: offset?.kind === 'Number' ? { start: offset.start, end: offset.end } : undefined,
  };
}

export function scriptDescriptors(code: ScriptCode): Descriptor[] {
  const stages = code
    .near('buffers')
    .filter((node) => node.kind === 'ObjectExpression' && code.property(node, 'buffers'));
  const buffersOf = (stage: Node): Node[] =>
    (code.items(code.property(stage, 'buffers')) ?? []).map((item) => code.resolve(item));
  const attributesOf = (buffer: Node): Attribute[] | undefined =>
    code.items(code.property(buffer, 'attributes'))?.map((item) => attributeOf(code, item));
  return code.near('arrayStride').flatMap((node): Descriptor[] => {
    const stride = node.kind === 'ObjectExpression' ? code.propertyNode(node, 'arrayStride') : undefined;
    const attributes = stride && attributesOf(node);
    if (!attributes?.some(({ format }) => format)) return [];
    const users = stages.filter((stage) => buffersOf(stage).includes(node));
    const inputs =
      users.length === 1
        ? buffersOf(users[0]).flatMap(
            (buffer) => attributesOf(buffer)?.map(({ input }) => input) ?? [undefined],
          )
        : [undefined];
    const siblings = code.parentOf(node)?.children ?? [];
    const variable = siblings
      .slice(0, siblings.indexOf(node))
      .findLast(({ kind }) => kind === 'VariableDefinition');
    const [{ start, end }] = stride!.children;
    return [
      {
        api: 'WebGPU',
        name: variable?.text ?? 'vertex',
        at: { start, end },
        stride: numberOf(code, code.property(node, 'arrayStride')),
        attributes,
        allInputs: inputs.every((input) => input !== undefined) ? inputs : undefined,
        shaders: users.length ? users.flatMap((stage) => stageSource(code, stage) ?? []) : everySource(code),
      },
    ];
  });
}
