import type { ShaderModules } from '../../syntax/cfamily/modules';
import type { LinkedFile } from '../../syntax/imports/linked';
import { aliasesOf, renamesIn } from '../../syntax/imports/renames';
import type { Program } from '../program';
import { lowerTranslation, type LoweredTranslation, type LoweringOptions } from './program';

/** The first of these modules as a program. Each of the others is lowered when a name first leads to it. */
export function lowerModules(modules: ShaderModules, options: LoweringOptions): Program {
  const { files } = modules;
  const programs = new Map<LinkedFile, LoweredTranslation>();
  const programOf = (file: LinkedFile): LoweredTranslation => {
    if (!programs.has(file))
      programs.set(
        file,
        lowerTranslation(modules.translationOf(file), options, {
          shared: programs.get(files[0])?.lowering,
          declaring: (name) => modules.declaring(file, name),
          imported: (written) => modules.imported(file, written),
          foreignScopeOf(top) {
            const owner = modules.ownerOf(top) ?? file;
            return owner === file ? undefined : programOf(owner).lowering.host.scopeOf(top);
          },
        }),
      );
    return programs.get(file)!;
  };
  const own = programOf(files[0]);
  if (files.length === 1) return own;
  return {
    ...own,
    *routinesUsing(variable) {
      const names = aliasesOf(variable.name, renamesIn(files.map((file) => file.trees()[0].outline)));
      for (const file of files)
        for (const name of names)
          if (file === files[0] || file.trees().some(({ source }) => source.text.includes(name)))
            yield* programOf(file).routinesMentioning(name);
    },
  };
}
