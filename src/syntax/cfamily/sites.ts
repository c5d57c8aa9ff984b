import type { Span } from '../language';
import type { Site } from '../source';
import type { Origin, Token } from './tokens';

/** What stands for a token in the text of `origin`. Undefined if the token came from elsewhere. */
export function placeIn(token: Token, origin: Origin): Span | undefined {
  let place: Span = token;
  let at = token.origin;
  for (; at.depth > origin.depth; at = at.parent!) place = at.place;
  return at === origin ? place : undefined;
}

/** The innermost text that holds both. */
export function sharedOrigin(first: Origin, second: Origin): Origin {
  while (first !== second && (first.parent || second.parent)) {
    if (first.depth >= second.depth) first = first.parent!;
    else second = second.parent!;
  }
  return first;
}

/** The site of the tokens from `first` to `last`, as far as the text of `origin` spells them. */
export function siteIn(origin: Origin, first: Token, last: Token, operator?: Token): Site {
  const { file, expansion, extent } = origin;
  const { start } = placeIn(first, origin) ?? extent;
  const end = Math.max(start, (placeIn(last, origin) ?? extent).end);
  const place = operator && placeIn(operator, origin);
  return { file, start, end, operator: place && { start: place.start, end: place.end }, expansion };
}

export function siteOver(first: Token, last: Token, operator?: Token): Site {
  return siteIn(sharedOrigin(first.origin, last.origin), first, last, operator);
}
