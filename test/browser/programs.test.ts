import assert from 'node:assert/strict';
import { RUNS } from '../unit/paste/fuzz';
import { GLSL, WGSL } from '../unit/programs/dialects';
import { randomProgram } from '../unit/programs/generator';
import { hovered, inferred, INPUTS, seeds } from '../unit/programs/ours';
import { runShader, useGpu } from './analysisShaders';

const ORACLES = [
  ['wgsl', WGSL, 'WebGPU'],
  ['glsl', GLSL, 'WebGL'],
] as const;

describe('random shader programs', function () {
  this.timeout(RUNS.numRuns * 240);
  useGpu();

  for (const [language, dialect, oracle] of ORACLES) {
    it(`give in ${language} what ${oracle} gives, and nothing inferred of them is contradicted`, async () => {
      const programs = seeds(20).map((seed) => randomProgram(dialect, seed));
      let known = 0;
      for (const program of programs) {
        const results = (await runShader(language, program.text, [`${program.entry}(a, b)`], INPUTS)).flat();
        assert.deepEqual(hovered(dialect, program), results, program.text);
        const runs = results.map((result) => ({ result }));
        const found = inferred(dialect, program, runs);
        assert.deepEqual(found.wrong.slice(0, 3), [], `${found.wrong[0]} in\n${program.text}`);
        known += found.known;
      }
      assert.ok(known > programs.length / 2, `The traces gave only ${known} results`);
    });
  }
});
