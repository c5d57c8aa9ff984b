import type { VNode } from 'preact';
import { fieldBits, withFieldBits } from '../../codec/decode';
import { labelMask, labelsIn, labelsOf } from '../../codec/labels';
import type { Field, Label } from '../../codec/layout';
import { useInspector } from '../context';
import { shownWord, withBits } from './value';

/** With more names than this, the Value input is the better way to pick one. */
const MOST_CHIPS = 64;

/** A button for each name of a field. One turns a flag on or off, or gives the field an enum's value. */
export function Labels({ field }: { readonly field: Field }): VNode | null {
  const { value, edit } = useInspector();
  const { kind, names = [] } = labelsOf(field) ?? {};
  if (!names.length || names.length > MOST_CHIPS) return null;
  const held = value.word === undefined ? [] : labelsIn(field, shownWord(value)).names;

  function chosen(label: Label, bits: bigint): bigint {
    const code = BigInt(label.code);
    if (kind === 'enum' || !labelMask(label)) return code;
    return label.mask === undefined && (bits & code) === code
      ? bits & ~code
      : (bits & ~labelMask(label)) | code;
  }

  function choose(label: Label): void {
    edit((old) => withBits(old, (word) => withFieldBits(field, word, chosen(label, fieldBits(field, word)))));
  }

  return (
    <div class="labels" role="group" aria-label={`Names of ${field.name}`}>
      {names.map((label) => (
        <button
          key={label.name}
          class="chip"
          aria-pressed={held.includes(label.name)}
          onClick={() => choose(label)}
        >
          {label.name}
        </button>
      ))}
    </div>
  );
}
