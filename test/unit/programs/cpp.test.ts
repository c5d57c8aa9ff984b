import assert from 'node:assert/strict';
import { CPP } from './dialects';
import { randomProgram, type RandomProgram } from './generator';
import { PROTOTYPES, runByCompiler } from './oracle';
import { hovered, inferred, INPUTS, seeds, type Run } from './ours';

function assertInferred(programs: RandomProgram[], runs: Run[][]) {
  let known = 0;
  for (const [index, program] of programs.entries()) {
    const found = inferred(CPP, program, runs[index]);
    assert.deepEqual(found.wrong.slice(0, 3), [], `${found.wrong[0]} in\n${program.text}`);
    known += found.known;
  }
  assert.ok(known > programs.length * INPUTS.length * 3, `The traces gave only ${known} values`);
}

describe('random C++ programs, against g++', () => {
  const programs = seeds(12).map((seed) => randomProgram(CPP, seed));
  let runs: Run[][];
  before(() => (runs = runByCompiler(programs)));

  it('shows what a call with constant arguments returns', () => {
    for (const [index, program] of programs.entries())
      assert.deepEqual(
        hovered(CPP, program),
        runs[index].map(({ result }) => result),
        program.text,
      );
  });

  it('infers nothing that a run contradicts', () => assertInferred(programs, runs));

  it('keeps no value that undefined functions overwrite, whether or not they are declared', () => {
    const open = seeds(12).map((seed) => randomProgram(CPP, -seed, true));
    assertInferred(
      open.map(({ text, entry }, index) => ({ entry, text: index % 2 ? PROTOTYPES + text : text })),
      runByCompiler(open),
    );
  });
});
