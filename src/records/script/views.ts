import type { ScalarShape } from '../../codec/record';
import { memberName } from '../../program/script/forms';
import { bare, type Node } from '../../syntax/script/node';
import { callOf, type ScriptCode } from './code';

// A script's typed arrays, and the memory behind them.

export type Element = Pick<ScalarShape, 'scalar' | 'size'>;

export interface View {
  /** The expression that made its memory. */
  readonly memory: Node;
  /** In bytes. */
  readonly offset: number;
  readonly length?: number;
  /** Absent for an `ArrayBuffer` or a `DataView`. */
  readonly element?: Element;
  /** The array literal that it starts out with. */
  readonly items?: readonly Node[];
}

/** By a name such as `Float32Array` or `setUint16`. */
export function elementNamed(name: string): Element | undefined {
  const [, kind, bits] = /^(?:set)?(?:Big)?(Float|Uint|Int)(8|16|32|64)(?:Array)?$/.exec(name) ?? [];
  return kind
    ? { scalar: kind === 'Float' ? 'float' : kind === 'Uint' ? 'uint' : 'sint', size: +bits / 8 }
    : undefined;
}

/** A whole number that is not negative. With no expression, it is `fallback`. */
export function numberOf(code: ScriptCode, written: Node | undefined, fallback?: number): number | undefined {
  if (!written) return fallback;
  const node = code.resolve(written);
  const measure = memberName(node)?.text;
  const view = measure === 'byteLength' ? viewOf(code, node.expressions[0]) : undefined;
  const value = view?.length ?? code.traced(node) ?? code.traced(bare(written));
  return Number.isInteger(value) && value! >= 0 ? value : undefined;
}

function part(
  whole: View,
  start: number | undefined,
  length: number | undefined,
  element?: Element,
): View | undefined {
  if (start === undefined) return undefined;
  return { memory: whole.memory, offset: whole.offset + start, length, element };
}

export function viewOf(code: ScriptCode, written: Node | undefined, depth: number = 0): View | undefined {
  const node = written && depth < 8 ? code.resolve(written) : undefined;
  if (!node) return undefined;
  const inner = (each: Node | undefined): View | undefined => viewOf(code, each, depth + 1);
  if (memberName(node)?.text === 'buffer') {
    const held = inner(node.expressions[0]);
    return (
      held &&
      (held.memory === code.resolve(node.expressions[0])
        ? { ...held, element: undefined, items: undefined }
        : inner(held.memory))
    );
  }
  const call = callOf(node);
  if (!call) return undefined;
  const [first, second, third] = call.args;
  if (call.name === 'ArrayBuffer') return { memory: node, offset: 0, length: numberOf(code, first) };
  if (call.name === 'getMappedRange') return { memory: node, offset: 0 };
  if (call.name === 'subarray') {
    const whole = inner(call.object);
    const size = whole?.element?.size;
    const [from, to] = [numberOf(code, first, 0), numberOf(code, second)];
    return size && from !== undefined
      ? part(whole, from * size, to === undefined ? undefined : (to - from) * size, whole.element)
      : undefined;
  }
  const element = elementNamed(call.name);
  if (node.kind !== 'NewExpression' || (!element && call.name !== 'DataView')) return undefined;
  const size = element?.size ?? 1;
  const whole = inner(first);
  if (whole && !whole.element) {
    const start = numberOf(code, second, 0);
    const count = numberOf(code, third);
    const rest = third || whole.length === undefined ? undefined : whole.length - (start ?? 0);
    return part(whole, start, count === undefined ? rest : count * size, element);
  }
  const items = code.items(first);
  const count = items?.length ?? numberOf(code, first);
  // Made from something unknown, it may be a view of other memory.
  return second ? undefined : { memory: node, offset: 0, length: count && count * size, element, items };
}

/** How many numbers an array-like value has, by its literal, its typed array or its tuple type. */
export function countOf(code: ScriptCode, written: Node): number | undefined {
  const view = viewOf(code, written);
  if (view?.element) return view.length && view.length / view.element.size;
  const tuple = /^:\s*(?:readonly\s*)?\[([\w\s:,]+)\]$/.exec(code.annotation(bare(written)) ?? '')?.[1];
  return code.items(written)?.length ?? tuple?.split(',').filter((each) => each.trim()).length;
}
