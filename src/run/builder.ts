import { componentNames } from '../codec/decode';
import type { Coding, Edge, Primitive, Scalar } from '../program/operations';
import { scalarOf, type Type } from '../program/types';
import { LimitError } from '../syntax/limits';
import { U32 as GUESSED_TYPE, type ScalarType } from '../syntax/scalarType';
import { implicitAt, type Site } from '../syntax/source';
import { asType, resultOf } from './compute';
import { OutOfSteps, RUN_LIMITS, stepsAllowed } from './limits';
import type { Frame, Guard, Label, Origin, Term } from './terms';
import { termsIn, type Trail, type Unknown, type Value } from './values';

type Details = Pick<Term, 'label' | 'coding' | 'lane' | 'origin' | 'candidates' | 'guessed'>;

const NONE: readonly never[] = [];
const LANE_NAMES = 'xyzw';
/** How many of its latest names an unknown value remembers. */
const TRAIL_LENGTH = 6;
/** How far back an unknown value's earlier forms are searched for what it may hold. */
const MOST_CANDIDATES = 64;
let lastId = 0;

/** Makes terms, folding those whose operands are known, and counts the work done. */
export abstract class Builder {
  readonly terms: Term[] = [];
  frame: Frame | undefined;
  steps = 0;
  /** While a call with constant arguments runs: the step at which it began. */
  exactSince: number | undefined;

  abstract get guard(): Guard | undefined;
  /** Notes that code which we don't follow can now reach a value. */
  abstract escape(value: Value): void;

  charge(steps: number): void {
    this.steps += steps;
    if (this.exactSince !== undefined && this.steps - this.exactSince > stepsAllowed(this.exactSince))
      throw new OutOfSteps();
    if (this.steps > RUN_LIMITS.routineSteps)
      throw new LimitError(
        `A function that takes more than ${RUN_LIMITS.routineSteps.toLocaleString('en')} steps to follow is not analysed.`,
      );
  }

  /** A long run would fill memory with terms that nobody reads. */
  private get forgetful(): boolean {
    return this.exactSince !== undefined && this.steps - this.exactSince > RUN_LIMITS.recordedSteps;
  }

  private make(
    op: Term['op'],
    type: ScalarType,
    args: readonly Term[],
    value: Scalar | undefined,
    site: Site,
    edge: Edge,
    details?: Details,
  ): Term {
    const forgets = this.forgetful;
    const bare = forgets && value !== undefined;
    const term = {
      kind: 'term' as const,
      id: ++lastId,
      op: bare ? ('constant' as const) : op,
      type,
      args: bare ? NONE : args,
      value,
      edge,
      site: bare ? implicitAt(site) : site,
      frame: this.frame,
      guard: this.guard,
      plain: args[0],
      label: details?.label,
      coding: details?.coding,
      lane: details?.lane,
      origin: details?.origin,
      candidates: details?.candidates,
      guessed: details?.guessed,
    };
    term.plain = term.op === 'copy' || term.op === 'use' ? args[0].plain : term;
    if (op !== 'input' && !forgets) this.terms.push(term);
    return term;
  }

  private computed(
    op: Term['op'],
    type: ScalarType,
    args: readonly Term[],
    site: Site,
    edge: Edge,
    details?: Details,
  ): Term {
    const operation = { op, type, args, edge, coding: details?.coding, lane: details?.lane };
    return this.make(
      op,
      type,
      args,
      resultOf(
        operation,
        args.map(({ value }) => value),
      ),
      site,
      edge,
      details,
    );
  }

  constant(value: Scalar, type: ScalarType, site: Site): Term {
    return this.make('constant', type, NONE, value, site, 'wrap');
  }

  /** A constant that the source does not spell. */
  supplied(value: Scalar, type: ScalarType, site: Site): Term {
    return this.constant(asType(value, type) ?? value, type, implicitAt(site));
  }

  apply(name: Primitive, type: ScalarType, args: readonly Term[], site: Site, edge: Edge = 'wrap'): Term {
    return this.computed(name, type, args, site, edge);
  }

  /** A conversion that the source does not spell. It is left out if the type is right already. */
  convert(term: Term, type: ScalarType, site: Site = term.site, edge: Edge = 'wrap'): Term {
    return term.type === type ? term : this.apply('convert', type, [term], implicitAt(site), edge);
  }

  encode(coding: Coding, lanes: readonly Term[], type: ScalarType, site: Site, edge: Edge = 'wrap'): Term {
    const { op, args, value, coding: earlier } = lanes[0].plain;
    // A NaN has many words, and only the one that it came from is right.
    const restores =
      op === 'decode' &&
      Number.isNaN(value) &&
      lanes.length === 1 &&
      earlier!.layout.width === coding.layout.width;
    return restores
      ? this.convert(args[0], type, site)
      : this.computed('encode', type, lanes, site, edge, { coding });
  }

  decodeLane(
    coding: Coding,
    word: Term,
    lane: number,
    type: ScalarType,
    site: Site,
    edge: Edge = 'wrap',
  ): Term {
    return this.computed('decode', type, [word], site, edge, { coding, lane });
  }

  decode(coding: Coding, word: Term, type: ScalarType, site: Site, edge: Edge = 'wrap'): Term[] {
    return componentNames(coding.layout).map((_, lane) =>
      this.decodeLane(coding, word, lane, type, site, edge),
    );
  }

  input(
    type: ScalarType,
    origin: Origin,
    candidates: readonly Term[] = NONE,
    guessed: boolean = false,
  ): Term {
    return this.make('input', type, NONE, undefined, origin.site, 'wrap', { origin, candidates, guessed });
  }

  copy(term: Term, site: Site, label: Label): Term {
    return this.forgetful ? term : this.make('copy', term.type, [term], term.value, site, 'wrap', { label });
  }

  /** Records what the code does with a scalar, or with each lane of a vector. */
  labelled(value: Value, site: Site, label: Label): Value {
    if (value.kind === 'term') return this.copy(value, site, label);
    if (value.kind === 'unknown') {
      // A field that is stored as an unknown type still goes by the name of where it is stored.
      if (value.secret.converted && label.how !== 'read') this.labelled(value.secret.converted, site, label);
      return { ...value, trail: { site, label, earlier: value.trail } };
    }
    if (value.kind !== 'aggregate' || value.type.kind !== 'vector' || this.forgetful) return value;
    const { how, name, storage, fixed, holder, cast } = label;
    const group = {};
    const parts = value.parts.map((lane, index) => {
      const key = storage && { ...storage, key: `${storage.key}.${index}` };
      return this.copy(this.scalar(lane, value.type, site), site, {
        how,
        name: LANE_NAMES[index],
        owner: name,
        slot: { group, index },
        storage: key,
        fixed,
        holder,
        cast,
      });
    });
    return { ...value, parts };
  }

  /** Records that a value's scalars leave the code that is followed. */
  use(value: Value, site: Site, label: Label): void {
    if (this.forgetful) return;
    const isVector = value.kind === 'aggregate' && value.type.kind === 'vector';
    const terms = termsIn(isVector ? this.labelled(value, implicitAt(site), { how: 'part' }) : value);
    this.charge(terms.length >> 2);
    for (const term of terms) this.make('use', term.type, [term], term.value, site, 'wrap', { label });
  }

  /** An unknown value of any type. `candidates` are values that it may be. */
  unknown(
    type: Type,
    origin: Origin,
    candidates: readonly Value[] = NONE,
    partCandidates: readonly Value[] = NONE,
  ): Value {
    if ('width' in type) return this.input(type, origin, scalarCandidates(candidates));
    if (type.kind !== 'vector' && type.kind !== 'matrix')
      return { kind: 'unknown', type, secret: { origin, candidates, partCandidates } };
    const group = {};
    const parts = Array.from({ length: type.length }, (_, index) =>
      this.unknown(
        type.element,
        { ...origin, name: LANE_NAMES[index], owner: origin.name, slot: { group, index } },
        [...partCandidates, ...candidates.flatMap((each) => candidatesAt(each, index))],
      ),
    );
    return { kind: 'aggregate', type, parts };
  }

  /** An unknown value that the code uses as a number. Each such use as one type gives the same input. */
  asScalar({ secret, trail }: Unknown, type: ScalarType, guessed: boolean): Term {
    let term = secret.scalars?.get(type);
    if (!term) {
      term = this.input(type, secret.origin, scalarCandidates(secret.candidates), guessed);
      (secret.scalars ??= new Map()).set(type, term);
    }
    // An earlier cast to this type says nothing of the type that the value has here.
    if (guessed && !term.guessed)
      term = this.make('copy', type, [term], term.value, implicitAt(term.site), 'wrap', {
        label: { how: 'part' },
        guessed,
      });
    const labels: Trail[] = [];
    for (let each = trail; each && labels.length < TRAIL_LENGTH; each = each.earlier) labels.push(each);
    return labels.reduceRight((inner, { site, label }) => this.copy(inner, site, label), term);
  }

  /** The scalar that an operation needs. Code that would not compile may have given it anything. */
  scalar(value: Value, wanted: Type, site: Site): Term {
    if (value.kind === 'term') return value;
    const type = scalarOf(wanted) ?? GUESSED_TYPE;
    if (value.kind === 'unknown') return this.asScalar(value, type, true);
    return this.input(type, { reason: 'this is not a number', site }, NONE, true);
  }
}

function scalarCandidates(values: readonly Value[]): readonly Term[] {
  if (!values.length) return NONE;
  const all = new Set(values);
  for (const value of all)
    if (value.kind === 'unknown') for (const each of value.secret.candidates) all.add(each);
  return [...all].filter((value) => value.kind === 'term');
}

/** The values that a part of `whole` may be. With no key, any of its parts. */
export function candidatesAt(whole: Value, key: number | string | undefined): Value[] {
  const found: Value[] = [];
  const wholes = new Set([whole]);
  for (const value of wholes) {
    if (wholes.size > MOST_CANDIDATES) break;
    if (value.kind === 'unknown') {
      for (const part of value.secret.partCandidates) found.push(part);
      for (const each of value.secret.candidates) wholes.add(each);
    } else if (value.kind === 'pointer' && !value.path.length && value.cell.initial)
      wholes.add(value.cell.initial);
    else if (value.kind === 'aggregate' || value.kind === 'members') {
      const own =
        key === undefined
          ? undefined
          : value.kind === 'members'
            ? value.parts.get(key)
            : value.parts[key as number];
      if (key === undefined) for (const part of value.parts.values()) found.push(part);
      if (own) found.push(own);
      else if (value.kind === 'members' && value.rest) wholes.add(value.rest);
    }
  }
  return found;
}
