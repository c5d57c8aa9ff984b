import type { Obstacle } from '../../analysis/findings';
import { commandLink, lines, listed, plain } from './markdown';

export const OPEN_SETTINGS_COMMAND = 'workbench.action.openSettings';
const MOST_NAMES = 3;
const LANGUAGE_NAMES = {
  glsl: 'GLSL',
  wgsl: 'WGSL',
  hlsl: 'HLSL',
  slang: 'Slang',
  metal: 'Metal',
  cpp: 'C++',
  script: 'JavaScript',
};

function some(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => `**${plain(name, 60)}**`);
  return listed(names.length > MOST_NAMES ? [...shown, `${names.length - MOST_NAMES} more`] : shown);
}

function setting(key: string): string {
  return commandLink(`shaderBits.${key}`, OPEN_SETTINGS_COMMAND, `shaderBits.${key}`);
}

/** Names what is lacking, and the setting that supplies it. */
export function obstacleText({
  undeclared,
  conditions,
  disputed,
  languages,
  missingFiles,
}: Obstacle): string {
  return lines(
    languages &&
      `This header is included as ${listed(languages.map((each) => LANGUAGE_NAMES[each]))}, which disagree here.`,
    disputed.length > 0 &&
      `The files that include this header disagree on ${some(disputed)}. To choose a value, set it in ${setting('defines')}.`,
    undeclared.length > 0 &&
      `No definition of ${some(undeclared)} was found. Macros that your build passes go in ${setting('defines')}.`,
    conditions.length > 0 &&
      `This depends on ${some(conditions)}, which you can set in ${setting('defines')}.`,
    missingFiles.length > 0 &&
      `Could not find ${some(missingFiles)}. Folders to search go in ${setting('includePaths')}.`,
  );
}
