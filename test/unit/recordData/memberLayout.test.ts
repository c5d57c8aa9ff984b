import assert from 'node:assert/strict';
import { describeForInspector } from '../../../src/features/inspectFinding';
import { toCsv } from '../../../src/features/lists/csv';
import { recordTable } from '../../../src/features/lists/records/columns';
import { rowsIn } from '../../../src/features/lists/records/rows';
import { hoverIn } from '../workspace/memory';

const DECLARED = `const uint MAT_WET = 1u;
const uint MAT_THIN = 2u;
const uint MAT_LIT = 4u;

const int KIND_STONE = 0;
const int KIND_WOOD = 1;
const int KIND_GLASS = 2;

struct Mate§rial { uint flags; int kind; uint plain; uint ids; };
layout(std430) buffer Materials { Material materials[]; };`;

const USED = `#include "material.glsl"
float shade(Material m) {
  float light = float(m.plain);
  if ((m.flags & MAT_WET) != 0u) light += 1.0;
  if ((m.flags & MAT_LIT) != 0u) light += 2.0;
  if (m.kind == KIND_WOOD) light += 3.0;
  if (m.kind == KIND_GLASS) light = 0.0;
  return light;
}
uint mesh(Material m) { return m.ids & 0xFFFu; }
uint part(Material m) { return m.ids >> 12; }`;

describe("a record's members", () => {
  it('have the fields, flags and enums that another file reads them by', async () => {
    const { finding } = await hoverIn({ 'material.glsl': DECLARED, 'shade.comp': USED });
    const bytes = new Uint8Array(new Int32Array([3, 1, 9, 0x5007, 4, -1, 0, 0]).buffer);
    const rows = rowsIn(
      { bytes, elementBytes: 1, bad: new Map() },
      describeForInspector(finding!)!.record!,
      {},
    );
    assert.deepEqual(toCsv(recordTable(rows)).trim().split('\r\n'), [
      'index,flags,flags names,kind,kind name,plain,ids,ids.mesh,ids.part',
      '0,3,MAT_WET | MAT_THIN,1,KIND_WOOD,9,0x00005007,7,5',
      '1,4,MAT_LIT,-1,,0,0x00000000,0,0',
    ]);
  });
});
