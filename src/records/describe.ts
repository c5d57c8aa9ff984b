import { flattened } from '../program/cfamily/alternatives';
import { anonymousIn, isStatic, packingOf } from '../program/cfamily/members';
import type { Scope, Struct } from '../program/cfamily/scope';
import type {
  Attribute,
  Condition,
  Declarator,
  Expression,
  Statement,
  StructNode,
  TypeNode,
} from '../syntax/cfamily/tree';
import type { Span } from '../syntax/language';
import { textOf, type Site } from '../syntax/source';
import type { Module } from '../workspace/module';
import {
  unknown,
  withoutArrays,
  type DeclaredMember,
  type DeclaredStruct,
  type DeclaredType,
  type Unknown,
} from './declared';
import { defaultsAt, librariesOf } from './dialect';
import type { Libraries } from './hostTypes';
import {
  isUnlikeC,
  isVirtual,
  looksHostOnly,
  matrixOrder,
  packOffset,
  unwrapped,
  writtenType,
} from './spelling';
import { place } from './place';
import { RULES } from './rules';
import { asTypeNode, declaredType, isResource, signatureOf, typeNameOf, type TypeContext } from './types';

// From a struct's tree to its declared members.

const ALIGN = /^(?:gnu::)?(?:align(?:as|ed)?|_Alignas|__align__|__aligned__)$/;

/** Where something is written in a struct's own text. What a macro declares is at the macro's use. */
export function spanIn({ site: home }: StructNode, site: Site): Span | undefined {
  const outer = home.expansion ?? home;
  const { file, start, end } = site.expansion ?? site;
  return file === outer.file ? { start, end } : undefined;
}

function sameData(a: DeclaredMember, b: DeclaredMember): boolean {
  const said = ({ name, type, alignment, size, offset, bits, rowMajor }: DeclaredMember): string =>
    JSON.stringify([name, signatureOf(type), alignment, size, offset, bits, rowMajor]);
  return said(a) === said(b);
}

/** Describes the structs of one module and of all that it includes. Each is described once. */
export class Describer implements TypeContext {
  private readonly described = new Map<Struct, DeclaredStruct>();
  private readonly open = new Set<Struct>();
  private knownLibraries: Libraries | undefined;

  constructor(private readonly module: Module) {}

  get libraries(): Libraries {
    return (this.knownLibraries ??= librariesOf(this.module));
  }

  struct(struct: Struct): DeclaredStruct | Unknown {
    if (this.open.has(struct)) return unknown(`${struct.type.name} contains itself`, { invalid: true });
    if (!this.described.has(struct)) this.described.set(struct, this.assuming(struct, []));
    return this.described.get(struct)!;
  }

  /** A struct as it is when these `#if`s go as stated. */
  assuming(struct: Struct, assumed: readonly Condition[]): DeclaredStruct {
    this.open.add(struct);
    try {
      return this.describe(struct, assumed);
    } finally {
      this.open.delete(struct);
    }
  }

  private describe(struct: Struct, assumed: readonly Condition[]): DeclaredStruct {
    const { node, scope, type } = struct;
    const all = flattened(node.members).map((each) => each.node);
    const attributes = unwrapped(node.attributes);
    const alignment = node.keyword === 'block' ? undefined : this.alignmentOf(scope, attributes);
    const hindrance = all.some(isVirtual)
      ? unknown(`${type.name} has virtual functions`)
      : typeof alignment === 'object' && alignment;
    const members = [
      ...(hindrance ? [{ name: '', typeName: '', type: hindrance }] : []),
      ...node.bases.flatMap((base) => this.base(scope, base)),
      ...this.members(struct, scope.under(assumed), node.members),
    ];
    const holdsHostOnly = members.some((each) => (withoutArrays(each.type) as DeclaredStruct).hostOnly);
    const { file } = node.site.expansion ?? node.site;
    const first = members.find(({ name }) => name)?.name;
    return {
      kind: 'struct',
      id: `${file.id} ${file.offset ?? ''} ${[...scope.namespaces, type.name || `{${first}}`].join('::')}`,
      file: file.id,
      name: type.name,
      form: node.keyword === 'class' ? 'struct' : node.keyword,
      members,
      alignment: typeof alignment === 'number' ? alignment : undefined,
      packing: scope.rules.likeC ? packingOf(node) : undefined,
      packedByAttribute: packingOf(node) !== node.packing,
      unordered: all.some(
        (each) => each.kind === 'variable' && each.attributes.some(({ name }) => name === 'packoffset'),
      ),
      hostOnly: scope.rules.language === 'cpp' && (holdsHostOnly || looksHostOnly(node)),
    };
  }

  private base(scope: Scope, node: TypeNode): DeclaredMember[] {
    const type = declaredType(this, scope.parent!, node);
    // What a Slang struct names after its colon is an interface, unless it has data.
    if (type.kind === 'struct' ? !type.members.length : scope.rules.language === 'slang') return [];
    const base = scope.lowering.structs.get(scope.parent!.type(node));
    return [{ name: '', type, typeName: typeNameOf(node), lendsTail: base && isUnlikeC(base.node) }];
  }

  private members(struct: Struct, scope: Scope, nodes: readonly Statement[]): DeclaredMember[] {
    return nodes.flatMap((node): DeclaredMember[] => {
      const span = spanIn(struct.node, node.site);
      switch (node.kind) {
        case 'variable': {
          const member = this.holdsData(struct, scope, node) ? this.member(struct, scope, node) : undefined;
          // In HLSL and Slang, a struct with only resources in it takes no bytes.
          const core = member && scope.rules.likeHlsl ? withoutArrays(member.type) : undefined;
          return member && (core?.kind !== 'struct' || core.members.length) ? [member] : [];
        }
        case 'configured':
          return this.branches(struct, scope, node);
        case 'struct': {
          if (!anonymousIn(struct.node).includes(node)) return [];
          const type = declaredType(this, scope, { kind: 'inlineType', declaration: node, site: node.site });
          return [{ name: '', type, typeName: node.keyword, declaration: span }];
        }
        // A macro that we can't expand may declare members.
        case 'unknown':
        case 'call':
        case 'name': {
          const why = `\`${textOf(node.site).slice(0, 40)}\` may declare members`;
          return [{ name: '', typeName: '', type: unknown(why, { configurable: true }), declaration: span }];
        }
        default:
          return [];
      }
    });
  }

  private holdsData({ node: owner }: Struct, scope: Scope, node: Declarator): boolean {
    const isApart = node.specifiers.some((word) => word === 'groupshared' || word === 'friend');
    const isConstant =
      scope.rules.language === 'metal' &&
      owner.keyword !== 'block' &&
      node.value &&
      node.specifiers.includes('constant');
    return !isStatic(node) && !isApart && !isConstant && !(node.type && isResource(scope, node.type));
  }

  /** The members of an `#if` that could go either way are known only as far as its branches agree. */
  private branches(struct: Struct, scope: Scope, node: Statement & { kind: 'configured' }): DeclaredMember[] {
    const { key, whenTrue, whenFalse } = node;
    const branch = (holds: boolean): DeclaredMember[] =>
      scope.lowering.deeper(() =>
        this.members(struct, scope.under([{ key, holds }]), holds ? whenTrue : whenFalse),
      );
    const settled = scope.conditions.find((each) => each.key === key);
    if (settled) return branch(settled.holds);
    const [first, second] = [branch(true), branch(false)];
    const differsAt = first.findIndex((member, index) => !second[index] || !sameData(member, second[index]));
    const shared = differsAt < 0 ? first.length : differsAt;
    if (shared === first.length && shared === second.length) return first;
    const type = unknown(`the members depend on \`#if ${key}\``, { configurable: true });
    return [
      ...first.slice(0, shared),
      { name: '', typeName: '', type },
      ...first.slice(shared),
      ...second.slice(shared),
    ];
  }

  /** The largest that any attribute asks for. `alignas` may name a type. */
  private alignmentOf(scope: Scope, attributes: readonly Attribute[]): number | Unknown | undefined {
    let most: number | undefined;
    for (const { name, args, site } of attributes) {
      if (!ALIGN.test(name)) continue;
      const named = args.length ? asTypeNode(args[0]) : undefined;
      const count = args.length ? (scope.count(args[0]) ?? (named && this.typeAlignment(scope, named))) : 16;
      if (!count || !Number.isInteger(Math.log2(count)))
        return unknown(`\`${textOf(site)}\` is not a known power of two`);
      most = Math.max(most ?? 1, count);
    }
    return most;
  }

  private typeAlignment(scope: Scope, node: TypeNode): number | undefined {
    const members = [{ name: 'only', typeName: '', type: declaredType(this, scope, node) }];
    const rule = scope.rules.language === 'metal' ? RULES.metal : RULES.itanium;
    const { shape, obstacle } = place(
      { kind: 'struct', id: '', file: '', name: '', form: 'struct', members },
      rule,
    );
    return obstacle ? undefined : shape.alignment;
  }

  private member({ node: owner }: Struct, scope: Scope, node: Declarator): DeclaredMember {
    const { language, likeHlsl } = scope.rules;
    const attributes = unwrapped(node.attributes);
    const typed = writtenType(node);
    const written = typed ? declaredType(this, scope, typed) : unknown('a member has no type');
    let hindrance: Unknown | undefined;
    const number = (expression: Expression | undefined, value: number | undefined): number | undefined => {
      if (expression && (value === undefined || value < 0))
        hindrance = unknown(`the value of \`${textOf(expression.site)}\` is not known`, {
          configurable: true,
        });
      return value;
    };
    const argumentOf = (pattern: RegExp): Expression | undefined =>
      attributes.find(({ name }) => pattern.test(name))?.args.at(0);
    const counted = (expression: Expression | undefined): number | undefined =>
      number(expression, expression && scope.count(expression));
    const inherited = owner.keyword === 'block' ? owner.attributes : [];
    const aligned = this.alignmentOf(scope, attributes) ?? this.alignmentOf(scope, inherited);
    const register = argumentOf(/^packoffset$/);
    const offset = register
      ? number(register, packOffset(register))
      : counted(argumentOf(/^(?:vk::)?offset$/));
    const size = language === 'wgsl' ? counted(argumentOf(/^size$/)) : undefined;
    const bits = counted(node.bits);
    const defaults =
      likeHlsl && withoutArrays(written).kind === 'matrix'
        ? defaultsAt(this.module, node.site, 'matrix')
        : [];
    // A macro that we don't know, such as `ALIGN16`, may move it.
    const macro = node.specifiers.find((word) => /align|packed/i.test(word));
    const type: DeclaredType =
      hindrance ??
      (typeof aligned === 'object'
        ? aligned
        : macro
          ? unknown(`${macro} has no definition`, { configurable: true })
          : written);
    const at = node.name?.site ?? node.site;
    return {
      name: node.name?.name ?? '',
      type,
      typeName: typed ? typeNameOf(typed, written) : '',
      span: spanIn(owner, at),
      file: (at.expansion ?? at).file.id,
      declaration: spanIn(owner, node.site),
      alignment:
        typeof aligned !== 'number'
          ? undefined
          : language === 'wgsl'
            ? { exact: aligned }
            : { least: aligned },
      size,
      offset,
      bits,
      rowMajor: matrixOrder([
        ...defaults,
        ...[...inherited, ...attributes].map(({ name }) => name),
        ...node.specifiers,
      ]),
      packed: attributes.some(({ name }) => /^(?:gnu::|__)?packed/.test(name)) && scope.rules.likeC,
      layout: this.module.commentAt(at.expansion ?? at)?.layout,
    };
  }
}
