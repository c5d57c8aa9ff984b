import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import manifest from '../../../package.json';
import { RULES } from '../../../src/rules/table';

const { commands, configuration, languages, menus, walkthroughs } = manifest.contributes;

/** The cells of the table under a heading of docs/settings.md, without their backticks. */
function documented(heading: string): string[][] {
  const section = readFileSync('docs/settings.md', 'utf8').split(`## ${heading}`)[1].split('\n## ')[0];
  const rows = section.split('\n').filter((line) => line.startsWith('| `'));
  return rows.map((row) =>
    row
      .split('|')
      .slice(1)
      .map((cell) => cell.replaceAll('`', '').trim()),
  );
}

describe('the manifest', () => {
  it('has the settings, defaults and choices that are documented', () => {
    const rows = documented('Settings');
    const settings = Object.entries(configuration.properties);
    assert.deepEqual(
      rows.map(([key, value]) => [key, JSON.parse(value)]),
      settings.map(([key, setting]) => [key, setting.default]),
    );
    for (const [index, [key, setting]] of settings.entries()) {
      for (const choice of 'enum' in setting ? setting.enum : []) {
        assert.ok(rows[index][2].includes(`${choice}:`), `${key}: ${choice}`);
      }
    }
  });

  it('has the commands that are documented', () => {
    assert.deepEqual(
      documented('Commands').map(([command, title]) => [command, title]),
      commands.map(({ command, title }) => [command, title]),
    );
  });

  it('has the file types that are documented', () => {
    assert.deepEqual(
      documented('File types').map(([id, extensions]) => [id, extensions.split(' ')]),
      languages.map(({ id, extensions }) => [id, extensions]),
    );
  });

  it('lets every kind of diagnostic be turned off', () => {
    const { items } = configuration.properties['shaderBits.diagnostics.disabled'];
    assert.deepEqual(items.enum, Object.keys(RULES));
    assert.deepEqual(
      items.enumDescriptions,
      Object.values(RULES).map(({ description }) => description),
    );
  });

  it('names only its own commands and files in menus and the walkthrough', () => {
    const named = JSON.stringify([menus, walkthroughs]).match(/shaderBits\.\w+/g)!;
    assert.deepEqual(
      named.filter((id) => !commands.some(({ command }) => command === id)),
      [],
    );
    for (const step of walkthroughs[0].steps) assert.ok(existsSync(step.media.markdown), step.id);
  });
});
