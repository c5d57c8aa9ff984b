import type { Facts } from '../../infer/facts';
import type { TextEdit } from '../../rules/rule';

/** What a refactoring needs to know of the document round a routine. */
export interface RefactoringContext {
  /** Whether a `@bits` comment gives a layout to the line of `offset`. */
  readonly hasComment: (offset: number) => boolean;
  /** For a shader in a script's string: the opening quote. */
  readonly inString?: string;
  /** The facts of the same routine in the edited text. */
  readonly retrace: (edits: readonly TextEdit[]) => Facts | undefined;
}
