import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode, SilentReporter } from '@vscode/test-electron';
import { desktopAt, installInDesktop, openDesktop } from '../../../scripts/lib/desktop';
import { temporaryFolder } from '../../../scripts/lib/paths';

const AWKWARD = 'Jo Doe & (50%) C#';

function write(file: string, text: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

describe('finding desktop VS Code in its download', () => {
  const plist = (name: string) =>
    `<plist version="1.0">\n  <dict>\n    <key>CFBundleDisplayName</key>\n    <string>Other</string>\n` +
    `    <key>CFBundleExecutable</key>\n    <string>${name}</string>\n  </dict>\n</plist>`;
  const contents = 'Visual Studio Code.app/Contents';
  const downloads = [
    ['darwin-arm64', '1.131.0', `${contents}/MacOS/Code`, `${contents}/Resources/app/out/cli.js`],
    ['darwin-arm64', '1.96.0', `${contents}/MacOS/Electron`, `${contents}/Resources/app/out/cli.js`],
    ['win32-x64-archive', '1.131.0', 'Code.exe', '39d5031f21/resources/app/out/cli.js'],
    ['win32-x64-archive', '1.96.0', 'Code.exe', 'resources/app/out/cli.js'],
    ['linux-x64', '1.131.0', 'code', 'resources/app/out/cli.js'],
  ];
  for (const [platform, version, executable, cli] of downloads) {
    it(`finds ${version} for ${platform}`, async () => {
      const cachePath = path.join(temporaryFolder(), AWKWARD);
      const add = (file: string, text = '') =>
        write(path.join(cachePath, `vscode-${platform}-${version}`, file), text);
      // With this file in place, the library reports the download without asking the network.
      add('is-complete');
      if (platform.startsWith('darwin')) add(`${contents}/Info.plist`, plist(path.basename(executable)));
      const expected = { executable: add(executable), cli: add(cli) };
      const reporter = new SilentReporter();
      assert.deepEqual(
        desktopAt(await downloadAndUnzipVSCode({ cachePath, platform, version, reporter })),
        expected,
      );
    });
  }

  it('names a folder that does not hold the editor', () => {
    assert.throws(
      () => desktopAt(path.join(temporaryFolder(), 'code')),
      /shader-bits-\w+ does not hold VS Code/,
    );
  });
});

describe('launching desktop VS Code', () => {
  /** Node stands in for the editor, with a script that records how it was started and then runs `ending`. */
  function standIn(ending = '') {
    const folder = path.join(temporaryFolder(), AWKWARD);
    const record = path.join(folder, 'started.json');
    const cli = write(
      path.join(folder, 'cli.js'),
      `const started = { args: process.argv.slice(2), env: process.env };
       require('fs').writeFileSync(${JSON.stringify(record)}, JSON.stringify(started)); ${ending}`,
    );
    const started = () => JSON.parse(readFileSync(record, 'utf8'));
    return { desktop: { executable: process.execPath, cli }, folder, started };
  }

  it('passes paths whole, as an editor and not as Node, and on Linux without the sandbox', async () => {
    const { desktop, folder, started } = standIn();
    const flags = [folder, `--user-data-dir=${folder}`];
    await openDesktop(desktop, [desktop.cli, ...flags], {
      env: { ELECTRON_RUN_AS_NODE: '1', PLACE: folder },
    });
    const { args, env } = started();
    assert.deepEqual(args.slice(0, 2), flags);
    assert.equal(args.includes('--no-sandbox'), process.platform === 'linux');
    assert.deepEqual([env.PLACE, env.ELECTRON_RUN_AS_NODE], [folder, undefined]);
  });

  it('installs a package as the code command does, with paths whole', () => {
    const { desktop, folder, started } = standIn();
    const [vsix, profile] = [path.join(folder, 'a.vsix'), `--extensions-dir=${folder}`];
    installInDesktop(desktop, vsix, [profile]);
    assert.deepEqual(started().args, [profile, '--install-extension', vsix]);
    assert.equal(started().env.ELECTRON_RUN_AS_NODE, '1');
  });

  const failures = {
    'exits with an error': ['process.exit(133)', /ended with exit code 133/],
    'is killed, as by a failed sandbox': [
      "process.kill(process.pid, 'SIGKILL')",
      /ended with (SIGKILL|exit code 1)/,
    ],
  } as const;
  for (const [name, [ending, message]] of Object.entries(failures)) {
    it(`fails when the editor ${name}`, async () => {
      const { desktop } = standIn(ending);
      await assert.rejects(openDesktop(desktop, [desktop.cli]), message);
    });
  }

  it('stops an editor that never ends', async () => {
    const { desktop } = standIn('setInterval(() => {}, 1000)');
    await assert.rejects(openDesktop(desktop, [desktop.cli], { timeout: 1 }), /did not finish in time/);
  });

  it('fails when there is no editor', async () => {
    const { desktop, folder } = standIn();
    await assert.rejects(
      openDesktop({ ...desktop, executable: path.join(folder, 'Electron') }, []),
      /ENOENT/,
    );
  });
});
