import { readLiteral, type Literal } from '../../syntax/literal';
import type { NumberNode } from '../../syntax/tree';
import { reportWideLiteral } from '../faults/wgsl';
import { Origin } from '../values/origin';
import { constant, type Scalar } from '../values/value';
import type { Module } from './module';

/** A module's literals. Each integer has one value and one origin, however often its code is run. */
export class Literals {
  readonly origins: Origin[] = [];
  private readonly byPlace = new Map<number, Scalar>();
  private readonly byText = new Map<string, Literal>();

  constructor(private readonly module: Module) {}

  read(text: string): Literal {
    let literal = this.byText.get(text);
    if (!literal) {
      literal = this.module.context.readLiteral?.(text) ?? readLiteral(text, this.module.language);
      this.byText.set(text, literal);
    }
    return literal;
  }

  /** Undefined if the language rejects it. */
  at(node: NumberNode): Scalar | undefined {
    const { module } = this;
    const literal = this.read(node.text);
    if ('error' in literal) {
      if (literal.tooWide && module.language === 'wgsl') reportWideLiteral(module, node, literal.error);
      return undefined;
    }
    if (typeof literal.value === 'number') return constant(literal.value, literal.type, node);
    let value = this.byPlace.get(node.start);
    if (value) return value;
    this.byPlace.set(node.start, (value = constant(literal.value, literal.type, node)));
    value.origin = new Origin(module, node, 'literal', value);
    value.origin.bitwise =
      Math.abs(value.max) > 2 ** 24 || (node.text.length > 2 && /^0[xb]/i.test(node.text));
    this.origins.push(value.origin);
    return value;
  }
}
