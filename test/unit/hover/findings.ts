import assert from 'node:assert/strict';
import { hoverText } from '../../../src/features/hover/hover';
import { lensesFor } from '../../../src/features/lens';
import type {
  Finding,
  LayoutFinding,
  MaskFinding,
  NumberFinding,
  ValueFinding,
} from '../../../src/analysis/findings';
import type { Layout } from '../../../src/codec/layout';
import { parseLayout } from '../../../src/codec/layoutText';

// Findings built by hand, so that the text is tested apart from the analysis.

const LITERAL = { start: 0, end: 10, language: 'glsl', width: 32, on: 'literal' } as const;

export function layout(text: string): Layout {
  const parsed = parseLayout(text);
  assert.ok('layouts' in parsed, text);
  return parsed.layouts[0];
}

export function value(format: string, word: bigint, more: Partial<ValueFinding> = {}): ValueFinding {
  const evidence = { kind: 'builtin', name: 'unpack', at: 40 } as const;
  return { ...LITERAL, role: 'value', word, layout: layout(format), evidence, ...more };
}

export function mask(bits: bigint, more: Partial<MaskFinding> = {}): MaskFinding {
  return {
    ...LITERAL,
    role: 'mask',
    word: bits,
    bits,
    subjectWidth: 32,
    subject: 'p',
    action: 'select',
    ...more,
  };
}

export function number(word: bigint, more: Partial<NumberFinding> = {}): NumberFinding {
  return { ...LITERAL, role: 'number', word, value: word, ...more };
}

export function recovered(text: string, more: Partial<LayoutFinding> = {}): LayoutFinding {
  return {
    start: 0,
    end: 10,
    language: 'glsl',
    role: 'layout',
    layout: layout(text),
    origin: 'pack',
    notable: true,
    ...more,
  };
}

export function markdown(finding: Finding, source = '0x00000000'): string {
  return hoverText(finding, { source, inspectLink: '[Inspect](command:inspect)', lineOf: (at) => at / 10 });
}

/** The lines that a reader sees: no markup, `▣` for a picture, and table cells between bars. */
export function visible(text: string): string[] {
  return text
    .replace(/!\[\]\(data:[^)]*\)/g, '▣')
    .replace(/\[([^\]]*)\]\(command:[^)]*\)/g, '$1')
    .replace(/\*\*|(?<!\\)`|&emsp;/g, '')
    .replace(/\\(.)/g, '$1')
    .split(/ *\n/)
    .filter((line) => line && !line.startsWith('|:-'));
}

export function pictures(text: string): string[] {
  return [...text.matchAll(/base64,([^)]*)\)/g)].map(([, data]) => atob(data));
}

/** Each line is ten characters long. */
export function lensTitles(findings: Finding[]): string[] {
  return lensesFor(findings, 'confident', '', (at) => Math.floor(at / 10)).map(({ title }) => title);
}
