import * as vscode from 'vscode';
import { MAX_WORDS, TOO_MANY_WORDS } from '../../features/lists/limits';
import type { ToWebview } from '../../protocol/messages';

/** As in the Debug Adapter Protocol. */
export interface Variable {
  readonly name: string;
  readonly value: string;
  readonly type?: string;
  readonly variablesReference?: number;
  readonly indexedVariables?: number;
}

const FLOAT_FORMATS = new Map([
  ['float', 'float32'],
  ['f32', 'float32'],
  ['double', 'float64'],
  ['f64', 'float64'],
]);

/** C debuggers print a byte as `255 'ÿ'`. */
function numberText({ value }: Variable): string {
  return value.replace(/ '.*'$/, '');
}

/** The text that a debugger shows for an array or struct is cut short, so its members are asked for. */
export async function variableMessage(variable: Variable): Promise<ToWebview> {
  const { name, type = '', variablesReference, indexedVariables: count } = variable;
  const session = vscode.debug.activeDebugSession;
  if (variablesReference && session) {
    if (count && count > MAX_WORDS) throw new Error(TOO_MANY_WORDS);
    const paging = count ? { filter: 'indexed', start: 0, count } : {};
    const { variables } = (await session.customRequest('variables', { variablesReference, ...paging })) as {
      variables: Variable[];
    };
    const named = (pattern: RegExp): string[] =>
      variables.filter((v) => pattern.test(v.name)).map(numberText);
    const elements = named(/^\[?\d+\]?$/);
    if (elements.length > 0) return { type: 'openList', name, text: elements.join('\n') };
    const lanes = 'xyzwrgba'.split('').map((lane) => named(RegExp(`^${lane}$`, 'i')));
    const components = (lanes[0].length > 0 ? lanes.slice(0, 4) : lanes.slice(4)).flat();
    if (components.length > 1) return { type: 'openText', text: `(${components.join(', ')})` };
  }
  const format = FLOAT_FORMATS.get(type.replace('const ', ''));
  const text = numberText(variable);
  // A float that happens to be whole prints as an integer, and would be taken for a word.
  return { type: 'openText', text: format ? `${text.replace(/^-?\d+$/, '$&.0')} ${format}` : text };
}
