// npm runs this before it packs. It is JavaScript, as nothing may be installed yet.
const { execSync } = require('node:child_process');
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const path = require('node:path');
const { name } = require('../package.json');

// In a global install from a git URL, npm links the package's folder to a clone that it then deletes.
// The variable is set only while npm prepares such a clone, so `npm link` is left alone.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  const installed = path.join(execSync('npm root --global', { encoding: 'utf8' }).trim(), name);
  if (existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

// A fresh clone has no build tools, and npm fetches none for a global install.
if (!existsSync('node_modules/esbuild'))
  execSync(
    'npm ci --ignore-scripts --include=dev --global=false --location=project --prefix=. --dry-run=false',
  );
execSync('node esbuild.js --production --cli');
