import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths';
import runCases from '../../data/run-cases.json';
import wrongAnswers from '../../data/wrong-answers.json';
import { SOURCES, type Source } from './sources';

function read(name: string) {
  return readFileSync(path.join(ROOT, 'test/data/code', `${name}.txt`), 'utf8').replaceAll('\r', '');
}

function lines(name: string) {
  return read(name)
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').split(' ¦ '));
}

const oneLiners = ['values', 'masks', 'neither', 'calls', 'layouts', 'faults', 'idioms']
  .flatMap(lines)
  .flatMap((columns) => {
    const text = columns.at(-1)!.replace(/^GLM /, '#include <glm/glm.hpp>\n');
    const twins = new Set(['$1', '$2'].map((side) => text.replace(/«(.*?)‖(.*?)»/gs, side)));
    return [...twins].map((twin) => ({ id: columns[0], text: twin }));
  });

const programs = read('programs')
  .split(/^@@ /m)
  .slice(1)
  .map((program) => ({ id: program.split('\n')[0], text: program.replace(/^.*\n|«.*?»/g, '') }));

const scripts = lines('scripts').map((columns) => ({
  id: 'typescript',
  text: `${columns.at(-2) ?? ''}\nfunction main() { ${columns.at(-1)} }\nmain();`,
}));

/** Every source in the test data, without its marks. */
export const CASES: Source[] = [
  ...SOURCES,
  ...oneLiners,
  ...programs,
  ...scripts,
  ...[...runCases, ...wrongAnswers].map(({ extension, source }) => ({ id: extension, text: source })),
].map(({ id, text }) => ({ id, text: text.replaceAll('§', '') }));
