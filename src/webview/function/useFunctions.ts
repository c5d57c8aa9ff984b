import { useEffect, useMemo, useState } from 'preact/hooks';
import { snapshotOfCode } from '../../features/function/code';
import { functionAt, moduleAt } from '../../features/function/find';
import { openSide, withCode, withTexts, type Side } from '../../features/function/side';
import type { FunctionCode, SavedFunction, SavedSide } from '../../protocol/functionCode';
import type { ToWebview } from '../../protocol/messages';
import type { Host } from '../host';
import type { NamedLayouts } from '../value/value';

interface State {
  readonly main?: Side;
  /** Why the last function that was asked for did not open. */
  readonly refusal?: string;
}

export interface Functions extends State {
  readonly saved: SavedFunction | undefined;
  readonly open: (message: Extract<ToWebview, { type: 'openFunction' }>) => void;
  readonly update: (code: FunctionCode) => void;
  readonly type: (texts: SavedSide['texts']) => void;
  readonly forExport: () => { readonly saved?: SavedFunction; readonly code?: readonly FunctionCode[] };
}

function savedSide({ uri, at, name, texts }: Side): SavedSide {
  return { uri, at, name, texts };
}

export function useFunctions(host: Host, named: NamedLayouts, active: boolean): Functions {
  const [state, setState] = useState<State>({ main: host.restored?.function });
  const { main } = state;
  const uri = main?.uri;
  useEffect(() => host.send({ type: 'watchCode', uris: uri ? [uri] : [] }), [host, uri]);
  return {
    ...state,
    saved: useMemo(() => main && { ...savedSide(main), active }, [main, active]),
    open({ code, at }): void {
      const module = moduleAt(snapshotOfCode(code), at);
      const fn = module && functionAt(module, at);
      const refusal = 'There is no function at the cursor. Put it in a function, or on the name in a call.';
      setState((old) => (fn ? { main: openSide(code, fn, named) } : { ...old, refusal }));
    },
    update: (code) => setState((old) => ({ ...old, main: old.main && withCode(old.main, code, named) })),
    type: (texts) => setState((old) => ({ main: old.main && withTexts(old.main, texts, named) })),
    forExport: () => ({}),
  };
}
