import type { Layout } from '../codec/layout';
import { hasShape, isBoolean, isHexWord, isText, optional, type Checks } from './checks';
import type { FunctionCode, PairedPlace } from './functionCode';
import type { InspectRequest } from './inspectRequest';
import type { OfferedLayout } from './offeredLayout';
import { isSavedSource, readSavedState, type SavedSource, type SavedState } from './savedState';

/** Names a literal that was opened. Each value keeps its own, so that no write can reach another's. */
export type SourceId = number;

/** The literal of the state that the page was loaded with. */
export const RESTORED_SOURCE: SourceId = 0;

/** A record of the workspace. `nth` counts from 1 among those of one name in one file. */
export interface RecordName {
  readonly name: string;
  readonly file: string;
  readonly nth: number;
}

export type FromWebview =
  | { readonly type: 'ready'; readonly restored?: SavedSource }
  | { readonly type: 'copy' | 'saveCsv'; readonly text: string }
  /** `target` is for a file that has no language of its own. */
  | {
      readonly type: 'insert';
      readonly layout: Layout;
      readonly target: string;
      readonly spelledOut: boolean;
    }
  | ({ readonly type: 'openRecord' } & RecordName)
  | { readonly type: 'follow'; readonly follow: boolean }
  /** The value on show is now this literal's, or none's. */
  | { readonly type: 'showing'; readonly source?: SourceId }
  | { readonly type: 'revealSource'; readonly source: SourceId }
  | { readonly type: 'writeBack'; readonly source: SourceId; readonly word: string }
  /** The code of these documents is wanted, now and after each edit. */
  | { readonly type: 'watchCode'; readonly uris: readonly string[] }
  | { readonly type: 'revealCode'; readonly uri: string; readonly start: number; readonly end: number }
  /** Asks what the workspace pairs with the function that was opened at `at`, and is `defined` there or elsewhere. */
  | {
      readonly type: 'findPairs';
      readonly uri: string;
      readonly at: number;
      readonly defined: { readonly uri: string; readonly at: number };
    }
  /** Asks for the function at the editor's cursor, as the other one of a round trip. */
  | { readonly type: 'pairWithCursor' }
  | {
      readonly type: 'exportPage';
      readonly state: SavedState;
      readonly report?: string;
      readonly code?: readonly FunctionCode[];
    };

function isLayout(data: unknown): boolean {
  return hasShape<Layout>(data, {
    id: optional(isText),
    width: Number.isInteger,
    fields: Array.isArray,
    step: optional(isText),
  });
}

const CONTENTS: { readonly [Message in FromWebview as Message['type']]: Checks<Omit<Message, 'type'>> } = {
  ready: { restored: optional(isSavedSource) },
  copy: { text: isText },
  saveCsv: { text: isText },
  insert: { layout: isLayout, target: isText, spelledOut: isBoolean },
  openRecord: { name: isText, file: isText, nth: Number.isInteger },
  follow: { follow: isBoolean },
  showing: { source: optional(Number.isInteger) },
  revealSource: { source: Number.isInteger },
  writeBack: { source: Number.isInteger, word: isHexWord },
  watchCode: { uris: (uris) => Array.isArray(uris) && uris.every(isText) },
  revealCode: { uri: isText, start: Number.isInteger, end: Number.isInteger },
  findPairs: {
    uri: isText,
    at: Number.isInteger,
    defined: (defined) =>
      hasShape<{ uri: string; at: number }>(defined, { uri: isText, at: Number.isInteger }),
  },
  pairWithCursor: {},
  exportPage: {
    state: (state) => readSavedState(state) !== undefined,
    report: optional(isText),
    code: optional(Array.isArray),
  },
};

export function readMessage(data: unknown): FromWebview | undefined {
  const known = (type: unknown): boolean => typeof type === 'string' && Object.hasOwn(CONTENTS, type);
  const valid =
    hasShape<Pick<FromWebview, 'type'>>(data, { type: known }) && hasShape<object>(data, CONTENTS[data.type]);
  return valid ? (data as FromWebview) : undefined;
}

export interface SourceStatus {
  readonly id: SourceId;
  /** `sky.frag:12` */
  readonly label: string;
  /** Absent once the literal can no longer be followed. */
  readonly saved?: SavedSource;
}

export type Notice = { readonly text: string; readonly problem: boolean };

export type ToWebview =
  | {
      readonly type: 'settings';
      readonly layouts: Readonly<Record<string, string>>;
      readonly offered?: readonly OfferedLayout[];
    }
  /** `followed`: the cursor moved there, so the keyboard stays in the editor. */
  | {
      readonly type: 'open';
      readonly request: Omit<InspectRequest, 'source'>;
      readonly source?: SourceStatus;
      readonly followed?: boolean;
    }
  | { readonly type: 'records'; readonly records: readonly RecordName[] }
  /** The language at the editor's cursor, for generated code. */
  | { readonly type: 'language'; readonly language: string }
  /** One value or a list: the webview tells which. */
  | { readonly type: 'openText'; readonly text: string }
  /** `declared` is the elements' type as a debugger names it. */
  | {
      readonly type: 'openList';
      readonly name: string;
      readonly text: string;
      readonly declared?: string;
      readonly notes?: readonly string[];
    }
  | { readonly type: 'openFile'; readonly name: string; readonly bytes: Uint8Array }
  /** Opens the function at an offset, or pairs the open one with it. */
  | {
      readonly type: 'openFunction';
      readonly code: FunctionCode;
      readonly at: number;
      readonly asOther?: boolean;
    }
  /** Answers `findPairs`, the surest first. */
  | {
      readonly type: 'pairs';
      readonly uri: string;
      readonly at: number;
      readonly places: readonly PairedPlace[];
    }
  | { readonly type: 'code'; readonly code: FunctionCode }
  | { readonly type: 'source'; readonly source: SourceStatus }
  | ({ readonly type: 'notice' } & Notice)
  | { readonly type: 'sweep' | 'export' };

/** Embedded in an exported page, in the element whose id is `PAGE_DATA_ID`. */
export interface PageData {
  readonly state: SavedState;
  readonly layouts: Readonly<Record<string, string>>;
  /** The exporting machine's sweep, as Markdown. */
  readonly report?: string;
  /** The code of the state's function, and of the one that it is paired with. */
  readonly code?: readonly FunctionCode[];
}

export const PAGE_DATA_ID = 'page-data';
