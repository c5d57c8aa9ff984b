import { floatFormatOf } from '../../codec/floats';
import type { Field } from '../../codec/layout';
import type { Expression } from '../../syntax/tree';
import { dataRuns, endOf, stretchesOf } from '../values/bits';
import { ancestry, laneIndex } from '../values/parts';
import type { Run, Scalar } from '../values/value';
import { assemble, channelOrder, fullScaleWidth, scaledField, type Recovered } from './fields';

/** The first name in an expression that is likely to be the thing packed. */
function nameIn(node: Expression): string | undefined {
  switch (node.kind) {
    case 'name':
      return node.name;
    case 'member':
      return node.member.name;
    case 'index':
      return nameIn(node.object);
    case 'group':
      return nameIn(node.inner);
    case 'unary':
    case 'cast':
      return nameIn(node.operand);
    case 'binary':
      return nameIn(node.left) ?? nameIn(node.right);
    case 'conditional':
      return nameIn(node.test);
    case 'call':
      return nameIn(node.args.at(0) ?? node.callee);
    default:
      return undefined;
  }
}

function ownName({ name, traits: { key, parent } }: Scalar): string | undefined {
  if (!key || (name && (key.length === 1 ? name.length > 2 : /^[[\d]/.test(key)))) return name;
  if (!/^[[\d]/.test(key)) return key;
  // An element is named by its array and its index, or the constant part of that.
  const array = parent && ownName(parent);
  return array && `${array}${/\d*$/.exec(key)![0]}`;
}

/** What the packed value was called before it was scaled or encoded. */
export function sourceName({ source, node }: Run): string {
  const chain = ancestry(source).reverse();
  return chain.map(ownName).find(Boolean) ?? nameIn(node) ?? nameIn(chain[0].node) ?? 'field';
}

function parentName({ source }: Run): string | undefined {
  const parent = ancestry(source).findLast(({ traits }) => traits.parent)?.traits.parent;
  return parent && ownName(parent);
}

/** The lanes that the fields were taken from, if they all belong to one vector. */
function laneOrder(runs: readonly Run[]): number[] | undefined {
  const chains = runs.map(({ source }) => ancestry(source).filter(({ traits }) => traits.parent));
  for (const candidate of [...chains[0]].reverse()) {
    const { parent } = candidate.traits;
    const keys = chains.map(
      (chain) => chain.find(({ traits }) => traits.parent!.identity === parent!.identity)?.traits.key ?? '',
    );
    const order = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : laneIndex(key)));
    if (!order.includes(-1) && new Set(order).size === order.length) return order;
  }
  return undefined;
}

function fieldOf(run: Run, name: string, room: number): Field {
  const { source, from, offset, open } = run;
  const { linear, type, min, traits } = source;
  const width = Math.min(run.width, room);
  if (traits.field && from === 0 && width >= traits.field.width) return { ...traits.field, name, offset };
  // An unsigned small float is the top of a half without its sign, perhaps with a little added to round it.
  const half = (traits.field ?? (linear?.scale === 1 ? linear.of.traits.field : undefined))?.width === 16;
  const small = half && from + width === 15 ? floatFormatOf(width, false) : undefined;
  if (small) return { name, offset, width, kind: 'float', float: small };
  if (!linear || from > 0 || (!linear.rounded && linear.scale !== 1))
    return scaledField(name, { offset, width }, min < 0 && min > -Infinity && from === 0, 1, 0);

  if (!linear.rounded && Math.abs(linear.bias) > 2 ** width)
    return scaledField(name, { offset, width }, false, 1, 0);
  const scaleWidth = fullScaleWidth(linear.bias ? Math.abs(linear.scale) + linear.bias : linear.scale);
  const signed =
    !linear.bias &&
    (min > -Infinity
      ? min < 0
      : !(min >= 0) && scaleWidth === width - 1 && (source.identity.type.signed || type.kind === 'any'));
  const fitted = open && !signed && scaleWidth > 1 && scaleWidth < width ? scaleWidth : width;
  return scaledField(
    name,
    { offset, width: fitted },
    signed,
    1 / linear.scale,
    -linear.bias / linear.scale + 0,
  );
}

/** The integer that a source is, or was made from by an offset or a mask. */
function wordOf(source: Scalar): Scalar {
  const { linear, traits } = source;
  const earlier = traits.field
    ? undefined
    : (traits.input ?? (linear?.scale === 1 && !linear.rounded ? linear.of : undefined));
  return ((earlier?.word && earlier.runs?.[0].source) ?? earlier ?? source).identity;
}

/** The runs that are fields. A word that appears twice is being edited or shuffled, not packed. */
export function fieldRuns(word: Scalar): Run[] {
  const data = dataRuns(word.runs ?? []);
  return data.filter((run) =>
    data.every((other) => other === run || wordOf(other.source) !== wordOf(run.source)),
  );
}

/** The layout of a word that was put together by hand. */
export function recoverPacked(word: Scalar): Recovered | undefined {
  const runs = fieldRuns(word);
  if (runs.length < 2) return undefined;
  const wide = !word.type.abstract || runs.some((run) => (run.open ? run.offset >= 32 : endOf(run) > 32));
  const width = wide ? word.type.width : 32;
  const plain = runs.map(sourceName);
  const names = plain.map((name, index) => {
    const parent = plain.indexOf(name) === plain.lastIndexOf(name) ? undefined : parentName(runs[index]);
    return parent ? `${parent}.${name}` : name;
  });
  const constantsAt = stretchesOf(word.ones).map(({ offset }) => offset);
  const fields = runs.map((run, index) => {
    const end = (run.open && constantsAt.find((offset) => offset > run.offset + 1)) || width;
    return fieldOf(run, names[index], Math.min(end, width) - run.offset);
  });
  // Two pieces cut from the middle of other words are a field that spans those words.
  const spliced =
    runs.length === 2 &&
    runs.some((run, index) => run.from > 0 && run.from !== run.offset && fields[index].kind !== 'float');
  // A field that is narrower than its scale was cut short by a guess at its neighbour.
  const cramped = runs.some(
    ({ open, width: room, source }) =>
      open && source.linear?.rounded && fullScaleWidth(source.linear.scale) > room,
  );
  return spliced || cramped ? undefined : assemble(fields, laneOrder(runs) ?? channelOrder(plain), width);
}

/** How hand-written code rounds, where that is not how the format's built-in does. */
export function describeRounding(word: Scalar, tiesGoUp: boolean): string | undefined {
  const modes = fieldRuns(word).map(({ source }) =>
    source.traits.field || source.linear?.scale === 1 ? undefined : source.linear?.rounded,
  );
  if (modes.includes('down')) return 'truncates';
  if (modes.includes('up')) return 'rounds up';
  if (modes.includes('halfUp')) return tiesGoUp ? undefined : 'rounds ties up';
  return modes.includes('nearest') && tiesGoUp ? 'rounds ties to even' : undefined;
}
