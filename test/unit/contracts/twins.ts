import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const CHOICE = /«(.*?)»/g;

function filesOf(body: string): Record<string, string> {
  const parts = body.split(/^--- (.*)\n/m).slice(1);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 ? [] : [[part, parts[index + 1]]])));
}

/** The cases of a file in `test/data/code`, each as its sound files and as every faulty twin. */
export function twinsIn(name: string) {
  const text = readFileSync(join(__dirname, '../../data/code', name), 'utf8');
  return text
    .split(/^=== /m)
    .slice(1)
    .map((each) => {
      const [title] = each.split('\n', 1);
      const body = each.slice(title.length + 1).replace(/^=> .*\n/m, '');
      const chosen = (at: number, slip = '') =>
        filesOf(body.replace(CHOICE, (_, options, index) => (index === at ? slip : options.split('¦')[0])));
      const faulty = [...body.matchAll(CHOICE)].flatMap(({ 1: options, index }) => {
        const [right, ...slips] = options.split('¦');
        return slips.map((slip) => ({
          slip: `"${slip}" for "${right}"`,
          files: chosen(index, slip.replace('✗', '')),
          isMissed: slip.endsWith('✗'),
        }));
      });
      return { title, sound: chosen(-1), faulty, says: /^=> (.*)/m.exec(each)?.[1] };
    });
}
