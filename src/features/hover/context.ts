import { commandLink } from './markdown';

export const GO_TO_COMMAND = 'shaderBits.goTo';
export const RUN_COMMAND = 'shaderBits.runFunction';
export const COPY_COMMAND = 'shaderBits.copy';
/** Takes a document and an offset: a whole layout in every link would triple the size of a hover. */
export const INSPECT_AT_COMMAND = 'shaderBits.inspectAt';

/** What a hover needs to know of the document, beyond the finding. */
export interface HoverContext {
  /** The source text under the finding. */
  readonly source: string;
  /** A link that opens the inspector on the finding. */
  readonly inspectLink: string;
  /** A link that runs the function, where the finding is a call or stands in a function. */
  readonly runLink?: string;
  /** Counted from 1. */
  readonly lineOf: (offset: number) => number;
}

/** A place has no offset when it is not in this document. */
export function whereInFile(at: number | undefined, lineOf: HoverContext['lineOf']): string {
  return at === undefined ? 'in an included file' : `on line ${lineOf(at)}`;
}

export function copyLink(label: string, text: string): string {
  return commandLink(label, COPY_COMMAND, text);
}
