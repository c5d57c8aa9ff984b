import type { LibraryFunction, Primitive } from '../program/operations';
import { isScalar, scalarOf, type Type } from '../program/types';
import { BOOL, type ScalarType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import type { Builder } from './builder';
import { partOf } from './parts';
import type { Term } from './terms';
import { termsIn, type Value } from './values';

/** Applies a function of scalars to each lane. A scalar operand serves every lane. */
export function lanewise(
  builder: Builder,
  type: Type,
  operands: readonly Value[],
  site: Site,
  each: (lanes: Term[], type: ScalarType) => Term,
): Value {
  if (isScalar(type))
    return each(
      operands.map((operand) => builder.scalar(operand, type, site)),
      type,
    );
  if (type.kind !== 'vector' && type.kind !== 'matrix')
    return builder.unknown(type, { reason: 'its type is not known', site });
  const parts = Array.from({ length: type.length }, (_, index) => {
    const lanes = operands.map((operand) =>
      operand.kind === 'term' ? operand : partOf(builder, operand, index, site),
    );
    return lanewise(builder, type.element, lanes, site, each);
  });
  return { kind: 'aggregate', type, parts };
}

/** Arithmetic in one type, at one site. */
class Arithmetic {
  constructor(
    private readonly builder: Builder,
    private readonly type: ScalarType,
    private readonly site: Site,
  ) {}

  of(name: Primitive, ...operands: (Term | number)[]): Term {
    const { builder, type, site } = this;
    const args = operands.map((operand) =>
      typeof operand === 'number' ? builder.supplied(operand, type, site) : operand,
    );
    return builder.apply(
      name,
      name === 'less' ? BOOL : type,
      args,
      site,
      type.kind === 'float' ? 'undefined' : 'wrap',
    );
  }

  clamp(value: Term, low: Term | number, high: Term | number): Term {
    return this.of('min', this.of('max', value, low), high);
  }

  dot(a: readonly Term[], b: readonly Term[]): Term {
    return a
      .map((lane, index) => this.of('multiply', lane, b[index] ?? b[0]))
      .reduce((sum, product) => this.of('add', sum, product));
  }

  length(vector: readonly Term[]): Term {
    return vector.length === 1 ? this.of('abs', vector[0]) : this.of('sqrt', this.dot(vector, vector));
  }

  bounded(term: Term, min: number, max: number): Term {
    return this.builder.copy(term, this.site, { how: 'result', bounds: [min, max] });
  }

  determinant(columns: readonly (readonly Term[])[]): Term {
    if (columns.length === 1) return columns[0][0];
    const minor = (index: number): Term[][] =>
      columns.filter((_, other) => other !== index).map((column) => column.slice(1));
    return columns
      .map((column, index) => this.of('multiply', column[0], this.determinant(minor(index))))
      .reduce((sum, term, index) => this.of(index % 2 ? 'subtract' : 'add', sum, term));
  }
}

const BELOW_ONE = 1 - 2 ** -24;

const LANEWISE: Partial<Record<LibraryFunction, (math: Arithmetic, lanes: Term[]) => Term>> = {
  clamp: (math, [value, low, high]) => math.clamp(value, low, high),
  mix: (math, [a, b, share]) =>
    math.of('add', math.of('multiply', a, math.of('subtract', 1, share)), math.of('multiply', b, share)),
  step: (math, [edge, value]) => math.of('select', math.of('less', value, edge), 0, 1),
  smoothstep: (math, [low, high, value]) => {
    const share = math.clamp(
      math.of('divide', math.of('subtract', value, low), math.of('subtract', high, low)),
      0,
      1,
    );
    const curve = math.of(
      'multiply',
      math.of('multiply', share, share),
      math.of('subtract', 3, math.of('multiply', 2, share)),
    );
    return math.bounded(curve, 0, 1);
  },
  fract: (math, [value]) => math.bounded(math.of('subtract', value, math.of('floor', value)), 0, BELOW_ONE),
  floorModulo: (math, [value, by]) =>
    math.of('subtract', value, math.of('multiply', by, math.of('floor', math.of('divide', value, by)))),
};

function columnsOf(value: Value): Term[][] {
  return value.kind === 'aggregate' && value.type.kind === 'matrix'
    ? value.parts.map(termsIn)
    : [termsIn(value)];
}

function transposed(columns: readonly (readonly Term[])[]): Term[][] {
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

/** The scalars of the result, in order. */
function wholeResult(math: Arithmetic, name: LibraryFunction, operands: readonly Value[]): Term[] {
  const [a, b, c] = operands.map(termsIn);
  const beside = (lanes: readonly Term[], index: number): Term => lanes[index] ?? lanes[0];
  switch (name) {
    case 'dot':
      return [a.length < b.length ? math.dot(b, a) : math.dot(a, b)];
    case 'length':
      return [math.length(a)];
    case 'distance':
      return [math.length(a.map((lane, index) => math.of('subtract', lane, beside(b, index))))];
    case 'normalize': {
      const length = math.length(a);
      return a.map((lane) => math.bounded(math.of('divide', lane, length), -1, 1));
    }
    case 'cross': {
      const product = (i: number, j: number): Term => math.of('multiply', beside(a, i % 3), beside(b, j % 3));
      return [0, 1, 2].map((lane) =>
        math.of('subtract', product(lane + 1, lane + 2), product(lane + 2, lane + 1)),
      );
    }
    case 'reflect': {
      const twice = math.of('multiply', 2, math.dot(b, a));
      return a.map((lane, index) => math.of('subtract', lane, math.of('multiply', twice, beside(b, index))));
    }
    case 'refract': {
      const [ratio] = c;
      const cosine = math.dot(b, a);
      const sine = math.of('subtract', 1, math.of('multiply', cosine, cosine));
      const rest = math.of('subtract', 1, math.of('multiply', math.of('multiply', ratio, ratio), sine));
      const along = math.of('add', math.of('multiply', ratio, cosine), math.of('sqrt', rest));
      const bent = a.map((lane, index) =>
        math.of('subtract', math.of('multiply', ratio, lane), math.of('multiply', along, beside(b, index))),
      );
      return bent.map((lane) => math.of('select', math.of('less', rest, 0), 0, lane));
    }
    case 'faceForward':
      return a.map((lane) =>
        math.of('select', math.of('less', math.dot(c, b), 0), lane, math.of('negate', lane)),
      );
    case 'all':
    case 'any':
      return [a.reduce((result, lane) => math.of(name === 'all' ? 'and' : 'or', result, lane))];
    case 'transpose':
      return transposed(columnsOf(operands[0])).flat();
    case 'determinant': {
      const columns = columnsOf(operands[0]);
      return columns.length === columns[0].length ? [math.determinant(columns)] : [];
    }
    default: {
      const left = columnsOf(operands[0]);
      const rows = left.length === 1 ? left : transposed(left);
      return columnsOf(operands[1]).flatMap((column) => rows.map((row) => math.dot(row, column)));
    }
  }
}

const OPERAND_COUNTS: Partial<Record<LibraryFunction, number>> = {
  clamp: 3,
  mix: 3,
  smoothstep: 3,
  refract: 3,
  faceForward: 3,
  step: 2,
  floorModulo: 2,
  dot: 2,
  cross: 2,
  distance: 2,
  reflect: 2,
  product: 2,
};

export function runLibrary(
  builder: Builder,
  name: LibraryFunction,
  operands: readonly Value[],
  type: Type,
  site: Site,
): Value {
  const scalar = scalarOf(type);
  const unknown = (): Value =>
    builder.unknown(type, { reason: `the operands of ${name} do not fit it`, site });
  if (
    !scalar ||
    operands.length !== (OPERAND_COUNTS[name] ?? 1) ||
    operands.some((operand) => !termsIn(operand).length)
  )
    return unknown();
  const math = new Arithmetic(builder, scalar, implicitAt(site));
  const each = LANEWISE[name];
  if (each) return lanewise(builder, type, operands, site, (lanes) => each(math, lanes));
  const scalars = wholeResult(math, name, operands).values();
  return lanewise(
    builder,
    type,
    [],
    site,
    () => scalars.next().value ?? builder.scalar(unknown(), scalar, site),
  );
}
