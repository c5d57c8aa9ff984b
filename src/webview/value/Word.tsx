import type { VNode } from 'preact';
import { componentNames } from '../../codec/decode';
import { hasLabels } from '../../codec/labels';
import { otherResultNote } from '../../codec/notes';
import { hex, hexHalves, printVector } from '../../codec/print';
import { useInspector } from '../context';
import { preferring, wholeReader, type Reader } from './entry';
import { describeUnresolved } from './notes';
import { Picture } from './Picture';
import { Feedback, TextInput } from './TextInput';
import { OPENED_TEXT } from './useEditor';
import { bytesOf, shownWord, swapBytes, type Value } from './value';

export const HEX_INPUT = 'hex';

function remarks(value: Value): string[] {
  const { layout, word = 0n, vector } = value;
  return [
    word !== shownWord(value) && `These are the low ${layout.width} bits of ${hex(word, layout.width)}.`,
    describeUnresolved(layout),
    vector && otherResultNote(layout, shownWord(value), vector.map(Number)),
  ].filter((note) => typeof note === 'string');
}

/** The whole word in each notation, beside its picture. */
export function Word(): VNode {
  const { value, edit } = useInspector();
  const { layout } = value;
  const word = shownWord(value);
  const empty = value.word === undefined;
  const names = componentNames(layout);
  const bytes = bytesOf(value).map((byte) => hex(byte, 8).slice(2));

  const input = (id: string, label: string, text: string, reader: Reader, placeholder?: string): VNode => (
    <label class={`labelled ${id}`}>
      <span>{label}</span>
      <TextInput id={id} label={label} text={empty ? '' : text} reader={reader} placeholder={placeholder} />
    </label>
  );

  return (
    <section aria-label="Word">
      <div class="word">
        <div class={layout.width > 32 ? 'notations wide' : 'notations'}>
          {input(HEX_INPUT, 'Hex', hex(word, layout.width), wholeReader('hex'), 'Type or paste')}
          {input('decimal', 'Decimal', String(word), wholeReader('decimal'))}
          {input('signed', 'Signed', String(BigInt.asIntN(layout.width, word)), wholeReader('decimal'))}
          <div class="joined">
            {input(
              'bytes',
              'Bytes in memory',
              bytes.join(' '),
              bytes.length > 1 ? preferring(/little-endian/) : wholeReader('hex'),
            )}
            <button
              title="Reverse the order of the bytes"
              disabled={empty || layout.width % 8 > 0 || bytes.length < 2}
              onClick={() => edit(swapBytes)}
            >
              Swap
            </button>
          </div>
          {layout.width > 32 &&
            input('halves', 'Words: low, high', hexHalves(word).join(', '), preferring(/low first/))}
          {(names.length > 1 || hasLabels(layout)) &&
            input(
              'vector',
              names.length > 1 ? 'Vector' : 'Names',
              printVector(layout, word),
              preferring(/^(vector|decimal comma|fractions)/),
              `(${names.join(', ')})`,
            )}
        </div>
        {!empty && <Picture layout={layout} word={word} />}
      </div>
      <Feedback inputs={[HEX_INPUT, 'decimal', 'signed', 'bytes', 'halves', 'vector', OPENED_TEXT]} />
      {remarks(value).map((remark) => (
        <p key={remark} class="remark">
          {remark}
        </p>
      ))}
    </section>
  );
}
