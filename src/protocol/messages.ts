import * as v from 'valibot';
import type { InspectRequest } from './inspectRequest';
import { HexWord, SavedState, type SavedSource } from './savedState';

const FromWebview = v.union([
  v.object({ type: v.picklist(['ready', 'revealSource', 'detach']) }),
  v.object({ type: v.picklist(['copy', 'insert', 'saveCsv']), text: v.string() }),
  v.object({ type: v.literal('follow'), follow: v.boolean() }),
  v.object({ type: v.literal('writeBack'), word: HexWord }),
  v.object({ type: v.literal('exportPage'), state: SavedState, report: v.optional(v.string()) }),
]);

export type FromWebview = v.InferOutput<typeof FromWebview>;

export function readMessage(data: unknown): FromWebview | undefined {
  const result = v.safeParse(FromWebview, data);
  return result.success ? result.output : undefined;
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
