import type { VNode } from 'preact';
import type { Filled } from '../../features/function/inputs';
import { useInspector } from '../context';
import type { Functions } from './useFunctions';

/** The inputs of the open function that a list's column can be given to. */
export function targetsOf({ main }: Functions): Filled[] {
  return (main?.run?.inputs ?? []).filter(
    ({ given }) => given.type.kind !== 'bool' && given.lanes.length > 0,
  );
}

export function chosenTarget(functions: Functions): Filled | undefined {
  return targetsOf(functions).find(({ input }) => input.id === functions.column);
}

/** Offers the open function in place of the format. */
export function DecoderChoice(): VNode | null {
  const { functions } = useInspector();
  const targets = targetsOf(functions);
  if (!targets.length) return null;
  return (
    <label class="toolbar">
      <span class="muted">Decode with</span>
      <select
        aria-label="Decode with"
        value={chosenTarget(functions)?.input.id ?? ''}
        onChange={(event) => functions.setColumn(event.currentTarget.value)}
      >
        <option value="">the format</option>
        {targets.map(({ input }) => (
          <option key={input.id} value={input.id}>
            {functions.main!.name}, as {input.name}
          </option>
        ))}
      </select>
    </label>
  );
}
