import type { Expression as Node, TypeNode } from '../../syntax/cfamily/tree';
import { templateArgument } from './lookup';
import type { FunctionEntity, Instance, Scope } from './scope';
import { conceptHolds } from './traits';
import { coreOf } from './typeNodes';

/** The test in a type that is written as `enable_if<test>::type` or `enable_if_t<test>`. */
function enablingTests(node: TypeNode | Node | undefined): (TypeNode | Node)[] {
  const core = node && ('target' in node ? coreOf(node) : node);
  const names = core?.kind === 'namedType' ? [...core.name.qualifiers, core.name] : [];
  return names.flatMap(
    ({ name, templateArguments }) => (/^enable_if(?:_t)?$/.test(name) && templateArguments?.at(0)) || [],
  );
}

function holds(scope: Scope, test: TypeNode | Node): boolean | undefined {
  const value = templateArgument(scope, test);
  return value.kind === 'variable' && value.known !== undefined ? Boolean(value.known) : undefined;
}

/** Whether a template's `enable_if`s, concepts and `requires` clause admit an instance. Undefined if we can't tell. */
export function isEnabled({ node }: FunctionEntity, { scope }: Instance): boolean | undefined {
  if (!scope.rules.likeC) return true;
  const { template = [], returns, parameters, constraint } = node;
  const written = [
    returns,
    ...parameters.map(({ type }) => type),
    ...template.flatMap(({ type, fallback }) => [type, fallback]),
  ];
  const answers = [...written.flatMap(enablingTests), ...(constraint ? [constraint] : [])].map((test) =>
    holds(scope, test),
  );
  for (const { name, type } of template) {
    const argument = scope.own(name).at(0)?.entity;
    if (name && type?.kind === 'namedType' && argument?.kind === 'type' && !enablingTests(type).length)
      answers.push(conceptHolds(type.name.name, argument));
  }
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}
