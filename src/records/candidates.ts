import type { Language } from '../syntax/language';
import type { HlslTarget, Settings } from '../workspace/settings';
import { typesWithin, variationOf, type DeclaredStruct } from './declared';
import { RULES, variantOf, type Rule, type RuleId } from './rules';
import type { Usage } from './uses';

// Which rules may apply to a struct, the likeliest first.

/** What host code shows of how its shaders are compiled. */
export type TargetSign = HlslTarget | 'narrowTypes' | 'rowMajor';

export interface Candidate {
  readonly rule: Rule;
  /** The code or a setting points to it. The others are only named, as what might differ. */
  readonly evidenced: boolean;
}

export interface RuleEvidence extends Pick<Settings, 'cppAbi' | 'hlslTarget'> {
  readonly declared: DeclaredStruct;
  readonly language: Language;
  readonly usages: readonly Usage[];
  shows(sign: TargetSign): boolean;
}

/** The rules of constant buffers, structured buffers and push constants. */
const TARGETS: Readonly<Record<HlslTarget, readonly [RuleId, RuleId, RuleId]>> = {
  direct3d: ['cbuffer', 'structured', 'cbuffer'],
  vulkan: ['relaxed140', 'relaxed430', 'relaxed430'],
  'vulkan-dx-layout': ['cbuffer', 'structured', 'structured'],
  'vulkan-gl-layout': ['std140', 'std430', 'std430'],
  'vulkan-scalar-layout': ['scalar', 'scalar', 'scalar'],
};

const VULKAN_LAYOUTS = ['vulkan-dx-layout', 'vulkan-gl-layout', 'vulkan-scalar-layout'] as const;

function targetsOf(evidence: RuleEvidence, { forVulkan }: Usage): [HlslTarget, boolean][] {
  if (evidence.hlslTarget) return [[evidence.hlslTarget, true]];
  const chosen = VULKAN_LAYOUTS.filter((layout) => evidence.shows(layout));
  const isShown = forVulkan || chosen.length > 0 || evidence.shows('vulkan');
  const vulkan = (chosen.length ? chosen : (['vulkan'] as const)).map((each): [HlslTarget, boolean] => [
    each,
    isShown,
  ]);
  const direct3d: [HlslTarget, boolean] = ['direct3d', !isShown || evidence.shows('direct3d')];
  return direct3d[1] ? [direct3d, ...vulkan] : [...vulkan, direct3d];
}

/** Each candidate with and without a compiler's option. `likely` puts the option first, and `possible` counts both. */
function under(
  candidates: readonly Candidate[],
  option: 'narrowTypes' | 'rowMajor',
  state: 'certain' | 'likely' | 'possible',
): Candidate[] {
  const varied = candidates.map(({ rule, evidenced }) => ({ rule: variantOf(rule, option), evidenced }));
  return state === 'certain'
    ? varied
    : state === 'likely'
      ? [...varied, ...candidates]
      : [...candidates, ...varied];
}

function hlslCandidates(evidence: RuleEvidence, usage: Usage): Candidate[] {
  const isSlang = evidence.language === 'slang';
  const column = usage.buffer === 'constant' ? 0 : usage.buffer === 'push' ? 2 : 1;
  const settled = usage.rule ?? (usage.buffer === 'bytes' ? 'structured' : undefined);
  const plain = settled
    ? [{ rule: RULES[settled], evidenced: true }]
    : targetsOf(evidence, usage).map(([target, evidenced]) => ({
        // Slang follows GLSL's rules to the letter.
        rule: RULES[TARGETS[isSlang && target === 'vulkan' ? 'vulkan-gl-layout' : target][column]],
        evidenced,
      }));
  const types = typesWithin(evidence.declared);
  const order = evidence.shows('rowMajor') ? 'likely' : isSlang && 'possible';
  const ordered =
    order && types.some(({ kind }) => kind === 'matrix') ? under(plain, 'rowMajor', order) : plain;
  if (!types.some(variationOf)) return ordered;
  return under(
    ordered,
    'narrowTypes',
    usage.narrowTypes ? 'certain' : evidence.shows('narrowTypes') ? 'likely' : 'possible',
  );
}

function usedCandidates(evidence: RuleEvidence, usage: Usage): Candidate[] {
  if (evidence.language === 'hlsl' || evidence.language === 'slang') return hlslCandidates(evidence, usage);
  const rule = usage.rule && RULES[usage.rule];
  return rule ? [{ rule: usage.rowMajor ? variantOf(rule, 'rowMajor') : rule, evidenced: true }] : [];
}

/** What a struct that no buffer is seen to hold would get in each kind of buffer. */
function likelyUsages(language: Language): Usage[] {
  const ruled = (...rules: RuleId[]): Usage[] => rules.map((rule) => ({ buffer: 'structured', rule }));
  if (language === 'glsl') return ruled('std430', 'std140', 'scalar');
  if (language === 'wgsl' || language === 'metal') return ruled(language);
  return [{ buffer: 'structured' }, { buffer: 'constant' }];
}

/** Empty if only the driver knows the offsets. `unused` has what the struct's own file shows of its compiler. */
export function candidatesFor(evidence: RuleEvidence, unused?: Partial<Usage>): Candidate[] {
  const { language, usages, cppAbi } = evidence;
  if (language === 'cpp') {
    const abis = cppAbi ? [cppAbi] : (['itanium', 'msvc'] as const);
    return abis.map((abi) => ({ rule: RULES[abi], evidenced: true }));
  }
  const all = usages.length
    ? usages.flatMap((usage) => usedCandidates(evidence, usage))
    : likelyUsages(language).flatMap((usage) => usedCandidates(evidence, { ...unused, ...usage }));
  const ordered = [...all.filter(({ evidenced }) => evidenced), ...all.filter(({ evidenced }) => !evidenced)];
  return ordered.filter(({ rule }, index) => ordered.findIndex((each) => each.rule === rule) === index);
}
