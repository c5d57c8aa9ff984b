import type { Span } from '../../syntax/language';
import { Kind } from '../../syntax/scanner';
import type { Finding } from '../findings';
import type { Annotation } from './annotations';
import { followOrigin } from './explore';
import type { LayoutNote, Module } from './module';
import { presentLayout, presentLiteral, presentOrigin } from './present';
import { covers } from './spans';

function annotationFinding(module: Module, { start, end, layout, error }: Annotation): Finding | undefined {
  const located = { start, end, language: module.language };
  return layout
    ? { role: 'layout', ...located, layout, origin: 'comment', notable: false }
    : error
      ? { role: 'invalid', ...located, message: error }
      : undefined;
}

/** The layout whose operator is at `offset`, or else the only layout of the function named there. */
function layoutAt(module: Module, offset: number): readonly [LayoutNote, Span] | undefined {
  for (const note of module.layouts) {
    const span = note.spans.find((each) => covers(each, offset));
    if (span) return [note, span];
  }
  const owned = module.layouts.filter(
    ({ owner, finding }) => owner?.name && covers(owner.name, offset) && finding.notable,
  );
  return owned.length === 1 ? [owned[0], owned[0].owner!.name!] : undefined;
}

export function findingAt(module: Module, offset: number): Finding | undefined {
  const annotation = module.annotations.all.find((each) => covers(each, offset));
  if (annotation) return annotationFinding(module, annotation);
  const token = module.tokensIn({ start: offset, end: offset + 1 }).find((each) => covers(each, offset));
  if (!token || token.kind === Kind.String) return undefined;
  const literal =
    token.kind === Kind.Number
      ? ({ kind: 'number', start: token.start, end: token.end, text: token.text } as const)
      : undefined;
  // A vector's lanes each leave a place at one operator, and none of them speaks for the rest.
  const places = literal ? [] : module.places.filter(({ span }) => covers(span, offset));
  const origin = literal ? module.literals.at(literal)?.origin : places.findLast(({ on }) => on !== 'join');
  if (origin && origin.on !== 'call') followOrigin(module, origin);
  if (literal) return presentLiteral(module, literal);
  const layout = layoutAt(module, offset);
  const single = places.every(
    ({ on, value }) => on === 'join' || on === 'call' || value?.known === origin?.value?.known,
  );
  const constant = origin && single ? presentOrigin(origin) : undefined;
  if (layout && (!constant || (origin?.on === 'operator' && token.kind !== Kind.Name)))
    return presentLayout(module, ...layout);
  return constant ?? module.notes.find((note) => covers(note, offset));
}
