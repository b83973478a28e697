// Draws the windows in which the gateway hands a long text or table over. Each
// is laid out alone, so the last costs no more than the first.

/** @import { Preview } from './types.js' */
import { h } from './dom.js';
import { draw } from './tree.js';

/** The bounds of a column's width, in characters. */
const NARROWEST = 10;
const WIDEST = 52;

/** Returns the frame for a text's numbered lines, and what adds a window to it. @param {Preview} opening */
export function sourceOf({ extracted }) {
  const content = h('div', { class: extracted ? 'source extracted' : 'source' });
  // A very long line goes on in the next window, under no number of its own.
  let last = 0;
  const add = (/** @type {Preview} */ { lines = [], first = 1 }) => {
    content.append(h('div', { class: 'lines' }, ...lines.map((line, i) =>
      h('div', { 'data-line': first + i === last ? '' : first + i }, h('span', { dir: 'auto' }, ...line.map(node => draw(node).outer))))));
    last = first + lines.length - 1;
  };
  return { content, add };
}

/** @param {string[]} cells @param {number} number */
const row = (cells, number) =>
  h('tr', {},
    h('td', { class: 'row-number' }, String(number)),
    ...cells.map(text => h(number === 1 ? 'th' : 'td', { class: /^[-+]?[\d.,]+%?$/.test(text) && 'figure', dir: 'auto' }, text)),
  );

/** Returns a table whose columns fit its first window, and what adds a window to it. @param {Preview} opening */
export function tableOf({ rows = [] }) {
  const content = h('table', { class: 'grid' });
  /** @type {number[]} */
  const widths = [];
  // A letter can be wider than the digit by which widths go.
  for (const cells of rows) cells.forEach((text, i) => (widths[i] = Math.max(widths[i] ?? NARROWEST, Math.min(1.1 * text.length + 4, WIDEST))));
  content.style.setProperty('--columns', widths.map(width => `${Math.ceil(width)}ch`).join(' '));
  const add = (/** @type {Preview} */ { rows = [], first = 1 }) => {
    const drawn = rows.map((cells, i) => row(cells, first + i));
    if (first === 1) content.append(h('thead', {}, drawn.shift()));
    content.append(h('tbody', {}, ...drawn));
  };
  return { content, add };
}
