import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { chromiumOptions, freePort, WEBGPU_FLAG } from './chromium';
import { installInCodeServer, startCodeServer } from './codeServer';
import { desktopEditor, installInDesktop, openDesktop, type Desktop } from './desktop';
import { ROOT, temporaryFolder } from './paths';
import { cleanProfile } from './profile';

export interface EditorOptions {
  /** Install this package, in place of loading the checkout. */
  readonly vsix?: string;
  readonly settings?: Record<string, unknown>;
  readonly untrusted?: boolean;
  /** Device pixels per CSS pixel. */
  readonly scale?: number;
}

interface Launch extends EditorOptions {
  readonly workspace: string;
  readonly extensionDevelopmentPath: string;
  readonly extensionTestsPath: string;
  readonly profile: string[];
  readonly browserFlags: string[];
  readonly env: Record<string, string>;
}

/** A crashed extension host never reports that it has ended. */
const DEADLINE_MINUTES = 20;

const WORKBENCH_NOISE =
  /^(Ignoring fetching|Creating a socket|Creation of|Canceled|Resolv\w+ connection|\[reconnection|\[Service Worker|Updating additional)/;

function trustFlags({ untrusted }: Launch): string[] {
  return untrusted ? [] : ['--disable-workspace-trust'];
}

async function launchDesktop(desktop: Desktop, launch: Launch): Promise<void> {
  if (launch.vsix) installInDesktop(desktop, launch.vsix, launch.profile);
  const flags = [
    launch.workspace,
    ...launch.profile,
    ...launch.browserFlags,
    ...trustFlags(launch),
    WEBGPU_FLAG,
    '--disable-gpu-sandbox',
    '--skip-welcome',
    `--extensionDevelopmentPath=${launch.extensionDevelopmentPath}`,
    `--extensionTestsPath=${launch.extensionTestsPath}`,
  ];
  await openDesktop(desktop, flags, { env: launch.env, timeout: DEADLINE_MINUTES * 60_000 });
}

async function launchCodeServer(launch: Launch): Promise<void> {
  if (launch.vsix) installInCodeServer(launch.vsix, launch.profile);
  const [{ host, stop }, browser] = await Promise.all([
    startCodeServer([...launch.profile, ...trustFlags(launch)], { env: launch.env }),
    chromium.launchPersistentContext(temporaryFolder(), {
      ...chromiumOptions(...launch.browserFlags, '--window-size=1400,1040'),
      viewport: null,
      permissions: ['clipboard-read', 'clipboard-write'],
    }),
  ]);
  try {
    const page = browser.pages()[0];
    let finish: (code: number) => void;
    const exited = new Promise<number>((resolve) => (finish = resolve));
    await page.exposeFunction('codeAutomationExit', (code: number) => finish(code));
    await page.exposeFunction('codeAutomationLog', (_type: string, args: unknown[]) => {
      if (!WORKBENCH_NOISE.test(String(args[0]))) console.log(...args);
    });
    const remote = (file: string): string => `vscode-remote://${host}${pathToFileURL(file).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(launch.extensionDevelopmentPath)],
      ['extensionTestsPath', remote(launch.extensionTestsPath)],
      ['skipWelcome', 'true'],
    ]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: launch.workspace, payload })}`);
    const code = await Promise.race([exited, setTimeout(DEADLINE_MINUTES * 60_000, 'late', { ref: false })]);
    if (code === 'late') throw new Error(`The editor did not finish within ${DEADLINE_MINUTES} minutes.`);
  } finally {
    await browser.close();
    stop();
  }
}

/** The suite must lie inside an extension that is under development, to be given the `vscode` API. */
function hostExtension(vsix: string | undefined): { extension: string; suiteFolder: string } {
  mkdirSync(path.join(ROOT, 'out'), { recursive: true });
  const suiteFolder = temporaryFolder(path.join(ROOT, 'out'));
  if (!vsix) return { extension: ROOT, suiteFolder };
  const manifest = {
    name: 'driver',
    publisher: 'tests',
    version: '0.0.0',
    engines: { vscode: '*' },
    main: './suite.js',
    activationEvents: [],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  writeFileSync(path.join(suiteFolder, 'package.json'), JSON.stringify(manifest));
  return { extension: suiteFolder, suiteFolder };
}

/**
 * Calls the default export of `entry` in a real editor's extension host, in a copy of examples/, and returns
 * its result. It is given a loader for each of `files`, by path, and `argument`. Both cross over as JSON.
 */
export async function runInEditor<Result>(
  job: { entry: string; files: readonly string[]; argument?: unknown },
  options: EditorOptions = {},
): Promise<Result> {
  const { extension, suiteFolder } = hostExtension(options.vsix);
  const resultFile = path.join(suiteFolder, 'result.json');
  const extensionTestsPath = path.join(suiteFolder, 'suite.js');
  const quote = JSON.stringify;
  const loaders = job.files.map((file) => `${quote(file)}: () => require(${quote(path.resolve(file))})`);
  await build({
    stdin: {
      contents: `exports.run = async () => {
        const entry = require(${quote(path.resolve(job.entry))}).default;
        const result = await entry({ ${loaders.join()} }, ${quote(job.argument ?? null)});
        require('node:fs').writeFileSync(${quote(resultFile)}, JSON.stringify(result ?? null));
      };`,
      resolveDir: ROOT,
    },
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    packages: 'external',
    logLevel: 'silent',
  });

  const workspace = path.join(temporaryFolder(), 'examples');
  cpSync(path.join(ROOT, 'examples'), workspace, { recursive: true });
  const port = await freePort();
  const launch: Launch = {
    ...options,
    workspace,
    extensionDevelopmentPath: extension,
    extensionTestsPath,
    profile: cleanProfile(options.settings),
    browserFlags: [`--remote-debugging-port=${port}`, `--force-device-scale-factor=${options.scale ?? 1}`],
    env: { SHADER_BITS_ROOT: ROOT, SHADER_BITS_DEBUG_PORT: String(port) },
  };
  const desktop = await desktopEditor();
  await (desktop ? launchDesktop(desktop, launch) : launchCodeServer(launch));
  if (!existsSync(resultFile)) throw new Error(`The editor ended before ${job.entry} had finished.`);
  return JSON.parse(readFileSync(resultFile, 'utf8'));
}
