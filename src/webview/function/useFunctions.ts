import { useEffect, useMemo, useState } from 'preact/hooks';
import { snapshotOfCode } from '../../features/function/code';
import { exportedSide } from '../../features/function/exported';
import { functionAt, moduleAt } from '../../features/function/find';
import { openSide, waitedFor, withCode, withTexts, type Side } from '../../features/function/side';
import { writesFor } from '../../features/function/wires';
import type { FunctionCode, PairedPlace, SavedFunction, SavedSide } from '../../protocol/functionCode';
import type { ToWebview } from '../../protocol/messages';
import type { Host } from '../host';
import type { NamedLayouts } from '../value/value';

export type Texts = SavedSide['texts'];

interface State {
  readonly main?: Side;
  /** The other function of a round trip. */
  readonly other?: Side;
  /** The other function is the writer. Absent until the user or the workspace says. */
  readonly otherWrites?: boolean;
  /** The functions that the workspace pairs with the main one. */
  readonly suggested?: readonly PairedPlace[];
  /** The user has chosen the other function, or to have none. */
  readonly isChosen?: boolean;
  readonly ranges: Texts;
  /** The id of the input that the list view gives its column to. */
  readonly column?: string;
  readonly lastCode?: FunctionCode;
  /** Why the last function that was asked for did not open. */
  readonly refusal?: string;
}

export interface Functions extends State {
  readonly saved: SavedFunction | undefined;
  readonly receive: (message: Extract<ToWebview, { type: 'openFunction' | 'code' | 'pairs' }>) => void;
  readonly type: (which: 'main' | 'other', texts: Texts) => void;
  readonly pair: (place: PairedPlace | undefined) => void;
  readonly swap: () => void;
  readonly setRanges: (texts: Texts) => void;
  readonly setColumn: (id: string) => void;
  readonly waitLonger: () => void;
  readonly forExport: () => { readonly saved?: SavedFunction; readonly code?: readonly FunctionCode[] };
}

const NO_FUNCTION = 'There is no function at the cursor. Put it in a function, or on the name in a call.';

function savedSide({ uri, at, name, texts }: SavedSide): SavedSide {
  return { uri, at, name, texts };
}

function restoredState(saved: SavedFunction | undefined): State {
  const { other, ranges = {} } = saved ?? {};
  return {
    main: saved && savedSide(saved),
    other: other && savedSide(other),
    otherWrites: other?.writes,
    isChosen: true,
    ranges,
  };
}

/** A function in the main one's file opens at once. Another waits for its file to be sent. */
function paired(state: State, place: PairedPlace | undefined, named: NamedLayouts): State {
  const waiting = place && { uri: place.uri, at: place.at, name: place.name, texts: {} };
  const codes = [state.main, state.other].flatMap((side) => side?.latest?.code ?? []);
  const other =
    waiting &&
    codes.reduce<Side>((side, code) => (side.latest ? side : withCode(side, code, named)), waiting);
  return { ...state, other, otherWrites: place?.writes, ranges: {}, refusal: undefined };
}

function received(state: State, message: Parameters<Functions['receive']>[0], named: NamedLayouts): State {
  const { main, other } = state;
  if (message.type === 'code')
    return {
      ...state,
      lastCode: message.code,
      main: main && withCode(main, message.code, named),
      other: other && withCode(other, message.code, named),
    };
  if (message.type === 'pairs') {
    const { uri, at, places } = message;
    if (uri !== main?.uri || at !== main.at) return state;
    return { ...(state.isChosen || other ? state : paired(state, places.at(0), named)), suggested: places };
  }
  const { code, at, asOther } = message;
  const module = moduleAt(snapshotOfCode(code), at);
  const fn = module && functionAt(module, at);
  if (!fn) return { ...state, refusal: NO_FUNCTION };
  const side = openSide(code, fn, named);
  if (asOther) return { ...paired(state, undefined, named), other: side, isChosen: true };
  // Asking again for the function that is open must not throw away what was typed for it.
  const isOpen = !fn.passed && main?.uri === side.uri && main.at === side.at && main.name === side.name;
  return isOpen ? { ...state, refusal: undefined } : { main: side, ranges: {} };
}

export function useFunctions(host: Host, named: NamedLayouts, active: boolean): Functions {
  const [state, setState] = useState(() => restoredState(host.restored?.function));
  const { main, other, ranges } = state;
  const otherWrites = state.otherWrites ?? (main?.run && other?.run && writesFor(other.run, main.run));
  const [mainUri, otherUri] = [main?.uri, other?.uri];
  useEffect(
    () =>
      host.send({
        type: 'watchCode',
        uris: [...new Set([mainUri, otherUri])].filter((uri) => uri !== undefined),
      }),
    [host, mainUri, otherUri],
  );
  const fn = main?.latest?.fn;
  // The editor also sends the code when it learns more of the workspace, which may bring new pairs.
  useEffect(() => {
    const site = fn?.routine.site;
    if (!site) return;
    const defined = { uri: site.file.id, at: (site.file.offset ?? 0) + (site.operator ?? site).start };
    host.send({ type: 'findPairs', uri: mainUri!, at: fn.at, defined });
  }, [host, fn, mainUri, state.lastCode]);
  const saved = useMemo(
    () =>
      main && {
        ...savedSide(main),
        other: other && { ...savedSide(other), writes: otherWrites },
        ranges,
        active,
      },
    [main, other, otherWrites, ranges, active],
  );
  return {
    ...state,
    otherWrites,
    saved,
    receive: (message) => setState((old) => received(old, message, named)),
    type: (which, texts) =>
      setState((old) => ({ ...old, [which]: withTexts(old[which]!, texts, named), refusal: undefined })),
    pair: (place) => setState((old) => ({ ...paired(old, place, named), isChosen: true })),
    swap: () => setState((old) => ({ ...old, otherWrites: !otherWrites, ranges: {} })),
    setRanges: (texts) => setState((old) => ({ ...old, ranges: { ...old.ranges, ...texts } })),
    setColumn: (column) => setState((old) => ({ ...old, column })),
    waitLonger: () =>
      setState((old) => ({
        ...old,
        main: old.main && waitedFor(old.main, named),
        other: old.other && waitedFor(old.other, named),
      })),
    forExport(): ReturnType<Functions['forExport']> {
      if (!main?.shown) return {};
      const first = exportedSide(main, 'a', named);
      const second = other?.shown && exportedSide(other, 'b', named);
      return {
        saved: { ...saved, ...first.saved, other: second && { ...second.saved, writes: otherWrites } },
        code: second ? [first.code, second.code] : [first.code],
      };
    },
  };
}
