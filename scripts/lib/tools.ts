import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { run } from './command';
import { CACHE } from './paths';

const CODE_SERVER_VERSION = '4.114.0';

function onPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null);
}

function installDebianPackage(name: string): void {
  console.log(`Installing ${name} with apt-get.`);
  const command = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y ${name}`;
  if (process.getuid?.() === 0) run('sh', ['-c', command]);
  else run('sudo', ['sh', '-c', command]);
}

/** Returns the `bin` folder of a conda-forge package, installed in the cache on first use. */
function condaPackage(name: string, version: string, program: string): string {
  const prefix = path.join(CACHE, `${name}-${version}`);
  const bin = path.join(prefix, process.platform === 'win32' ? 'Library/bin' : 'bin');
  if (which.sync(program, { path: bin, nothrow: true })) return bin;

  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer)
    throw new Error(`${program} is needed. Install micromamba, which will get it from conda-forge.`);
  console.log(`Installing ${name} ${version} in ${prefix}.`);
  mkdirSync(CACHE, { recursive: true });
  run(installer, [
    'create',
    '-qy',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    `${name}=${version}`,
  ]);
  return bin;
}

export function codeServerFolder(): string {
  return condaPackage('code-server', CODE_SERVER_VERSION, 'code-server');
}

export function chromiumPath(): string {
  const found = process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (found) return found;
  if (existsSync('/etc/debian_version') && onPath('apt-get')) {
    installDebianPackage('chromium');
    return which.sync('chromium');
  }
  if (!existsSync(chromium.executablePath())) {
    run(process.execPath, ['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
  }
  return chromium.executablePath();
}

/** The compiler that the tests of generated HLSL use. */
export function glslangPath(): string {
  const found = onPath('glslangValidator');
  if (found) return found;
  if (!onPath('apt-get')) {
    throw new Error(
      'glslangValidator is needed on PATH. It comes with the Vulkan SDK, or `brew install glslang`.',
    );
  }
  installDebianPackage('glslang-tools');
  return which.sync('glslangValidator');
}
