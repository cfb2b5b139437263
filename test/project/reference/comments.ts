// Reads the doc comments on the keys of object literals, such as those of a zod schema. Comments are used in place of
// zod's `describe`, which would slow the start of every process.
import { readFileSync } from 'node:fs';
import { parseAst } from 'vitest/node';

/** The doc comment that ends just before `offset`, on one line. A `docs/page.md` in it becomes a link. */
function commentBefore(source: string, offset: number) {
  const before = source.slice(0, offset).trimEnd();
  if (!before.endsWith('*/')) return undefined;
  return before
    .slice(before.lastIndexOf('/**') + 3, -2)
    .replace(/\s*\n\s*\*?\s*/g, ' ')
    .replace(/docs\/([\w-]+\.md)/g, '[$1](../$1)')
    .trim();
}

/** The top-level constants and functions of the files, by name. */
function declarationsIn(files: string[]) {
  const declarations = files.flatMap((file) => {
    const source = readFileSync(file, 'utf8');
    return parseAst(source, { lang: 'ts' })
      .body.map((statement) => statement.declaration ?? statement)
      .filter(({ type }) => type === 'VariableDeclaration' || type === 'FunctionDeclaration')
      .flatMap((declaration) => declaration.declarations ?? declaration)
      .map(({ id, init, body }) => [id.name, { node: init ?? body, source }] as const);
  });
  return new Map(declarations);
}

/** The comments in the declarations named by `roots`, and in those that they refer to, by each key's dotted path. */
export function commentsIn(files: string[], ...roots: string[]) {
  const declarations = declarationsIn(files);
  const comments = new Map<string, string>();
  function visit(node, source: string, prefix: string) {
    if (!node || typeof node !== 'object') return;
    const declaration = node.type === 'Identifier' && declarations.get(node.name);
    if (declaration) return visit(declaration.node, declaration.source, prefix);
    // `Workspace.shape.path` borrows one field's schema, and none of the comments on the other fields.
    if (node.type === 'MemberExpression' && node.object.property?.name === 'shape') return;
    // A callback, such as a transform, holds logic and no fields.
    if (node.type === 'CallExpression') {
      const values = node.arguments.filter(({ type }) => type !== 'ArrowFunctionExpression');
      return visit([node.callee, ...values], source, prefix);
    }
    if (node.type !== 'Property') {
      for (const child of Object.values(node)) visit(child, source, prefix);
      return;
    }
    const path = prefix + node.key.name;
    const comment = commentBefore(source, node.start);
    if (comment) comments.set(path, comment);
    visit(node.value, source, `${path}.`);
  }
  for (const name of roots) visit({ type: 'Identifier', name }, '', '');
  return comments;
}
