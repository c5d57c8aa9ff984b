import type { VNode } from 'preact';
import { printGiven, readInput } from '../../features/function/inputText';
import { faultIn, spreadsFor, type Range, type Spread, type Swept } from '../../features/function/ranges';
import { vectorOf } from '../../program/types';
import { asType } from '../../run/compute';
import type { NamedLayouts } from '../value/value';
import type { Texts } from './useFunctions';

type End = 'from' | 'to';

/** Where a logarithmic range starts when the usual one starts at 0 or below. */
const LOG_START = 2 ** -14;

export interface RangeEntry extends Readonly<Record<End, string>> {
  readonly range: Range;
  readonly error?: string;
}

/** An input's range, from what was typed for it and otherwise the usual one. */
export function rangeEntry(swept: Swept, usual: Range, texts: Texts, named: NamedLayouts): RangeEntry {
  const { id, name, type, lanes, whole } = swept;
  const spread = spreadsFor(swept).find((each) => each === texts[`${id} spread`]) ?? usual.spread;
  const given = { type, lanes };
  const input = {
    id,
    name,
    role: 'parameter',
    type: lanes.length > 1 ? vectorOf(type, lanes.length) : type,
    usual: given,
  } as const;
  const [from, to] = (['from', 'to'] as const).map((end) => {
    const values = usual[end].map((value) =>
      asType(spread === 'log' && value <= 0 ? LOG_START : value, type)!,
    );
    const text =
      texts[`${id} ${end}`] ??
      printGiven({ type, lanes: new Set(values).size > 1 ? values : values.slice(0, 1) });
    const { choices, error } = readInput(input, text, { named });
    return { text, error, values: choices.at(0)?.given.lanes.map(Number) ?? [] };
  });
  const range = { spread, from: from.values, to: to.values };
  const isFraction = whole && ![...from.values, ...to.values].every(Number.isInteger);
  const error = from.error ?? to.error ?? (isFraction ? 'Both ends must be whole numbers.' : faultIn(range));
  return { range, from: from.text, to: to.text, error: hasEnds(spread) ? error : undefined };
}

function hasEnds(spread: Spread): boolean {
  return spread === 'linear' || spread === 'log';
}

interface Props {
  readonly swept: Swept;
  readonly entry: RangeEntry;
  readonly onType: (texts: Texts) => void;
}

export function RangeRow({ swept, entry, onType }: Props): VNode {
  const { id, name, lanes } = swept;
  const { spread } = entry.range;
  const names = {
    linear: 'Even',
    log: 'Logarithmic',
    unit: lanes.length === 4 ? 'Rotations' : 'Unit vectors',
    fixed: 'Not swept',
  };
  const end = (which: End): VNode => (
    <label class="range-end">
      <span class="muted">{which}</span>
      <input
        type="text"
        aria-label={`${name} ${which}`}
        aria-invalid={entry.error !== undefined}
        autocomplete="off"
        spellcheck={false}
        value={entry[which]}
        onInput={(event) => onType({ [`${id} ${which}`]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="port">
      <b class="port-name">{name}</b>
      <div class="toolbar">
        <select
          aria-label={`Values of ${name}`}
          value={spread}
          onChange={(event) => onType({ [`${id} spread`]: event.currentTarget.value })}
        >
          {spreadsFor(swept).map((each) => (
            <option key={each} value={each}>
              {names[each]}
            </option>
          ))}
        </select>
        {hasEnds(spread) && end('from')}
        {hasEnds(spread) && end('to')}
        <div class="feedback" aria-live="polite">
          {entry.error && <p class="problem">{entry.error}</p>}
        </div>
      </div>
    </div>
  );
}
