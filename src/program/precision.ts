import type { Site } from '../syntax/source';

/** All that a declaration is sure of, where that is less than its type holds. Runs use the type's full width. */
export interface Precision {
  /** As the source spells it: `mediump`, `min16float`. */
  readonly name: string;
  /** `fixed` has steps of 1/256, from −2 to 2. */
  readonly float: 'half' | 'fixed';
  readonly integerBits: number;
  /** The word that sets it. Absent for one of the language's own defaults. */
  readonly word?: Site;
  /** The type in the declaration, where there is one. */
  readonly type?: Site;
}

export const MEDIUMP: Precision = { name: 'mediump', float: 'half', integerBits: 16 };
export const LOWP: Precision = { name: 'lowp', float: 'fixed', integerBits: 9 };

/** Unity's `fixed` is a half on every device that it still supports. */
const NARROW_TYPE = /^(half|fixed|min16float|min10float|min16u?int|min12int)(?:[1-4](?:x[1-4])?)?$/;

/** The precision of one of HLSL's types that may have fewer than 32 bits. */
export function precisionOfType(written: string): Precision | undefined {
  const name = NARROW_TYPE.exec(written)?.[1];
  return name
    ? { name, float: name === 'min10float' ? 'fixed' : 'half', integerBits: name === 'min12int' ? 12 : 16 }
    : undefined;
}

/** A variable, a member, or a function as the holder of its result. */
export interface Qualified {
  readonly precision?: () => Precision | undefined;
}
