import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cppCompilerPath } from '../../../scripts/lib/tools';

/** The lines that a C++ program prints when g++ compiles it. */
export function printedBy(source: string, ...flags: string[]): string[] {
  const folder = mkdtempSync(join(tmpdir(), 'shader-bits-'));
  try {
    const program = join(folder, 'program');
    execFileSync(cppCompilerPath(), ['-std=c++20', '-w', ...flags, '-x', 'c++', '-', '-o', program], {
      input: source,
    });
    return execFileSync(program, { encoding: 'utf8', maxBuffer: Infinity }).trimEnd().split('\n');
  } finally {
    rmSync(folder, { recursive: true });
  }
}
