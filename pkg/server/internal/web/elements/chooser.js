/** @import { Child } from '../dom.js' */
/** @import { IconName } from '../icons.js' */
import { composing, h } from '../dom.js';
import { icon } from '../icons.js';
import { closeDialog, keys } from '../widgets.js';

/** @typedef {{group: string, label: string, glyph?: IconName, detail?: Child[], aside?: Child[], current?: boolean, run: () => unknown}} Option */

/** Reports whether a text holds every word of a query. @param {string} query @param {string} text */
export const matches = (query, text) => query.toLowerCase().split(/\s+/).every(word => text.toLowerCase().includes(word));

/** A search box over a list of options, for a dialog. Choosing one closes it. */
export class Chooser extends HTMLElement {
  input = h('input', {
    role: 'combobox', 'aria-expanded': 'true', 'aria-controls': 'options', 'aria-autocomplete': 'list',
    autocomplete: 'off', spellcheck: 'false', autofocus: true, dir: 'auto',
    onkeydown: event => this.#key(event),
  });
  #list = h('div', { id: 'options', role: 'listbox', tabindex: 0, onkeydown: event => this.#key(event) });
  #status = h('p', { class: 'muted', role: 'status' });
  /** @type {HTMLElement[]} */
  #rows = [];
  #active = 0;
  #query = '';

  /** @param {string} label @param {(query: string) => void} typed */
  constructor(label, typed) {
    super();
    this.input.placeholder = this.input.ariaLabel = this.#list.ariaLabel = label;
    this.input.addEventListener('input', () => typed(this.input.value.trim()));
    this.append(h('div', { class: 'query' }, icon('search'), this.input, keys('Esc')), this.#list, this.#status);
  }

  /** @param {Option[]} options @param {string} status says why there are no more of them */
  show(options, status) {
    const same = this.#query === this.input.value && this.#rows.length > 0;
    const active = same ? Math.min(this.#active, options.length - 1) : options.findIndex(option => option.current);
    this.#query = this.input.value;
    this.#rows = [];
    const groups = [...Map.groupBy(options, option => option.group)].map(([name, members]) =>
      h('div', { role: 'group', 'aria-label': name }, h('div', { class: 'heading', 'aria-hidden': 'true' }, name), ...members.map(option => this.#row(option))));
    this.#list.replaceChildren(...groups);
    this.#list.hidden = options.length === 0;
    this.input.ariaExpanded = String(options.length > 0);
    this.#status.textContent = status;
    this.#activate(Math.max(active, 0));
  }

  /** @param {Option} option */
  #row({ label, glyph, detail, aside = [], current, run }) {
    const index = this.#rows.length;
    const onclick = () => {
      closeDialog(this);
      run();
    };
    const row = h('div', { id: `option-${index}`, role: 'option', 'aria-selected': 'false', onclick, onpointermove: () => this.#activate(index, false) },
      glyph && icon(glyph),
      h('div', { class: 'titles' }, h('div', { class: 'clip', dir: 'auto' }, label), detail && h('div', { class: 'detail muted two-lines', dir: 'auto' }, ...detail)),
      ...aside,
      current && h('span', { class: 'current' }, icon('check'), h('span', { class: 'unseen' }, 'chosen')),
    );
    this.#rows.push(row);
    return row;
  }

  /** @param {number} index */
  #activate(index, reveal = true) {
    this.#rows[this.#active]?.setAttribute('aria-selected', 'false');
    this.#active = index;
    const row = this.#rows[index];
    if (!row) return this.input.removeAttribute('aria-activedescendant');
    row.ariaSelected = 'true';
    this.input.setAttribute('aria-activedescendant', row.id);
    if (reveal) row.scrollIntoView({ block: 'nearest' });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (composing(event) || this.#rows.length === 0) return;
    const step = { ArrowDown: 1, ArrowUp: this.#rows.length - 1 }[event.key];
    if (step !== undefined) this.#activate((this.#active + step) % this.#rows.length);
    else if (event.key === 'Enter') this.#rows[this.#active].click();
    else return;
    event.preventDefault();
  }
}

customElements.define('conch-chooser', Chooser);
