import { namedMembers, type DeclaredStruct } from '../../records/declared';
import { distinctNames, plainName, wordsOf } from '../pairing';

// The names by which a record finds its twin. In a key, `host` says which side is looked for.

/** Words that say which side a struct is on, or that it is a buffer, and not what it holds. */
const AFFIX = /^(?:gpu|cpu|host|device|shader|cb|ubo|ssbo|block|buffer|data|struct|type|t)$/;

export function isPadding(name: string): boolean {
  return (
    /^_+\d*$/.test(name) ||
    wordsOf(name).some((word) =>
      /^(?:pad(?:ding)?|unused|reserved|dummy|filler|spare)(?:\d+|[a-z])?$/.test(word),
    )
  );
}

/** For each of the shader's names, the host's name that is the same but for its prefix and letter case. */
export function matchNames(host: readonly string[], shader: readonly string[]): Map<string, string> {
  const [own, other] = [shader, host].map((names) => names.filter((name) => !isPadding(name)));
  const matched = new Map<string, string>();
  const plain = (names: readonly string[]): string[] => names.map(plainName);
  const exact = (names: readonly string[]): string[] => [...names];
  // Two names that share a word, as `InstanceCount` and `InstanceOffset` do, show no prefix.
  for (const spell of own.length > 2 && other.length > 2 ? [exact, plain, distinctNames] : [exact, plain]) {
    const taken = new Set(matched.values());
    const free = new Map(
      spell(other).flatMap((spelt, index) =>
        taken.has(other[index]) ? [] : [[spelt, other[index]] as const],
      ),
    );
    spell(own).forEach((spelt, index) => {
      if (matched.has(own[index]) || !free.has(spelt)) return;
      matched.set(own[index], free.get(spelt)!);
      free.delete(spelt);
    });
  }
  return matched;
}

export function dataNames({ declared }: { readonly declared: DeclaredStruct }): string[] {
  return namedMembers(declared).flatMap(({ name }) => (isPadding(name) ? [] : name));
}

export function nameKey(host: boolean, { name }: { readonly name: string }): string {
  const bare = wordsOf(name).filter((word) => !AFFIX.test(word));
  return `${host} named ${bare.join('') || plainName(name)}`;
}

/** For each name, a key for each of its spellings. */
export function memberKeys(host: boolean, names: readonly string[]): string[][] {
  const distinct = distinctNames(names);
  return names.map((name, index) =>
    [...new Set([plainName(name), distinct[index]])].map((spelt) => `${host} has ${spelt}`),
  );
}
