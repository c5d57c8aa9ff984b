const { readFileSync, writeFileSync } = require('node:fs');
const { parseArgs } = require('node:util');
const esbuild = require('esbuild');
const { globSync } = require('glob');

/** The licences of the bundled libraries ask for their text to travel with them. */
function writeLicences(builds) {
  const inputs = builds.flatMap((build) => Object.keys(build.metafile.inputs));
  const libraries = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notices = [...libraries].map((folder) => {
    const [licence] = globSync(`${folder}/LICENSE*`);
    return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(licence, 'utf8')}`;
  });
  writeFileSync('dist/third-party-licenses.txt', notices.join('\n\n'));
}

async function main() {
  const { production } = parseArgs({ options: { production: { type: 'boolean', default: false } } }).values;
  const shared = {
    bundle: true,
    // A Node import fails the build, so one host bundle serves desktop, remote and web.
    platform: 'browser',
    target: 'es2023',
    minify: production,
    sourcemap: !production,
    metafile: true,
    logLevel: 'warning',
  };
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
  writeLicences(builds);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
