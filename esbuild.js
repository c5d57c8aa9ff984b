const { statSync } = require('node:fs');
const { parseArgs } = require('node:util');
const esbuild = require('esbuild');

const HOST_BUNDLE = 'dist/extension.js';
const HOST_LIMIT_BYTES = 150_000;

async function main() {
  const { production } = parseArgs({ options: { production: { type: 'boolean', default: false } } }).values;
  const shared = {
    bundle: true,
    // A Node import fails the build, so one host bundle serves desktop, remote and web.
    platform: 'browser',
    target: 'es2023',
    minify: production,
    sourcemap: !production,
    logLevel: 'warning',
  };
  await Promise.all([
    esbuild.build({
      ...shared,
      entryPoints: ['src/extension.ts'],
      outfile: HOST_BUNDLE,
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

  const { size } = statSync(HOST_BUNDLE);
  if (production && size > HOST_LIMIT_BYTES) {
    throw new Error(`${HOST_BUNDLE} is ${size} bytes, above the limit of ${HOST_LIMIT_BYTES}.`);
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
