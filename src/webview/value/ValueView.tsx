import type { VNode } from 'preact';
import { useInspector } from '../context';
import { FormatPicker } from '../FormatPicker';
import { LayoutSweep } from '../function/LayoutSweep';
import { ApiNames } from './ApiNames';
import { BitGrid } from './BitGrid';
import { Fields } from './Fields';
import { GeneratedCode } from './GeneratedCode';
import { GpuCheck } from './GpuCheck';
import { OtherFormats } from './OtherFormats';
import { SourceBar, type SourceProps } from './SourceBar';
import { shownWord, withBits } from './value';
import { Word } from './Word';

export function ValueView(source: SourceProps): VNode {
  const { host, value, edit } = useInspector();
  const empty = value.word === undefined;

  function paint(mask: bigint, set: boolean, gesture?: object): void {
    edit((old) => withBits(old, (word) => (set ? word | mask : word & ~mask)), gesture);
  }

  return (
    <div class={empty ? 'view empty' : 'view'}>
      {host.inEditor && <SourceBar {...source} />}
      <FormatPicker />
      <BitGrid layout={value.layout} word={shownWord(value)} onPaint={paint} />
      <Word />
      <Fields />
      <GpuCheck />
      {!empty && <OtherFormats />}
      <LayoutSweep />
      <ApiNames layout={value.layout} />
      <GeneratedCode />
    </div>
  );
}
