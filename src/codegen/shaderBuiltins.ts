import { builtins } from '../codec/builtins';
import { matchFormat } from '../codec/catalogue';
import type { Field, Layout } from '../codec/layout';
import type { Dialect } from './dialect';

/** A pair of built-ins that converts one 32-bit word of a layout. */
export interface WordBuiltins {
  /** The components that it holds, from the lowest bits up. */
  readonly lanes: readonly number[];
  /** Templates in which `#` stands for the argument. */
  readonly encode: string;
  readonly decode: string;
}

function forFields(fields: readonly Field[], { target }: Dialect): Omit<WordBuiltins, 'lanes'> | undefined {
  const format = matchFormat({ width: 32, fields })?.id;
  if (format === 'half2x16' && target === 'metal') {
    return { encode: 'as_type<uint>(half2(#))', decode: 'float2(as_type<half2>(#))' };
  }
  // Packers that wrap would not clamp as the codec does. HLSL's own need Shader Model 6.6.
  const [encoder, decoder] = (['encode', 'decode'] as const).map((direction) =>
    builtins().find(
      (builtin) =>
        builtin.layout === format &&
        builtin.direction === direction &&
        builtin.languages.includes(target) &&
        (direction === 'decode' || !builtin.form),
    ),
  );
  if (!format || !encoder || !decoder || target === 'hlsl') return undefined;
  return { encode: `${encoder.name}(#)`, decode: `${decoder.name}(#)` };
}

/** Built-ins for each word of the layout, in any channel order, or nothing unless they cover all of it. */
export function wordBuiltins({ width, fields, step }: Layout, dialect: Dialect): WordBuiltins[] | undefined {
  const words = (width > 32 ? [0, 32] : [0]).map((start) => {
    const inWord = fields
      .filter(({ offset }) => offset >> 5 === start >> 5)
      .sort((a, b) => a.offset - b.offset);
    const found = forFields(
      inWord.map((field) => ({ ...field, offset: field.offset - start })),
      dialect,
    );
    return found && { ...found, lanes: inWord.map((field) => fields.indexOf(field)) };
  });
  return !step && words.every((word) => word !== undefined) ? words : undefined;
}
