import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { functionsIn, nameOffset } from '../../features/function/find';
import type { PairedPlace } from '../../protocol/functionCode';
import { useInspector } from '../context';
import { fileLabel } from './CodeLink';
import type { Functions } from './useFunctions';

const AT_CURSOR = 'cursor';

/** Chooses the other function of a round trip: one that the workspace pairs, one of this file, or any. */
export function PairPicker({ functions }: { readonly functions: Functions }): VNode {
  const { host } = useInspector();
  const { main, other, otherWrites, suggested = [], pair, swap } = functions;
  const { uri, latest } = main!;
  const inFile = useMemo(() => {
    const { module, routine } = latest!.fn;
    return functionsIn(module)
      .filter((each) => each !== routine && each.kind === 'function')
      .map(({ name, site }): PairedPlace => ({ uri, name, at: nameOffset(module, site) }));
  }, [uri, latest]);
  const isAt = (a: PairedPlace, b: PairedPlace | undefined): boolean => a.uri === b?.uri && a.at === b.at;
  const listed = [...suggested, ...inFile.filter((place) => !suggested.some((each) => isAt(place, each)))];
  const places = other && !listed.some((place) => isAt(place, other)) ? [other, ...listed] : listed;
  const label = other ? (otherWrites ? 'written by' : 'read by') : 'with';

  function pick(select: HTMLSelectElement): void {
    if (select.value !== AT_CURSOR) return pair(select.value ? places[Number(select.value)] : undefined);
    host.send({ type: 'pairWithCursor' });
    select.value = chosen;
  }

  const chosen = other ? `${places.findIndex((place) => isAt(place, other))}` : '';
  return (
    <div class="toolbar">
      <h2>Round trip</h2>
      <span class="muted">{label}</span>
      <select aria-label="The other function" value={chosen} onChange={(event) => pick(event.currentTarget)}>
        <option value="">{other ? 'None' : 'its reader or writer…'}</option>
        {places.map((place, index) => (
          <option key={index} value={index}>
            {place.name}
            {place.uri !== uri && host.inEditor && `, in ${fileLabel(place.uri)}`}
          </option>
        ))}
        {host.inEditor && <option value={AT_CURSOR}>The function at the cursor</option>}
      </select>
      {other && (
        <button title="Take the writer for the reader, and the reader for the writer" onClick={swap}>
          Swap
        </button>
      )}
    </div>
  );
}
