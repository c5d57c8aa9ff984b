import { version } from '../../package.json';
import type { NamedLayout, Problem } from '../features/report';
import { RULES } from '../rules/table';
import type { Position } from '../syntax/positions';
import type { Format } from './arguments';
import { inWorkspace } from './disk';

/** `file` is relative to the workspace, with forward slashes. */
export type InFile<Item> = Item & { readonly file: string };

/** A file that could not be read, or a limit that was reached in it. */
export type Note = InFile<{ readonly message: string }>;

const SARIF_LEVELS = { warning: 'warning', information: 'note' } as const;

/** Text from the user's files can neither break a line nor command the terminal. */
export function lines(texts: readonly string[]): string {
  return texts.map((text) => `${text.replace(/\p{Cc}+/gu, ' ')}\n`).join('');
}

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function sarifLocations(file: string, region?: object): object[] {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }];
}

function sarifRegion(start: Position, end: Position): object {
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

function sarif(problems: readonly InFile<Problem>[], notes: readonly Note[]): object {
  const rules = Object.entries(RULES).map(([id, { description, severity }]) => ({
    id,
    shortDescription: { text: description },
    defaultConfiguration: { level: SARIF_LEVELS[severity] },
  }));
  const results = problems.map(({ file, start, end, severity, code, message, related }) => ({
    ruleId: code,
    ruleIndex: rules.findIndex(({ id }) => id === code),
    level: SARIF_LEVELS[severity],
    message: { text: message },
    locations: sarifLocations(file, sarifRegion(start, end)),
    relatedLocations: related?.map(({ place, message: text }, id) => ({
      id,
      ...sarifLocations(inWorkspace(place.file), sarifRegion(place.from, place.to))[0],
      message: { text },
    })),
  }));
  const toolExecutionNotifications = notes.map(({ file, message }) => ({
    level: 'warning',
    message: { text: message },
    locations: sarifLocations(file),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'shader-bits', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}

export function printProblems(
  problems: readonly InFile<Problem>[],
  notes: readonly Note[],
  format: Format,
): string {
  if (format === 'sarif') return json(sarif(problems, notes));
  const rows = problems.map(({ file, start, severity, code, message }) => ({
    file,
    ...start,
    severity,
    code,
    message,
  }));
  if (format === 'json') return json(rows);
  return lines(
    rows.map((row) => `${row.file}:${row.line}:${row.column}: ${row.severity}: ${row.message} [${row.code}]`),
  );
}

function printField({ name, offset, width }: NamedLayout['fields'][number]): string {
  return `${name} ${offset}${width > 1 ? `-${offset + width - 1}` : ''}`;
}

export function printLayouts(layouts: readonly InFile<NamedLayout>[], format: Format): string {
  if (format === 'json') return json(layouts);
  return lines(
    layouts.map(
      ({ file, line, name, fields }) =>
        `${file}:${line}: ${name && `${name}: `}${fields.map(printField).join(', ')}`,
    ),
  );
}
