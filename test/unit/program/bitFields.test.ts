import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Layout } from '../../../src/codec/layout';
import { printedBy } from './compiler';
import { lowered, resultOf } from './lowered';

function wordsIn(source: string) {
  const { program, units } = lowered(source, 'cpp');
  return units.flatMap((unit) => program.bitFieldsIn(unit));
}

const spell = ({ fields }: Layout) => fields.map(({ name, offset }) => `${name}@${offset}`).join(' ');

describe('bit-fields', () => {
  const member = fc.record({
    size: fc.constantFrom(8, 16, 32, 32, 64),
    width: fc.nat(23),
    form: fc.constantFrom('field', 'field', 'field', 'field', 'plain', 'unnamed'),
  });
  const structs = fc.sample(fc.array(member, { minLength: 3, maxLength: 8 }), { seed: 1, numRuns: 60 });
  const sources = structs.map((members, at) => {
    const lines = members.map(({ size, width, form }, index) => {
      const bits = form === 'plain' ? '' : `:${(width % size) + Number(form === 'field')}`;
      return `uint${size}_t ${form === 'unnamed' ? '' : `m${index}`}${bits};`;
    });
    return `struct S${at} { ${lines.join(' ')} };`;
  });

  /** For each struct, its size and then the first bit of each member. */
  function placedByCompiler(...flags: string[]) {
    const probes = structs.map((members, at) => {
      const each = members.map(({ form }, index) =>
        form === 'unnamed'
          ? 'printf(" -1");'
          : `{ S${at} s; memset(&s, 0, sizeof s); s.m${index} = 1; first(&s); }`,
      );
      return `printf("%zu", sizeof(S${at})); ${each.join(' ')} puts("");`;
    });
    const program = `#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n${sources.join('\n')}
      void first(void* p) { int bit = 0; while (!(((uint8_t*)p)[bit / 8] >> bit % 8 & 1)) bit++; printf(" %d", bit); }
      int main() { ${probes.join('\n')} }`;
    return printedBy(program, ...flags).map((line) => line.split(' ').map(Number));
  }

  function assertPlaced({ fields }: Layout, [, ...starts]: number[], source: string) {
    const origins = fields.map(({ name, offset }) => starts[Number(name.slice(1))] - offset);
    assert.ok(
      origins.every((origin) => origin === origins[0] && origin % 8 === 0),
      source,
    );
  }

  it('are placed as g++ places them, by its own rules and by those of MSVC', function () {
    this.timeout(60_000);
    const [own, microsoft] = [placedByCompiler(), placedByCompiler('-mms-bitfields')];
    let checked = 0;
    sources.forEach((source, at) => {
      const size = resultOf(`${source} int f() { return sizeof(S${at}); } void run() { §f(); }`, 'cpp');
      assert.deepEqual(size, [BigInt(own[at][0])], source);
      for (const { layout, abis } of wordsIn(source)) {
        assertPlaced(layout, own[at], source);
        for (const other of abis?.layouts ?? [layout]) assertPlaced(other, microsoft[at], source);
        checked++;
      }
    });
    assert.ok(checked > 40);
  });

  it('go on after a bool or a byte, and give the other ABI', () => {
    const [flags] = wordsIn('struct V { uint32_t mesh:8; bool vis:1; uint32_t lod:7; uint32_t mat:8; };');
    assert.equal(spell(flags.layout), 'mesh@0 vis@8 lod@9 mat@16');
    assert.deepEqual(flags.abis!.layouts.map(spell), ['mesh@0', 'vis@0', 'lod@0 mat@7']);
    const [tagged] = wordsIn('struct W { uint8_t tag; uint32_t a:8; uint32_t b:8; uint32_t c:8; };');
    assert.equal(spell(tagged.layout), 'a@8 b@16 c@24');
  });

  it('have no layout after an #if, with an unknown type, or in a union', () => {
    for (const source of [
      'struct V { uint32_t mesh:8;\n#ifdef X\nuint32_t x:4;\n#endif\nuint32_t lod:4; uint32_t mat:8; };',
      'struct W { s32 x:10; s32 y:10; };',
      'union V { uint32_t a:8; uint32_t b:8; };',
    ])
      assert.deepEqual(wordsIn(source), [], source);
  });
});
