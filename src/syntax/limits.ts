export const LIMITS = {
  fileCharacters: 4_000_000,
  nesting: 400,
  /** Tokens that macros put in place, for one top-level declaration. */
  macroTokens: 100_000,
  /** Variables that the labels of one function make unknown, in all. */
  forgottenAtLabels: 20_000,
  /** Times that headers with no guard are read again, for one file. */
  repeatedIncludes: 256,
  /** Ways to read one statement that `#if`s cut through. */
  combinations: 16,
  /** Operations traced for the lenses and diagnostics of one file. */
  work: 200_000,
  /** What each function or declaration counts for besides, as it takes the memory of that many. */
  workPerRoutine: 6,
  /** One top-level statement of a script, such as the function round a bundle. */
  statementCharacters: 1_500_000,
  /** A large script whose lines are this long on average is minified. */
  averageLine: 1000,
} as const;

/** Stops work on one declaration. Its message names the limit. */
export class LimitError extends Error {}

export function tooDeep(): LimitError {
  return new LimitError(
    `Code nested more than ${LIMITS.nesting} levels deep, counting the definitions that it leads through, is not analysed.`,
  );
}

/** Does `work` on the first call only. If it reaches a limit, every call says so. */
export function once<T>(work: () => T): () => T {
  let outcome: { readonly value: T } | LimitError | undefined;
  return () => {
    try {
      outcome ??= { value: work() };
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      outcome = error;
    }
    if (outcome instanceof LimitError) throw outcome;
    return outcome.value;
  };
}
