import type { Scope } from '../../program/cfamily/scope';
import type { Declarator, FunctionNode, Statement } from '../../syntax/cfamily/tree';
import { textOf, type Site } from '../../syntax/source';
import type { Module } from '../../workspace/module';
import { recordsOf, type ModuleRecords } from '../inModule';
import { declaredType } from '../types';
import type { VertexFormat } from './formats';

/** What a vertex shader takes from one attribute. */
export interface Input<At = Site> {
  readonly name: string;
  /** Its location as a number, and its semantic with its index, as far as it has them. */
  readonly inputs: readonly string[];
  readonly takes: VertexFormat['gives'];
  readonly lanes: number;
  readonly at: At;
}

export interface VertexStage<At = Site> {
  readonly entry: string;
  /** Its name, or in GLSL its first input. */
  readonly at: At;
  readonly inputs: readonly Input<At>[];
}

const SIGNS = {
  wgsl: /@vertex\b/,
  glsl: /\blayout\s*\([^()]*\blocation\b[^()]*\)[\s\w]*\bin\b/,
  hlsl: /\)\s*(?::\s*SV_Position\s*)?\{/i,
};

function inputsOf(records: ModuleRecords, scope: Scope, node: Declarator, depth: number = 0): Input[] {
  if (!node.type || !node.name || node.specifiers.some((word) => word === 'out' || word === 'uniform'))
    return [];
  const struct = scope.lowering.structs.get(scope.type(node.type));
  if (struct)
    return struct.node.members.flatMap((member) =>
      member.kind === 'variable' && depth < 2 ? inputsOf(records, struct.scope, member, depth + 1) : [],
    );
  const inputs = node.attributes.flatMap(({ name, args }) => {
    if (/^(?:vk::)?location$/.test(name))
      return (args.length ? scope.count(args[0])?.toString() : undefined) ?? [];
    return scope.rules.likeHlsl && !args.length && !/^SV_|::/i.test(name)
      ? name.toUpperCase().replace(/(?<!\d)$/, '0')
      : [];
  });
  const type = declaredType(records.describer, scope, node.type);
  const element = type.kind === 'vector' ? type.element : type;
  if (!inputs.length || element.kind !== 'scalar' || element.scalar === 'bool') return [];
  return [
    {
      name: node.name.name,
      inputs,
      takes: element.scalar,
      lanes: type.kind === 'vector' ? type.length : 1,
      at: node.name.site,
    },
  ];
}

/** HLSL marks no stage, but only a vertex shader gives a position without being given one. */
function isVertexEntry(scope: Scope, { attributes, parameters, returns }: FunctionNode): boolean {
  const marks = attributes.map(({ site }) => textOf(site)).join();
  if (!scope.rules.likeHlsl || /\bshader\(/.test(marks)) return /\bvertex\b/.test(marks);
  const saysPosition = (text: string): boolean => /\bSV_Position\b/i.test(text);
  const textWith = (type: FunctionNode['returns']): string => {
    const struct = type && scope.lowering.structs.get(scope.type(type));
    return struct ? textOf(struct.node.site) : '';
  };
  const positioned = parameters.filter(({ site, type }) => saysPosition(textOf(site) + textWith(type)));
  const isOut = ({ specifiers }: Declarator): boolean => specifiers.includes('out');
  return (
    positioned.every(isOut) &&
    (positioned.length > 0 || saysPosition(marks + textWith(returns))) &&
    !/numthreads|domain/.test(marks)
  );
}

/** The vertex shaders of a module. What an `#if` may leave out is left out. */
export function vertexStages(module: Module): VertexStage[] {
  const { language, text, id } = module.source;
  const records = recordsOf(module);
  if (!records || language === 'cpp' || language === 'metal') return [];
  const sign = SIGNS[language === 'glsl' || language === 'wgsl' ? language : 'hlsl'];
  const isVertexFile =
    language === 'glsl'
      ? /\.vert\b/.test(id) || (/\bgl_Position\s*=/.test(text) && !/\bgl_in\b/.test(text))
      : language === 'wgsl' || /\bSV_Position\b/i.test(text);
  const found: { scope: Scope; node: Statement }[] = [];
  for (const unit of isVertexFile ? module.outline.units : []) {
    const tops = sign.test(text.slice(unit.start, unit.end))
      ? module.withinLimits(() => records.program.topsIn(unit))
      : [];
    for (const top of tops ?? [])
      if (!top.conditions.length)
        found.push({ scope: records.program.lowering.host.scopeOf(top), node: top.node });
  }
  const stages = found.flatMap(({ scope, node }) =>
    node.kind === 'function' && node.name && isVertexEntry(scope, node)
      ? {
          entry: node.name.name,
          at: node.name.site,
          inputs: node.parameters.flatMap((parameter) => inputsOf(records, scope, parameter)),
        }
      : [],
  );
  const globals = found.flatMap(({ scope, node }) =>
    node.kind === 'variable' && node.specifiers.includes('in') ? inputsOf(records, scope, node) : [],
  );
  const all = globals.length ? [{ entry: 'main', at: globals[0].at, inputs: globals }] : stages;
  return all.filter(({ inputs, at }) => inputs.length && (at.expansion ?? at).file === module.source);
}
