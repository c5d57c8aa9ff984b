import type { Contract, End, Ends } from '../contract';
import { fileNameOf } from '../fileNames';

// Whether host code treats a struct as bytes. One that it only reads member by member, as for a shader's
// reflection, may lie in any way that it likes.

/** A C or C++ file that has functions. */
interface CodeEnd extends End {
  /** The names whose address is taken, and the types that pointers or templates are made of. */
  readonly addressed: ReadonlySet<string>;
}

const MEASURED = /\b(?:sizeof|offsetof)\b\s*\(?[\s*]*(?:\w+(?:\.|->|::))*(\w+)/g;
const ADDRESSED = /[(,=]\s*&(?:\w+(?:\.|->))*(\w+)|[<(](?:const )?(?:\w+::)*(\w+)\s*(?:\*\s*[>)]|>\s*\()/g;

function stemKey(file: string): string {
  return `code of ${fileNameOf(file).replace(/\.\w+$/, '')}`;
}

export const hostCode: Contract<CodeEnd> = {
  *gather({ module: { source }, placeOf }) {
    const { id, text, language } = source;
    if (language !== 'cpp' || !/\)\s*(?:const\s*)?\{/.test(text)) return;
    const measured = new Set(Array.from(text.matchAll(MEASURED), ([, name]) => `measures ${name}`));
    const addressed = new Set(Array.from(text.matchAll(ADDRESSED), ([, name, type]) => name ?? type));
    yield { place: placeOf({ start: 0, end: 0 }), language, keys: [stemKey(id), ...measured], addressed };
  },
};

/** There is code beside a struct, and yet nothing takes its size or its address. `names` are its own and its instances'. */
export function isNeverCopied(file: string, names: readonly string[], ends: Ends): boolean {
  const beside = ends.find(hostCode, stemKey(file));
  const isCopied = (name: string): boolean =>
    beside.some(({ addressed }) => addressed.has(name)) || ends.find(hostCode, `measures ${name}`).length > 0;
  return beside.length > 0 && !names.some(isCopied);
}
