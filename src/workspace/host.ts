import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import type { Language } from '../syntax/language';
import type { Settings } from './settings';

export interface IndexedFile {
  readonly id: string;
  readonly language: Language;
}

export interface FoundFile {
  /** The same for every path that leads to this file. */
  readonly id: string;
  readonly size: number;
  read(): Promise<string>;
}

/** Files as the editor or the command line reaches them. An id is a URI or a path, as the host prefers. */
export interface FileSystem {
  /** Undefined unless it is a file. */
  open(id: string): Promise<FoundFile | undefined>;
  /** Where a path with forward slashes, which may be absolute, leads from a folder. `..` leads from a file to its folder. */
  resolve(base: string, path: string): string;
  /** An id's path, with forward slashes and no escapes. */
  pathOf(id: string): string;
  /** The ids of the workspace's files that have this lower-case name, in any letter case. */
  named(name: string): readonly string[];
  /** The same, for all that have this lower-case extension. */
  withExtension(extension: string): readonly string[];
}

/** All that a file's reading depends on, beyond its own text. */
export interface Host {
  readonly files: FileSystem;
  readonly settings: Settings;
  /** The id of the workspace folder, from which the paths in the settings start. */
  readonly folder?: string;
  /** Present once the workspace is known to have shaders. */
  readonly index?: {
    rootsOf(header: string): readonly IndexedFile[];
    suppliersOf(names: ReadonlySet<number>, own: ReadonlySet<string>): ReadonlySet<string>;
  };
  /** Only layouts and faults are wanted. */
  readonly noHovers?: boolean;
  /** Is awaited between the steps of long work. False abandons it. */
  proceed?(): boolean | Promise<boolean>;
}

/** A source file's text. The editor, too, takes a carriage return alone for the end of a line. */
export function sourceText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replace(/\r(?!\n)/g, '\n');
}

/** The last part of a path, in lower case. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).toLowerCase();
}

export function extensionOf(path: string): string | undefined {
  return /\.(\w+)$/.exec(path)?.[1];
}
