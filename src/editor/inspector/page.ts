import { PAGE_DATA_ID, type PageData } from '../../protocol/messages';

/** `parts` writes the style and the script. Only what carries the nonce may run, and nothing may be fetched. */
function page(parts: (nonce: string) => string): string {
  const nonce = crypto.randomUUID();
  return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shader Bits</title></head>
<body><div id="root"></div>${parts(`nonce="${nonce}"`)}</body></html>`;
}

export function webviewPage(styleUri: string, scriptUri: string): string {
  return page(
    (nonce) =>
      `<link ${nonce} rel="stylesheet" href="${styleUri}"><script ${nonce} src="${scriptUri}"></script>`,
  );
}

/** The inspector as one file that needs no editor. */
export function standalonePage(style: string, script: string, data: PageData): string {
  // Inside a script element these two sequences are markup, even within a string.
  const code = script.replace(/<(?=!--|\/script)/gi, '\\x3C');
  const json = JSON.stringify(data).replaceAll('<', '\\u003C');
  return page(
    (nonce) =>
      `<style ${nonce}>${style}</style><script type="application/json" id="${PAGE_DATA_ID}">${json}</script><script ${nonce}>${code}</script>`,
  );
}
