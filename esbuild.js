const { readFileSync, writeFileSync } = require('node:fs');
const { parseArgs } = require('node:util');
const esbuild = require('esbuild');
const { globSync } = require('glob');

/** The licences of the bundled libraries ask for their text to travel with them. */
function writeLicences(builds, folder) {
  const inputs = builds.flatMap((build) => Object.keys(build.metafile.inputs));
  const libraries = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notices = [...libraries].map((folder) => {
    const [licence] = globSync(`${folder}/LICENSE*`);
    return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(licence, 'utf8')}`;
  });
  writeFileSync(`${folder}/third-party-licenses.txt`, notices.join('\n\n'));
}

async function buildExtension(options) {
  // A Node import fails the build, so one host bundle serves desktop, remote and web.
  const shared = { ...options, platform: 'browser' };
  const builds = await Promise.all([
    esbuild.build({
      ...shared,
      entryPoints: ['src/extension.ts'],
      outfile: 'dist/extension.js',
      format: 'cjs',
      external: ['vscode'],
    }),
    esbuild.build({
      ...shared,
      entryPoints: ['src/webview/main.tsx'],
      outfile: 'dist/webview.js',
      format: 'iife',
    }),
  ]);
  writeLicences(builds, 'dist');
}

/** It has a folder of its own, which the extension's package leaves out. */
async function buildCommandLine(options) {
  const build = await esbuild.build({
    ...options,
    platform: 'node',
    // jsonc-parser's CommonJS build cannot be bundled.
    mainFields: ['module', 'main'],
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli/shader-bits.js',
    banner: { js: '#!/usr/bin/env node' },
  });
  writeLicences([build], 'dist/cli');
}

async function main() {
  const flag = { type: 'boolean', default: false };
  const { production, cli } = parseArgs({ options: { production: flag, cli: flag } }).values;
  await (cli ? buildCommandLine : buildExtension)({
    bundle: true,
    target: 'es2023',
    minify: production,
    sourcemap: !production,
    metafile: true,
    logLevel: 'warning',
  });
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
