// Brings the page's content up to date in place. Whatever is still there keeps its DOM node, and with it the focus, the
// text selection and the position on the screen.

/** What identifies a node among its siblings. Nodes with the same key are matched in order. */
const keyOf = (node: Node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute('data-key') : ''}`;

function patchAttributes(element: Element, fresh: Element) {
  for (const name of element.getAttributeNames()) if (!fresh.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

export function patchChildren(parent: Element, freshParent: Node) {
  const unmatchedByKey = new Map<string, ChildNode[]>();
  for (const child of parent.childNodes) {
    if (!unmatchedByKey.has(keyOf(child))) unmatchedByKey.set(keyOf(child), []);
    unmatchedByKey.get(keyOf(child))?.push(child);
  }
  const children = [...freshParent.childNodes].map((fresh) => {
    const child = unmatchedByKey.get(keyOf(fresh))?.shift();
    if (child) patchNode(child, fresh);
    return child ?? fresh;
  });
  for (const child of [...unmatchedByKey.values()].flat()) child.remove();

  // Moving an element drops its focus and selection, so elements stay, and the text between them moves.
  let position = parent.firstChild;
  for (const child of children) {
    while (child instanceof Element && child.parentNode === parent && position instanceof Text) {
      const text: Text = position;
      position = text.nextSibling;
      text.remove();
    }
    if (child === position) position = child.nextSibling;
    else parent.insertBefore(child, position);
  }
}

export function patchNode(node: Node, fresh: Node) {
  if (node.isEqualNode(fresh)) return;
  if (node instanceof Element && fresh instanceof Element) {
    patchAttributes(node, fresh);
    patchChildren(node, fresh);
  } else node.nodeValue = fresh.nodeValue;
}
