import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Target } from '../codegen/generate';
import type { GpuSession } from '../gpu/session';
import type { RecordName } from '../protocol/messages';
import type { OfferedLayout } from '../protocol/offeredLayout';
import type { Functions } from './function/useFunctions';
import type { Host } from './host';
import type { ListSource } from './list/useLists';
import type { Actions, Draft } from './value/useEditor';
import type { NamedLayouts, Value } from './value/value';

/** What every view shares. */
export interface Inspector extends Actions {
  readonly host: Host;
  readonly gpu: GpuSession;
  /** The user's layouts, the workspace's, and both by name. */
  readonly own: NamedLayouts;
  readonly offered: readonly OfferedLayout[];
  readonly named: NamedLayouts;
  /** The workspace's. */
  readonly records: readonly RecordName[];
  /** The language of generated code: the editor's, until the user picks another. */
  readonly target: Target;
  readonly setTarget: (target: Target) => void;
  readonly value: Value;
  readonly draft: Draft | undefined;
  /** Shows a value that comes from no literal, in the single-value view. */
  readonly show: (value: Value) => void;
  /** Opens the text as a list if it is one, and says whether it did. */
  readonly openIfList: (text: string) => boolean;
  readonly openList: (list: ListSource) => void;
  readonly functions: Functions;
  readonly showFunction: () => void;
  readonly showList: () => void;
  readonly exportPage: () => void;
}

export const InspectorContext = createContext<Inspector | undefined>(undefined);

export function useInspector(): Inspector {
  return useContext(InspectorContext)!;
}
