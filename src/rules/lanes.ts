import { ownSite } from '../infer/graph';
import type { Facts } from '../infer/facts';
import { unconverted } from '../infer/provenance';
import { scaleOf } from '../infer/linear';
import { runOnWord } from '../infer/meaning';
import { fittingWidth, misfitsOf, type Misfit, type ScaledRead } from '../infer/scales';
import type { Term } from '../run/terms';
import { BIGINT } from '../syntax/scalarType';
import type { Example, Repair, Report } from './rule';
import { literalBehind, quoted, rewriteNumber } from './text';

// What the rules about the fields of a word share.

/** A report of the routine's own fault, at an operand that may come from a call or a macro. */
export function reportFor(operand: Term, message: string, repairs?: () => readonly Repair[]): Report {
  const { start, end } = ownSite(operand);
  return { start, end, message, repairs };
}

/** What a message calls a packed value: its name, or else its code. */
export function nameOf(name: string | undefined, value: Term): string {
  return name && name !== 'field' && /^[\p{L}_$][\p{L}\d_$]*$/u.test(name) ? name : quoted(ownSite(value));
}

/** "A 5-bit field", to begin a sentence with. */
export function aField(width: number): string {
  return `${[8, 11, 18].includes(width) ? 'An' : 'A'} ${width}-bit field`;
}

/** A mask as a literal that suits the type of its operand. */
export function maskText(mask: bigint, { type, site }: Term): string {
  const suffix =
    type === BIGINT
      ? 'n'
      : site.file.language === 'script'
        ? ''
        : `${type.signed ? '' : 'u'}${mask >> 32n && site.file.language !== 'wgsl' ? 'l' : ''}`;
  return `0x${mask.toString(16).toUpperCase()}${suffix}`;
}

/** What a scaled field gives when its word holds a code there. */
export function valueAt({ read, stage }: ScaledRead, code: number): number {
  return runOnWord(read, BigInt(code) << BigInt(read.offset))(stage.term);
}

/** With this code in the field, the division must give what it would if its operand were `fraction` of the scale. */
export function readExample(
  { read, stage, scaleWidth }: ScaledRead,
  code: number,
  fraction: number,
): Example {
  const { form, term } = stage;
  return {
    inputs: new Map([[read.word.plain, BigInt(code) << BigInt(read.offset)]]),
    observed: term,
    meant:
      Math.sign(scaleOf(form)) * fraction +
      (form.bias && (form.bias * (2 ** scaleWidth - 1) * fraction) / code),
  };
}

/** The literal of a scale, which may be the divisor of a constant `1.0 / 255.0`. */
function scaleLiteral({ stage: { factor } }: ScaledRead): Term | undefined {
  const constant = factor && unconverted(factor);
  return constant && literalBehind(constant.op === 'divide' ? constant.args[1] : constant);
}

/** Changes a field's scale to its largest code, if that suits every field that shares the literal. */
export function rescaling(facts: Facts, misfit: Misfit): Repair[] {
  const literal = scaleLiteral(misfit);
  const fitting = fittingWidth(misfit);
  const isReciprocal = Number(literal?.value) < 1;
  if (!isReciprocal && Number(literal?.value) !== 2 ** misfit.scaleWidth - 1) return [];
  const sharing = misfitsOf(facts).filter(
    (other) => scaleLiteral(other)?.site === literal!.site && fittingWidth(other) === fitting,
  );
  const largest = 2 ** fitting - 1;
  const change = rewriteNumber(
    literal!,
    isReciprocal
      ? Number(
          (1 / largest).toPrecision(literal!.type.width > 32 && misfit.stage.term.type.width > 32 ? 17 : 9),
        )
      : largest,
    facts.trace.routine?.site,
  );
  const examples = sharing.map((each) => readExample(each, largest, 1));
  return change &&
    servesOnly(
      facts,
      literal!,
      sharing.map(({ stage }) => stage.term),
    )
    ? [{ ...change, examples }]
    : [];
}

/** Whether all that a literal goes into, on each pass and in each lane, is among these operations. */
export function servesOnly({ graph, trace }: Facts, literal: Term, operations: readonly Term[]): boolean {
  const constants = new Set(trace.terms.filter(({ op, site }) => op === 'constant' && site === literal.site));
  for (const constant of constants) {
    for (const user of graph.usersOf(constant)) {
      if (user.value !== undefined) constants.add(user);
      else if (!operations.includes(user)) return false;
    }
  }
  return true;
}
