import { printCount } from '../codec/print';
import { printUlp, VERDICTS, type Example, type RouteReport, type SweepReport } from './results';

/** A driver names its adapter, and a route names `bitcast<f32>`. Neither may turn into markup. */
function text(raw: string): string {
  return raw.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~@#$]/g, '\\$&');
}

function row(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function exampleText({ layout, text: description }: Example): string {
  return `\`${layout.id}\` ${text(description)}`;
}

function routeRow(id: string, { route, counts, worstUlp }: RouteReport): string {
  const numbers = VERDICTS.map((verdict) => printCount(counts[verdict]));
  return row([`\`${id}\``, route.direction, text(route.label), ...numbers, printUlp(worstUlp)]);
}

/** The whole report, for pasting into a bug tracker. */
export function reportToMarkdown({ adapter, summary, behaviours, formats }: SweepReport): string {
  const routes = formats.flatMap((format) => format.routes);
  const mismatches = routes.flatMap(({ route, example }) =>
    example?.verdict === 'mismatch' ? [`- ${text(route.label)}: ${exampleText(example)}`] : [],
  );
  const notes = new Map(routes.map(({ route }) => [route.kind, route.note]));
  const sections = [
    ['# Shader Bits GPU check'],
    [`**${summary}**`],
    [`Adapter: ${text(adapter.name)}`],
    ...(adapter.note ? [[text(adapter.note)]] : []),
    ...(mismatches.length > 0 ? [['## Mismatches'], mismatches] : []),
    ['## What this GPU does'],
    behaviours.map(
      ({ topic, text: finding, example }) =>
        `- **${topic}.** ${text(finding)}${example ? ` Example: ${exampleText(example)}.` : ''}`,
    ),
    ['## Formats'],
    [
      row(['Format', 'Direction', 'Route', ...VERDICTS, 'Worst ULP']),
      row(['---', '---', '---', ...VERDICTS.map(() => '---:'), '---:']),
      ...formats.flatMap(({ id, routes: own }) => own.map((route) => routeRow(id, route))),
    ],
    ['## Routes'],
    [...notes].map(([kind, note]) => `- **${kind}.** ${note}`),
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
