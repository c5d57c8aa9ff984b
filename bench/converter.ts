import { convert } from '../src/features/converter/rows';
import { duration } from './support/measure';

const TYPED = [
  '0xFF8000FFu',
  '4,286,578,943',
  '10 20 30 40',
  'vec4(0.3, 0.7, 0.9, 1.0)',
  '(0xFFu << 24) | 0x80u',
  '#ff008080',
  '0x702003C0 x:snorm10 y:snorm10 z:snorm10 flags:uint2',
];

export default async function (): Promise<void> {
  const named = { mesh: 'mesh:uint17 bone:uint8 flags:uint7' };
  const keystrokes = TYPED.flatMap((text) => Array.from(text, (_, end) => text.slice(0, end + 1)));
  const quickest = (text: string): number =>
    Math.min(
      ...[1, 2, 3, 4, 5].map(() => {
        const start = performance.now();
        convert(text, named);
        return performance.now() - start;
      }),
    );
  const times = keystrokes.map(quickest);
  const slowest = keystrokes[times.indexOf(Math.max(...times))];
  await duration({ name: 'Converter keystroke, a word', run: () => convert(TYPED[0], named) }, 5);
  await duration(
    { name: `Converter keystroke, the slowest of ${keystrokes.length}`, run: () => convert(slowest, named) },
    5,
  );
}
