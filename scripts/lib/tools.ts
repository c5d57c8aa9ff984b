import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'glob';
import { chromium } from 'playwright-core';
import which from 'which';
import { run } from './command';
import { CACHE } from './paths';

const CODE_SERVER_VERSION = '4.114.0';
const GLSLANG_VERSION = '16.6.0';
const GXX_VERSION = '14.3.0';
const CONDA_PROGRAMS = process.platform === 'win32' ? 'Library/bin' : 'bin';

function onPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null);
}

function installDebianPackage(name: string): void {
  console.log(`Installing ${name} with apt-get.`);
  // Another install, or the system's own updates, may hold the lock.
  const wait = '-o DPkg::Lock::Timeout=300';
  const command = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y ${wait} ${name}`;
  if (process.getuid?.() === 0) run('sh', ['-c', command]);
  else run('sudo', ['sh', '-c', command]);
}

/** Returns the folder of a conda-forge package, which is installed in the cache on first use. */
function condaPackage(name: string, version: string): string {
  const prefix = path.join(CACHE, `${name}-${version}`);
  // This record is written once the package's files are in place.
  if (globSync(`conda-meta/${name}-${version}-*.json`, { cwd: prefix }).length > 0) return prefix;

  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer)
    throw new Error(`${name} is needed. Install micromamba, which will get it from conda-forge.`);
  console.log(`Installing ${name} ${version} in ${prefix}.`);
  rmSync(prefix, { recursive: true, force: true });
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
  return prefix;
}

export function codeServerFolder(): string {
  return condaPackage('code-server', CODE_SERVER_VERSION);
}

export function chromiumPath(): string {
  const found = process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (found) return found;
  // Ubuntu's package is only a stub for a snap.
  if (onPath('apt-get') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))) {
    installDebianPackage('chromium');
    return which.sync('chromium');
  }
  if (!existsSync(chromium.executablePath())) {
    run(process.execPath, ['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
  }
  return chromium.executablePath();
}

/** The compiler that tells the tests what C++ code really gives. */
export function cppCompilerPath(): string {
  const found = onPath('g++');
  if (found) return found;
  if (onPath('apt-get')) {
    installDebianPackage('g++');
    return which.sync('g++');
  }
  return which.sync('g++', { path: path.join(condaPackage('gxx', GXX_VERSION), CONDA_PROGRAMS) });
}

/** The compiler that the tests of generated HLSL use. */
export function glslangPath(): string {
  const found = onPath('glslangValidator');
  if (found) return found;
  if (onPath('apt-get')) {
    installDebianPackage('glslang-tools');
    return which.sync('glslangValidator');
  }
  return which.sync('glslang', { path: path.join(condaPackage('glslang', GLSLANG_VERSION), CONDA_PROGRAMS) });
}
