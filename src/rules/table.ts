import { formatMismatch } from './formatMismatch';
import { missingSignExtension } from './missingSignExtension';
import { overlappingFields } from './overlappingFields';
import type { Check } from './rule';
import { scaleMismatch } from './scaleMismatch';
import { unmaskedSignedLane } from './unmaskedSignedLane';

export type FaultKind =
  | 'overlapping-fields'
  | 'unmasked-signed-lane'
  | 'missing-sign-extension'
  | 'signed-js-result'
  | 'empty-mask'
  | 'format-mismatch'
  | 'clamped-constant'
  | 'half-overflow'
  | 'swapped-double-words'
  | 'word-in-float'
  | 'wgsl-literal-type'
  | 'wgsl-nonfinite-constant'
  | 'scale-mismatch'
  | 'shift-precedence'
  | 'shift-out-of-range'
  | 'mistyped-radix'
  | 'bad-layout';

export interface Rule {
  readonly severity: 'warning' | 'information';
  readonly description: string;
  /** Absent for a fault that lies in a comment, and not in code that is run. */
  readonly check?: Check;
}

function warning(description: string, check?: Check): Rule {
  return { severity: 'warning', description, check };
}

export const RULES: Readonly<Record<FaultKind, Rule>> = {
  'overlapping-fields': warning('Two fields share bits.', overlappingFields),
  'unmasked-signed-lane': warning(
    "A negative lane's sign bits flood the lanes above it.",
    unmaskedSignedLane,
  ),
  'missing-sign-extension': warning('A signed field is read as unsigned.', missingSignExtension),
  'signed-js-result': warning('A signed JavaScript result is used as unsigned.'),
  'empty-mask': warning('A mask selects nothing.'),
  'format-mismatch': warning('A word is packed in one format and unpacked in another.', formatMismatch),
  'clamped-constant': warning('A constant is outside the range that the format stores.'),
  'half-overflow': warning('A constant is too large for a half.'),
  'swapped-double-words': warning("A double's two words are swapped."),
  'word-in-float': { severity: 'information', description: 'A packed word travels as a float.' },
  'wgsl-literal-type': warning('A WGSL literal does not fit its type.'),
  'wgsl-nonfinite-constant': warning('A WGSL constant is infinite or NaN.'),
  'scale-mismatch': warning('A scale does not fit its lane.', scaleMismatch),
  'shift-precedence': warning('A shift binds the wrong operand.'),
  'shift-out-of-range': warning('A shift is as long as the word, or longer.'),
  'mistyped-radix': warning('A place value is mistyped.'),
  'bad-layout': warning('A layout in a @bits comment cannot be read.'),
};
