import type { Language } from '../../syntax/language';
import type { Source } from '../../syntax/source';
import type { Edge, Primitive, Storage } from '../operations';
import type { Abi } from './placement';

/** All that lowering needs to know about a language. */
export interface Rules {
  readonly language: Language;
  readonly signedOverflow: Edge;
  readonly shift: Edge;
  readonly divide: Edge;
  readonly remainder: Edge;
  readonly floatToInteger: Edge;
  readonly floatArithmetic: Edge;
  readonly floatFunctions: Edge;
  readonly pow: Edge;
  /** For `extract` and `insert`. */
  readonly bitRange: Edge;
  readonly round: readonly [Primitive, Edge];
  /** Constant expressions have abstract types, and those with no result do not compile. */
  readonly checksConstants: boolean;
  /** C's model: narrow integers promote, arrays decay, and a scalar takes the type of the vector that it meets. */
  readonly likeC: boolean;
  /** HLSL's model: matrices hold rows and multiply lane by lane, and values spread or are cut to fit a type. */
  readonly likeHlsl: boolean;
  /** `==` on vectors gives one boolean. */
  readonly comparesWhole: boolean;
  /** A callee can write to an argument that is passed with no `&`. */
  readonly hiddenWrites: boolean;
  /** The sides of `?:` are promoted even when they are of one type. */
  readonly promotesChoices: boolean;
  /** The maths functions take floats as well as doubles. */
  readonly floatOverloads: boolean;
  /** Which variables start at zero when they are given no value. */
  readonly zeroes: 'all' | 'globals' | 'none';
  /** The storage of a global with no keywords. */
  readonly globals: Storage;
  /** In a struct, a vector aligns as its lanes do, to a power of two, or to that and fills it too. */
  readonly vectors: 'tight' | 'aligned' | 'padded';
  /** For C and C++, if the user has said which. */
  readonly abi?: Abi;
}

const SHADER = {
  signedOverflow: 'wrap',
  shift: 'wrap',
  divide: 'wrap',
  remainder: 'wrap',
  floatToInteger: 'undefined',
  floatArithmetic: 'wrap',
  floatFunctions: 'undefined',
  pow: 'nonNegative',
  bitRange: 'undefined',
  round: ['roundEven', 'wrap'],
  checksConstants: false,
  likeC: false,
  likeHlsl: false,
  comparesWhole: false,
  hiddenWrites: true,
  promotesChoices: false,
  floatOverloads: true,
  zeroes: 'globals',
  globals: 'private',
  vectors: 'aligned',
} as const;

const HLSL = { ...SHADER, likeHlsl: true, globals: 'uniform', vectors: 'tight' } as const;

const CPP: Rules = {
  ...SHADER,
  language: 'cpp',
  signedOverflow: 'undefined',
  shift: 'undefined',
  divide: 'undefined',
  remainder: 'undefined',
  floatFunctions: 'wrap',
  pow: 'wrap',
  round: ['roundAway', 'wrap'],
  likeC: true,
  comparesWhole: true,
  globals: 'shared',
  vectors: 'tight',
};

const C: Rules = { ...CPP, hiddenWrites: false, promotesChoices: true, floatOverloads: false };

const RULES: Readonly<Record<Language, Rules>> = {
  glsl: {
    ...SHADER,
    language: 'glsl',
    shift: 'undefined',
    remainder: 'nonNegative',
    round: ['roundEven', 'undefined'],
    comparesWhole: true,
    zeroes: 'none',
  },
  wgsl: {
    ...SHADER,
    language: 'wgsl',
    divide: 'clamp',
    remainder: 'clamp',
    floatToInteger: 'clampInFloat',
    floatArithmetic: 'undefined',
    bitRange: 'clamp',
    checksConstants: true,
    hiddenWrites: false,
    zeroes: 'all',
  },
  hlsl: { ...HLSL, language: 'hlsl', floatToInteger: 'clamp' },
  slang: { ...HLSL, language: 'slang' },
  metal: {
    ...CPP,
    language: 'metal',
    shift: 'wrap',
    remainder: 'nonNegative',
    floatFunctions: 'undefined',
    comparesWhole: false,
    vectors: 'padded',
  },
  cpp: CPP,
  script: CPP,
};

export function rulesOf({ id, language }: Source, abi?: Abi): Rules {
  const rules = language === 'cpp' && id.endsWith('.c') ? C : RULES[language];
  return abi && language === 'cpp' ? { ...rules, abi } : rules;
}
