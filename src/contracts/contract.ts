import type { Facts } from '../infer/facts';
import type { TextEdit } from '../rules/rule';
import type { FaultKind } from '../rules/table';
import type { Language, Span } from '../syntax/language';
import type { Position } from '../syntax/positions';
import type { Pairing } from '../workspace/annotations';
import type { Site } from '../syntax/source';
import type { Module } from '../workspace/module';
import type { NamedLayout } from './namedLayouts';

/** A span of some file of the workspace, which need not be open or even loaded. */
export interface Place extends Span, Pairing {
  /** The file's id. */
  readonly file: string;
  readonly from: Position;
  readonly to: Position;
  /** The kinds of fault that a `@bits-ignore` comment turns off here; none listed means all. */
  readonly ignores?: readonly string[];
}

/** One end of a contract, such as a struct or a packer. It is kept while its file is closed, so it stays small. */
export interface End {
  readonly place: Place;
  readonly language: Language;
  /** What other ends look it up by. */
  readonly keys: readonly string[];
}

/** A file, or a shader in one of its strings, once its lenses and faults are known. */
export interface Analysed {
  readonly module: Module;
  /** The routines that may pack or unpack. */
  readonly traced: readonly Facts[];
  /** Its layouts that have a lens and a name. */
  readonly layouts: readonly (NamedLayout & Span)[];
  /** What the rules have found in it, so that one fault gets one code. */
  readonly faults: readonly (Span & { readonly kind: FaultKind })[];
  /** For a span of the module's own text. */
  readonly placeOf: (span: Span) => Place;
  /** The same, or for a site in a file that it includes or imports. */
  readonly placeAt: (site: Site) => Place;
}

/** The ends in the whole workspace, those of the file at hand included, in the order of their places. */
export interface Ends {
  find<Kind extends End>(contract: Contract<Kind>, key: string): readonly Kind[];
  all<Kind extends End>(contract: Contract<Kind>): readonly Kind[];
}

export interface Related {
  readonly place: Place;
  readonly message: string;
}

/** A disagreement with another end. Its place and its edits are in the file of the end that was checked. */
export interface Breach extends Related {
  readonly kind: FaultKind;
  readonly related: readonly Related[];
  readonly fixes?: readonly { readonly title: string; readonly edits: readonly TextEdit[] }[];
}

/** A lens that names other ends and jumps to them. */
export interface Link {
  readonly place: Place;
  readonly title: string;
  readonly targets: readonly Place[];
}

export interface Verdict {
  readonly breaches?: readonly Breach[];
  readonly links?: readonly Link[];
}

/** One kind of agreement between places, which may lie in different files and languages. */
export interface Contract<Kind extends End = End> {
  /** The ends that one module declares. It reads no other end. Yielding `undefined` lets the editor answer a hover. */
  gather(analysed: Analysed): Iterable<Kind | undefined>;
  /** Compares one end with the others. Each end is checked by itself, and reports only on its own file. */
  check?(end: Kind, ends: Ends): Verdict;
  /** Lenses for a file that rest on the ends of others, whether or not it has any itself. */
  linksIn?(file: string, ends: Ends): readonly Link[];
}

/** All that other files may know of one file. */
export type Summary = ReadonlyMap<Contract, readonly End[]>;
