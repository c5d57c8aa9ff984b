import { isIgnored } from '../workspace/annotations';
import type { Breach, Ends, Link, Summary, Verdict } from './contract';
import { CONTRACTS } from './table';

/** Checks each end of one file. Each breach and link comes once, and none that a comment turns off. */
export function* checkEnds(
  file: string,
  summary: Summary,
  ends: Ends,
): Generator<void, Required<Verdict>, void> {
  const breaches = new Map<string, Breach>();
  const links = new Map<string, Link>();
  const addLink = (link: Link): unknown => links.set(`${link.place.start} ${link.title}`, link);
  for (const [contract, own] of summary) {
    for (const end of contract.check ? own : []) {
      const verdict = contract.check!(end, ends);
      for (const breach of verdict.breaches ?? []) {
        const key = `${breach.kind} ${breach.place.start}`;
        if (!breaches.has(key) && !isIgnored(breach.kind, breach.place)) breaches.set(key, breach);
      }
      for (const link of verdict.links ?? []) addLink(link);
      yield;
    }
  }
  for (const contract of CONTRACTS) for (const link of contract.linksIn?.(file, ends) ?? []) addLink(link);
  return { breaches: [...breaches.values()], links: [...links.values()] };
}
