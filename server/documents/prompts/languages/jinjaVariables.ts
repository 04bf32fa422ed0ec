import { isContainer, scalarOf, valueAt } from '../../formats/tree';
import { Uses } from './language';

/** Under these keys of the library's nodes, a name may be missing: it is only tested, or may not be reached. */
const OPTIONAL = /^(?:If|For|Macro|Ternary|SelectExpression|TestExpression)$/;
/** Names that are the language's, and not a case's. */
const NOT_A_USE =
  /^(?:KeywordArgumentExpression\.key|TestExpression\.test|Filter\w+\.filter|CallExpression\.callee)$/;
const BINDS = /^(?:For\.loopvar|Set\.assignee|Macro\.(?:name|args)|CallStatement\.callerArgs)$/;

/** The free names of a parsed template, and those of them that it loops over. */
export function usesIn(program: unknown, globals: string[]) {
  const uses = new Uses();
  const looped = new Set<string>();

  const visit = (node: unknown, bound: Set<string>, isRequired: boolean, place = ''): void => {
    if (!isContainer(node)) return;
    const type = scalarOf(node.type);
    if (type === undefined) {
      const items = node instanceof Map ? [...node].flat() : Object.values(node);
      for (const item of items) visit(item, bound, isRequired, place);
    } else if (type === 'Identifier') {
      const name = String(node.value);
      if (BINDS.test(place)) bound.add(name);
      if (bound.has(name) || NOT_A_USE.test(place)) return;
      uses.add(name, isRequired);
      if (place === 'For.iterable') looped.add(name);
    } else {
      const hasFallback =
        valueAt(node, 'filter', 'callee', 'value') === 'default' ||
        valueAt(node, 'operator', 'value') === 'or';
      if (type === 'Macro') visit(node.name, bound, false, 'Macro.name');
      const scope = /^(?:For|Macro|CallStatement)$/.test(type) ? new Set(bound) : bound;
      // What a name is set to may use that name's earlier value.
      const keys = type === 'Set' ? ['value', 'body', 'assignee'] : Object.keys(node);
      for (const key of keys) {
        if (key === 'property' && !node.computed) continue;
        const inner =
          type === 'TupleLiteral' || (key === 'key' && BINDS.test(place)) ? place : `${type}.${key}`;
        visit(node[key], scope, isRequired && !hasFallback && !OPTIONAL.test(type), inner);
      }
    }
  };
  visit(program, new Set([...globals, 'loop', 'varargs', 'kwargs']), true);
  return { ...uses.names, looped: [...looped] };
}
