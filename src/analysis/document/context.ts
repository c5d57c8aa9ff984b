import type { Literal } from '../../syntax/literal';

export class Budget {
  depth = 0;
  /** Expressions evaluated so far. */
  work = 0;
  /** Names the limit that was reached. */
  note: string | undefined;
}

/** What the modules of one analysis share. */
export interface Context {
  readonly layouts: Readonly<Record<string, string>>;
  readonly budget: Budget;
  /** Replaces the language's own rules for literals. */
  readonly readLiteral?: (text: string) => Literal;
}
