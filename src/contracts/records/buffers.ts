import { openArrayOf, type Shape } from '../../codec/record';
import { roundUp } from '../../program/cfamily/placement';
import { shapeOf } from '../../records/place';
import { RULES } from '../../records/rules';
import { boundBuffers, type BoundBuffer } from '../../records/script/buffers';
import { scriptCodeOf } from '../../records/script/code';
import { isIgnored } from '../../workspace/annotations';
import type { Breach, Contract, End, Ends, Link, Place } from '../contract';
import { fileNameOf } from '../fileNames';
import { isRejected, isSameEnd, type NamedEnd } from '../pairing';
import { endsFrom } from './shaders';
import { recordUses, type UseEnd } from './uses';
import { writeProblem } from './writes';

// A buffer that a script binds, against what its shader declares for that binding.

interface BufferEnd extends End, NamedEnd, BoundBuffer<Place> {}

interface Problem {
  readonly place: Place;
  readonly message: string;
  readonly fixes?: Breach['fixes'];
}

/** A run-time array needs room for one element. */
function leastSize(shape: Shape): number {
  if (shape.kind === 'array') return shape.size || shape.stride;
  const open = shape.kind === 'record' ? openArrayOf(shape) : undefined;
  return open && shape.kind === 'record' ? roundUp(open.offset + open.stride, shape.alignment) : shape.size;
}

function printPlace({ file, from }: Place): string {
  return `${fileNameOf(file)}:${from.line}`;
}

function problemsWith({ size, at, writes, isLiteral }: BufferEnd, use: UseEnd): Problem[] | undefined {
  const shape = shapeOf(use.type, RULES.wgsl);
  if (!shape) return undefined;
  const name = shape.kind === 'record' ? shape.name : use.name;
  const needed = leastSize(shape);
  const problems = writes.flatMap((write): Problem[] => {
    const problem = writeProblem(shape, use.name, write, writes.length === 1);
    return problem ? [{ place: write.at, message: `A write to ${name} ${problem.clause}.` }] : [];
  });
  if (size === undefined || size >= needed) return problems;
  const fix = {
    title: `Make the size ${needed}`,
    edits: [{ start: at.start, end: at.end, text: `${needed}` }],
  };
  const message = `${name} needs ${needed} bytes, but the buffer that is bound to it has ${size}.`;
  return [{ place: at, message, fixes: isLiteral ? [fix] : [] }, ...problems];
}

/** The declarations that a buffer may be bound to. */
function declarationsOf(buffer: BufferEnd, ends: Ends): UseEnd[] {
  const all = new Set(buffer.shaders.flatMap((source) => endsFrom(recordUses, buffer, source, ends)));
  return [...all].filter(
    (use) =>
      use.language === 'wgsl' &&
      use.binding?.binding === buffer.binding &&
      (buffer.group ?? use.binding.group) === use.binding.group &&
      (buffer.kind ?? use.usage.buffer) === use.usage.buffer &&
      !isRejected(buffer, use),
  );
}

/** A buffer is wrong only if it fits none of the declarations that it may be bound to. */
function judged(buffer: BufferEnd, ends: Ends): { use: UseEnd; problems: Problem[] } | undefined {
  const all = declarationsOf(buffer, ends).map((use) => ({ use, problems: problemsWith(buffer, use) }));
  if (all.some(({ problems }) => !problems)) return undefined;
  return all
    .map(({ use, problems }) => ({ use, problems: problems! }))
    .sort((a, b) => a.problems.length - b.problems.length)
    .at(0);
}

function outcome(problems: readonly Problem[]): string {
  return problems.length ? 'does not fit' : 'fits';
}

export const recordBuffers: Contract<BufferEnd> = {
  *gather({ module, placeOf }) {
    const { language, text } = module.source;
    if (language !== 'script' || !text.includes('createBindGroup')) return;
    for (const buffer of boundBuffers(scriptCodeOf(module))) {
      const at = placeOf(buffer.at);
      const writes = buffer.writes.map((write) => ({ ...write, at: placeOf(write.at) }));
      if (buffer.size !== undefined || writes.length)
        yield {
          ...buffer,
          at,
          writes,
          name: 'buffer',
          place: at,
          language,
          keys: [`binding ${buffer.binding}`],
        };
    }
  },
  check(buffer, ends) {
    const { use, problems = [] } = judged(buffer, ends) ?? {};
    if (!use) return {};
    const related = [{ place: use.place, message: `${use.name} is declared here.` }];
    return {
      breaches: problems.map((problem) => ({ kind: 'record-mismatch', ...problem, related })),
      links: [
        {
          place: buffer.place,
          title: `bound to ${use.name} in ${printPlace(use.place)} · ${outcome(problems)}`,
          targets: [use.place],
        },
      ],
    };
  },
};

/** The same verdicts, on the shader's declarations. */
export const boundDeclarations: Contract<UseEnd> = {
  *gather(analysed) {
    if (analysed.module.source.language !== 'wgsl') return;
    for (const use of recordUses.gather(analysed)) if (use?.binding) yield { ...use, keys: [] };
  },
  check(use, ends) {
    const bound = ends.find(recordBuffers, `binding ${use.binding!.binding}`).flatMap((buffer) => {
      const verdict = judged(buffer, ends);
      return verdict && isSameEnd(verdict.use, use) ? { buffer, problems: verdict.problems } : [];
    });
    const problems = bound
      .flatMap((each) => each.problems)
      .filter(({ place }) => !isIgnored('record-mismatch', place));
    const message = problems.length
      ? problems[0].message.replace(/\.$/, ` in ${printPlace(problems[0].place)}.`)
      : '';
    const targets = bound.map(({ buffer }) => buffer.place);
    const links: Link[] = bound.length
      ? [{ place: use.place, title: `filled in ${printPlace(targets[0])} · ${outcome(problems)}`, targets }]
      : [];
    return {
      breaches: message
        ? [
            {
              kind: 'record-mismatch',
              place: use.place,
              message,
              related: problems.map(({ place, message: said }) => ({ place, message: said })),
            },
          ]
        : [],
      links,
    };
  },
};
