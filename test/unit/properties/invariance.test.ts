import assert from 'node:assert/strict';
import { analyse, type AnalysisOptions } from '../../../src/analysis/document';
import type { Finding } from '../../../src/analysis/findings';
import { printKind } from '../../../src/codec/print';
import type { Layout } from '../../../src/codec/layout';
import { halfNamed, namesColourChannel, namesOneNumber } from '../../../src/infer/names';
import { languageOf, type Language } from '../../../src/syntax/language';
import { readLiteral } from '../../../src/syntax/literal';
import { Kind, Scanner } from '../../../src/syntax/scanner';
import { CASES } from './cases';

interface Token {
  readonly kind: Kind;
  readonly start: number;
  readonly text: string;
  /** It is part of a directive that is not read as code. */
  readonly verbatim: boolean;
}

/** Gives the new text of each token. */
type Rewrite = (tokens: readonly Token[], language: Language) => string[];

function tokensOf(text: string, language: Language) {
  const scanner = new Scanner(text, language, 0, false);
  const tokens: Token[] = [];
  let verbatim = false;
  for (let kind = scanner.next(); kind !== Kind.End; kind = scanner.next()) {
    if (kind === Kind.Directive) verbatim = /^(version|include|extension|pragma)/.test(scanner.directive);
    if (kind === Kind.DirectiveEnd) verbatim = false;
    else tokens.push({ kind, start: scanner.start, text: text.slice(scanner.start, scanner.end), verbatim });
  }
  return tokens;
}

function respelling(spell: (value: bigint, index: number) => string): Rewrite {
  return (tokens, language) =>
    tokens.map(({ kind, text, verbatim }, index) => {
      const [, digits, suffix] = /^(0x[\da-f]+|[1-9]\d*|0)([uiln]*)$/i.exec(text) ?? [];
      if (kind !== Kind.Number || verbatim || !digits || tokens[index - 1]?.text.endsWith('#')) return text;
      const spelled = spell(BigInt(digits), index) + suffix;
      // In C, the base can decide a literal's type.
      const [before, after] = [text, spelled].map((each) => readLiteral(each, language));
      return 'type' in before && 'type' in after && before.type === after.type ? spelled : text;
    });
}

const DECLARER =
  /^(?:let|var|const|(?:u?int|float|half|double|[iu]?vec|u?short|u?char|u?long|unsigned|auto|bool)\d*(?:_t)?)$/;

/** Renames what is plainly a variable or a parameter, and is not also the name of a member or a function. */
const renaming: Rewrite = (tokens, language) => {
  const declared = new Set<string>();
  const kept = new Set<string>();
  for (const [index, { kind, text, verbatim }] of tokens.entries()) {
    const [before, after] = [tokens[index - 1]?.text ?? '', tokens[index + 1]?.text ?? ''];
    if (kind === Kind.String || kind === Kind.StringOpen)
      for (const word of text.split(/\W+/)) kept.add(word);
    if (kind !== Kind.Name) continue;
    const isShorthand =
      language === 'script' &&
      /^[{,]$/.test(before) &&
      /^[,}]$/.test(after) &&
      enclosing(tokens, index) === '{';
    if (verbatim || /^[.>#@]$/.test(before) || isShorthand || after === '(' || DECLARER.test(text))
      kept.add(text);
    const isParameter =
      /^[(,]$/.test(before) &&
      (language === 'wgsl' ? after === ':' : language === 'script' && isInParameters(tokens, index));
    if (isParameter || (DECLARER.test(before) && /^[=;,):[]$/.test(after))) declared.add(text);
  }
  const names = [...declared].filter((name) => !kept.has(name));
  return tokens.map(({ kind, text }) =>
    kind === Kind.Name && names.includes(text) ? `name${names.indexOf(text)}q` : text,
  );
};

function openerOf(tokens: readonly Token[], index: number) {
  for (let depth = 0; index >= 0; index--) {
    depth += Number(/^[)\]}]$/.test(tokens[index].text)) - Number(/^[([{]$/.test(tokens[index].text));
    if (depth < 0) break;
  }
  return index;
}

function enclosing(tokens: readonly Token[], index: number) {
  return tokens[openerOf(tokens, index)]?.text;
}

function isInParameters(tokens: readonly Token[], index: number) {
  return tokens[openerOf(tokens, index) - 2]?.text === 'function';
}

/** Names may label and order the fields, and so pick a format's id. */
function fieldsOf({ fields, width }: Layout) {
  const sorted = fields.toSorted((a, b) => a.offset - b.offset);
  return `${sorted.map((field) => `${printKind(field)}@${field.offset}`).join(' ')} in ${width}`;
}

function described(finding: Finding) {
  switch (finding.role) {
    case 'value':
      return finding.evidence.kind === 'name' ? [] : `value ${finding.word} ${fieldsOf(finding.layout)}`;
    case 'mask':
      // Without a subject, it is a mask only by its name.
      return finding.subject === undefined ? [] : `${finding.action} ${finding.bits}`;
    case 'layout':
      // In host code a pair of fields gets its lens by their names, so that is not compared.
      return `${finding.origin} ${fieldsOf(finding.layout)} ${finding.slight}`;
    case 'call':
      return `call ${finding.notable} ${JSON.stringify(finding.outputs, (key, value) => (/^names?$/.test(key) ? undefined : typeof value === 'bigint' ? `${value}` : value))}`;
    case 'builtin':
      return `${finding.direction} ${fieldsOf(finding.layout)}`;
    default:
      return [];
  }
}

/** What is found in a source, with tokens counted for places. */
function everything(text: string, language: Language, options?: AnalysisOptions) {
  const tokens = tokensOf(text, language);
  const layouts = { mine: 'lo:uint4 hi:uint4' };
  const analysis = analyse({ language, text, includes: new Map(), layouts }, undefined, options);
  const place = (offset: number) => tokens.findLastIndex(({ start }) => start <= offset);
  const lines = (findings: readonly Finding[]) =>
    findings.flatMap((finding) =>
      [described(finding)].flat().map((what) => `${place(finding.start)} ${what}`),
    );
  // The document's list has only those masks that are written as long as a word. A hover finds any.
  const shown = lines(analysis.findings().filter(({ role }) => role !== 'mask'));
  const faults = analysis.faults().map(({ start, kind }) => `${place(start)} ${kind}`);
  const numbers = tokens.filter(({ kind }) => kind === Kind.Number);
  const hovers = lines(numbers.flatMap(({ start }) => analysis.at(start) ?? []));
  return [...shown, ...faults, ...hovers.map((each) => `${each} in a hover`)];
}

function rewritten(text: string, language: Language, rewrite: Rewrite) {
  const tokens = tokensOf(text, language);
  return rewrite(tokens, language).reduceRight(
    (result, spelled, index) =>
      result.slice(0, tokens[index].start) +
      spelled +
      result.slice(tokens[index].start + tokens[index].text.length),
    text,
  );
}

function difference(text: string, before: string[], after: string[]) {
  const lost = before.filter((line) => !after.includes(line));
  const gained = after.filter((line) => !before.includes(line));
  return lost.length || gained.length ? [{ text, lost, gained }] : [];
}

const REWRITES: Record<string, Rewrite> = {
  'variables are renamed': renaming,
  'integers are written in decimal': respelling((value) => `${value}`),
  'integers are written in hex, with up to six leading zeros': respelling(
    (value, index) => `0x${'00'.repeat(index % 4)}${value.toString(16)}`,
  ),
};

/** These faults may rest on names: that of a channel, of one half of a wider value, or of a number. */
const BY_NAME = / (?:format-mismatch|swapped-double-words|word-in-float|overlapping-fields)$/;

describe('the findings in all the test data', () => {
  const cases = CASES.map(({ id, text }) => ({ text, language: languageOf(id, `file.${id}`)! }));
  let original: string[][];
  before(() => (original = cases.map(({ text, language }) => everything(text, language))));

  for (const [name, rewrite] of Object.entries(REWRITES)) {
    it(`are the same when ${name}`, () => {
      let compared = 0;
      const differences = cases.flatMap(({ text, language }, index) => {
        const changed = rewritten(text, language, rewrite);
        if (changed === text) return [];
        const found = everything(changed, language);
        const losesHints =
          rewrite === renaming &&
          text
            .split(/\W/)
            .some((word) => namesColourChannel(word) || halfNamed(word) || namesOneNumber(word));
        const expected = original[index].filter(
          (line) => found.includes(line) || !(losesHints && BY_NAME.test(line)),
        );
        compared += expected.length;
        // A fault that another rule no longer finds by its names is left to round-trip.
        const isHandedOver = (line: string) =>
          expected.length < original[index].length &&
          line.endsWith(' round-trip') &&
          !expected.includes(line);
        return difference(
          changed,
          expected,
          found.filter((line) => !isHandedOver(line)),
        );
      });
      assert.deepEqual(differences, []);
      assert.ok(compared > 1000);
    });
  }

  it('are the same without the speed filter', () => {
    const differences = cases.flatMap(({ text, language }, index) =>
      difference(text, original[index], everything(text, language, { speedFilter: false })),
    );
    assert.deepEqual(differences, []);
  });
});
