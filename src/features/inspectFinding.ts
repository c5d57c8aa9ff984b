import type { Finding } from '../analysis/findings';
import { format } from '../codec/catalogue';
import { encode } from '../codec/encode';
import { hex, shortest } from '../codec/print';
import type { InspectRequest } from '../protocol/inspectRequest';

/** What the inspector should show for a finding. */
export function describeForInspector(finding: Finding): InspectRequest | undefined {
  switch (finding.role) {
    case 'value': {
      const { word, layout, input } = finding;
      const vector = input?.values.map((value) => shortest(value, true));
      return { word: hex(word, layout.width), layout, vector };
    }
    case 'mask':
    case 'number':
      return { word: hex(finding.word, finding.width) };
    case 'floats': {
      const vector = finding.values.map((value) => shortest(value, finding.double));
      if (vector.length > 1) return { vector };
      const layout = format(finding.double ? 'float64' : 'float32');
      return { word: hex(encode(layout, finding.values), layout.width), layout, vector };
    }
    case 'builtin':
    case 'layout':
      return { layout: finding.layout };
    case 'invalid':
      return undefined;
  }
}
