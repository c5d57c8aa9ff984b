import type { Expression as Node } from '../../syntax/cfamily/tree';
import { implicitAt, type Site } from '../../syntax/source';
import type { Expression, Statement } from '../operations';
import { UNKNOWN } from '../types';
import { opaque, sequence } from './build';
import { useVariables } from './alternatives';
import { declareFunction } from './functions';
import { lookUp } from './lookup';
import { closureOf } from './names';
import type { Meaning, Scope } from './scope';
import { bindLocal, declareLocal } from './variables';

/** A lambda is lowered at once, while the names round it are those that it sees. */
export function lowerLambda(
  outer: Scope,
  { captures, declared, definition, site }: Extract<Node, { kind: 'lambda' }>,
): Expression {
  if (!definition.body) return opaque('this lambda could not be read', 'anything', [], UNKNOWN, site);
  const own = outer.child({ names: new Map(), configured: false });
  const steps: Statement[] = declared.flatMap((node) => declareLocal(own, node));
  const meaningsOf = (name: string, at: Site): readonly Meaning[] => {
    const written = { kind: 'name', name, qualifiers: [], site: at } as const;
    const meanings = lookUp(outer, written);
    const entity = meanings.at(0)?.entity;
    if (entity?.kind !== 'variable' || entity.variable.storage !== 'local') return [];
    const byValue = captures.includes(name) || (captures.includes('=') && !captures.includes(`&${name}`));
    if (!byValue || (entity.variable.fixed && !entity.reference)) return meanings;
    const copy = { kind: 'variable', name: written, site: at, specifiers: [], attributes: [] } as const;
    steps.push(bindLocal(own, copy, useVariables(outer, meanings, name, at), undefined));
    return own.own(name);
  };
  // Each name is looked up once, so that later instances of a generic lambda see what the first saw.
  const seen = new Map(own.names);
  const search = (name: string): readonly Meaning[] => {
    if (!seen.has(name)) seen.set(name, [...meaningsOf(name, implicitAt(site))]);
    return seen.get(name)!;
  };
  const entity = declareFunction(outer.child({ search }), definition);
  const routine = entity.instance().routine!;
  routine.body();
  outer.frame.nested.push(routine);
  return sequence(steps, closureOf(outer, entity, site));
}
