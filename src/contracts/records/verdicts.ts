import { groupBy } from '../../infer/graph';
import { typesWithin, type DeclaredStruct } from '../../records/declared';
import type { Breach, Link, Place, Verdict } from '../contract';
import { fileNameOf } from '../fileNames';
import { isSameEnd } from '../pairing';
import type { Difference, Side } from './differences';
import type { RecordEnd } from './ends';
import { isHost } from './folders';
import { paddingFix } from './padding';
import type { Twins } from './twins';

// The warnings and the lens that an end gets from its twins.

const VERBS = {
  offset: 'starts at',
  size: 'takes',
  type: 'holds',
  stride: 'has a stride of',
  recordStride: 'has a stride of',
};

function printValue(kind: Difference['kind'], { value }: Side): string {
  return kind === 'offset' ? `byte ${value}` : kind === 'type' ? `${value}` : `${value} bytes`;
}

function subjectOf(end: RecordEnd, { path }: Side): string {
  return path.join('.') || end.name;
}

/** The member at which an end is warned, or else its name. */
function placeOf(end: RecordEnd, { path }: Side): Place {
  return end.members.get(path[0])?.place ?? end.place;
}

function messageFor(end: RecordEnd, { host, shader, comparison }: Twins, difference: Difference): string {
  const { kind } = difference;
  const rule = comparison.shader.rule.name;
  const isShared = isSameEnd(host, shader);
  const inHost = isShared ? 'in C++' : end === host ? 'here' : `in ${fileNameOf(host.place.file)}`;
  const inShader = `${isShared ? 'in the shader' : end === shader ? 'here' : `in ${fileNameOf(shader.place.file)}`} (${rule})`;
  if (kind === 'missing')
    return `${subjectOf(shader, difference.shader)} is read at byte ${difference.shader.value} ${inShader}, but ${subjectOf(host, difference.host)} has only ${difference.host.value} bytes ${inHost}.`;
  const sides = [
    { subject: subjectOf(host, difference.host), value: printValue(kind, difference.host), where: inHost },
    {
      subject: subjectOf(shader, difference.shader),
      value: printValue(kind, difference.shader),
      where: inShader,
    },
  ];
  const [own, other] = isShared || end === host ? sides : sides.toReversed();
  const again =
    own.subject === other.subject ? (kind === 'offset' ? 'at ' : '') : `${other.subject} ${VERBS[kind]} `;
  return `${own.subject} ${VERBS[kind]} ${own.value} ${own.where}, but ${again}${other.value} ${other.where}.`;
}

/** One of its types has no definition in sight, and libraries differ on it. */
function restsOnGuess(declared: DeclaredStruct): boolean {
  return typesWithin(declared).some((type) => 'assumed' in type && type.assumed);
}

function sideOf(end: RecordEnd, difference: Difference): Side {
  return isHost(end) ? difference.host : difference.shader;
}

function otherOf(end: RecordEnd, { host, shader }: Twins): RecordEnd {
  return isHost(end) ? shader : host;
}

function breachesOf(end: RecordEnd, all: readonly Twins[]): Breach[] {
  const wrong = all.filter(({ host, comparison }) => comparison.difference && !restsOnGuess(host.declared));
  return groupBy(wrong, ({ comparison }) => placeOf(end, sideOf(end, comparison.difference!)).start).map(
    (same) => {
      const difference = same[0].comparison.difference!;
      const related = same.flatMap((twins) => {
        const other = otherOf(end, twins);
        const side = sideOf(other, twins.comparison.difference!);
        return isSameEnd(end, other)
          ? []
          : { place: placeOf(other, side), message: messageFor(other, twins, twins.comparison.difference!) };
      });
      const fix = paddingFix(end, same[0]);
      return {
        kind: 'record-mismatch',
        place: placeOf(end, sideOf(end, difference)),
        message: messageFor(end, same[0], difference),
        related,
        fixes: fix ? [fix] : [],
      };
    },
  );
}

function linksOf(end: RecordEnd, all: readonly Twins[]): Link[] {
  const apart = all.filter((twins) => !isSameEnd(twins.host, twins.shader));
  if (!apart.length) return [];
  const shown = apart.find(({ comparison }) => comparison.difference) ?? apart[0];
  const other = otherOf(end, shown);
  const { difference } = shown.comparison;
  const outcome = difference
    ? `differs at ${sideOf(end, difference).path.join('.') || 'its end'}`
    : `${shown.matches} ${shown.matches === 1 ? 'member agrees' : 'members agree'}`;
  const more = apart.length > 1 ? ` and ${apart.length - 1} more` : '';
  const targets = [shown, ...apart.filter((twins) => twins !== shown)].map(
    (twins) => otherOf(end, twins).place,
  );
  return [
    {
      place: end.place,
      title: `${isHost(end) ? 'read as' : 'written as'} ${other.name} in ${fileNameOf(other.place.file)}${more} · ${outcome}`,
      targets,
    },
  ];
}

export function verdictOn(end: RecordEnd, all: readonly Twins[]): Verdict {
  return { breaches: breachesOf(end, all), links: linksOf(end, all) };
}
