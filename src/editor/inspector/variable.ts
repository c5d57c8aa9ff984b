import * as vscode from 'vscode';
import {
  completed,
  contentsOf,
  type Debugger,
  type MenuArgument,
  numberText,
  type Variable,
} from '../../features/lists/debugged';
import { elementTypeOf } from '../../features/lists/elementType';
import type { ToWebview } from '../../protocol/messages';

/** Most variables arrive at once, and need no notification. */
const QUIET_MS = 500;

function scalarMessage(variable: Variable, container: MenuArgument['container']): ToWebview {
  const text = numberText(variable);
  const isElement = variable.type === 'number' && /^\d+$/.test(variable.name);
  const type = elementTypeOf((isElement ? container?.type : variable.type) ?? '');
  // A float that happens to be whole prints as an integer, and would be taken for a word.
  const isFloat = type?.startsWith('float') && /^[^\s({[]+$/.test(text) && !variable.type?.includes('*');
  return { type: 'openText', text: isFloat ? `${text.replace(/^-?\d+$/, '$&.0')} ${type}` : text };
}

/** The text that a debugger shows for an array or struct is cut short, so its members are asked for. */
async function ask(argument: MenuArgument, adapter: Debugger): Promise<ToWebview> {
  const variable = await completed(argument, adapter);
  const contents = variable.variablesReference ? await contentsOf(variable, adapter) : undefined;
  if (!contents) return scalarMessage(variable, argument.container);
  if ('components' in contents) return { type: 'openText', text: `(${contents.components.join(', ')})` };
  const { values, declared, notes } = contents;
  const name = variable.name.startsWith('[')
    ? `${argument.container?.name ?? ''}${variable.name}`
    : variable.name;
  return { type: 'openList', name, text: JSON.stringify({ elements: values }), declared, notes };
}

export async function variableMessage(argument: MenuArgument): Promise<ToWebview> {
  const session = vscode.debug.activeDebugSession;
  if (!session) return scalarMessage(argument.variable, argument.container);
  let cancellation: vscode.CancellationToken | undefined;
  const message = ask(argument, {
    variables: async (request) =>
      ((await session.customRequest('variables', request)) as { variables: Variable[] }).variables,
    isCancelled: () => cancellation?.isCancellationRequested ?? false,
  });
  const timer = setTimeout(() => {
    const title = `Reading ${argument.variable.name}. Cancel to see what has arrived.`;
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (_, token) => {
      cancellation = token;
      return Promise.allSettled([message]);
    });
  }, QUIET_MS);
  return message.finally(() => clearTimeout(timer));
}
