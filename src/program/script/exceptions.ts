import type { Node } from '../../syntax/script/node';
import { implicitAt, type Site } from '../../syntax/source';
import { walk } from '../effects';
import type { Expression, Statement } from '../operations';
import { load, opaque, question, store, truthy } from './build';
import { declareLocal } from './declarations';
import { namesIn } from './forms';
import { blockOf } from './loops';
import { bindPattern } from './patterns';
import type { Scope } from './scope';

function lowerCatch(clause: Node, tried: Node, outer: Scope): Statement[] {
  const scope = outer.inner();
  const site = implicitAt(scope.site(clause));
  // The `try` block may have got any distance before it threw.
  const unknown = opaque('an exception is caught', site, []);
  const names = [...new Set(tried.text.match(/[$\p{ID_Continue}]+/gu))];
  const variables = names
    .filter((name) => outer.isWritten(name, tried))
    .map((name) => outer.find(name).variable);
  const held = names.flatMap((name) => outer.local(name)?.variable ?? []);
  const steps: Statement[] = [
    opaque(
      'an exception is caught',
      site,
      held.map((variable) => load(variable, site)),
    ),
    ...variables.map((variable) => store(variable, site, unknown, site)),
  ];
  const pattern = clause.after('(');
  for (const name of pattern ? namesIn(pattern) : []) declareLocal(name, scope, clause);
  if (pattern) steps.push(...bindPattern(pattern, unknown, scope, true));
  return blockOf(scope, [...steps, ...scope.script.statement(clause.child('Block') ?? clause, scope)]);
}

/** Code that is not followed may throw without our seeing it. */
function throwTest(tried: readonly Statement[], site: Site): Expression {
  let calls = false;
  walk(tried, (node) => {
    const isCall =
      node.op === 'dynamic' && /^(?:call|method|new|super)$/.test(node.name) && node.changes === 'anything';
    calls ||= isCall || node.op === 'call' || node.op === 'opaque';
  });
  return calls
    ? truthy(opaque('a call in this try block may throw', site, [], 'pure'))
    : question('caught', site, []);
}

export function lowerTry(node: Node, scope: Scope): Statement[] {
  const site = implicitAt(scope.site(node));
  const tried = node.child('Block')!;
  const clause = node.child('CatchClause');
  const last = node.child('FinallyClause')?.child('Block');
  const whenFalse = scope.script.statement(tried, scope);
  const steps: Statement[] = clause
    ? [
        {
          op: 'if',
          test: throwTest(whenFalse, site),
          whenTrue: lowerCatch(clause, tried, scope),
          whenFalse,
        },
      ]
    : whenFalse;
  if (!last) return steps;
  const jumps = /\b(?:return|break|continue)\b/.test(tried.text + clause?.text);
  const skipped = jumps ? [opaque('a jump out of try … finally is not run', site, [])] : [];
  return [...skipped, ...steps, ...scope.script.statement(last, scope)];
}
