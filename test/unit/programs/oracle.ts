import { printedBy } from '../program/compiler';
import type { RandomProgram } from './generator';
import { INPUTS, type Run } from './ours';

const PRELUDE = `#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>
template <class T> void note(const char *name, T value) {
  if constexpr (std::is_floating_point_v<T>) printf(" %s=%.17gf", name, double(value));
  else if constexpr (std::is_signed_v<T>) printf(" %s=%lld", name, (long long)value);
  else printf(" %s=%llu", name, (unsigned long long)value);
}
uint32_t *kept;
`;

export const PROTOTYPES =
  'void keep(uint32_t *); void poke(); void fill(uint32_t *); void bump(uint32_t &);\n';

/** The functions that an open program leaves undefined. They overwrite all that they can reach. */
const DEFINITIONS = `void keep(uint32_t *word) { kept = word; }
void poke() { g0 = g0 * 3 + 77; g1 = 9; if (kept) *kept ^= 0x5A5A5A5B; }
void fill(uint32_t *word) { poke(); *word += 0x01020305; }
void bump(uint32_t &word) { fill(&word); }`;

/** Compiles the programs together, and runs each on every input. */
export function runByCompiler(programs: readonly RandomProgram[]): Run[][] {
  const spaces = programs.map(({ text }, index) => {
    const watched = text.replace(/(seen\d+) = [^;]*;/g, '$& note("$1", $1);');
    return `namespace n${index} {\n${PROTOTYPES}${watched}${DEFINITIONS}\n}\n`;
  });
  const main = `int main() {
  const uint32_t inputs[][2] = {${INPUTS.map(([a, b]) => `{${a}u, ${b}u}`).join()}};
  for (auto entry : {${programs.map(({ entry }, index) => `n${index}::${entry}`).join()}})
    for (auto [a, b] : inputs) { kept = nullptr; printf(" %u\\n", entry(a, b)); }
}`;
  const runs = printedBy(PRELUDE + spaces.join('') + main, '-ffp-contract=off').map((line): Run => {
    const words = line.trim().split(' ');
    const result = Number(words.pop());
    const seen = [...new Set(words)].map((word) => {
      const [name, value] = word.split('=');
      return [name, value.endsWith('f') ? parseFloat(value) : BigInt(value)] as const;
    });
    return { result, seen };
  });
  return programs.map((_, index) => runs.slice(index * INPUTS.length, (index + 1) * INPUTS.length));
}
