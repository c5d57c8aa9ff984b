import { Kind } from '../scanner';
import type { Macro } from './macros';
import { placeIn, sharedOrigin, siteIn } from './sites';
import {
  copyToken,
  isGuard,
  sizeOf,
  spell,
  tokenizeText,
  type MacroUse,
  type Origin,
  type Token,
} from './tokens';

/** A macro's name, with its bracketed arguments if it has any. */
export interface Invocation {
  readonly name: Token;
  readonly last: Token;
  readonly args: readonly (readonly Token[])[];
}

export function useOf({ name, last }: Invocation): { readonly parent: Origin; readonly use: MacroUse } {
  const parent = sharedOrigin(name.origin, last.origin);
  return {
    parent,
    use: { name: name.text, takesArguments: last !== name, site: siteIn(parent, name, last, name) },
  };
}

/** Copies an argument's tokens to where a macro's body names its parameter. */
function moved(
  tokens: readonly Token[],
  body: Origin,
  parameter: Token,
  spend: (tokens: number) => void,
): Token[] {
  if (!tokens.length) return [];
  const caller = body.parent!;
  const { file, expansion } = caller;
  const extent = {
    start: (placeIn(tokens[0], caller) ?? body.place).start,
    end: (placeIn(tokens[tokens.length - 1], caller) ?? body.place).end,
  };
  const argument: Origin = {
    file,
    extent,
    depth: body.depth + 1,
    expansion,
    parent: body,
    place: parameter,
    macro: undefined,
  };
  const copies = new Map([[caller, argument]]);
  const copy = (origin: Origin): Origin => {
    let known = copies.get(origin);
    if (known || !origin.parent) return known ?? argument;
    const parent = copy(origin.parent);
    const { place, macro } = origin;
    known = {
      file: origin.file,
      extent: origin.extent,
      depth: parent.depth + 1,
      expansion: origin.expansion,
      parent,
      place,
      macro,
    };
    copies.set(origin, known);
    spend(1);
    return known;
  };
  return tokens.map((token, index) => copyToken(token, copy(token.origin), index ? token : parameter));
}

function pasted(left: Token, right: Token, origin: Origin): Token[] {
  const text = left.text + right.text;
  const pieces =
    isGuard(left) || isGuard(right) || left.options || right.options
      ? []
      : tokenizeText(text, origin.file.language);
  if (pieces.length !== 1) return [left, right];
  const { start, end } = siteIn(origin, left, right);
  return [{ kind: pieces[0].kind, text, start, end, newline: false, spaced: left.spaced, origin }];
}

function stringOf(tokens: readonly Token[]): string {
  const escaped = tokens.map((token) =>
    token.kind === Kind.String ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') } : token,
  );
  return `"${spell(escaped)}"`;
}

/** A macro's body with the arguments in place. `spend` is told of each token before more are made. */
export function substitute(
  macro: Macro,
  invocation: Invocation,
  expand: (tokens: readonly Token[]) => readonly Token[],
  spend: (tokens: number) => void,
): Token[] {
  const { positions, variadic, body } = macro.text;
  const { parent, use } = useOf(invocation);
  const origin: Origin = {
    file: macro.file,
    extent: body.length ? { start: body[0].start, end: body[body.length - 1].end } : macro.span,
    depth: parent.depth + 1,
    expansion: parent.expansion ?? use.site,
    parent,
    place: use.site,
    macro: use,
  };
  const { args } = invocation;
  const parameterAt = (index: number): number => positions.get(body.at(index)?.text ?? '') ?? -1;
  const rest = variadic ? positions.size - 1 : -1;
  const expanded: (readonly Token[])[] = [];
  const expandedAt = (index: number): readonly Token[] => (expanded[index] ??= expand(args.at(index) ?? []));
  const result: Token[] = [];
  /** Whether what `##` would join to is there, and not an empty argument. */
  let joinable = false;
  let optionEnd = -1;
  for (let index = 0, joins = false; index < body.length; index++) {
    const token = body[index];
    if (index === optionEnd) continue;
    if (token.text === '##') {
      joins = true;
      continue;
    }
    const parameter = parameterAt(index);
    let piece: Token[];
    if (token.text === '__VA_OPT__' && variadic) {
      optionEnd = closerOf(body, ++index);
      if (expandedAt(rest).length) continue;
      index = optionEnd;
      piece = [];
    } else if (token.text === '#' && parameterAt(index + 1) >= 0) {
      const text = stringOf(args.at(parameterAt(++index)) ?? []);
      piece = [{ ...token, kind: Kind.String, text, end: body[index].end, origin }];
    } else if (parameter < 0) piece = [copyToken(token, origin)];
    else {
      const raw = joins || body.at(index + 1)?.text === '##';
      piece = moved(raw ? (args.at(parameter) ?? []) : expandedAt(parameter), origin, token, spend);
    }
    spend(sizeOf(piece) || 1);
    const filled = piece.length > 0;
    if (joins && joinable && parameter >= 0 && parameter === rest && result.at(-1)?.text === ',') {
      // `, ## __VA_ARGS__` drops the comma when there are no more arguments.
      if (!filled) result.pop();
    } else if (joins && joinable && filled) piece.splice(0, 1, ...pasted(result.pop()!, piece[0], origin));
    for (const each of piece) result.push(each);
    joinable = filled || (joins && joinable);
    joins = false;
  }
  if (result.length) result[0] = copyToken(result[0], result[0].origin, invocation.name);
  return result;
}

/** The index of the round bracket that closes the one at `index`, or else the length. */
export function closerOf(tokens: readonly Token[], index: number): number {
  for (let depth = 0; index < tokens.length; index++) {
    if (tokens[index].text === '(') depth++;
    else if (tokens[index].text === ')' && --depth === 0) break;
  }
  return index;
}
