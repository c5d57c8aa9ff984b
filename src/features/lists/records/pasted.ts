import { quote } from '../../../codec/fieldText';
import type { RecordShape } from '../../../codec/record';
import { fromHexBytes, writeWord } from '../../../codec/recordBytes';
import { extentOf, type Leaf, leavesOf, partsWithin, wholeOf } from '../../../codec/recordParts';
import { plain } from '../../paste/numbers';
import { attempt, Unreadable } from '../../paste/reading';
import type { Notation } from '../choices';
import { Collector } from '../collector';
import { type BadCell, type List, wordAt } from '../list';
import { readList } from '../read';
import { rowsFromTable } from './fromTable';
import { matchColumns } from './match';

/** One way to take pasted text for a record's bytes. There may be fewer or more than one record needs. */
export interface BytesReading {
  readonly label: string;
  readonly bytes: Uint8Array;
}

/** `pos = `, `"pos": ` and `.pos = `. */
const LABEL = /(?<![\p{L}\p{N}_])["'.]?([\p{L}_][\p{L}\p{N}_]*)["']?\s*[=:]/gu;
/** `vec3(` and `Light {`. */
const CONSTRUCTOR = /(?<![\w.])[a-z_][\w:]*(?:<[^<>]*>)?\s*(?=[({])/gi;
/** From here on, an integer given for a float is more likely its bits. */
const LEAST_FLOAT_BITS = 2 ** 24;

function refusal({ text, problem }: BadCell): Unreadable {
  return new Unreadable(`${quote(text)} ${problem}.`);
}

/** Digits with no prefix, in pairs or in one long run. */
function hexBytes(text: string): BytesReading[] {
  const isRun = /^(?:[\da-f]{2}){9,}$/i.test(text.replace(/\s*\n\s*/g, '')) && /^\w{18}/.test(text);
  const arePairs = /^[\da-f]{2}(?:[\s,-]+[\da-f]{2})+$/i.test(text);
  return isRun || arePairs ? [{ label: 'hex bytes', bytes: fromHexBytes(text.replace(/\W/g, '')) }] : [];
}

function fromList(list: List, record: RecordShape): BytesReading[] {
  const matches = matchColumns(list, record);
  if (matches.length > 0) {
    const { bytes, bad, known } = rowsFromTable(list, { label: '', shape: record }, matches);
    for (const cell of bad.values()) throw refusal(cell);
    const isWhole = leavesOf(wholeOf(record), known!.size + 1).length <= known!.size;
    return [{ label: isWhole ? 'members by name' : 'members by name, and 0 for the rest', bytes }];
  }
  const likeliest = list.columns[list.likeliest];
  const isOneOfSeveral = list.columns.length > 1 && list.together?.([likeliest]) !== undefined;
  // One line of words is no table, whatever is wrong with some of them.
  const isLine = isOneOfSeveral && list.headerRow === 0 && likeliest.cells!.sample.length === 1;
  const column = isLine ? list.columns[list.columns.length - 1] : likeliest;
  const read = (notation?: Notation): BytesReading => {
    const { bytes, bad, elementBytes, isTyped, notation: used } = column.load(notation);
    for (const cell of bad.values()) throw refusal(cell);
    const kind = used === 'float' ? `float${elementBytes * 8} values` : `${elementBytes * 8}-bit words`;
    const where = isOneOfSeveral && !isLine ? ` of ${quote(column.name)}` : '';
    return { label: (!isTyped ? list.form : elementBytes === 1 ? 'bytes' : kind) + where, bytes };
  };
  const asFloats = column.notation === 'decimal' && !column.memory ? attempt(() => read('float')) : undefined;
  return [read(), ...(asFloats && !(asFloats instanceof Unreadable) ? [asFloats] : [])];
}

/** Whether each name is a part's, in the order of the record. */
function followOrder(names: readonly string[], record: RecordShape): boolean {
  let next = 0;
  for (const { name } of partsWithin(wholeOf(record))) {
    if (next === names.length) break;
    const wanted = names[next];
    if (wanted === name || (name.length === 1 && wanted === 'rgba'['xyzw'.indexOf(name)])) next++;
  }
  return next === names.length;
}

function wordFor(leaf: Leaf, cell: string): bigint {
  const { scalar, size } = leaf.shape;
  const truth = ['false', 'true'].indexOf(cell);
  if (truth >= 0 && scalar === 'bool') return BigInt(truth);
  const notation = scalar === 'float' && !/^0x/i.test(cell) ? 'float' : 'decimal';
  const collector = new Collector(size * 8, { notation, dotsGroup: false }, false);
  collector.add(cell, 1);
  for (const bad of collector.bad.values())
    throw refusal({ ...bad, problem: `for ${leaf.path} ${bad.problem}` });
  return wordAt({ words: collector.finish(), width: size * 8 }, 0);
}

/** One number for each scalar and none for padding, as an initialiser or a debugger lists them. */
function memberValues(text: string, record: RecordShape): (BytesReading & { isLikely: boolean })[] {
  // The first name may be the variable's own, as in `Light sun = {…}` and `$1 = {…}`.
  const own = /^[^{(=]*?([\w$]+)\s*=/.exec(text);
  const body = own && !record.members.some(({ name }) => name === own[1]) ? text.slice(own[0].length) : text;
  const names = Array.from(body.replace(CONSTRUCTOR, ' ').matchAll(LABEL), ([, name]) => name);
  const cells =
    body
      .replace(CONSTRUCTOR, ' ')
      .replace(LABEL, ' ')
      .match(/[^\s,;(){}[\]]+/g) ?? [];
  const leaves = leavesOf(wholeOf(record), cells.length + 1);
  if (leaves.length !== cells.length || !followOrder(names, record)) return [];
  const bytes = new Uint8Array(Math.max(record.size, extentOf(record)));
  leaves.forEach((leaf, at) => writeWord(leaf, bytes, wordFor(leaf, cells[at])));
  const areBits = (cell: string, at: number): boolean =>
    /^0\d/.test(cell) ||
    (leaves[at].shape.scalar === 'float' &&
      /^-?\d+$/.test(cell) &&
      Math.abs(Number(cell)) >= LEAST_FLOAT_BITS);
  const isLikely = !cells.some(areBits) && !cells.every((cell) => /^0x/i.test(cell));
  return [{ label: 'a value for each member', bytes, isLikely }];
}

/** Reads bytes, words, a dump or the members' values. The likeliest comes first, and with an error they are only offers. */
export function readRecordText(
  pasted: string,
  record: RecordShape,
): { readings: BytesReading[]; error?: string } {
  const text = plain(pasted);
  const errors: string[] = [];
  function tried<Reading>(read: () => Reading[]): Reading[] {
    const result = attempt(read);
    if (result instanceof Unreadable) errors.push(result.message);
    return result instanceof Unreadable ? [] : result;
  }
  const values = tried(() => memberValues(text, record));
  const misfit = errors.at(0);
  const list = readList(text);
  const listed = 'error' in list ? [] : tried(() => fromList(list, record));
  const memory = [...hexBytes(text), ...listed];
  const fills = memory[0]?.bytes.length >= extentOf(record);
  const all = values[0]?.isLikely || !fills ? [...values, ...memory] : [...memory, ...values];
  const keys = all.map(({ bytes }) => bytes.join());
  const readings = all.filter((_, at) => keys.indexOf(keys[at]) === at);
  // With a number for each member, a fraction where an integer belongs is more likely a slip than a float's bits.
  if (readings.length > 0) return { readings, error: /\d\.\d/.test(text) ? misfit : undefined };
  return { readings, error: errors[0] ?? 'Paste bytes, words, a hex dump, or a value for each member.' };
}
