import type { CallFinding, Finding } from '../analysis/findings';
import { format } from '../codec/catalogue';
import { encode } from '../codec/encode';
import { hex, shortest } from '../codec/print';
import { noted, type InspectRequest } from '../protocol/inspectRequest';
import { hasOwnLayout } from './hover/names';

function describeFloats(values: readonly number[], double: boolean): InspectRequest {
  const vector = values.map((value) => shortest(value, double));
  if (vector.length > 1) return { vector };
  const layout = format(double ? 'float64' : 'float32');
  return { word: hex(encode(layout, values), layout.width), layout, vector };
}

/** The packed word, or else the first word or vector that the call gives. Empty if there is none. */
function describeCall({ packed, outputs }: CallFinding): InspectRequest {
  if (packed) return { word: hex(packed.word, packed.layout.width), layout: noted(packed) };
  const value = outputs.at(0)?.value;
  if (value?.kind === 'integer' && value.width <= 64)
    return { word: hex(BigInt.asUintN(value.width, value.value), value.width) };
  if (value?.kind === 'float') return describeFloats([value.value], value.double);
  const parts = value?.kind === 'list' ? value.parts : [];
  const vector = parts.flatMap((part) =>
    part.kind === 'float'
      ? shortest(part.value, part.double)
      : part.kind === 'integer'
        ? `${part.value}`
        : [],
  );
  return vector.length === parts.length && vector.length > 0 && vector.length <= 4 ? { vector } : {};
}

/** What the inspector should show for a finding. */
export function describeForInspector(finding: Finding): InspectRequest | undefined {
  const { word: named, layout: labelled } =
    ('names' in finding && !hasOwnLayout(finding) && finding.names) || {};
  if (labelled) return { word: hex(named!, labelled.width), layout: labelled };
  switch (finding.role) {
    case 'value': {
      const { word, layout, input } = finding;
      const vector = input?.values.map((value) => shortest(value, true));
      return { word: hex(word, layout.width), layout: noted(finding), vector };
    }
    case 'mask':
    case 'number':
      return { word: hex(finding.word, finding.width) };
    case 'floats':
      return describeFloats(finding.values, finding.double);
    case 'call':
      return describeCall(finding);
    case 'builtin':
    case 'layout':
      return { layout: noted(finding) };
    case 'word':
      return { layout: noted(finding.words[0]) };
    case 'digits':
      return finding.layout && { layout: finding.layout };
    case 'record':
      return { record: finding.record, alternatives: finding.alternatives };
    case 'invalid':
      return undefined;
  }
}
