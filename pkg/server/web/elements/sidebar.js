/** @import { Conversation } from '../types.js' */
import { address, go, loadList } from '../chats.js';
import { h, region, shortcut } from '../dom.js';
import { period } from '../format.js';
import { icon } from '../icons.js';
import { narrow, setSidebar, setTheme } from '../layout.js';
import { NEW, View, state } from '../state.js';
import { button, iconButton, loading, logo } from '../widgets.js';
import { askDelete, askRename } from './ask.js';
import { openPalette } from './palette.js';
import { openSetup } from './setup.js';

const THEMES = /** @type {const} */ (['system', 'light', 'dark']);

/** @param {string} id */
function visit(id) {
  if (narrow.matches) setSidebar(false);
  go(id);
}

/** @param {import('../icons.js').IconName} glyph @param {string} label @param {() => unknown} run @param {string} [keys] */
const row = (glyph, label, run, keys) =>
  h('button', { type: 'button', class: 'row', onclick: () => run() }, icon(glyph), h('span', { class: 'spacer' }, label), keys && h('kbd', { 'aria-hidden': 'true' }, keys));

/** The list of chats, and the ways to the palette and to set-up. */
export class Sidebar extends View {
  /** @type {View['topics']} */
  topics = ['list', 'chat', 'layout'];
  closer = iconButton('sidebar', 'Hide the chats', () => setSidebar(false));
  #list = h('div', { class: 'chats' });
  #chats = region(this.#list);
  #theme = iconButton('system', '', () => setTheme(THEMES[(THEMES.indexOf(state.theme) + 1) % THEMES.length]));
  #glyph = region(this.#theme);
  #shown = { list: {}, problem: /** @type {unknown} */ (undefined), chat: '' };

  render() {
    if (!this.firstChild) {
      this.append(h('nav', { 'aria-label': 'Chats' },
        h('div', { class: 'brand' }, logo(), h('span', { class: 'spacer' }, 'Conch'), this.closer),
        row('plus', 'New chat', () => visit(NEW)),
        row('search', 'Search', openPalette, shortcut('K')),
        this.#list,
        h('div', { class: 'foot' }, row('plug', 'Connect a model', openSetup), this.#theme),
      ));
    }
    this.#glyph(state.theme, () => [icon(state.theme)]);
    this.#theme.title = this.#theme.ariaLabel = `Theme: ${state.theme}`;

    const { list, chat } = state;
    if (this.#shown.list === list && this.#shown.problem === list.problem && this.#shown.chat === chat.id) return;
    this.#shown = { list, problem: list.problem, chat: chat.id };
    const focused = document.activeElement?.closest('li')?.dataset.chat;
    this.#chats([list.items?.map(item => [item.id, item.title, period(item.used)]), list.next, !list.items && !list.problem], groups);
    for (const item of this.#list.querySelectorAll('li')) {
      const link = /** @type {HTMLElement} */ (item.firstChild);
      link.ariaCurrent = item.dataset.chat === chat.id ? 'page' : null;
      if (item.dataset.chat === focused && document.activeElement === document.body) link.focus();
    }
  }
}

function groups() {
  const { items, next, problem } = state.list;
  if (!items) return problem ? [h('p', {}, 'The chats can’t be listed.'), button('Try again', loadList, 'small')] : [loading()];
  if (items.length === 0) return [h('p', {}, 'Your chats will be listed here.')];
  return [
    ...[...Map.groupBy(items, chat => period(chat.used))].flatMap(([heading, chats]) => [h('h2', {}, heading), h('ul', { role: 'list' }, ...chats.map(entry))]),
    next && button('Show more', () => loadList(true), 'small quiet'),
  ];
}

/** @param {Conversation} chat */
function entry(chat) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(chat.id);
  };
  return h('li', { 'data-chat': chat.id },
    h('a', { href: address(chat.id), class: 'clip', dir: 'auto', title: chat.title, onclick }, chat.title || 'Untitled'),
    iconButton('edit', `Rename ${chat.title}`, () => askRename(chat), 'quiet small'),
    iconButton('trash', `Delete ${chat.title}`, () => askDelete(chat), 'quiet small'),
  );
}

customElements.define('conch-sidebar', Sidebar);
