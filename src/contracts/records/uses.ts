import { candidatesFor, type Candidate, type RuleEvidence } from '../../records/candidates';
import type { DeclaredStruct } from '../../records/declared';
import { recordsOf } from '../../records/inModule';
import { undefinedId, type Usage, type Use } from '../../records/uses';
import type { Module } from '../../workspace/module';
import type { Contract, Ends } from '../contract';
import { shaderKeys, type ShaderEnd } from './shaders';
import { recordTargets } from './targets';

/** A buffer that a shader declares. */
export interface UseEnd extends ShaderEnd, Omit<Use, 'site' | 'structs'> {}

export const recordUses: Contract<UseEnd> = {
  *gather({ module, placeOf }) {
    const { source } = module;
    for (const { site, structs, ...use } of recordsOf(module)?.uses() ?? []) {
      const at = site.expansion ?? site;
      const keys = [...structs, ...(use.binding ? shaderKeys(source) : [])];
      if (at.file === source && keys.length)
        yield { ...use, place: placeOf(at), language: source.language, keys, shader: source.offset };
    }
  },
};

/** A struct, with what its own file says of the rules that may place it. */
export interface Ruled extends Pick<RuleEvidence, 'language' | 'cppAbi' | 'hlslTarget'> {
  readonly declared: DeclaredStruct;
  readonly signs: Partial<Usage>;
}

export function ruled(module: Module, declared: DeclaredStruct): Ruled {
  const { cppAbi, hlslTarget } = module.options;
  return {
    declared,
    language: module.source.language,
    cppAbi,
    hlslTarget,
    signs: recordsOf(module)!.finder.signs,
  };
}

/** The buffers that hold a struct, anywhere in the workspace. */
export function buffersHolding({ declared, language }: Ruled, ends: Ends): UseEnd[] {
  const found = ends.find(recordUses, declared.id);
  return (found.length ? found : ends.find(recordUses, undefinedId(declared.name))).filter(
    (use) => use.language === language,
  );
}

export function candidatesOf(
  struct: Ruled,
  ends: Ends,
  buffers: readonly UseEnd[] = buffersHolding(struct, ends),
): Candidate[] {
  const shown = new Map<string, boolean>();
  const shows = (sign: string): boolean =>
    shown.get(sign) ?? shown.set(sign, ends.find(recordTargets, sign).length > 0).get(sign)!;
  return candidatesFor({ ...struct, usages: buffers.map(({ usage }) => usage), shows }, struct.signs);
}
