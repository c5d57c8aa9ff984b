import { stretchesOf } from './bits';
import { fieldBits, fieldCode } from './decode';
import type { Field, Label, Labels, Layout } from './layout';

export function labelsOf(field: Field): Labels | undefined {
  return field.kind === 'float' ? undefined : field.labels;
}

export function hasLabels({ fields }: Layout): boolean {
  return fields.some(labelsOf);
}

/** The bits of its field that a flag's label speaks of. */
export function labelMask({ code, mask = code }: Label): bigint {
  return BigInt(mask);
}

export function isOneBit(value: bigint): boolean {
  return value > 0n && !(value & (value - 1n));
}

export function bitCount(bits: bigint): number {
  return stretchesOf(bits).reduce((count, { width }) => count + width, 0);
}

/** Choices come first, since their bits are no flags, and single flags come before their combinations. */
function rank(label: Label): number {
  return label.mask === undefined ? bitCount(labelMask(label)) : 0;
}

function lowestBit(label: Label): bigint {
  const mask = labelMask(label);
  return mask & -mask;
}

/** The names that a field's bits have, lowest first, and the set bits that none of them stands for. */
export function labelsIn(field: Field, word: bigint): { names: string[]; rest: bigint } {
  const { kind, names: labels = [] } = labelsOf(field) ?? {};
  const bits = fieldBits(field, word);
  const chosen: Label[] = [];
  let free = ~0n;
  const taken = labels.reduce((all, { mask = 0 }) => all | BigInt(mask), 0n);
  for (const label of kind === 'flags' ? labels.toSorted((a, b) => rank(a) - rank(b)) : []) {
    const mask = labelMask(label);
    const isShadowed = label.mask === undefined && mask & taken;
    if (!mask || isShadowed || mask & ~free || (bits & mask) !== BigInt(label.code)) continue;
    chosen.push(label);
    free &= ~mask;
  }
  if (chosen.length) {
    chosen.sort((a, b) => Number(lowestBit(a) - lowestBit(b)));
    return { names: chosen.map(({ name }) => name), rest: bits & free };
  }
  const value = String(kind === 'flags' ? bits : fieldCode(field, word));
  const equal = labels.find(({ code, mask }) => code === value && mask === undefined);
  return equal ? { names: [equal.name], rest: 0n } : { names: [], rest: bits };
}
