import type { Name, TypeNode } from '../../syntax/cfamily/tree';
import { glslDialectOf } from '../../syntax/glslDialect';
import { textOf, type Site } from '../../syntax/source';
import { namedType } from '../../syntax/typeNames';
import { LOWP, MEDIUMP, precisionOfType, type Precision, type Qualified } from '../precision';
import { lazy, type Scope } from './scope';
import { coreOf } from './typeNodes';

// The precision that a declaration asks for, by a qualifier, a default or its type's name.

interface Declared {
  readonly site: Site;
  readonly specifiers: readonly string[];
}

const QUALIFIER = /\b(?:low|medium|high)p\b/;
const SAMPLER = /^[iu]?(?:sampler|texture|image)/;

function qualified(name: string, word: Site | undefined, type: Site): Precision | undefined {
  const { target } = glslDialectOf(type.file);
  if (name === 'highp' || target === 'desktop') return undefined;
  // Vulkan has one relaxed precision.
  return { ...(name === 'lowp' && target !== 'vulkan' ? LOWP : MEDIUMP), name, word, type };
}

/** The type that a `precision` statement must name to apply to this one. */
function familyOf(name: string): string | undefined {
  if (SAMPLER.test(name)) return name;
  if (/^mat[234]/.test(name)) return 'float';
  const scalar = namedType(name)?.scalar;
  return scalar?.width === 32 && scalar.kind !== 'bool' ? scalar.kind : undefined;
}

/** The qualifier that is the default at a place. Where an `#if` leaves that open, it is the highest. */
function defaultAt(scope: Scope, family: string, { file, start }: Site): Name | undefined {
  const declares = `precision ${family}`;
  const precedes = ({ site }: Name): boolean => site.file !== file || site.start < start;
  for (let outer: Scope | undefined = scope; outer; outer = outer.parent) {
    const local = outer.usings?.findLast((node) => node.declares === declares && precedes(node.target));
    if (local) return local.target;
  }
  const statements = scope.lowering.host
    .declaring(declares)
    .flatMap(({ node, conditions }) =>
      node.kind === 'using' && precedes(node.target) ? { word: node.target, sure: !conditions.length } : [],
    );
  const lastSure = statements.findLastIndex(({ sure }) => sure);
  const possible = statements.slice(Math.max(lastSure, 0)).map(({ word }) => word);
  return ['highp', 'mediump', 'lowp'].flatMap((level) => possible.filter(({ name }) => name === level)).at(0);
}

/** With no default for floats in sight, a prologue that we can't see sets the defaults. */
function predeclared(scope: Scope, family: string, type: Site): Precision | undefined {
  const { target, fragment } = glslDialectOf(type.file);
  if (target !== 'es' || !defaultAt(scope, 'float', type)) return undefined;
  if (family === 'int') return fragment ? { ...MEDIUMP, type } : undefined;
  // Nearly every shader computes with these samples past 2, and devices give them as halves.
  return /^sampler(?:2D|Cube)$/.test(family) ? { ...MEDIUMP, name: 'lowp', type } : undefined;
}

function inGlsl(
  scope: Scope,
  { site, specifiers }: Declared,
  { name, site: type }: Name,
): Precision | undefined {
  const family = familyOf(name);
  if (!family) return undefined;
  const own = specifiers.find((word) => QUALIFIER.test(word));
  if (own) {
    const found = QUALIFIER.exec(textOf({ ...site, end: type.start }));
    const start = site.start + (found?.index ?? 0);
    // A macro may stand for the word, and then there is none to change.
    return found
      ? qualified(own, { file: site.file, start, end: start + own.length }, type)
      : qualified(own, { ...type, expansion: type }, type);
  }
  const word = defaultAt(scope, family, type);
  return word ? qualified(word.name, word.site, type) : predeclared(scope, family, type);
}

/** A texture or a buffer has the precision of its elements. */
function inHlsl({ name, site, templateArguments }: Name): Precision | undefined {
  const [element] = templateArguments ?? [];
  if (element) return element.kind === 'namedType' ? inHlsl(element.name) : undefined;
  const precision = precisionOfType(name);
  return (
    precision && { ...precision, word: { ...site, end: site.start + precision.name.length }, type: site }
  );
}

/** It is worked out only when asked for. */
export function declaredPrecision(
  scope: Scope,
  node: Declared | undefined,
  type: TypeNode | undefined,
): Qualified['precision'] {
  const { language } = scope.rules;
  const core = (language === 'glsl' || language === 'hlsl') && node && type ? coreOf(type) : undefined;
  if (core?.kind !== 'namedType') return undefined;
  return lazy(
    () => (language === 'glsl' ? inGlsl(scope, node!, core.name) : inHlsl(core.name)),
    () => undefined,
  );
}
