import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { buildExtension } from './lib/build';
import { chromiumOptions, WEBGPU_FLAG } from './lib/chromium';
import { installInCodeServer, startCodeServer } from './lib/codeServer';
import { main } from './lib/command';
import { desktopEditor, hasDisplay, openDesktop, type Desktop } from './lib/desktop';
import { ROOT, temporaryFolder } from './lib/paths';
import { cleanProfile } from './lib/profile';
import { buildVsix } from './lib/vsix';

const OPEN_EXAMPLES = ['--disable-workspace-trust', path.join(ROOT, 'examples')];

async function startDesktop(desktop: Desktop): Promise<void> {
  buildExtension('development');
  const flags = [...cleanProfile(), WEBGPU_FLAG, `--extensionDevelopmentPath=${ROOT}`, ...OPEN_EXAMPLES];
  await openDesktop(desktop, flags);
}

async function showInChromium(address: string, password: string): Promise<void> {
  const browser = await chromium.launch({ ...chromiumOptions(), headless: false, handleSIGINT: false });
  const page = await browser.newPage({ viewport: null });
  await page.request.post(`${address}login`, { form: { password } });
  await page.goto(address);
  await page.waitForEvent('close', { timeout: 0 });
}

async function startInBrowser(): Promise<void> {
  const profile = cleanProfile();
  installInCodeServer(await buildVsix(temporaryFolder()), profile);
  const password = randomBytes(12).toString('hex');
  const { host, exited } = await startCodeServer([...profile, ...OPEN_EXAMPLES], { password });
  const address = `http://${host}/`;
  console.log(`\nShader Bits is running at ${address}\nPassword: ${password}\nPress Ctrl+C to stop.`);
  await Promise.race(hasDisplay() ? [exited, showInChromium(address, password)] : [exited]);
}

main(async () => {
  const desktop = await desktopEditor();
  await (desktop ? startDesktop(desktop) : startInBrowser());
});
