import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { printLayout } from '../../codec/layoutText';
import type { Leaf } from '../../codec/recordParts';
import { type Inspector, InspectorContext, useInspector } from '../context';
import { BitGrid } from '../value/BitGrid';
import { Fields } from '../value/Fields';
import { GpuCheck } from '../value/GpuCheck';
import { Picture } from '../value/Picture';
import { Feedback, TextInput } from '../value/TextInput';
import { shownWord, type Value, withBits } from '../value/value';
import { memberLayoutReader, memberReader, memberValue, withMember } from './memberEdits';

const LAYOUT_INPUT = 'member-layout';

/** The inspector as one scalar's inputs see it. */
function useMemberInspector(leaf: Leaf): Inspector {
  const outer = useInspector();
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- a leaf is made anew for each drawing, and its path names it
  const value = useMemo(() => memberValue(outer.value, leaf), [outer.value, leaf.path]);
  function changed(whole: Value, change: (value: Value) => Value): Value {
    const before = memberValue(whole, leaf);
    const after = change(before);
    return after === before ? whole : withMember(whole, leaf, after);
  }
  return {
    ...outer,
    value,
    edit: (change, gesture) => outer.edit((whole) => changed(whole, change), gesture),
    type: (input, text, reader, named) => outer.type(input, text, memberReader(leaf, reader), named),
  };
}

/** One scalar of the record, opened into its layout, its bits, its fields and its GPU check. */
export function MemberBits({ leaf }: { readonly leaf: Leaf }): VNode {
  const inspector = useMemberInspector(leaf);
  const { value, edit } = inspector;
  const { layout } = value;
  const word = shownWord(value);

  function paint(mask: bigint, set: boolean, gesture?: object): void {
    edit((old) => withBits(old, (bits) => (set ? bits | mask : bits & ~mask)), gesture);
  }

  return (
    <div
      class={value.word === undefined ? 'view opened empty' : 'view opened'}
      role="group"
      aria-label={`Bits of ${leaf.path}`}
    >
      <div class="word">
        <div class="stack grow">
          <label class="labelled">
            <span>Layout of {leaf.path}</span>
            <TextInput
              id={LAYOUT_INPUT}
              label={`Layout of ${leaf.path}`}
              text={leaf.shape.layout ? printLayout(leaf.shape.layout) : ''}
              reader={memberLayoutReader(leaf)}
              list="format-names"
              placeholder="A plain number. If it is packed, type a format or fields"
            />
          </label>
          <Feedback inputs={[LAYOUT_INPUT]} />
          <BitGrid layout={layout} word={word} onPaint={paint} />
        </div>
        {value.word !== undefined && <Picture layout={layout} word={word} />}
      </div>
      <InspectorContext.Provider value={inspector}>
        <Fields />
        <GpuCheck />
      </InspectorContext.Provider>
    </div>
  );
}
