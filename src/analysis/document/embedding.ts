import { embeddedShader } from '../../syntax/embedded';
import { readLiteral } from '../../syntax/literal';
import type { NameNode, StringNode } from '../../syntax/tree';
import type { Evaluation } from '../evaluator/evaluation';
import { nameLiterals } from '../evaluator/variables';
import { constant, type Value } from '../values/value';
import { Module } from './module';

/** A script's string, which may turn out to hold a shader. */
export class ScriptString {
  private made = false;
  private module: Module | undefined;

  constructor(
    private readonly host: Module,
    readonly node: StringNode,
    readonly holes: readonly Value[],
  ) {}

  shader(): Module | undefined {
    if (this.made) return this.module;
    this.made = true;
    const { host, node } = this;
    const shader = embeddedShader(host.source, node);
    if (shader)
      this.module = new Module(host.context, shader, {
        base: node.start,
        source: host.source.slice(node.start, node.end),
        string: this,
      });
    return this.module;
  }
}

export function noteString(run: Evaluation, node: StringNode, holes: readonly Value[]): void {
  const { module } = run;
  node.holes.forEach(({ start }, index) => {
    const attribute =
      !node.pieces.length && /([\w-]+)=$/.exec(run.text({ start: Math.max(0, start - 40), end: start + 1 }));
    if (attribute) nameLiterals(holes[index], attribute[1]);
  });
  if (
    run.language === 'script' &&
    run.general &&
    node.pieces.length &&
    node.end - node.start >= 12 &&
    !module.strings.has(node.start)
  ) {
    module.strings.set(node.start, new ScriptString(module, node, holes));
  }
}

/** What `${NAME}` or `${NAME}u` stands for, when the script's value is a known number. */
export function holeValue(run: Evaluation, node: NameNode): Value | undefined {
  const { string, base } = run.module;
  const index =
    string && node.name[0] === '$'
      ? string.node.holes.findIndex(
          ({ start }) => start === base + node.start + (run.text(node).startsWith('0x') ? 2 : 0),
        )
      : -1;
  const value = index < 0 ? undefined : string!.holes[index];
  if (value?.kind !== 'scalar' || value.known === undefined) return undefined;
  const suffix = node.name.slice(string!.node.holes[index].end - base - node.start);
  const literal = /^[a-z]{0,2}$/i.test(suffix)
    ? readLiteral(`${value.known}${suffix}`, run.language)
    : undefined;
  return literal && 'value' in literal
    ? Object.assign(constant(literal.value, literal.type, node), { origin: value.origin })
    : undefined;
}
