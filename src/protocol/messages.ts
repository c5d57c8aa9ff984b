import { hasShape, isBoolean, isHexWord, isText, optional, type Checks } from './checks';
import type { InspectRequest } from './inspectRequest';
import { readSavedState, type SavedSource, type SavedState } from './savedState';

export type FromWebview =
  | { readonly type: 'ready' | 'revealSource' | 'detach' }
  | { readonly type: 'copy' | 'insert' | 'saveCsv'; readonly text: string }
  | { readonly type: 'follow'; readonly follow: boolean }
  | { readonly type: 'writeBack'; readonly word: string }
  | { readonly type: 'exportPage'; readonly state: SavedState; readonly report?: string };

const CONTENTS: { readonly [Message in FromWebview as Message['type']]: Checks<Omit<Message, 'type'>> } = {
  ready: {},
  revealSource: {},
  detach: {},
  copy: { text: isText },
  insert: { text: isText },
  saveCsv: { text: isText },
  follow: { follow: isBoolean },
  writeBack: { word: isHexWord },
  exportPage: { state: (state) => readSavedState(state) !== undefined, report: optional(isText) },
};

export function readMessage(data: unknown): FromWebview | undefined {
  const known = (type: unknown): boolean => typeof type === 'string' && Object.hasOwn(CONTENTS, type);
  const valid =
    hasShape<Pick<FromWebview, 'type'>>(data, { type: known }) && hasShape<object>(data, CONTENTS[data.type]);
  return valid ? (data as FromWebview) : undefined;
}

export interface SourceStatus {
  /** `sky.frag:12` */
  readonly label: string;
  /** Absent once the literal can no longer be followed. */
  readonly saved?: SavedSource;
}

export type Notice = { readonly text: string; readonly problem: boolean };

export type ToWebview =
  | { readonly type: 'settings'; readonly layouts: Readonly<Record<string, string>> }
  /** `followed`: the cursor moved there, so the keyboard stays in the editor. */
  | { readonly type: 'open'; readonly request: Omit<InspectRequest, 'source'>; readonly followed?: boolean }
  /** The language at the editor's cursor, for generated code. */
  | { readonly type: 'language'; readonly language: string }
  /** One value or a list: the webview tells which. */
  | { readonly type: 'openText'; readonly text: string }
  | { readonly type: 'openList'; readonly name: string; readonly text: string }
  | { readonly type: 'openFile'; readonly name: string; readonly bytes: Uint8Array }
  | { readonly type: 'source'; readonly source?: SourceStatus }
  | ({ readonly type: 'notice' } & Notice)
  | { readonly type: 'sweep' | 'export' };

/** Embedded in an exported page, in the element whose id is `PAGE_DATA_ID`. */
export interface PageData {
  readonly state: SavedState;
  readonly layouts: Readonly<Record<string, string>>;
  /** The exporting machine's sweep, as Markdown. */
  readonly report?: string;
}

export const PAGE_DATA_ID = 'page-data';
