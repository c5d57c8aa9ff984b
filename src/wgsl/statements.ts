import { effectsOf } from '../program/effects';
import type { Expression, LoopStatement, Statement, SwitchStatement } from '../program/operations';
import { BOOL, I32 } from '../syntax/scalarType';
import { braced, infix, prefixed, Untranslatable, type Code } from './code';
import { printEffect, printIf } from './expressions';
import { indexOf, NULL, outside, partAt, pathOf, withIndexes } from './locations';
import { declare, declareVar, indexCode, MOVED_POINTER } from './places';
import { isPlain } from './primitives';
import type { Printer } from './printer';

/** Whether the code after these statements never runs. */
export function jumps(statements: readonly Statement[]): boolean {
  return statements.some((each) =>
    each.op === 'block' ? jumps(each.body) : /^(?:break|continue|return)$/.test(each.op),
  );
}

function printBranch(printer: Printer, { test, whenTrue, whenFalse }: Statement & { op: 'if' }): void {
  const answer = printer.translation.constants.scalarOf(test);
  if (answer !== undefined) return printer.statements(answer ? whenTrue : whenFalse);
  const code = printer.value(test);
  const [first, second] = [whenTrue, whenFalse].map((side) => printer.branch(() => printer.statements(side)));
  printIf(printer, code, first, second);
}

function printLoop(printer: Printer, { test, testsLast, body, step }: LoopStatement): void {
  printer.impure = true;
  const mayRepeat = printer.helped('mayRepeat', [], BOOL);
  let goesOn: Code = mayRepeat;
  const testing = (): string[] =>
    printer.captured(() => {
      if (test) goesOn = infix('&&', [printer.value(test), mayRepeat], BOOL);
    });
  const before = testsLast ? [] : testing();
  // The step of a WGSL loop may use the variables of its body, so the two stand or fall together.
  let stepping: string[] = [];
  const lines = printer.branch(() => {
    printer.statements(body);
    stepping = printer.captured(() => printer.statements(step));
    if (testsLast) stepping.push(...testing());
  });
  const ends = prefixed('!', goesOn).text;
  if (testsLast)
    return printer.add(
      braced('loop', [...lines, ...braced('continuing', [...stepping, `break if ${ends};`])]),
    );
  if (!before.length && !stepping.length) return printer.add(braced(`while (${goesOn.text})`, lines));
  if (!before.length && stepping.length === 1 && stepping[0].endsWith(';'))
    return printer.add(braced(`for (; ${goesOn.text}; ${stepping[0].slice(0, -1)})`, lines));
  const continuing = stepping.length ? braced('continuing', stepping) : [];
  printer.add(braced('loop', [...before, `if (${ends}) { break; }`, ...lines, ...continuing]));
}

/** The subject and the labels of a switch whose tests each compare one integer with a different constant. */
function asLabels(printer: Printer, { cases }: SwitchStatement): [Code, string[][]] | undefined {
  const subjects: Code[] = [];
  const labelOf = (test: Expression): string | undefined => {
    if (test.op !== 'primitive' || test.name !== 'equal') return undefined;
    const [subject, label] = test.operands;
    const value = printer.translation.constants.scalarOf(label);
    if (value === undefined || label.type.kind !== 'int' || !isPlain(label.type)) return undefined;
    const lines = printer.captured(() => subjects.push(printer.value(subject)));
    return lines.length ? undefined : printer.literal(value, label.type).text;
  };
  const labels = cases.map(({ tests }) => tests.map(labelOf));
  const all = labels.flat();
  const fits = !all.includes(undefined) && new Set(all).size === all.length;
  return fits && new Set(subjects.map(({ text }) => text)).size === 1
    ? [subjects[0], labels as string[][]]
    : undefined;
}

/** Runs the tests of any other switch, and keeps the number of the first case that passes. */
function asNumbers(printer: Printer, { cases }: SwitchStatement): [Code, string[][]] {
  const { code } = declareVar(printer, 'start', I32, printer.signed(-1)).root;
  cases.forEach(({ tests }, at) => {
    for (const test of tests) {
      const lines = printer.branch(() =>
        printIf(printer, printer.value(test), [`${code.text} = ${at};`], []),
      );
      printer.add(braced(`if (${code.text} == -1)`, lines));
    }
  });
  return [code, cases.map((_, at) => [`${at}`])];
}

/** WGSL's cases never fall through, so each is followed by a copy of those that it runs on into. */
function printSwitch(printer: Printer, statement: SwitchStatement): void {
  const { cases } = statement;
  const [subject, labels] = asLabels(printer, statement) ?? asNumbers(printer, statement);
  const clauses = cases.flatMap(({ isDefault }, start) => {
    const selectors = isDefault ? [...labels[start], 'default'] : labels[start];
    if (!selectors.length) return [];
    const statements = cases.slice(start).flatMap(({ body }) => body);
    const { used } = effectsOf(statements);
    // C lets a case use a variable whose declaration it has jumped over.
    const skipped = cases
      .slice(0, start)
      .flatMap(({ body }) => body)
      .flatMap((each): Statement[] =>
        each.op === 'declare' && used.has(each.variable) ? [{ op: 'declare', variable: each.variable }] : [],
      );
    const lines = printer.branch(() => printer.statements([...skipped, ...statements]));
    const head = selectors[0] === 'default' ? 'default' : `case ${selectors.join(', ')}`;
    return braced(head, lines.at(-1) === 'break;' ? lines.slice(0, -1) : lines);
  });
  const rest = cases.some(({ isDefault }) => isDefault) ? [] : ['default {}'];
  printer.add(braced(`switch (${subject.text})`, [...clauses, ...rest]));
}

/** A function that returns a pointer must always point into the same array, or at the same thing. It returns the index. */
function returnPointer(printer: Printer, value: Expression): void {
  const target = printer.pointer(value);
  const index = indexOf(target);
  const array = index === undefined ? target : outside(target);
  withIndexes(array, () => {
    throw new Untranslatable(MOVED_POINTER);
  });
  const code = index === undefined ? undefined : indexCode(printer, index);
  const returned = code ? partAt(array, code) : target;
  const first = printer.returnsPointerTo ?? returned;
  if (
    target === NULL ||
    !target.root.outer ||
    first.root !== target.root ||
    pathOf(printer, first, false) !== pathOf(printer, returned, false)
  )
    throw new Untranslatable(MOVED_POINTER);
  printer.returnsPointerTo = returned;
  printer.lines.push(code ? `return ${code.text};` : 'return;');
}

function printReturn(printer: Printer, { value }: Statement & { op: 'return' }): void {
  const { returns } = printer;
  if (value && returns?.kind === 'pointer') return returnPointer(printer, value);
  if (returns)
    return void printer.lines.push(`return ${(value ? printer.value(value) : printer.made(returns)).text};`);
  if (value) printEffect(printer, value);
  printer.lines.push('return;');
}

export function printStatement(printer: Printer, statement: Statement): void {
  switch (statement.op) {
    case 'declare':
      return declare(printer, statement);
    case 'if':
      return printBranch(printer, statement);
    // Every variable of a function has a name of its own, so a block needs no braces.
    case 'block':
      return printer.statements(statement.body);
    case 'loop':
      return printLoop(printer, statement);
    case 'switch':
      return printSwitch(printer, statement);
    // In a C-like language a jump always leaves the innermost loop or switch, as it does in WGSL.
    case 'break':
    case 'continue':
      return void printer.lines.push(`${statement.op};`);
    case 'return':
      return printReturn(printer, statement);
    case 'halt':
      throw new Untranslatable(statement.reason, statement.site);
    default:
      return printEffect(printer, statement);
  }
}
