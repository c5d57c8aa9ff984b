import type { CallFinding, Finding, ValueFinding } from '../analysis/findings';
import type { Layout } from '../codec/layout';
import { layoutLabel } from '../codec/layoutText';
import { bracketed, hex } from '../codec/print';
import { hexDigits } from '../syntax/literal';
import { digitsTitle } from './hover/digits';
import { bitFieldCaveat } from './hover/layout';
import { clip, dotted } from './hover/markdown';
import { maskSummary } from './hover/mask';
import { notedComponents, unresolvedNote, type Notes } from './hover/notes';
import { plausibleLayouts } from './hover/readings';
import { recordTitle } from './hover/record';
import { isBestInHex, printResult } from './hover/results';
import { wordPartsTitle } from './hover/wordParts';

export type LensMode = 'confident' | 'all' | 'off';

export const MAX_LENSES = 500;
const MAX_TITLE_LENGTH = 160;

export interface Lens {
  /** Counted from 0. */
  readonly line: number;
  readonly title: string;
  /** What a click opens. */
  readonly finding: Finding;
}

/** Which finding gets a line's lens: the lowest rank. Only a literal is not confident. */
enum Rank {
  Call,
  Known,
  Layout,
  Record,
  Guess,
  Literal,
}

function rankOf(finding: Finding, source: string): Rank | undefined {
  if (finding.role === 'layout') return finding.notable ? Rank.Layout : undefined;
  // A function's words come before the layout of one of them.
  if (finding.role === 'record' && finding.words) return Rank.Call;
  if (finding.role === 'record') return finding.notable ? Rank.Record : undefined;
  if (finding.role === 'digits') return Rank.Layout;
  if (finding.role === 'call') return finding.notable && !finding.stop ? Rank.Call : undefined;
  if (!('on' in finding) || finding.on === 'name' || finding.on === 'operator') return undefined;
  if (finding.role !== 'value') return Rank.Literal;
  if (finding.evidence.kind !== 'name') return Rank.Known;
  return hexDigits(source) === 8 ? Rank.Guess : Rank.Literal;
}

/** Three decimals, or three digits when small, unless that would pass a fraction off as an integer. */
function abbreviate(component: string): string {
  const value = Number(component);
  const short = Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(3));
  return Number.isInteger(short) ? component : `${short}`;
}

function reading(layout: Layout, word: bigint, notes?: Notes): string {
  const components = notedComponents(layout, word, notes);
  return `${layoutLabel(layout)} ${bracketed(components.length > 1 ? components.map(abbreviate) : components)}`;
}

function valueTitle({ layout, word, input, evidence, notes }: ValueFinding): string {
  return dotted(
    reading(layout, word, notes) + (input ? ` = ${hex(word, layout.width)}` : ''),
    evidence.kind === 'name' && 'a guess',
  );
}

function callTitle({ name, outputs, packed }: CallFinding): string {
  const results = outputs.map((output) => {
    const inHex = isBestInHex(output.value, packed?.direction);
    const text = printResult(output.value, inHex, output.value.kind === 'list' ? abbreviate : undefined);
    return output.name ? `${output.name} = ${text}` : text;
  });
  const layout =
    packed?.direction === 'encode'
      ? reading(packed.layout, packed.word, packed.notes)
      : packed && `from ${layoutLabel(packed.layout)}`;
  return dotted(
    `${clip(name, 40)} → ${clip(results.join(', ') || 'nothing', MAX_TITLE_LENGTH / 2)}`,
    layout && clip(layout, MAX_TITLE_LENGTH / 2),
  );
}

function titleOf(finding: Finding, source: string): string | undefined {
  const quote = (text: string): string => clip(text, 40);
  switch (finding.role) {
    case 'call':
      return callTitle(finding);
    case 'value':
      return valueTitle(finding);
    case 'layout':
      return dotted(
        clip(layoutLabel(finding.layout), MAX_TITLE_LENGTH),
        unresolvedNote(finding.unresolved, quote),
        finding.origin === 'bitFields' && bitFieldCaveat(finding, quote),
      );
    case 'record':
      return finding.words ? clip(wordPartsTitle(finding.words), MAX_TITLE_LENGTH) : recordTitle(finding);
    case 'digits':
      return clip(digitsTitle(finding), MAX_TITLE_LENGTH);
    case 'mask':
      return maskSummary(finding, quote);
    case 'number': {
      const [layout] = finding.use ? [] : plausibleLayouts(finding.word, source);
      return dotted(`${finding.value}`, finding.use, layout && `${reading(layout, finding.word)} · a guess`);
    }
    default:
      return undefined;
  }
}

/** A call and the literal that it reads count as one, as do the two words of a double. */
function identityOf(finding: Finding): string | number {
  return finding.role === 'value' && !finding.table
    ? `${finding.word} ${layoutLabel(finding.layout)}`
    : finding.start;
}

function isLiteral(finding: Finding | undefined): boolean {
  return finding?.role === 'value' && finding.on === 'literal';
}

interface Line {
  readonly rank: Rank;
  /** The findings of that rank, by identity. */
  readonly findings: Map<string | number, Finding>;
}

/** At most one lens for a line, and one for a whole table. `lineAt` counts from 0. */
export function lensesFor(
  findings: readonly Finding[],
  mode: Exclude<LensMode, 'off'>,
  text: string,
  lineAt: (offset: number) => number,
): Lens[] {
  const sourceOf = ({ start, end }: Finding): string => text.slice(start, end);
  const byLine = new Map<number, Line>();
  for (const finding of findings) {
    const rank = rankOf(finding, sourceOf(finding));
    if (rank === undefined || (rank === Rank.Literal && mode !== 'all')) continue;
    const line = lineAt(((finding.role === 'value' && finding.table) || finding).start);
    let held = byLine.get(line);
    if (!held || rank < held.rank) byLine.set(line, (held = { rank, findings: new Map() }));
    // The literal is preferred because the inspector can write it back.
    const identity = identityOf(finding);
    if (rank === held.rank && !isLiteral(held.findings.get(identity))) held.findings.set(identity, finding);
  }
  const leftOut = byLine.size - MAX_LENSES;
  return [...byLine].slice(0, MAX_LENSES).map(([line, held], index) => {
    const [finding, ...more] = held.findings.values();
    const title = dotted(
      titleOf(finding, sourceOf(finding)),
      more.length > 0 && `${more.length} more`,
      leftOut > 0 &&
        index === MAX_LENSES - 1 &&
        `limit of ${MAX_LENSES} lenses reached, ${leftOut} not shown`,
    );
    return { line, title, finding };
  });
}
