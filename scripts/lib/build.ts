import { run } from './command';

export function buildExtension(mode: 'development' | 'production'): void {
  run(process.execPath, ['esbuild.js', ...(mode === 'production' ? ['--production'] : [])]);
}
