import { builtins, type Builtin } from '../../codec/builtins';
import { componentNames } from '../../codec/decode';
import { isPlainInteger, isSigned } from '../../codec/integers';
import { builtinCoding } from '../../program/codings';
import type { Coding } from '../../program/operations';
import type { Language } from '../../syntax/language';
import { FLOAT, intType, type ScalarType } from '../../syntax/scalarType';
import { plainName } from '../pairing';
import type { Gate } from './circuit';
import type { Port } from './ports';
import type { Side } from './sides';
import { wire, type Wiring } from './wiring';

let byName: Map<string, Builtin> | undefined;

/** A name that spells its format, such as `pack_unorm4x8_`, may differ in case and underscores. Others may not. */
function keyOf(name: string): string {
  return /\dx\d/i.test(name) ? plainName(name) : name;
}

function portsOf(gates: readonly Gate[], root: Port['root'], coding?: Coding): Port[] {
  const cuts =
    coding?.layout.fields.map(({ offset, width }) => ({ offset, width, top: 'mask' as const })) ?? [];
  return gates.map((gate, lane) => ({
    label: '',
    name: '',
    lane: gates.length > 1 ? lane : undefined,
    vector: root,
    root,
    holder: '',
    type: gate.type,
    gates: [gate],
    cuts,
  }));
}

/** The built-in that undoes what one of this direction does. */
function inverseSide(coding: Coding, direction: Builtin['direction']): Side {
  const { layout } = coding;
  const circuit: Gate[] = [];
  const add = (op: Gate['op'], type: ScalarType, args: readonly Gate[], lane?: number): Gate =>
    circuit[
      circuit.push({
        index: circuit.length,
        op,
        type,
        args,
        lane,
        edge: 'wrap',
        ...(args.length > 0 && { coding }),
      }) - 1
    ];
  const wordType = intType(Math.max(layout.width, 32), false);
  const types = componentNames(layout).map((_, lane) => {
    const field = layout.fields[lane];
    return isPlainInteger(field) && !layout.step ? intType(32, isSigned(field)) : FLOAT;
  });
  const rest = { language: 'glsl', circuit, conditions: new Map() } as const;
  if (direction === 'encode') {
    const word = add('input', wordType, []);
    const lanes = types.map((type, lane) => add('decode', type, [word], lane));
    return { ...rest, inputs: portsOf([word], 'parameter', coding), outputs: portsOf(lanes, 'result') };
  }
  const lanes = types.map((type) => add('input', type, []));
  const word = add('encode', wordType, lanes);
  return { ...rest, inputs: portsOf(lanes, 'parameter'), outputs: portsOf([word], 'result', coding) };
}

/** Wires a function that has a built-in's name to that built-in's inverse, if it has the built-in's types too. */
export function heldToBuiltin(
  name: string,
  side: Side,
  language: Language,
): { builtin: Builtin; wiring: Wiring } | undefined {
  byName ??= new Map(
    builtins()
      .filter(({ form }) => form !== 'twoWords' && form !== 'dot')
      .map((each) => [keyOf(each.name), each]),
  );
  const builtin = byName.get(keyOf(name));
  const coding = builtin && builtinCoding(builtin.name, language === 'script' ? 'glsl' : language)?.coding;
  if (!coding) return undefined;
  const inverse = inverseSide(coding, builtin.direction);
  const wiring = builtin.direction === 'encode' ? wire(side, inverse) : wire(inverse, side);
  const count = componentNames(coding.layout).length;
  return wiring?.data.length === count && wiring.results.length === count ? { builtin, wiring } : undefined;
}
