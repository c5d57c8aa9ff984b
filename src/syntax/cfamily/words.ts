import type { Language } from '../language';

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(' '));
}

const C_STYLE = 'const static inline extern volatile';
const CPP = `${C_STYLE} constexpr consteval constinit mutable register virtual explicit friend thread_local restrict __restrict __restrict__ __forceinline __inline __device__ __host__ __global__ __shared__ __constant__`;
const SHADER = `${C_STYLE} uniform in out inout precise centroid noperspective highp mediump lowp`;
const HLSL = `${SHADER} groupshared shared nointerpolation linear sample row_major column_major snorm unorm globallycoherent export point line triangle lineadj triangleadj indices vertices primitives payload constexpr`;

/** Some are also ordinary names, so each counts only where more of a declaration follows. */
export const SPECIFIERS: Readonly<Record<Language, ReadonlySet<string>>> = {
  cpp: words(CPP),
  metal: words(
    `${CPP} constant device thread threadgroup threadgroup_imageblock ray_data object_data kernel vertex fragment`,
  ),
  glsl: words(
    `${SHADER} attribute varying buffer shared flat smooth sample patch invariant coherent restrict readonly writeonly`,
  ),
  hlsl: words(HLSL),
  slang: words(`${HLSL} public private internal override no_diff __ref __constref ref dyn`),
  wgsl: words(''),
  script: words(''),
};

/** They start a statement, and are never part of an expression or a type. */
export const STATEMENT_WORDS = words(
  'if else for while do switch case default return break continue goto typedef',
);

export const RECORD_WORDS = words('struct class union enum');

/** The words that join to name one type, as in `unsigned long long`. */
export const INTEGER_WORDS = words('unsigned signed long short int char double');

const LEVELS = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

/** Higher binds tighter. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);

export const ASSIGNMENTS = words('= += -= *= /= %= &= |= ^= <<= >>=');
export const PREFIXES = words('- + ~ ! * & ++ --');

/** C++'s other spellings of operators. */
export const OPERATOR_WORDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    and: '&&',
    or: '||',
    not: '!',
    xor: '^',
    bitand: '&',
    bitor: '|',
    compl: '~',
    not_eq: '!=',
  }),
);

export function isCpp(language: Language): boolean {
  return language === 'cpp' || language === 'metal';
}

/** What every `using namespace` declares. */
export const USING_NAMESPACE = 'using namespace';
