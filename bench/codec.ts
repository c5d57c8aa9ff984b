import { Float16Array, getFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import { decodeBulk } from '../src/codec/bulk';
import { format, formats } from '../src/codec/catalogue';
import { storageWidth } from '../src/codec/fieldText';
import { cost, speedUp } from './support/measure';

const COUNT = 2 ** 18;

export default async function (): Promise<void> {
  const random = Int32Array.from(fc.sample(fc.integer(), { seed: 1, numRuns: COUNT * 2, unbiased: true }));

  const halves = new Uint16Array(random.buffer, 0, COUNT);
  const floats = new Float32Array(COUNT);
  const view = new DataView(random.buffer);
  const peer = new Float16Array(random.buffer, 0, COUNT);
  await speedUp(
    { name: `Bulk halves, ${COUNT} values`, run: () => decodeBulk(format('float16'), halves, floats) },
    [
      {
        name: '@petamoriken/float16 getFloat16',
        run: () => {
          for (let index = 0; index < COUNT; index++) floats[index] = getFloat16(view, index * 2, true);
        },
      },
      {
        name: 'its Float16Array.forEach',
        run: () => peer.forEach((value, index) => (floats[index] = value)),
      },
    ],
    2,
  );

  for (const entry of formats()) {
    const bytes = new Uint8Array(random.buffer, 0, (COUNT * storageWidth(entry.width)) / 8);
    const Words = entry.width > 16 ? Uint32Array : entry.width > 8 ? Uint16Array : Uint8Array;
    const words = new Words(random.buffer, 0, bytes.length / Words.BYTES_PER_ELEMENT);
    const values = decodeBulk(entry, words);
    const copy = new Uint8Array(bytes.length);
    await cost(
      { name: `Bulk ${entry.id}`, run: () => decodeBulk(entry, words, values) },
      { name: 'a plain copy', run: () => copy.set(bytes) },
    );
  }
}
