import { isOwn } from '../../infer/graph';
import { declaredBy } from '../../program/script/declarations';
import { declaratorsOf, keyOf, memberName, namesIn } from '../../program/script/forms';
import { Units } from '../../program/script/units';
import { LIMITS, tooDeep } from '../../syntax/limits';
import type { Unit } from '../../syntax/outline';
import { bare, type Node } from '../../syntax/script/node';
import type { Module } from '../../workspace/module';

/** A call of a method or a function, or a `new`. */
export interface Call {
  readonly node: Node;
  readonly name: string;
  readonly object?: Node;
  readonly args: readonly Node[];
}

export function callOf(node: Node | undefined): Call | undefined {
  if (node?.kind !== 'CallExpression' && node?.kind !== 'NewExpression') return undefined;
  const callee = node.expressions.at(0) && bare(node.expressions[0]);
  const method = callee && memberName(callee);
  const args = node.child('ArgList')?.parts ?? [];
  return callee && { node, name: (method ?? callee).text, object: method && callee.expressions[0], args };
}

/** Follows a script's names to the expressions that they stand for. It parses only the units that have a name. */
export class ScriptCode {
  private readonly units: Units;
  private readonly nodes = new Map<Unit, readonly Node[]>();
  private readonly parents = new Map<Node, Node>();
  private readonly values = new Map<Node, Node>();

  constructor(readonly module: Module) {
    this.units = new Units(module.source, module.outline);
  }

  private nodesIn(unit: Unit): readonly Node[] {
    if (!this.nodes.has(unit)) {
      const all = [...this.units.parse(unit).nodes];
      for (const node of all)
        for (const child of node.children) {
          this.parents.set(child, node);
          all.push(child);
        }
      this.nodes.set(unit, all);
    }
    return this.nodes.get(unit)!;
  }

  /** All the nodes of the units that have a name. */
  near(name: string): Node[] {
    return this.units.mentioning(name).flatMap((unit) => this.nodesIn(unit));
  }

  everyNode(): Node[] {
    return this.module.outline.units.flatMap((unit) => this.nodesIn(unit));
  }

  calls(name: string): Call[] {
    return this.near(name).flatMap((node) => (callOf(node)?.name === name ? callOf(node)! : []));
  }

  /** The variable's name in its declaration. */
  private declarationOf(use: Node): Node | undefined {
    const { text } = use;
    for (let around = this.parents.get(use); around; around = this.parents.get(around)) {
      const declared = around.children.flatMap((child) =>
        child.kind === 'ParamList' || /^For\w*Spec$/.test(child.kind)
          ? child.children
              .flatMap((each) => (each.kind === 'VariableDeclaration' ? each.children : each))
              .flatMap(namesIn)
          : child.isStatement
            ? declaredBy(child).map(({ name }) => name)
            : namesIn(child),
      );
      const found = declared.find((name) => name.text === text);
      if (found) return found;
    }
    const tops = this.units
      .declaring(text)
      .flatMap((unit) => this.nodesIn(unit).filter((node) => !this.parents.has(node)));
    return tops.flatMap(declaredBy).find(({ name }) => name.text === text)?.name;
  }

  private assignedTo(name: string, isTarget: (node: Node) => boolean): (Node | undefined)[] {
    return this.near(name).flatMap((node) => {
      const [target, value] = node.expressions;
      const changes =
        /^(?:Assignment|Postfix)Expression$/.test(node.kind) ||
        (node.kind === 'UnaryExpression' && /^(?:\+\+|--)/.test(node.text));
      if (!changes || !target || node.children.at(1)?.text === '!' || !isTarget(target)) return [];
      return [node.child('Equals') && value];
    });
  }

  /** Every value that a variable or a field of `this` is given. One that can't be told is undefined. */
  private valuesOf(node: Node): (Node | undefined)[] {
    if (node.kind === 'VariableName' || node.kind === 'PropertyDefinition') {
      const name = this.declarationOf(node);
      const holder = name && this.parents.get(name);
      if (holder?.kind !== 'VariableDeclaration') return [];
      const first = declaratorsOf(holder).find(({ target }) => target === name)?.value;
      const isSame = (target: Node): boolean =>
        target.text === node.text && this.declarationOf(target) === name;
      return [
        ...(first ? [first] : []),
        ...(holder.child('const') ? [] : this.assignedTo(node.text, isSame)),
      ];
    }
    const key = memberName(node)?.text;
    const [object] = node.expressions;
    if (!key) return [];
    const isField = (target: Node): boolean => memberName(target)?.text === key;
    if (object.text !== 'this')
      return this.assignedTo(key, isField).length ? [] : [this.property(object, key)];
    const owner = (inner: Node): Unit => this.units.headerOf(this.module.unitAt(inner.start));
    const fields = this.near(key).filter(
      (each) =>
        each.kind === 'PropertyDeclaration' && keyOf(each).name === key && owner(each) === owner(node),
    );
    const isOwnField = (target: Node): boolean =>
      isField(target) && (target.expressions[0].text !== 'this' || owner(target) === owner(node));
    return [...fields.flatMap((field) => field.after('Equals') ?? []), ...this.assignedTo(key, isOwnField)];
  }

  /** What an expression stands for: the only value that its name is ever given, or else itself. */
  resolve(written: Node, depth: number = 0): Node {
    if (depth > LIMITS.nesting) throw tooDeep();
    const node = bare(written);
    if (!this.values.has(node)) {
      this.values.set(node, node);
      const given = this.valuesOf(node).filter((value) => !/^(?:null|undefined)!?$/.test(value?.text ?? ''));
      const awaited = node.kind === 'AwaitExpression' ? node.expressions.at(0) : undefined;
      const only = awaited ?? (given.length === 1 ? given[0] : undefined);
      if (only) this.values.set(node, this.resolve(only, depth + 1));
    }
    return this.values.get(node)!;
  }

  propertyNode(object: Node | undefined, name: string): Node | undefined {
    const node = object && this.resolve(object);
    const last =
      node?.kind === 'ObjectExpression'
        ? node.parts.findLast((part) => part.child('Spread') ?? keyOf(part).name === name)
        : undefined;
    return last?.child('Spread') ? undefined : last;
  }

  /** The value that an object literal gives to a property. */
  property(object: Node | undefined, name: string): Node | undefined {
    const property = this.propertyNode(object, name);
    return (
      property && (property.after(':') ?? (property.children.length === 1 ? property.children[0] : undefined))
    );
  }

  /** The items of an array literal, if it has no spread. */
  items(array: Node | undefined): Node[] | undefined {
    const node = array && this.resolve(array);
    return node?.kind === 'ArrayExpression' && !node.child('Spread') ? node.expressions : undefined;
  }

  text(written: Node | undefined): string | undefined {
    const node = written && this.resolve(written);
    return node?.kind === 'String' || (node?.kind === 'TemplateString' && !node.child('Interpolation'))
      ? node.text.slice(1, -1)
      : undefined;
  }

  /** The number that running gives an expression, each time that it is reached. */
  traced(node: Node): number | undefined {
    const { module } = this;
    const routine = module.routinesAround(node).at(0);
    const terms = (routine && module.factsOf(routine)?.trace.terms) ?? [];
    const own = terms.filter(
      (term) =>
        term.site.start === node.start &&
        term.site.end === node.end &&
        term.site.file === module.source &&
        isOwn(term),
    );
    const value = own.at(0)?.value;
    return value !== undefined && own.every((term) => term.value === value) ? Number(value) : undefined;
  }

  /** The type that a parameter or a variable is declared with. */
  annotation(use: Node): string | undefined {
    const name = use.kind === 'VariableName' ? this.declarationOf(use) : undefined;
    const siblings = (name && this.parents.get(name)?.children) ?? [];
    const next = siblings.at(siblings.indexOf(name!) + 1);
    return next?.kind === 'TypeAnnotation' ? next.text : undefined;
  }

  parentOf(node: Node): Node | undefined {
    return this.parents.get(node);
  }
}

const known = new WeakMap<Module, ScriptCode>();

export function scriptCodeOf(module: Module): ScriptCode {
  return known.get(module) ?? known.set(module, new ScriptCode(module)).get(module)!;
}
