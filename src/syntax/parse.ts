import { Cursor, type Token } from './cursor';
import type { Language } from './language';
import { Kind } from './scanner';
import { parseClassBody } from './scriptForms';
import { parseStatements } from './statements';
import type { Statement } from './tree';

/** The statements of one unit. Only a limit makes it throw: what it can't read becomes an unknown node. */
export function parse(tokens: readonly Token[], language: Language, member: boolean): Statement[] {
  const cursor = new Cursor(tokens, language);
  let statements: Statement[] = member ? [parseClassBody(cursor)] : [];
  for (; !cursor.atKind(Kind.End); cursor.take()) statements = statements.concat(parseStatements(cursor));
  return statements;
}
