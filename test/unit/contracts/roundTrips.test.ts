import assert from 'node:assert/strict';
import { checkedWorkspace } from '../workspace/memory';
import { twinsIn } from './twins';

function told(problems) {
  return problems.map(({ file, code, message }) => `${file} ${code}: ${message}`);
}

function testTwins(file, hasLenses) {
  for (const { title, sound, faulty, says } of twinsIn(file)) {
    it(`${title}: is sound`, async () => {
      const { problems, links } = await checkedWorkspace(sound);
      assert.deepEqual(told(problems), []);
      const verdicts = links.flatMap((link) => /^(?:Read|Written) by .* · (.*)/.exec(link.title)?.[1] ?? []);
      assert.equal(verdicts.length === 0, !hasLenses || title.endsWith('[quiet]'), verdicts.join());
      for (const verdict of verdicts) assert.match(verdict, /^agreed on/);
    });

    for (const [index, { slip, files, isMissed }] of faulty.entries()) {
      it(`${title}: ${slip} is reported under one code${isMissed ? ' (an expected failure)' : ''}`, async () => {
        const { problems } = await checkedWorkspace(files);
        assert.equal(
          new Set(problems.map(({ code }) => code)).size,
          isMissed ? 0 : 1,
          told(problems).join('\n'),
        );
        if (says && !index)
          assert.ok(
            problems.some(({ message }) => message.includes(says)),
            told(problems).join('\n'),
          );
      });
    }
  }
}

describe('functions that write and read a word', () => testTwins('round-trips.txt', true));
describe('stored words, and code under a @bits comment', () => testTwins('stored-words.txt', false));
