import { addTo } from '../infer/graph';
import type { Span } from '../syntax/language';
import { positionsIn, type Position } from '../syntax/positions';
import type { Site, Source } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { Analysed, Contract, End, Place } from './contract';
import { CONTRACTS } from './table';

/** `positionAt` is for the whole file, of which the module may be one string. */
export function placeIn(module: Module, span: Span, positionAt: (offset: number) => Position): Place {
  const { id, offset = 0 } = module.source;
  const [start, end] = [span.start + offset, span.end + offset];
  const ignores = module.annotationsOf().ignoresAt(span.start);
  const pairing = module.annotationsOf().pairingAt(span.start);
  return {
    ...pairing,
    file: id,
    start,
    end,
    from: positionAt(start),
    to: positionAt(end),
    ...(ignores && { ignores }),
  };
}

/** Adds a module's ends to its file's summary. */
export function* gatherEnds(
  summary: Map<Contract, End[]>,
  found: Omit<Analysed, 'placeOf' | 'placeAt'>,
  positionAt: (offset: number) => Position,
): Generator<void, void, void> {
  const { module } = found;
  const placeOf = (span: Span): Place => placeIn(module, span, positionAt);
  const positions = new Map<Source, typeof positionAt>();
  const placeAt = ({ file, start, end }: Site): Place => {
    if (file === module.source) return placeOf({ start, end });
    const at = positions.get(file) ?? positions.set(file, positionsIn(file.text)).get(file)!;
    return { file: file.id, start, end, from: at(start), to: at(end) };
  };
  const analysed = { ...found, placeOf, placeAt };
  for (const contract of CONTRACTS) {
    const ends = module.withinLimits(() => contract.gather(analysed)[Symbol.iterator]());
    for (let step; (step = module.withinLimits(() => ends?.next())) && !step.done;) {
      if (step.value) addTo(summary, contract, step.value);
      yield;
    }
  }
}
