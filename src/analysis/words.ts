import { withLabels } from '../contracts/constants/contracts';
import type { Ends } from '../contracts/contract';
import { declaredIn, partName, wordLayouts } from '../contracts/words';
import { Kind } from '../syntax/scanner';
import type { Module } from '../workspace/module';
import type { WordFinding } from './findings';
import { tokenAt } from './hover';
import { locatedAt } from './places';

const DECLARATOR_END = /\s*[!?]?\s*(?:[;:,[{]|=(?!=))/y;

/** The name in the declaration of a member, buffer, attribute or global whose words the workspace packs. */
export function wordAt(module: Module, offset: number, ends: () => Ends): WordFinding | undefined {
  const { source } = module;
  const token = tokenAt(module, offset);
  if (token?.kind !== Kind.Name) return undefined;
  // The ends need the whole file analysed, which a name that declares no such thing must not wait for.
  DECLARATOR_END.lastIndex = token.end;
  const isOutside = module.routinesAround(token).every(({ kind }) => kind === 'topLevel');
  if (!DECLARATOR_END.test(source.text) || !(isOutside || source.text.endsWith('this.', token.start)))
    return undefined;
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
