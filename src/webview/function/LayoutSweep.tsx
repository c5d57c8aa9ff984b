import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { encode } from '../../codec/encode';
import { printLayout } from '../../codec/layoutText';
import { printLane } from '../../features/function/inputText';
import { layoutSubject } from '../../features/function/layoutSubject';
import type { Scalar } from '../../program/operations';
import { useInspector } from '../context';
import { ErrorSweep } from './ErrorSweep';
import type { Texts } from './useFunctions';

/** How much the value view's layout loses. */
export function LayoutSweep(): VNode {
  const { value, edit } = useInspector();
  const { layout } = value;
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useState<Readonly<Record<string, Texts | undefined>>>({});
  const { subject, usual } = useMemo(() => layoutSubject(layout), [layout]);
  // A range for one layout's `x` may be far outside what another's can hold.
  const key = printLayout(layout);
  const texts = useMemo(() => typed[key] ?? {}, [typed, key]);

  function open(values: readonly Scalar[]): void {
    const types = subject.inputs.flatMap(({ type, lanes }) => lanes.map(() => type));
    edit(() => ({
      layout,
      word: encode(layout, values),
      vector: values.map((each, at) => printLane(each, types[at])),
    }));
    scrollTo(0, 0);
  }

  return (
    <details class="function" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Error sweep</summary>
      {isOpen && (
        <ErrorSweep
          {...{ subject, usual, texts }}
          onType={(more) => setTyped({ ...typed, [key]: { ...texts, ...more } })}
          onOpen={open}
        />
      )}
    </details>
  );
}
