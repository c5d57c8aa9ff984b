import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formats } from '../../codec/catalogue';
import { displayColour } from '../../codec/colour';
import { storageWidth } from '../../codec/fieldText';
import { ownLayouts, printBitRanges } from '../../codec/layoutText';
import { printVector } from '../../codec/print';
import { setsNaming } from '../../features/converter/offered';
import { useInspector } from '../context';
import { Swatch } from '../Swatch';
import { shownWord, withLayout } from './value';

const MOST_SETS = 4;

export function OtherFormats(): VNode {
  const { value, own: named, offered, edit } = useInspector();
  const own = useMemo(() => ownLayouts(named), [named]);
  const word = shownWord(value);
  const width = storageWidth(value.layout.width);
  const layouts = [...own, ...setsNaming(word, offered).slice(0, MOST_SETS), ...formats()].filter(
    (layout) => storageWidth(layout.width) === width,
  );
  return (
    <details open>
      <summary>The same bits in other formats</summary>
      <div class="others">
        {layouts.map((layout, index) => {
          const colour = displayColour(layout, word);
          return (
            <button
              key={index}
              aria-current={layout.id === value.layout.id}
              title={printBitRanges(layout)}
              onClick={() => edit((old) => withLayout(old, layout))}
            >
              <span class="id">{layout.id}</span>
              {colour ? <Swatch colour={colour} /> : <span />}
              <code>{printVector(layout, word)}</code>
            </button>
          );
        })}
      </div>
    </details>
  );
}
