// Draws the trees into which the gateway turns Markdown and code.

/** @import { Patch, Tree } from './types.js' */
import { h } from './dom.js';
import { icon } from './icons.js';
import { copyButton, scroller } from './widgets.js';

const TAGS = new Set('p h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong del a br hr table thead tbody tr th td input'.split(' '));

/**
 * A node as drawn. Code and tables get a frame, so the node that stands in the
 * parent may not be the one that holds the children.
 * @typedef {{outer: ChildNode, inner: ParentNode | undefined, children: Drawn[]}} Drawn
 */

/** @param {Tree} node @returns {Drawn} */
export function draw(node) {
  if (typeof node === 'string') return { outer: new Text(node), inner: undefined, children: [] };
  const inner = h(/** @type {'span'} */ (TAGS.has(node.tag) ? node.tag : 'span'), { class: node.class && `is-${node.class}`, start: node.start });
  /** @type {HTMLElement} */
  let outer = inner;
  if (node.tag === 'a' && /^(https?|mailto):/i.test(node.href ?? '')) {
    Object.assign(inner, { href: node.href, title: node.href, target: '_blank', rel: 'noopener noreferrer' });
    if (node.class === 'image') inner.append(icon('picture'));
  } else if (node.tag === 'input') {
    Object.assign(inner, { type: 'checkbox', disabled: true, checked: node.checked, ariaLabel: 'Done' });
  } else if (node.tag === 'pre') {
    inner.tabIndex = 0;
    const bar = h('div', {}, node.language || 'text', copyButton('Copy the code', () => inner.textContent ?? ''));
    outer = h('div', { class: 'code-block' }, bar, inner);
  } else if (node.tag === 'table') {
    outer = scroller('Table', { class: 'table-frame' }, inner);
  }
  const drawn = { outer, inner, children: [] };
  apply(drawn, { path: [], keep: 0, nodes: node.children ?? [] });
  return drawn;
}

/** Changes a drawn tree in place, so that what stays keeps its selection. @param {Drawn} root @param {Patch} patch */
export function apply(root, { path, keep, nodes }) {
  const parent = path.reduce((drawn, index) => drawn.children[index], root);
  for (const gone of parent.children.splice(keep)) gone.outer.remove();
  for (const node of nodes) {
    const child = draw(node);
    parent.children.push(child);
    parent.inner?.append(child.outer);
  }
}
