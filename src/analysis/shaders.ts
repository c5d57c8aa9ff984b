import type { Facts } from '../infer/facts';
import { variablesOf } from '../program/effects';
import type { Term } from '../run/terms';
import type { Trace } from '../run/trace';
import type { Value } from '../run/values';
import { embeddedShader } from '../syntax/embedded';
import type { Span } from '../syntax/language';
import { readLiteral, type Literal } from '../syntax/literal';
import { outline } from '../syntax/outline';
import { namesJoinedTo, shadersImportedAs } from '../workspace/imports/text';
import { Module } from '../workspace/module';
import { signOf } from '../workspace/signs';

type Text = Trace['texts'][number];

/** A shader in a script's string. It is a module of its own, whose `${}` holes are filled from the script. */
export interface Shader {
  readonly module: Module;
  /** The script's constant for each hole that has one, by where the hole starts in the shader. */
  readonly holes: ReadonlyMap<number, Term>;
}

const shaders = new WeakMap<Text['operation'], Shader | undefined>();

/** The number in `0x${n.toString(16)}`. */
function printedInHex(text: Value, { terms }: Trace): Term | undefined {
  const [number] = text.kind === 'unknown' ? text.secret.candidates : [];
  const prints = ({ args, label }: Term): boolean =>
    args[0] === number && label?.name === 'toString' && Number(label.fellows?.[0]?.value) === 16;
  return number?.kind === 'term' && terms.some(prints) ? number : undefined;
}

function constantHoles({ operation }: Text, { trace }: Facts): Map<number, Term> {
  // In a loop the string is made several times, and a hole counts only if it is the same each time.
  const all = trace.texts.filter((text) => text.operation === operation);
  const holes = new Map<number, Term>();
  operation.holes.forEach(({ start }, index) => {
    const inHex = trace.routine!.site.file.text.endsWith('0x', start);
    const [first, ...others] = all.map(({ holes: values }) =>
      inHex ? printedInHex(values[index], trace) : values[index],
    );
    const same =
      first?.kind === 'term' &&
      others.every((other) => other?.kind === 'term' && other.value === first.value);
    if (same && first.value !== undefined && first.type.kind !== 'bool')
      holes.set(start - (inHex ? 2 : 0) - operation.site.start, first);
  });
  return holes;
}

function open(host: Module, text: Text, facts: Facts): Shader | undefined {
  const { site, pieces, holes: spans, lines } = text.operation;
  const found = embeddedShader(host.source.text, {
    start: site.start,
    end: site.end,
    pieces,
    holes: spans,
    lines,
  });
  if (!found) return undefined;
  const holes = spans.length ? constantHoles(text, facts) : new Map<number, Term>();
  /** What `${NAME}` or `${NAME}u` stands for. */
  const hole = ({ start, end }: Span): Literal | undefined => {
    const value = holes.get(start)?.value;
    const suffix =
      value !== undefined &&
      found.text.slice(spans.find((span) => span.start >= site.start + start)!.end - site.start, end);
    const literal =
      suffix !== false && /^[a-z]{0,2}$/i.test(suffix)
        ? readLiteral(`${value}${suffix}`, found.language)
        : undefined;
    return literal && 'value' in literal ? literal : undefined;
  };
  // An imported shader has no declaration in the script, unlike a local that hides its name.
  const joined = namesJoinedTo(host.source.text, site, spans).filter((name) =>
    [...variablesOf(facts.trace.routine!).used].some((each) => each.undeclared && each.name === name),
  );
  const source = { ...found, id: host.source.id, offset: site.start };
  return {
    module: new Module(source, outline(found.text, found.language, signOf), {
      ...host.options,
      includes: shadersImportedAs(
        joined,
        found.language,
        host.outline,
        host.options.imports?.get(host.source.id),
      ),
      imports: undefined,
      hole,
    }),
    holes,
  };
}

export function shaderIn(host: Module, text: Text, facts: Facts): Shader | undefined {
  if (!shaders.has(text.operation)) shaders.set(text.operation, open(host, text, facts));
  return shaders.get(text.operation);
}

/** The shader whose own text, and not one of its holes, is at an offset of a script. */
export function shaderAt(host: Module, offset: number): Shader | undefined {
  if (host.source.language !== 'script') return undefined;
  for (const routine of host.routinesAround({ start: offset, end: offset })) {
    const facts = host.factsOf(routine);
    const text = facts?.trace.texts.find(({ operation }) =>
      operation.pieces.some(({ start, end }) => start <= offset && offset < end),
    );
    if (text) return shaderIn(host, text, facts!);
  }
  return undefined;
}
