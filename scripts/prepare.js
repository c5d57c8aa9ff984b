// npm runs this before it packs. It is JavaScript, as nothing may be installed yet.
const { execSync } = require('node:child_process');
const { existsSync } = require('node:fs');

// A fresh clone has no build tools, and npm fetches none for a global install from a git URL.
if (!existsSync('node_modules/esbuild'))
  execSync(
    'npm ci --ignore-scripts --include=dev --global=false --location=project --prefix=. --dry-run=false',
  );
execSync('node esbuild.js --production --cli');
