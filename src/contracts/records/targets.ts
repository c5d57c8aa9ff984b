import type { TargetSign } from '../../records/candidates';
import { lineAt } from '../../syntax/source';
import type { Contract } from '../contract';

const SIGNS: Readonly<Record<TargetSign, string>> = {
  direct3d: String.raw`\b(?:D3D1[12]CreateDevice\w*|D3DCompile\w*|ID3D1[12](?:Device\d*|GraphicsCommandList\d*|DeviceContext\d*))\b`,
  vulkan: String.raw`\b(?:vkCreate(?:Instance|ShaderModule)|(?:Vk|vk::)ShaderModuleCreateInfo)\b|"-spirv"|\[\[\s*vk::`,
  'vulkan-dx-layout': '-fvk-use-dx-layout',
  'vulkan-gl-layout': '-fvk-use-gl-layout',
  'vulkan-scalar-layout': '-fvk-use-scalar-layout',
  narrowTypes: '-enable-16bit-types',
  rowMajor: String.raw`"[-/]Zpr"|_PACK_MATRIX_ROW_MAJOR\b|\bSLANG_MATRIX_LAYOUT_ROW_MAJOR\b`,
};

const NAMES = Object.keys(SIGNS);
const ANY_SIGN = new RegExp(
  Object.values(SIGNS)
    .map((sign) => `(${sign})`)
    .join('|'),
  'g',
);

/** The first place in a file that shows each thing about how HLSL and Slang are compiled. Its key is the sign. */
export const recordTargets: Contract = {
  *gather({ module: { source }, placeOf }) {
    const { language, text } = source;
    if (language !== 'cpp' && language !== 'hlsl' && language !== 'slang') return;
    const seen = new Set<string>();
    for (const match of text.matchAll(ANY_SIGN)) {
      const sign = NAMES[match.slice(1).findIndex(Boolean)];
      if (seen.has(sign) || /\/\/|^\s*\/?\*/.test(text.slice(lineAt(text, match.index).start, match.index)))
        continue;
      seen.add(sign);
      yield {
        place: placeOf({ start: match.index, end: match.index + match[0].length }),
        language,
        keys: [sign],
      };
    }
  },
};
