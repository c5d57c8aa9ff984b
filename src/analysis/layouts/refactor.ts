import { builtins } from '../../codec/builtins';
import type { Layout } from '../../codec/layout';
import { printLayout } from '../../codec/layoutText';
import { ungroup } from '../../syntax/tree';
import type { Module } from '../document/module';
import { covers, lineAt } from '../document/spans';
import type { Evaluation } from '../evaluator/evaluation';
import { subjectOf } from '../evaluator/roles';
import type { Scope } from '../evaluator/scope';
import { replace } from '../faults/report';
import type { Change } from '../findings';
import type { Slice, Word } from '../values/events';
import { LANE_LETTERS } from '../values/parts';
import type { Scalar } from '../values/value';
import { near } from './fields';
import { fieldRuns } from './packed';

function builtinFor(run: Evaluation, { id }: Layout, direction: 'encode' | 'decode'): string | undefined {
  const language = run.language;
  // GLSL ES 3.00, which WebGL 2 uses, has no 4×8 built-ins.
  if (
    language === 'script' ||
    language === 'cpp' ||
    (id?.endsWith('4x8') && /#version 300 es/.test(run.home.source))
  )
    return undefined;
  return builtins().find(
    (each) =>
      each.layout === id &&
      each.direction === direction &&
      !each.form &&
      !id.includes('int') &&
      each.languages.includes(language),
  )?.name;
}

/** How the code can name a value: by a variable that is never assigned again, or as a lane of one. */
function pathOf(scope: Scope, value: Scalar): string | undefined {
  const { parent, key } = value.traits;
  const owner = parent && key && /^[a-z_]/i.test(key) ? pathOf(scope, parent) : undefined;
  if (owner) return `${owner}.${key}`;
  const { name } = value;
  const variable = name === undefined ? undefined : scope.find(name);
  return variable?.value.kind === 'scalar' && variable.value.identity === value.identity ? name : undefined;
}

/** The code clamps to the format's own range, or not at all. */
function clampsAlike({ min, max, linear }: Scalar, signed: boolean): boolean {
  if (!linear) return true;
  return (
    (min === -Infinity || near(min / linear.scale, signed ? -1 : 0)) &&
    (max === Infinity || near(max / linear.scale, 1))
  );
}

export function packWithBuiltin(
  run: Evaluation,
  word: Word,
  layout: Layout,
  rounds: string | undefined,
): Change | undefined {
  const name = builtinFor(run, layout, 'encode');
  const runs = fieldRuns(word.value);
  if (
    !name ||
    word.site ||
    word.node.kind !== 'binary' ||
    word.value.ones ||
    word.value.type.signed ||
    word.value.size > 1
  )
    return undefined;
  const codes = layout.fields.map(({ offset }) => runs.find((each) => each.offset === offset)!.source);
  const inputs = codes.map((code) => code.traits.input ?? code.linear?.of);
  const paths = inputs.map((input) => input && pathOf(word.scope, input));
  if (
    paths.includes(undefined) ||
    !codes.every((code) => clampsAlike(code, layout.fields[0].kind === 'snorm'))
  )
    return undefined;
  const count = paths.length;
  const parent = inputs[0]!.traits.parent;
  const whole =
    parent?.size === count &&
    inputs.every((input, lane) => input === parent.parts?.get(LANE_LETTERS[lane])) &&
    pathOf(word.scope, parent);
  const vector =
    run.language === 'glsl' ? `vec${count}` : run.language === 'wgsl' ? `vec${count}f` : `float${count}`;
  const unclamped = codes.some(({ max }) => max === Infinity) && layout.fields[0].kind !== 'float';
  const changes = [rounds && `changes the rounding: this code ${rounds}`, unclamped && 'adds a clamp']
    .filter(Boolean)
    .join('; ');
  return replace(
    `Replace with ${name}${changes && ` (${changes})`}`,
    word.node,
    `${name}(${whole || `${vector}(${paths.join(', ')})`})`,
  );
}

export function unpackWithBuiltin(
  run: Evaluation,
  slices: readonly Slice[],
  layout: Layout,
): Change | undefined {
  const name = builtinFor(run, layout, 'decode');
  const [{ siblings, siblingsNode, of, subject }] = slices;
  const word = pathOf(run.scope, of);
  const finished =
    siblings?.vector &&
    siblings.items.length === slices.length &&
    slices.every(
      (slice) => slice.siblings === siblings && siblings.items.includes(slice.settled ?? slice.latest),
    );
  if (
    !name ||
    !finished ||
    !siblingsNode ||
    ungroup(siblingsNode).kind === 'assign' ||
    siblingsNode.kind === 'name' ||
    of.type.signed ||
    !word ||
    !subjectOf(subject)?.includes(word)
  )
    return undefined;
  const lanes = slices.map(({ settled, latest }) => settled ?? latest);
  if (
    lanes.some(
      ({ type, min, max }) =>
        type.width !== 32 || min > (layout.fields[0].kind === 'snorm' ? -1 : 0) || max < 0.9999,
    )
  )
    return undefined;
  const unclamped = layout.fields[0].kind === 'snorm' && lanes.some(({ min }) => min < -1);
  return replace(
    `Replace with ${name}${unclamped ? ' (the lowest code becomes −1)' : ''}`,
    siblingsNode,
    `${name}(${word})`,
  );
}

function describeInComment({ source }: Module, start: number, layout: Layout): Change {
  const lineStart = lineAt(source, start).start;
  const indent = /^[ \t]*/.exec(source.slice(lineStart, start))![0];
  const text = `${indent}// @bits ${printLayout(layout)}${source[lineStart - 2] === '\r' ? '\r\n' : '\n'}`;
  return {
    title: 'Describe this layout in a @bits comment',
    edits: [{ start: lineStart, end: lineStart, text }],
  };
}

/** A comment needs a line of its own, which a quoted string, or a macro's later lines, can't give. */
function canCommentAbove({ source, string }: Module, offset: number): boolean {
  const above = source.lastIndexOf('\n', offset);
  if (above < 0) return !string;
  return (!string || source[0] === '`') && !/\\\r?$/.test(source.slice(Math.max(0, above - 2), above));
}

/** The refactorings of the layouts on the line of `offset`. */
export function refactoringsAt(module: Module, offset: number): Change[] {
  const line = lineAt(module.source, offset);
  return module.layouts
    .filter(({ spans, finding }) => finding.notable && spans.some(({ start }) => covers(line, start)))
    .flatMap(({ spans: [{ start }], finding, rewrite }) => {
      const commentable = !module.annotations.layoutFor(start) && canCommentAbove(module, start);
      return [rewrite?.() ?? [], commentable ? describeInComment(module, start, finding.layout) : []].flat();
    });
}
