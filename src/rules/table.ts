import { clampedConstant } from './clampedConstant';
import { emptyMask } from './emptyMask';
import { formatMismatch } from './formatMismatch';
import { halfOverflow } from './halfOverflow';
import { lostPrecision } from './lostPrecision';
import { missingSignExtension } from './missingSignExtension';
import { mistypedRadix } from './mistypedRadix';
import { overlappingFields } from './overlappingFields';
import type { Check } from './rule';
import { scaleMismatch } from './scaleMismatch';
import { shiftOutOfRange } from './shiftOutOfRange';
import { shiftPrecedence } from './shiftPrecedence';
import { signedJsResult } from './signedJsResult';
import { swappedDoubleWords } from './swappedDoubleWords';
import { unmaskedSignedLane } from './unmaskedSignedLane';
import { wgslLiteralType } from './wgslLiteralType';
import { wgslNonfiniteConstant } from './wgslNonfiniteConstant';
import { wordInFloat } from './wordInFloat';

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
  | 'bad-layout'
  | 'round-trip'
  | 'record-mismatch'
  | 'constant-mismatch'
  | 'lost-precision';

export interface Rule {
  readonly severity: 'warning' | 'information';
  readonly description: string;
  /** Absent for a fault that lies in a comment, or between the ends of a contract. */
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
  'signed-js-result': warning('A signed JavaScript result is used as unsigned.', signedJsResult),
  'empty-mask': warning('A mask selects nothing.', emptyMask),
  'format-mismatch': warning('A word is packed in one format and unpacked in another.', formatMismatch),
  'clamped-constant': warning('A constant is outside the range that the format stores.', clampedConstant),
  'half-overflow': warning('A constant is too large for a half.', halfOverflow),
  'swapped-double-words': warning("A double's two words are swapped.", swappedDoubleWords),
  'word-in-float': {
    severity: 'information',
    description: 'A packed word travels as a float.',
    check: wordInFloat,
  },
  'wgsl-literal-type': warning('A WGSL literal does not fit its type.', wgslLiteralType),
  'wgsl-nonfinite-constant': warning('A WGSL constant is infinite or NaN.', wgslNonfiniteConstant),
  'scale-mismatch': warning('A scale does not fit its lane.', scaleMismatch),
  'shift-precedence': warning('A shift or a mask binds the wrong operand.', shiftPrecedence),
  'shift-out-of-range': warning('A shift is as long as the word, or longer.', shiftOutOfRange),
  'mistyped-radix': warning('A place value is mistyped.', mistypedRadix),
  'bad-layout': warning('A layout in a @bits comment cannot be read.'),
  'round-trip': warning('A writer and its reader disagree.'),
  'record-mismatch': warning('Two descriptions of one record disagree.'),
  'constant-mismatch': warning('A constant has different values on the two sides.'),
  'lost-precision': warning(
    'Packing gives another integer at the precision that is guaranteed.',
    lostPrecision,
  ),
};
