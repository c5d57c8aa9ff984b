import type { LoweredTranslation } from '../program/cfamily/program';
import type { Struct } from '../program/cfamily/scope';
import { structAlone } from '../program/cfamily/structs';
import type { Statement, StructNode, TopLevel } from '../syntax/cfamily/tree';
import { contains } from '../syntax/source';
import type { Module } from '../workspace/module';

const BLOCK = /^([ \t]*CBUFFER_START\s*\(\s*)(\w+)\s*\)([^]*?)^[ \t]*CBUFFER_END\b/gm;

/** A statement inside the `#if`s that it has beyond the first `shared`. */
function configured({ node, conditions }: TopLevel, shared: number): Statement {
  return conditions.slice(shared).reduceRight<Statement>(
    (inner, { key, holds }) => ({
      kind: 'configured',
      site: node.site,
      key,
      whenTrue: holds ? [inner] : [],
      whenFalse: holds ? [] : [inner],
    }),
    node,
  );
}

/** Unity's `CBUFFER_START(name) … CBUFFER_END`. The macros come with the engine, so the parser sees loose globals. */
export function unityBlocks({ source, outline }: Module, program: LoweredTranslation): Struct[] {
  const { text, language } = source;
  if (language !== 'hlsl' || !text.includes('CBUFFER_END')) return [];
  return [...text.matchAll(BLOCK)].flatMap(({ index, 0: whole, 1: opening, 2: name, 3: body }) => {
    const site = { file: source, start: index, end: index + whole.length };
    const first = index + whole.lastIndexOf(body);
    const tops = outline.units
      .filter(({ start, end }) => start < site.end && end > site.start)
      .flatMap((unit) => program.topsIn(unit));
    const opener = tops.find(({ node }) => node.kind === 'call' && contains(site, node.site));
    if (!opener) return [];
    const inside = tops.filter(({ node }) =>
      contains({ start: first, end: first + body.length }, node.site.expansion ?? node.site),
    );
    const start = index + opening.length;
    const node: StructNode = {
      kind: 'struct',
      keyword: 'block',
      site,
      name: { kind: 'name', name, qualifiers: [], site: { file: source, start, end: start + name.length } },
      specifiers: ['cbuffer'],
      attributes: [],
      bases: [],
      members: inside.map((top) => configured(top, opener.conditions.length)),
    };
    return structAlone(program.lowering.host.scopeOf(opener), node);
  });
}
