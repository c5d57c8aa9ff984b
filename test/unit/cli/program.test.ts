import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { Messages } from '../../../src/cli/messages';
import { RULES } from '../../../src/rules/table';
import { folderWith } from '../../support/folders';

const PROGRAM = path.resolve('dist/cli/shader-bits.js');
const FAULTY = '// é😀\nuint f(uint p) { return (p >> 28) & 0xF0u; }\n';
const INFORMATIVE = 'out float o;\nvoid f(vec4 c) { o = uintBitsToFloat(packUnorm4x8(c)); }\n';

function inFolder(cwd: string, ...args: string[]) {
  return spawnSync(process.execPath, [PROGRAM, ...args], { cwd, encoding: 'utf8' });
}

function reported(cwd: string, ...args: string[]) {
  return JSON.parse(inFolder(cwd, ...args, '--format', 'json').stdout);
}

function filesOf(cwd: string, ...paths: string[]): string[] {
  return reported(cwd, 'check', ...paths).map(({ file }) => file);
}

describe('the program shader-bits', () => {
  before(() => void execFileSync(process.execPath, ['esbuild.js', '--production', '--cli']));

  it('reads a header as its includers see it, unless they are ignored or disagree', () => {
    const header = { 'field.h': 'uint f(uint p) { return (p >> SHIFT) & 0xF0u; }' };
    const includer = (shift: number) => `#define SHIFT ${shift}\n#include "field.h"\n`;
    const files = { ...header, 'a.frag': includer(28), 'b.frag': includer(4) };
    assert.deepEqual(filesOf(folderWith(files)), []);
    assert.deepEqual(filesOf(folderWith({ ...files, '.gitignore': 'b.frag' }), 'field.h'), ['field.h']);
  });

  it('reports a warning in each format, and exits 1', () => {
    const root = folderWith({ 'my dir/a#1.glsl': FAULTY });
    const [{ message, column, ...rest }] = reported(root, 'check');
    assert.deepEqual(rest, { file: 'my dir/a#1.glsl', line: 2, severity: 'warning', code: 'empty-mask' });

    const { stdout, stderr, status } = inFolder(root, 'check');
    assert.deepEqual(
      [stdout, stderr, status],
      [`my dir/a#1.glsl:2:${column}: warning: ${message} [empty-mask]\n`, '', 1],
    );

    const { version, runs } = JSON.parse(inFolder(root, 'check', '--format=sarif').stdout);
    const [{ tool, results }] = runs;
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    assert.equal(version, '2.1.0');
    assert.deepEqual(
      tool.driver.rules.map(({ id }) => id),
      Object.keys(RULES),
    );
    assert.equal(tool.driver.rules[results[0].ruleIndex].id, 'empty-mask');
    assert.deepEqual([results[0].level, results[0].message.text], ['warning', message]);
    assert.equal(artifactLocation.uri, 'my%20dir/a%231.glsl');
    assert.deepEqual([region.startLine, region.startColumn, region.endLine], [2, column, 2]);
    assert.equal(FAULTY.split('\n')[1].slice(column - 1, region.endColumn - 1), '(p >> 28) & 0xF0u');
  });

  it('exits 0 when clean, and with information alone', () => {
    const clean = inFolder(folderWith({}), 'check', '--format', 'json');
    assert.deepEqual([clean.stdout, clean.stderr, clean.status], ['[]\n', '', 0]);
    const root = folderWith({ 'a.glsl': INFORMATIVE });
    const { stdout, status } = inFolder(root, 'check', '--format', 'sarif');
    assert.deepEqual([JSON.parse(stdout).runs[0].results[0].level, status], ['note', 0]);
    assert.equal(reported(root, 'check')[0].severity, 'information');
  });

  it('exits 2 for bad usage or a missing path, and names the cause', () => {
    const root = folderWith({ 'a.glsl': FAULTY });
    for (const [args, cause] of [
      [[], /Give a command/],
      [['lint'], /no command "lint"/],
      [['check', '--fix'], /--fix/],
      [['check', '--format'], /--format/],
      [['layouts', '--format', 'sarif'], /no format "sarif"/],
      [['check', 'a.glsl', 'gone.glsl'], /gone\.glsl: There is no such/],
    ] as const) {
      const { stdout, stderr, status } = inFolder(root, ...args);
      assert.deepEqual([stdout, status], ['', 2]);
      assert.match(stderr, cause);
    }
    assert.match(inFolder(root, '--help').stdout, /^Usage/);
  });

  it('reads a file alike however it was saved', () => {
    const root = folderWith({
      'bom.glsl': `\uFEFF${FAULTY}`,
      'cr.glsl': FAULTY.replaceAll('\n', '\r'),
      'crlf.glsl': FAULTY.replaceAll('\n', '\r\n'),
      'plain.glsl': FAULTY,
      'wide.glsl': Buffer.from(`\uFEFF${FAULTY}`, 'utf16le'),
    });
    const problems = reported(root, 'check').map((problem) => ({ ...problem, file: '' }));
    assert.deepEqual(problems, Array(5).fill(problems[3]));
  });

  it('reads an included file whose lines end in a carriage return alone', () => {
    const root = folderWith({
      'a.glsl': '#include "shift.h"\nuint f(uint p) { return (p >> SHIFT) & 0xF0u; }',
      'shift.h': '// The top field.\r#define SHIFT 28\r',
    });
    assert.deepEqual(filesOf(root), ['a.glsl']);
  });

  it('reports the chosen paths once each, ignored or not', () => {
    const root = folderWith({
      '.gitignore': 'gen/',
      'a/a.glsl': FAULTY,
      'ab/b.glsl': FAULTY,
      'gen/c.glsl': FAULTY,
    });
    assert.deepEqual(filesOf(root), ['a/a.glsl', 'ab/b.glsl']);
    assert.deepEqual(filesOf(root, './a/', 'a/a.glsl', path.join(root, 'a')), ['a/a.glsl']);
    assert.deepEqual(filesOf(root, 'gen'), ['gen/c.glsl']);
    assert.deepEqual(filesOf(path.join(root, 'a'), '../ab', '../gen/c.glsl'), [
      '../ab/b.glsl',
      '../gen/c.glsl',
    ]);
  });

  it('reads includes from outside the chosen paths', () => {
    const root = folderWith({
      'include/lib/bits.inc': '#define SHIFT 28\n',
      'src/a.glsl': `#include "lib/bits.inc"\n${FAULTY.replace('28', 'SHIFT')}`,
    });
    assert.deepEqual(filesOf(root, 'src'), ['src/a.glsl']);
  });

  it('reads the settings, with their comments', () => {
    const files = { 'a.glsl': FAULTY, 'b.fs': '// @bits mine\nuniform uint w;\n' };
    const settings = `\uFEFF{ // ours
      "shaderBits.diagnostics.disabled": ["empty-mask",], /* and */
      "shaderBits": { "layouts": { "mine": "lo:uint4 hi:uint28" } },
      "files.associations": { "*.fs": "glsl" }, }`;
    const root = folderWith({ ...files, '.vscode/settings.json': settings });
    const { stdout, stderr, status } = inFolder(root, 'check');
    assert.deepEqual([stdout, stderr, status], ['', '', 0]);
    assert.equal(inFolder(root, 'layouts').stdout, 'b.fs:2: w: lo 0-3, hi 4-31\n');

    const damaged = inFolder(folderWith({ ...files, '.vscode/settings.json': '{\n"a" 1 }' }), 'check');
    assert.match(damaged.stderr, /settings\.json: Line 2 is not JSON \(colon expected\)/);
    assert.equal(damaged.status, 1);
  });

  it('names what it cannot read in full, and goes on', () => {
    const root = folderWith({ 'a/a.glsl': FAULTY, 'huge.glsl': ' '.repeat(4_000_001) });
    symlinkSync(root, path.join(root, 'a/loop'), 'junction');
    symlinkSync(path.join(root, 'gone'), path.join(root, 'broken.glsl'), 'junction');
    const { stdout, stderr, status } = inFolder(root, 'check');
    assert.match(stdout, /^a\/a\.glsl:2:.*\n$/);
    assert.match(
      stderr,
      /a\/loop: A link to a folder.*\n.*broken\.glsl: It cannot be read.*\n.*huge\.glsl: .*4,000,000/,
    );
    assert.equal(status, 1);
  });

  it('lists each layout under the name of its function, struct or word', () => {
    const root = folderWith({
      'a.glsl':
        'uint pack(uint x, uint y) {\n  return (x & 0xFFu) | ((y & 1u) << 8);\n}\n' +
        'void unpack(uint w, out uint x, out uint y) { x = w & 0xFFu; y = (w >> 8) & 1u; }\n',
      'b.metal': 'struct Cell { uint x : 8; uint y : 1; };\n',
      'c.ts':
        'const shader = /* wgsl */ `\n\nfn inner(x: u32, y: u32) -> u32 { return (x & 0xFFu) | ((y & 1u) << 8u); }`;\n',
    });
    const fields = [
      { name: 'x', offset: 0, width: 8 },
      { name: 'y', offset: 8, width: 1 },
    ];
    assert.deepEqual(reported(root, 'layouts'), [
      { file: 'a.glsl', line: 2, name: 'pack', fields },
      { file: 'a.glsl', line: 4, name: 'unpack', fields },
      { file: 'b.metal', line: 1, name: 'Cell', fields },
      { file: 'c.ts', line: 3, name: 'inner', fields },
    ]);
  });

  it('shows progress on a terminal, on one line that a note replaces', () => {
    let screen = '';
    const terminal = {
      isTTY: true,
      columns: 12,
      write: (text: string) => (screen += text),
      cursorTo: () => true,
      clearLine: () => (screen = screen.replace(/.*$/, '')),
    };
    const messages = new Messages(terminal as never);
    messages.progress('1/2 shaders/long.glsl');
    assert.equal(screen, '1/2 shaders');
    messages.note('a\u001B.glsl', 'Too long.');
    assert.equal(screen, 'shader-bits: a .glsl: Too long.\n');
  });
});
