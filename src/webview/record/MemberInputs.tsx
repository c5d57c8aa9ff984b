import type { VNode } from 'preact';
import { displayColour } from '../../codec/colour';
import { componentNames } from '../../codec/decode';
import { hex, printComponents, printLabels, printNamedComponents } from '../../codec/print';
import { printPart } from '../../codec/recordBytes';
import { isLeaf, isOneValue, type Leaf, leavesOf, type Part } from '../../codec/recordParts';
import { useInspector } from '../context';
import { Swatch } from '../Swatch';
import { componentReader, type Reader, wholeReader } from '../value/entry';
import { describeError } from '../value/fieldFacts';
import { Feedback, TextInput } from '../value/TextInput';
import { laneReader, memberReader, memberValue } from './memberEdits';

function inputId({ trail }: Leaf): string {
  return `member-${trail.join('-')}`;
}

function NumberOf({ leaf, reader }: { readonly leaf: Leaf; readonly reader: Reader }): VNode {
  const { layout, word } = memberValue(useInspector().value, leaf);
  const text = word === undefined ? '' : printComponents(layout, word)[0];
  return <TextInput id={inputId(leaf)} label={leaf.path} text={text} reader={reader} />;
}

function PackedWord({ leaf }: { readonly leaf: Leaf }): VNode {
  const { layout, word } = memberValue(useInspector().value, leaf);
  const colour = word === undefined ? undefined : displayColour(layout, word);
  const values = word === undefined ? [] : printNamedComponents(layout, word);
  return (
    <>
      <TextInput
        id={inputId(leaf)}
        label={leaf.path}
        text={word === undefined ? '' : hex(word, layout.width)}
        reader={memberReader(leaf, wholeReader('hex'))}
      />
      <span class="decoded">
        {colour && <Swatch colour={colour} />}
        {componentNames(layout).map((name, at) => (
          <span key={at}>
            <span class="muted">{name}</span> <code>{values[at]}</code>{' '}
          </span>
        ))}
      </span>
    </>
  );
}

/** What was lost when the number that was last typed was stored, or the names of the number's flags. */
function Aside({ leaf }: { readonly leaf: Leaf }): VNode | null {
  const { layout, word, vector } = memberValue(useInspector().value, leaf);
  if (word === undefined) return null;
  const { kind, width } = layout.fields[0];
  // Hardly any decimal is an f32 exactly, so that goes without saying.
  const error = vector && !(kind === 'float' && width >= 32) && describeError(layout, word, 0, vector[0]);
  const text = error || printLabels(layout.fields[0], word);
  return text ? <code class="decoded">{text}</code> : null;
}

/** Whether a part is edited on its own line, with no need to open it. */
export function hasInputs({ shape }: Part): boolean {
  return shape.kind === 'scalar' || (shape.kind === 'vector' && shape.lanes.every(isOneValue));
}

/** The inputs of a scalar or a vector, or else the part's values as text. */
export function MemberInputs({ part, isOpen }: { readonly part: Part; readonly isOpen: boolean }): VNode {
  const bytes = useInspector().value.record?.bytes;
  const { shape } = part;
  if (!hasInputs(part) || (isOpen && !isLeaf(part)))
    return <code class="values line">{bytes && !isOpen && printPart(part, bytes)}</code>;
  const leaves = leavesOf(part, Infinity);
  const readerOf = (leaf: Leaf): Reader =>
    shape.kind === 'vector' ? laneReader({ ...part, shape }, leaf) : memberReader(leaf, componentReader(0));
  const numbers = leaves.filter((leaf) => isOneValue(leaf.shape));
  return (
    <>
      <div class="values">
        {numbers.map((leaf) => (
          <NumberOf key={leaf.path} leaf={leaf} reader={readerOf(leaf)} />
        ))}
        {numbers.map((leaf) => (
          <Aside key={leaf.path} leaf={leaf} />
        ))}
        {numbers.length === 0 && <PackedWord leaf={leaves[0]} />}
      </div>
      <Feedback inputs={leaves.map(inputId)} />
    </>
  );
}
