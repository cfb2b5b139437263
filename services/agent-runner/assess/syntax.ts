// Walks a shell script's syntax tree without knowing its node types. The parser has no visitor API.
import type { SyntaxNode } from 'unbash';
import { fieldsOf, isRecord } from './call.ts';

const isNode = (value: unknown): value is SyntaxNode => isRecord(value) && typeof value.type === 'string';

export function childrenOf(node: SyntaxNode) {
  // Some nodes compute their children lazily, and list them only in their JSON form.
  const fields: unknown = 'toJSON' in node && typeof node.toJSON === 'function' ? node.toJSON() : node;
  return Object.values(fieldsOf(fields)).flat().filter(isNode);
}

export const descendantsOf = (node: SyntaxNode): SyntaxNode[] =>
  childrenOf(node).flatMap((child) => [child, ...descendantsOf(child)]);
