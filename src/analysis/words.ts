import { withLabels } from '../contracts/constants/contracts';
import type { Ends } from '../contracts/contract';
import { declaredIn, partName, wordLayouts } from '../contracts/words';
import type { Span } from '../syntax/language';
import { Kind } from '../syntax/scanner';
import type { Module } from '../workspace/module';
import type { WordFinding } from './findings';
import { tokenAt } from './hover';
import { locatedAt } from './places';

const DECLARATOR_END = /\s*[!?]?\s*(?:[;:,[{]|=(?!=))/y;

/** The ends need the whole file analysed, which a name that declares no member or global must not wait for. */
export function declaresWord(module: Module, name: Span): boolean {
  const { text } = module.source;
  const isOutside = module.routinesAround(name).every(({ kind }) => kind === 'topLevel');
  DECLARATOR_END.lastIndex = name.end;
  return DECLARATOR_END.test(text) && (isOutside || text.endsWith('this.', name.start));
}

/** The name in the declaration of a member, buffer, attribute or global whose words the workspace packs. */
export function wordAt(module: Module, offset: number, ends: () => Ends): WordFinding | undefined {
  const { source } = module;
  const token = tokenAt(module, offset);
  if (token?.kind !== Kind.Name || !declaresWord(module, token)) return undefined;
  const start = token.start + (source.offset ?? 0);
  const word = declaredIn(ends(), source.id).find(({ place }) => place.start === start);
  const layouts = word ? wordLayouts(ends(), word) : [];
  if (!word || !layouts.length) return undefined;
  const words = layouts.map((each) => ({
    ...each,
    layout: withLabels(each.layout, ends(), word, each.part),
    name: partName(each, word.isVector),
  }));
  return { role: 'word', ...locatedAt(source, token), words };
}
