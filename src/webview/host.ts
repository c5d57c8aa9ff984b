import { PAGE_DATA_ID, type FromWebview, type PageData, type ToWebview } from '../protocol/messages';
import { readSavedState, type SavedState } from '../protocol/savedState';

/** What the page runs in: an editor's webview, or a browser that opened an exported file. */
export interface Host {
  readonly inEditor: boolean;
  readonly restored: SavedState | undefined;
  /** The sweep of the machine that exported this page, as Markdown. */
  readonly exportedReport?: string;
  send(message: FromWebview): void;
  listen(receive: (message: ToWebview) => void): void;
  save(state: SavedState): void;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): unknown;
  setState(state: SavedState): void;
};

function editorHost(): Host {
  const api = acquireVsCodeApi();
  const restored = readSavedState(api.getState());
  return {
    inEditor: true,
    restored,
    send: (message) => api.postMessage(message),
    listen(receive): void {
      addEventListener('message', (event: MessageEvent<ToWebview>) => receive(event.data));
      api.postMessage({ type: 'ready', restored: restored?.source });
    },
    save: (state) => api.setState(state),
  };
}

function download(name: string, text: string): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text]));
  link.click();
  URL.revokeObjectURL(link.href);
}

function pageHost({ state, layouts, report, code = [] }: PageData): Host {
  let deliver: (message: ToWebview) => void;
  return {
    inEditor: false,
    restored: readSavedState(state),
    exportedReport: report,
    send(message): void {
      if (message.type === 'saveCsv') download('values.csv', message.text);
      if (message.type !== 'copy') return;
      navigator.clipboard.writeText(message.text).then(
        () => deliver({ type: 'notice', text: 'Copied.', problem: false }),
        (error: Error) => deliver({ type: 'notice', text: `Not copied: ${error.message}`, problem: true }),
      );
    },
    listen(receive): void {
      deliver = receive;
      receive({ type: 'settings', layouts });
      for (const each of code) receive({ type: 'code', code: each });
    },
    save: () => undefined,
  };
}

export function connect(): Host {
  const data = document.getElementById(PAGE_DATA_ID)?.textContent;
  return data ? pageHost(JSON.parse(data) as PageData) : editorHost();
}
