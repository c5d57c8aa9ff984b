import assert from 'node:assert/strict';
import { withoutRelativeLinks } from '../../../scripts/lib/vsix';

describe('the README of a package with no repository', () => {
  it('drops the pictures and links that would be broken', () => {
    const readme =
      'A\n\n![A hover](docs/a.png)\n\n<img alt="b" src="docs/b.png" />\n\nSee [the docs](docs/c.md).';
    assert.equal(withoutRelativeLinks(readme), 'A\n\nSee the docs.');
  });

  it('keeps those that work', () => {
    const readme = '![A](https://example.com/a.png) [B](https://example.com) [C](#limits)';
    assert.equal(withoutRelativeLinks(readme), readme);
  });
});
