// What WGSL has no operation for is run by the interpreter on unknown operands, and its scalar steps are printed.
// So a determinant, a `memcpy` or a union means here just what it means on the CPU.
import { isScalar, partCount, partType, type Type } from '../program/types';
import type { Builder } from '../run/builder';
import { readScalar } from '../run/bytes';
import { Globals } from '../run/globals';
import { Interpreter } from '../run/interpreter';
import { isUndefined, type Term } from '../run/terms';
import { whyUnknown } from '../run/compute';
import { termsIn, type Value } from '../run/values';
import { U32 } from '../syntax/scalarType';
import type { Site } from '../syntax/source';
import { suffixed, Untranslatable, type Code } from './code';
import { printDecoding, printEncoding } from './codings';
import { printPrimitive } from './primitives';
import { wordsInUnion } from './shader';
import type { Writer } from './writer';

/** Nothing is stored during an expansion, so a variable's name may be repeated. */
function repeatable(writer: Writer, code: Code): Code {
  return /^[\w.]+$/.test(code.text) ? code : writer.settled(code);
}

/** Turns code into the interpreter's values, and its values back into code. */
class Expansion {
  readonly builder: Builder = new Interpreter(new Globals());
  private readonly operands = new Map<Term, Code>();
  private readonly printed = new Map<Term, Code>();
  private readonly uses = new Map<Term, number>();

  constructor(
    private readonly writer: Writer,
    private readonly site: Site,
  ) {}

  valueOf(code: Code): Value {
    const { builder, writer, site } = this;
    const { type } = code;
    if (isScalar(type)) {
      if (code.scalars) return builder.constant(code.scalars[0], type, site);
      const term = builder.input(type, { reason: '', site });
      this.operands.set(term, code);
      return term;
    }
    if (type.kind === 'struct' && type.union) {
      const words = Array.from({ length: wordsInUnion(type) }, (_, at) => suffixed(code, `[${at}]`, U32));
      const pieces = new Map(words.map((word, at) => [at * 4, { term: this.valueOf(word) as Term }]));
      return { kind: 'bytes', type, pieces };
    }
    const parts = Array.from({ length: partCount(type) ?? 0 }, (_, at) =>
      this.valueOf(writer.part(code, at)),
    );
    return { kind: 'aggregate', type, parts };
  }

  countUses(terms: readonly Term[]): void {
    for (const { plain } of terms) {
      const uses = this.uses.get(plain) ?? 0;
      this.uses.set(plain, uses + 1);
      if (!uses) this.countUses(plain.args);
    }
  }

  private computed(term: Term): Code {
    const { writer, site } = this;
    const { op, type, value, edge, coding, lane } = term;
    if (value !== undefined) return writer.literal(value, type);
    if (op === 'input' || op === 'constant' || op === 'copy' || op === 'use' || isUndefined(term))
      throw new Untranslatable(whyUnknown(term).reason, term.site);
    const operands = term.args.map((arg) => this.scalarOf(arg));
    if (op === 'encode') return printEncoding(writer, coding!, operands, type);
    if (op === 'decode') return printDecoding(writer, coding!, operands[0], lane!, type);
    return printPrimitive(writer, { name: op, edge, type, site }, operands)!;
  }

  private scalarOf({ plain }: Term): Code {
    if (!this.printed.has(plain)) {
      const code = this.operands.get(plain) ?? this.computed(plain);
      this.printed.set(
        plain,
        this.uses.get(plain)! > 1 && plain.value === undefined
          ? repeatable(this.writer, code)
          : this.writer.shortened(code),
      );
    }
    return this.printed.get(plain)!;
  }

  codeOf(value: Value, type: Type): Code {
    const { builder, writer, site } = this;
    if (value.kind === 'term') return this.scalarOf(value);
    if (value.kind === 'unknown') throw new Untranslatable(value.secret.origin.reason, site);
    if (type.kind === 'struct' && type.union && value.kind === 'bytes') {
      const word = (at: number): Code => this.scalarOf(readScalar({ builder, site }, value, at * 4, U32));
      return writer.made(
        type,
        Array.from({ length: wordsInUnion(type) }, (_, at) => word(at)),
      );
    }
    if (value.kind !== 'aggregate' || (type.kind === 'struct' && type.union))
      throw new Untranslatable('how this is laid out in memory is not known', site);
    const parts = value.parts.flatMap((part, at) => {
      const inner = partType(type, at);
      return type.kind === 'struct' && !writer.shader.canHold(inner) ? [] : this.codeOf(part, inner);
    });
    return writer.made(type, parts);
  }
}

/** Prints what `operate` does with the operands. With none, it prints a value that is already known. */
export function expanded(
  writer: Writer,
  { type, site }: { readonly type: Type; readonly site: Site },
  operands: readonly Code[],
  operate: (builder: Builder, values: Value[]) => Value,
): Code {
  const expansion = new Expansion(writer, site);
  const values = operands.map((operand) =>
    expansion.valueOf(isScalar(operand.type) ? operand : repeatable(writer, operand)),
  );
  const result = operate(expansion.builder, values);
  expansion.countUses(termsIn(result));
  return expansion.codeOf(result, type);
}
