import type { Cursor } from './cursor';
import { parseAssignment } from './expressions';
import { parseBraced } from './lists';
import { parseBlock, parseStatement } from './statements';
import type { Condition, Expression, Statement, SwitchCase } from './tree';

type Labels = Pick<SwitchCase, 'labels' | 'isDefault'>;

function parseLabels(cursor: Cursor): Labels {
  const labels: Expression[] = [];
  let isDefault = false;
  cursor.accept('case');
  do {
    if (cursor.accept('default')) isDefault = true;
    else if (!cursor.at(':') && !cursor.at('{')) labels.push(parseAssignment(cursor));
  } while (cursor.accept(','));
  cursor.accept(':');
  return { labels, isDefault };
}

function under(conditions: readonly Condition[], statement: Statement): Statement {
  return conditions.reduceRight(
    (inner, { key, holds }): Statement => ({
      kind: 'configured',
      site: inner.site,
      key,
      whenTrue: holds ? [inner] : [],
      whenFalse: holds ? [] : [inner],
    }),
    statement,
  );
}

/** The braces of a `switch`. Labels are read as statements, so an `#if` round them leaves the rest read once. */
export function parseCases(cursor: Cursor): SwitchCase[] {
  const heads = new Map<Statement, Labels>();
  const statements = parseBraced(cursor, () => {
    if (!cursor.at('case') && !cursor.at('default')) return parseStatement(cursor, 'body');
    const from = cursor.mark();
    const labels = parseLabels(cursor);
    const head: Statement = { kind: 'label', site: cursor.site(from) };
    heads.set(head, labels);
    return cursor.language === 'wgsl' && cursor.at('{') ? [head, ...parseBlock(cursor)] : [head];
  });
  const holdsLabel = (node: Statement): boolean =>
    node.kind === 'configured'
      ? node.whenTrue.some(holdsLabel) || node.whenFalse.some(holdsLabel)
      : heads.has(node);
  const cases: (SwitchCase & { readonly body: Statement[] })[] = [];
  const add = (nodes: readonly Statement[], conditions: readonly Condition[]): void => {
    for (const node of nodes) {
      const head = heads.get(node);
      if (head) cases.push({ ...head, conditions, body: [] });
      else if (node.kind === 'configured' && holdsLabel(node)) {
        add(node.whenTrue, [...conditions, { key: node.key, holds: true }]);
        add(node.whenFalse, [...conditions, { key: node.key, holds: false }]);
      } else {
        if (!cases.length) cases.push({ labels: [], isDefault: false, conditions, body: [] });
        cases.at(-1)!.body.push(under(conditions, node));
      }
    }
  };
  add(statements, []);
  return cases;
}
