import type { Span } from '../language';
import { LIMITS } from '../limits';
import { Edge } from '../outline';
import { Kind } from '../scanner';
import { markAt, programEdge, type Visit } from './visits';
import { indexOf } from './lookup';
import { originOf, tokenize } from './tokens';

/** What surrounds the units from an offset on. */
export interface Enclosure extends Span {
  readonly namespaces: readonly string[];
  /** False for the parts of a ShaderLab file that are outside its programs. */
  readonly isCode: boolean;
}

/** `namespaces` are those round the line that includes the file. */
export function enclosuresOf(visit: Visit, namespaces: readonly string[]): Enclosure[] {
  const { source, outline } = visit.tree;
  const { edges } = indexOf(outline);
  const outer: (readonly string[])[] = [];
  let isCode = true;
  const enclosures: Enclosure[] = [{ start: 0, end: 0, namespaces, isCode }];
  for (const unit of edges) {
    if (unit.edge === Edge.Program) {
      isCode = programEdge(source, unit) !== 'end';
      if (isCode && enclosures.length === 1) enclosures[0] = { ...enclosures[0], isCode: false };
    } else if (markAt(visit, unit.end - 1).region.dead) continue;
    else if (unit.edge === Edge.Close) namespaces = outer.pop() ?? namespaces;
    else {
      outer.push(namespaces);
      const tokens = tokenize(originOf(source, unit), unit, false, outline.language);
      const words = tokens.filter(({ kind }) => kind === Kind.Name).map(({ text }) => text);
      const keyword = words.lastIndexOf('namespace');
      // What an inline namespace declares is in the one round it.
      if (keyword >= 0 && words[keyword - 1] !== 'inline')
        namespaces = [...namespaces, ...words.slice(keyword + 1)].slice(0, LIMITS.nesting);
      else if (words[0] === 'Shader' && edges.some(({ edge }) => edge === Edge.Program)) {
        enclosures.push({ start: unit.start, end: unit.start, namespaces, isCode: (isCode = false) });
      }
    }
    enclosures.push({ start: unit.end, end: unit.end, namespaces, isCode });
  }
  return enclosures;
}
