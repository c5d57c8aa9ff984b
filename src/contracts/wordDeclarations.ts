import { unconverted } from '../infer/provenance';
import type { Type } from '../program/types';
import type { StorageKey, Term } from '../run/terms';
import type { Site } from '../syntax/source';
import type { Analysed, Place } from './contract';
import { nearness, plainName } from './pairing';

/** A struct's member, a class's field or a global that holds one or more words. */
export interface WordDeclaration {
  /** The struct or class. */
  readonly owner?: string;
  readonly name: string;
  /** The id of the file that declares it. */
  readonly file: string;
  readonly place: Place;
  /** The names of all the members of its struct. */
  readonly fellows: readonly string[];
  readonly isVector: boolean;
}

type Named = Pick<WordDeclaration, 'owner' | 'file' | 'fellows'>;

function folderOf(file: string): string {
  return file.replace(/[^\\/]*$/, '');
}

function areAlike(a: Named, b: Named): boolean {
  if (!a.owner) return folderOf(a.file) === folderOf(b.file);
  const names = new Set(a.fellows.map(plainName));
  const shared = b.fellows.filter((name) => names.has(plainName(name))).length;
  return shared * 2 > Math.max(a.fellows.length, b.fellows.length);
}

/**
 * Whether two declarations of one name mean the same word. A project of fifty samples has fifty unrelated ones,
 * so each must be the other's nearest, and no third folder may be as near.
 */
export function isSameWord(own: Named, other: Named, all: readonly Named[]): boolean {
  if (own.file === other.file) return true;
  if (!areAlike(own, other)) return false;
  const folders = [own, other].map(({ file }) => folderOf(file));
  const apart = nearness(own.file, other.file);
  const isRival = ({ file }: Named): boolean =>
    !folders.includes(folderOf(file)) &&
    Math.max(nearness(own.file, file), nearness(other.file, file)) >= apart;
  return folders[0] === folders[1] || !all.some((third) => isRival(third) && areAlike(own, third));
}

/** An index as `stride` × something + `offset`. Absent for one that starts from some other place in its buffer. */
function strideOf(index: Term): { stride: number; offset: number } | undefined {
  const { op, args, value } = unconverted(index);
  if (value !== undefined) return { stride: 0, offset: Number(value) };
  const constant = args.find((arg) => arg.value !== undefined);
  const other = args.find((arg) => arg !== constant);
  if (op === 'add' && !constant)
    return args.some((arg) => unconverted(arg).op === 'multiply' && strideOf(arg)?.stride === 1)
      ? { stride: 1, offset: 0 }
      : undefined;
  if (!constant || !other || !['add', 'multiply', 'shiftLeft'].includes(op)) return { stride: 1, offset: 0 };
  const inner = strideOf(other);
  const factor = op === 'shiftLeft' ? 2 ** Number(constant.value) : Number(constant.value);
  return (
    inner &&
    (op === 'add'
      ? { ...inner, offset: inner.offset + factor }
      : { stride: inner.stride * factor, offset: inner.offset * factor })
  );
}

/** With a stride, each offset holds something else. */
function partOf(path: string, index: Term | undefined): string | undefined {
  if (!index) return path;
  const { stride = NaN, offset = NaN } = strideOf(index) ?? {};
  if (Number.isNaN(stride) || (stride === 1 && offset)) return undefined;
  const element =
    stride === 0 ? `.${offset}` : stride === 1 ? '[]' : `[${stride}i${offset ? ` + ${offset}` : ''}]`;
  return path.replace(/\[\](?!.*\[\])/, element);
}

function holdsVectors(type: Type): boolean {
  return type.kind === 'pointer'
    ? holdsVectors(type.target)
    : type.kind === 'array'
      ? holdsVectors(type.element)
      : type.kind === 'vector';
}

/** A script's values have no types, so a class's field or a module's array is found by its name. */
function declarationInScript(
  { module, placeOf }: Analysed,
  name: string,
  isField: boolean,
  use: Site,
): WordDeclaration | undefined {
  const { text, id } = module.source;
  if (!/^\w+$/.test(name)) return undefined;
  const heading = [...text.slice(0, use.start).matchAll(/^[ \t]*(?:\w+ )*class\s+(\w+)/gm)].at(-1);
  const owner = heading?.[1];
  const field = new RegExp(
    String.raw`(?<=^[ \t]*(?:(?:public|private|protected|readonly|declare) )*)${name}(?=[!?]?\s*[:=;])|(?<=\bthis\.)${name}(?=\s*=[^=])`,
    'gm',
  );
  field.lastIndex = heading?.index ?? 0;
  const match = isField
    ? owner && field.exec(text)
    : new RegExp(String.raw`(?<=^(?:export )?(?:const|let|var) )${name}\b`, 'm').exec(text);
  if (!match) return undefined;
  const place = placeOf({ start: match.index, end: match.index + name.length });
  return { owner: isField ? owner : undefined, name, file: id, place, fellows: [], isVector: false };
}

/** What a load or a store reaches, and which word of that. */
export function declarationOf(
  analysed: Analysed,
  { key, index, declared }: StorageKey,
  use: Site,
): { word: WordDeclaration; part: string } | undefined {
  if (use.file.language === 'script') {
    const [, ofThis, name = '', path = ''] = /^(this\.)?(\w+)(\[\])?$/.exec(key) ?? [];
    const isField = ofThis !== undefined || use.file.text.startsWith('this.', use.start);
    const word = declarationInScript(analysed, name, isField, use);
    const part = partOf(path, index);
    return word && part !== undefined ? { word, part } : undefined;
  }
  if (!declared || declared.site.expansion) return undefined;
  const { name, struct, site, type } = declared;
  const part = partOf(key.slice(name.length + (struct ? struct.name.length + 1 : 0)), index);
  if (part === undefined || struct?.union) return undefined;
  const place = analysed.placeAt(site);
  const fellows = struct?.members.map((member) => member.name) ?? [];
  return {
    word: { owner: struct?.name, name, file: place.file, place, fellows, isVector: holdsVectors(type) },
    part,
  };
}
