import * as vscode from 'vscode';
import { closeEditors, openText, screenshot, showsText, webview } from '../support/editor';
import { replace } from '../support/providers';

const UNPACKER = `float3 unpackNormal(uint word) {
  float2 e = float2(word & 1023, word >> 10 & 1023) / 511.5 - 1;
  return normalize(float3(e, 1 - abs(e.x) - abs(e.y)));
}
float3 normal() { return unpack$0Normal(0x9A2C3); }
`;

describe('Run This Function, on the GPU', () => {
  afterEach(closeEditors);

  it('compares the two, and says why when an edit leaves WGSL behind', async () => {
    const { document } = await openText('hlsl', UNPACKER);
    await vscode.commands.executeCommand('shaderBits.runFunction');
    const panel = (await webview()).getByRole('region', { name: 'On the GPU' });
    await showsText(panel.getByRole('status'), /^(?:exact|within tolerance)$/);
    await panel.getByText('Show the WGSL').click();
    await showsText(
      panel.getByRole('region', { name: 'Translated WGSL' }),
      /fn unpackNormal\(word: u32\) -> vec3f/,
    );
    await screenshot('function-gpu');
    await replace(document, '511.5', '(double(word) + 0.1)');
    await showsText(panel.getByRole('status'), /^unavailable$/);
    await showsText(panel, /because of line 2: WGSL has no 64-bit float/);
  });
});
