import { variablesOf } from '../program/effects';
import type { Expression, Routine, Statement, Variable } from '../program/operations';
import { isScalar, UNKNOWN, type Type } from '../program/types';
import { tooDeep } from '../syntax/limits';
import { BOOL, intType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import { newCell, runCall, runOpaque } from './calls';
import type { Globals } from './globals';
import { withinBitField } from './holders';
import { lanewise, runLibrary } from './library';
import { RUN_LIMITS } from './limits';
import { runLoop, runSwitch } from './loops';
import { findCell, Machine } from './machine';
import { labelAt } from './naming';
import { addressOf, copyBytes, load, locate, pointerRanks, store } from './places';
import { runDynamic, snapshotOfHandle } from './script/dynamic';
import { assume, construct, runCoding, reinterpret } from './shapes';
import type { Label, Term } from './terms';
import type { Snapshot, Trace } from './trace';
import { NOTHING, termsIn, type Cell, type Closure, type Handle, type Scope, type Value } from './values';

type Chained = Extract<Expression, { op: 'primitive' | 'dynamic' }>;
type Unchained = Exclude<Expression, { op: Chained['op'] }>;

function isChained(expression: Expression | undefined): expression is Chained {
  return expression?.op === 'primitive' || expression?.op === 'dynamic';
}

/** Runs the program form. On constants it is exact, and on anything else it records how each value is made. */
export class Interpreter extends Machine {
  readonly exports: Trace['exports'][number][] = [];
  private readonly pureResults = new Map<string, Value>();
  private readonly configurations = new Map<string, Term>();

  constructor(private readonly globals: Globals) {
    super();
  }

  outerCell(variable: Variable): Cell {
    return this.globals.cellOf(variable, () =>
      Object.assign(new Interpreter(this.globals), { depth: this.depth }),
    );
  }

  call(callee: Routine | Closure, args: readonly Value[], site: Site, type: Type = UNKNOWN): Value {
    return runCall(this, callee, args, site, type);
  }

  snapshotOfHandle(handle: Handle): Snapshot {
    return snapshotOfHandle(this, handle);
  }

  private step(): void {
    this.charge(1);
    if (this.exactSince === undefined && (this.frame || this.passes > 1)) this.followedSteps++;
  }

  evaluate(expression: Expression): Value {
    if (++this.depth > RUN_LIMITS.depth) throw tooDeep();
    this.step();
    const value = isChained(expression) ? this.evaluateChain(expression) : this.evaluateOne(expression);
    this.depth--;
    return value;
  }

  /** `a | b | c | …` nests as deep as it is long, so first operands are gathered in a loop. */
  private evaluateChain(last: Chained): Value {
    const chain = [last];
    for (let first: Expression | undefined = last.operands[0]; isChained(first); first = first.operands[0])
      chain.push(first);
    let value: Value | undefined;
    for (let index = chain.length - 1; index >= 0; index--) {
      const link = chain[index];
      const first = value;
      const operands = link.operands.map((operand, at) => (at === 0 && first) || this.evaluate(operand));
      this.step();
      if (link.op === 'dynamic') value = runDynamic(this, link, operands);
      else if (link.operands[0].type.kind === 'pointer') value = this.onPointers(link, operands);
      else {
        const { name, type, site, edge } = link;
        const typed = operands.map((operand, at) =>
          operand.kind === 'unknown' ? assume(this, operand, link.operands[at].type, true, site) : operand,
        );
        value = lanewise(this, type, typed, site, (lanes, scalar) =>
          this.apply(name, scalar, lanes, site, edge),
        );
      }
    }
    return value!;
  }

  /** A comparison or a difference of two pointers. */
  private onPointers({ name, type, site, operands }: Chained & { op: 'primitive' }, [a, b]: Value[]): Value {
    const ranks = a.kind === 'pointer' && operands[1].op === 'zero' ? [1n, 0n] : pointerRanks(a, b);
    if (!ranks || !isScalar(type)) return this.unknown(type, { reason: 'the addresses are not known', site });
    const terms = ranks.map((rank) => this.supplied(rank, intType(64, true), site));
    return this.apply(name, type, terms, site);
  }

  private test(expression: Expression): Term {
    return this.scalar(this.evaluate(expression), BOOL, expression.site);
  }

  private evaluateOne(expression: Unchained): Value {
    const { type, site } = expression;
    switch (expression.op) {
      case 'constant':
        return this.constant(expression.value, expression.type, site);
      case 'load': {
        const location = locate(this, expression.place);
        const value = withinBitField(this, load(this, location, type, site), expression.place);
        return this.noteVector(this.labelled(value, site, labelAt('read', expression.place, location)), site);
      }
      case 'store': {
        const value = this.evaluate(expression.value);
        const location = locate(this, expression.place);
        const stored = this.named(
          value,
          expression.value,
          expression.place.site,
          labelAt('write', expression.place, location),
        );
        store(this, location, stored, site);
        return stored;
      }
      case 'address':
        return addressOf(this, locate(this, expression.place), expression.place.type, site);
      case 'choose': {
        const { test, whenTrue, whenFalse } = expression;
        return this.branch(
          this.test(test),
          () => this.evaluate(whenTrue),
          () => this.evaluate(whenFalse),
          site,
        );
      }
      case 'configuration': {
        const { key } = expression;
        if (!this.configurations.has(key))
          this.configurations.set(
            key,
            this.input(BOOL, { reason: `it depends on #if ${key}`, site, configuration: key }),
          );
        return this.configurations.get(key)!;
      }
      case 'sequence':
        this.execute(expression.steps);
        return this.evaluate(expression.result);
      case 'named': {
        const { name, operand, takesArguments } = expression;
        return this.noteVector(
          this.labelled(this.evaluate(operand), site, {
            how: takesArguments ? 'result' : 'macro',
            name,
            fixed: true,
          }),
          site,
        );
      }
      case 'closure':
        return this.close(expression.routine);
      case 'assume':
        return assume(this, this.evaluate(expression.operand), type, expression.guessed, site);
      case 'encode':
      case 'decode':
        return runCoding(this, expression, this.evaluate(expression.operand));
      case 'reinterpret':
        return reinterpret(this, expression, this.evaluate(expression.operand));
      case 'zero':
        return construct(this, type, [], site);
      default:
        return this.combine(
          expression,
          expression.operands.map((operand) => this.evaluate(operand)),
        );
    }
  }

  private combine(expression: Extract<Unchained, { operands: unknown }>, operands: Value[]): Value {
    const { type, site } = expression;
    switch (expression.op) {
      case 'construct':
        return this.noteVector(construct(this, type, operands, site), site);
      case 'library':
        return runLibrary(this, expression.name, operands, type, site);
      case 'copyBytes':
        copyBytes(this, operands, expression.name, site);
        return operands[0];
      case 'call':
        return this.call(expression.callee, operands, site, type);
      case 'invoke': {
        const [callee, ...args] = operands;
        if (callee.kind === 'closure')
          return this.call({ ...callee, routine: expression.instance ?? callee.routine }, args, site, type);
        return runOpaque(
          this,
          { reason: 'the function that is called is not known', effects: 'anything', type, site },
          operands,
        );
      }
      case 'text':
        if (!this.frame) this.texts.push({ operation: expression, holes: operands });
        return this.unknown(type, { reason: 'strings are not followed', site });
      case 'opaque':
        return runOpaque(this, expression, operands, this.pureResults);
    }
  }

  private close(routine: Routine): Closure {
    for (let scope: Scope | undefined = this.scope; scope && !scope.captured; scope = scope.outer)
      scope.captured = true;
    for (const variable of this.scope.cells.size || this.scope.outer ? variablesOf(routine).changed : []) {
      const cell = findCell(variable, this.scope);
      if (cell) cell.addressed = true;
    }
    return { kind: 'closure', routine, scope: this.scope };
  }

  private noteVector(value: Value, site: Site): Value {
    if (
      value.kind === 'aggregate' &&
      value.type.kind === 'vector' &&
      !this.frame &&
      value.parts.every((lane) => (lane as Term).value !== undefined)
    )
      this.lists.push({ kind: 'vector', site, terms: value.parts as Term[] });
    return value;
  }

  /** A value as it is stored under a name. A table's entries are too many to copy, so it is noted whole. */
  private named(value: Value, from: Expression, site: Site, label: Label): Value {
    const made = !this.frame && from.op !== 'load' && from.op !== 'call';
    const cell =
      value.kind === 'pointer' ? value.cell : value.kind === 'handle' ? value.cells?.at(0) : undefined;
    const content = made && cell?.lifetime === 'heap' ? this.read(cell) : value;
    if (
      made &&
      (content.kind === 'bytes' ||
        (content.kind === 'aggregate' && content.type.kind !== 'vector' && content.type.kind !== 'struct'))
    ) {
      const terms = termsIn(content);
      this.charge(terms.length >> 2);
      this.lists.push({ kind: 'table', site: from.site, name: label.name, terms });
    }
    return this.labelled(value, site, label);
  }

  private declare(variable: Variable, expression: Expression | undefined): void {
    const { name, type, site, storage, fixed } = variable;
    const value = expression
      ? this.named(this.evaluate(expression), expression, site, {
          how: 'write',
          name: name || undefined,
          fixed,
          holder: name ? variable : undefined,
        })
      : this.unknown(type, { reason: `${name || 'this'} has no value yet`, site, name, unset: true });
    if (storage !== 'local') {
      if (expression && !this.frame) this.exports.push({ name, value });
      if (!expression || storage !== 'private') return;
      const cell = this.outerCell(variable);
      this.write(cell, value);
      if (cell.holdsChanging) this.escape(value);
      return;
    }
    let scope = this.scope;
    while (!scope.call && !scope.cells.has(variable) && scope.outer) scope = scope.outer;
    const cell = scope.cells.get(variable);
    if (cell) this.write(cell, value);
    else newCell(this, { variable }, scope, value).addressed = scope.captured && !fixed;
  }

  execute(statements: readonly Statement[]): void {
    if (++this.depth > RUN_LIMITS.depth) throw tooDeep();
    for (const statement of statements) {
      if (this.state.ended) break;
      this.step();
      this.executeOne(statement);
    }
    this.depth--;
  }

  private executeOne(statement: Statement): void {
    switch (statement.op) {
      case 'declare':
        return this.declare(statement.variable, statement.value);
      case 'if': {
        const { test, whenTrue, whenFalse } = statement;
        this.branch(
          this.test(test),
          () => this.execute(whenTrue),
          () => this.execute(whenFalse),
          test.site,
        );
        return;
      }
      case 'block':
        return this.block(statement);
      case 'loop':
        return runLoop(this, statement);
      case 'switch':
        return runSwitch(this, statement);
      case 'break':
      case 'continue':
        return this.jump(statement.op, statement.label);
      case 'return': {
        const value = statement.value ? this.evaluate(statement.value) : NOTHING;
        if (!this.frame) this.use(value, implicitAt(statement.site), { how: 'returned' });
        return this.jump('return', undefined, value);
      }
      case 'halt':
        return this.halt(statement);
      default:
        this.evaluate(statement);
    }
  }

  private block({ label, variables, body }: Statement & { op: 'block' }): void {
    const outer = this.scope;
    const mark = this.mark();
    if (variables.length) this.scope = { cells: new Map(), outer, captured: false };
    for (const variable of variables) {
      const { name, site, type } = variable;
      newCell(
        this,
        { variable },
        this.scope,
        this.unknown(type, { reason: `${name} has no value yet`, site, name, unset: true }),
      );
    }
    this.execute(body);
    const site = this.jumps.at(-1)?.state.guard?.test.site ?? this.guard?.test.site;
    // With no test on any path there is one path at most, and nothing to place.
    if (label) this.land(mark, 'break', label, site!);
    this.scope = outer;
  }
}
