import type { Scope } from '../program/cfamily/scope';
import { coreOf } from '../program/cfamily/typeNodes';
import { nodesWithin } from '../syntax/cfamily/walk';
import type { Attribute, Declarator, Name, Statement, StructNode, TypeNode } from '../syntax/cfamily/tree';
import { namedTypeOf } from '../syntax/cfamily/types';
import { textOf, type Site } from '../syntax/source';
import type { Module } from '../workspace/module';
import { structsWithin, withoutArrays, type DeclaredType } from './declared';
import type { Describer } from './describe';
import { defaultsAt } from './dialect';
import type { RuleId } from './rules';
import { matrixOrder } from './spelling';
import { asTypeNode, declaredType } from './types';

// The places where code puts a type in a GPU buffer.

/** How a buffer is declared, which with the compiler's target decides its rule. */
export interface Usage {
  /** `bytes` is a typed load from a byte address, and `driver` is GLSL's `shared` or `packed`. */
  readonly buffer: 'constant' | 'structured' | 'push' | 'bytes' | 'driver';
  /** Where the declaration or the language settles it. */
  readonly rule?: RuleId;
  /** GLSL names no rule here, and nothing shows that it is for Vulkan. */
  readonly byDefault?: boolean;
  readonly rowMajor?: boolean;
  /** Its file has `[[vk::…]]` attributes. */
  readonly forVulkan?: boolean;
  /** Its file has types that need `-enable-16bit-types`. */
  readonly narrowTypes?: boolean;
}

export interface Binding {
  readonly group?: number;
  readonly binding: number;
}

export interface Use {
  readonly usage: Usage;
  readonly type: DeclaredType;
  /** The ids of the structs that it holds. One with no definition in sight is given by `undefinedId`. */
  readonly structs: readonly string[];
  /** Those of them that are the elements of an array, or of the buffer itself. */
  readonly repeated: readonly string[];
  readonly site: Site;
  /** The variable or the block. */
  readonly name: string;
  readonly binding?: Binding;
}

export function undefinedId(name: string): string {
  return `? ${name}`;
}

const GLSL_RULES = /^(?:std140|std430|scalar|shared|packed)$/;
const VULKAN_GLSL =
  /\b(?:set\s*=|push_constant|constant_id|gl_VertexIndex|gl_InstanceIndex|GL_GOOGLE_|buffer_reference|subpassInput)/;
const SLANG_RULES: Readonly<Record<string, RuleId>> = {
  Std140DataLayout: 'std140',
  Std430DataLayout: 'std430',
  ScalarDataLayout: 'scalar',
  CDataLayout: 'structured',
};

function isPush(attributes: readonly Attribute[]): boolean {
  return attributes.some(({ name }) =>
    /^(?:vk::|vk_)?(?:push_constant|shader_record_\w+|shaderRecord\w+)$/.test(name),
  );
}

/** Finds the uses in one module. */
export class UseFinder {
  /** What the file shows of how it is compiled. */
  readonly signs: Pick<Usage, 'forVulkan' | 'narrowTypes'>;

  constructor(
    private readonly module: Module,
    private readonly describer: Describer,
  ) {
    const { text, language } = module.source;
    this.signs = {
      forVulkan: language === 'glsl' ? VULKAN_GLSL.test(text) : /^[^/\n]*\[\s*vk(?:::|_)/m.test(text),
      narrowTypes: language === 'hlsl' && /^[^/#\n]*\b(?:float|u?int)16_t/m.test(text),
    };
  }

  /** Undefined for a block of a stage's inputs or outputs. */
  blockUsage({ specifiers, attributes, site }: StructNode): Usage | undefined {
    if (specifiers.includes('cbuffer') || specifiers.includes('tbuffer'))
      return { buffer: isPush(attributes) ? 'push' : 'constant', ...this.signs };
    const storage = specifiers.find((word) => word === 'uniform' || word === 'buffer');
    if (!storage) return undefined;
    const buffer = isPush(attributes) ? 'push' : storage === 'uniform' ? 'constant' : 'structured';
    const defaults = buffer === 'push' ? [] : defaultsAt(this.module, site, storage);
    const words = [...defaults, ...attributes.map(({ name }) => name)];
    const named = words.findLast((word) => GLSL_RULES.test(word));
    if (named === 'shared' || named === 'packed') return { buffer: 'driver' };
    return {
      buffer,
      rule: (named as RuleId | undefined) ?? (buffer === 'constant' ? 'std140' : 'std430'),
      byDefault: !named && !this.signs.forVulkan,
      rowMajor: matrixOrder(words),
    };
  }

  /** The uses in a statement that stands in no function. */
  usesIn(scope: Scope, node: Statement): Use[] {
    const { language, likeHlsl } = scope.rules;
    if (node.kind === 'struct') {
      const inner = scope.typeEntity({ kind: 'inlineType', declaration: node, site: node.site });
      const struct = scope.lowering.structs.get(inner.type);
      if (!struct) return [];
      const usage = node.keyword === 'block' ? this.blockUsage(node) : undefined;
      const own = usage ? [this.use(scope, usage, this.describer.struct(struct), node)] : [];
      return [...own, ...node.members.flatMap((member) => this.usesIn(struct.scope, member))];
    }
    if (node.kind === 'configured')
      return [...node.whenTrue, ...node.whenFalse].flatMap((each) => this.usesIn(scope, each));
    if (node.kind === 'variable') return this.variableUses(scope, node);
    if (node.kind !== 'function' || node.form === 'macro' || !(likeHlsl || language === 'metal')) return [];
    const loads = likeHlsl && /(?:Load|Store)\w*\s*</.test(textOf(node.site)) ? (node.body?.() ?? []) : [];
    return [
      ...node.parameters.flatMap((parameter) => this.variableUses(scope, parameter)),
      ...nodesWithin(loads).flatMap((each) => {
        const callee =
          each.kind === 'call'
            ? each.callee.kind === 'member'
              ? each.callee.member
              : each.callee
            : undefined;
        return callee?.kind === 'name' && /^(?:RawBuffer)?(?:Load|Store)$/.test(callee.name)
          ? this.argumentUse(scope, { buffer: 'bytes', ...this.signs }, callee, {
              site: callee.site,
              attributes: [],
            })
          : [];
      }),
    ];
  }

  private variableUses(scope: Scope, node: Declarator): Use[] {
    const { type, specifiers, attributes } = node;
    if (!type) return [];
    const held = (usage: Usage, written: TypeNode = type): Use[] => [
      this.writtenUse(scope, usage, written, node),
    ];
    const { language, likeHlsl } = scope.rules;
    if (language === 'wgsl') {
      if (specifiers.includes('uniform')) return held({ buffer: 'constant', rule: 'wgslUniform' });
      if (specifiers.includes('storage')) return held({ buffer: 'structured', rule: 'wgslStorage' });
      return specifiers.some((word) => /^(?:push_constant|immediate)$/.test(word))
        ? held({ buffer: 'push', rule: 'wgsl' })
        : [];
    }
    const target = 'target' in type ? type.target : undefined;
    if (language === 'metal') {
      const buffer = type.kind === 'pointerType' ? 'structured' : 'constant';
      return target && specifiers.some((word) => word === 'device' || word === 'constant')
        ? held({ buffer, rule: 'metal' }, target)
        : [];
    }
    if (!likeHlsl) return [];
    if (target)
      return type.kind === 'pointerType' ? held({ buffer: 'structured', rule: 'structured' }, target) : [];
    const core = coreOf(type);
    const name = core.kind === 'namedType' ? core.name : undefined;
    const constant: Usage = { buffer: isPush(attributes) ? 'push' : 'constant', ...this.signs };
    if (name && /^(?:ConstantBuffer|TextureBuffer|ParameterBlock)$/.test(name.name))
      return this.argumentUse(scope, constant, name, node);
    if (name?.name.endsWith('StructuredBuffer'))
      return this.argumentUse(scope, { buffer: 'structured', ...this.signs }, name, node);
    return isPush(attributes) || specifiers.includes('uniform') ? held(constant) : [];
  }

  private argumentUse(scope: Scope, usage: Usage, { templateArguments = [] }: Name, holder: Holder): Use[] {
    const [held, layout] = templateArguments.map(asTypeNode);
    const rule =
      layout?.kind === 'namedType' && Object.hasOwn(SLANG_RULES, layout.name.name)
        ? SLANG_RULES[layout.name.name]
        : undefined;
    return held ? [this.writtenUse(scope, { ...usage, rule }, held, holder)] : [];
  }

  private writtenUse(scope: Scope, usage: Usage, node: TypeNode, holder: Holder): Use {
    const use = this.use(scope, usage, declaredType(this.describer, scope, node), holder);
    let core = coreOf(node);
    while (core.kind === 'namedType' && core.name.name === 'array' && core.name.templateArguments?.length)
      core = coreOf(asTypeNode(core.name.templateArguments[0]) ?? namedTypeOf({ ...core.name, name: '' }));
    // Shaders are often joined as text, so its struct may be in a file that this one doesn't name.
    const isMissing = !use.structs.length && scope.type(core).kind === 'unknown';
    return isMissing && core.kind === 'namedType' ? { ...use, structs: [undefinedId(core.name.name)] } : use;
  }

  private use(scope: Scope, usage: Usage, type: DeclaredType, { name, site, attributes }: Holder): Use {
    const [group, binding] = ['group', 'binding'].map((word) => {
      const argument = attributes.find((attribute) => attribute.name === word)?.args.at(0);
      return argument && scope.count(argument);
    });
    const structs = structsWithin(type);
    const isList =
      usage.buffer === 'structured' && (scope.rules.likeHlsl || scope.rules.language === 'metal');
    const arrays = [type, ...structs.flatMap(({ members }) => members.map((member) => member.type))].filter(
      (each) => each.kind === 'array' || (each === type && isList),
    );
    return {
      usage,
      type,
      structs: structs.map(({ id }) => id),
      repeated: arrays.map(withoutArrays).flatMap((each) => (each.kind === 'struct' ? each.id : [])),
      site: name?.site ?? site,
      name: name?.name ?? '',
      binding: binding === undefined ? undefined : { group, binding },
    };
  }
}

type Holder = Pick<Declarator, 'name' | 'site' | 'attributes'>;
