/** @import { Attachment, Preview } from '../types.js' */
import { call, explain, failure, links, report } from '../api.js';
import { download, h } from '../dom.js';
import { describe } from '../format.js';
import { icon } from '../icons.js';
import { state } from '../state.js';
import { draw } from '../tree.js';
import { blank, button, dialogHead, iconButton, loading, notice, openDialog, scroller } from '../widgets.js';

/** @param {Preview} page @param {number} previous the number of the line before it */
const lines = ({ lines = [], first = 1 }, previous) =>
  h('div', { class: 'lines' }, ...lines.map((line, i) =>
    h('div', { 'data-line': first + i === previous ? '' : first + i }, h('span', {}, ...line.map(node => draw(node).outer)))));

/** @param {Preview} page */
const rows = ({ rows = [], first = 1 }) =>
  rows.map((cells, i) => {
    const header = first + i === 1;
    const cell = (/** @type {string} */ text) => h(header ? 'th' : 'td', { class: /^[-+]?[\d.,]+%?$/.test(text) && 'figure', dir: 'auto' }, text);
    return h('tr', { class: header && 'header' }, h('td', { class: 'row-number' }, String(first + i)), ...cells.map(cell));
  });

/** Shows one attachment, in the way that suits it. */
class PreviewView extends HTMLElement {
  #body = scroller('Preview', { class: 'dialog-body', autofocus: true });
  #switch = button('', () => this.#show(!this.#asText), 'small');
  #attachment;
  #noRedact;
  #asText = false;
  #work = new AbortController();

  /** @param {Attachment} attachment @param {boolean} noRedact */
  constructor(attachment, noRedact) {
    super();
    this.#attachment = attachment;
    this.#noRedact = noRedact;
    this.#switch.hidden = true;
    const face = h('span', { class: 'face', 'data-family': attachment.family }, icon(attachment.family));
    this.append(dialogHead(this, face, attachment.name, describe(attachment), this.#switch, iconButton('download', 'Download', () => this.#download())), this.#body);
    this.#show(false);
  }

  disconnectedCallback() {
    this.#work.abort();
  }

  /** The address is fetched at the click, because it is short-lived. */
  #download() {
    links(this.#attachment.id).then(fresh => download(fresh.download, this.#attachment.name), report);
  }

  /** @param {string} why */
  #none(why) {
    this.#body.replaceChildren(blank(this.#attachment.family, 'No preview', why, button('Download', () => this.#download(), 'primary', 'download')));
  }

  /** @param {string} other names the view that is not showing */
  #offer(other) {
    this.#switch.hidden = false;
    this.#switch.textContent = other;
  }

  /** @param {boolean} asText */
  async #show(asText) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    this.#asText = asText;
    this.#body.replaceChildren(loading());
    try {
      const { id, name, kind, family } = this.#attachment;
      const { view, url } = kind === 'text' || asText ? { view: 'preview', url: '' } : await links(id);
      signal.throwIfAborted();
      const onerror = () => this.#none('This browser can’t show it. The file may be damaged.');
      if (family === 'pdf') this.#offer(asText ? 'Show pages' : 'Show text');
      else if (asText) this.#offer('Show table');

      if (view === 'image') {
        const picture = h('img', { src: url, alt: name, onerror });
        // Fitted to the stage, a long screenshot is a sliver.
        const { width = 0, height = 0 } = this.#attachment;
        const long = height > width * state.info.pictures.tileRatio;
        const zoom = h('button', { type: 'button', 'aria-label': 'Actual size', 'aria-pressed': String(long) }, picture);
        zoom.onclick = () => (zoom.ariaPressed = String(zoom.ariaPressed !== 'true'));
        this.#body.replaceChildren(h('div', { class: 'stage' }, zoom));
      } else if (view === 'audio' || view === 'video') {
        this.#body.replaceChildren(h('div', { class: 'stage' }, h(view, { src: url, controls: true, 'aria-label': name, onerror })));
      } else if (view === 'pdf' && navigator.pdfViewerEnabled) {
        this.#body.replaceChildren(h('iframe', { src: `${url}#navpanes=0`, title: name }));
      } else {
        await this.#text(signal);
      }
    } catch (error) {
      if (!signal.aborted) this.#body.replaceChildren(blank('alert', 'The preview failed', explain(failure(error)), button('Try again', () => this.#show(asText))));
    }
  }

  /** Shows the first window on the text, and each next one as the end comes near. @param {AbortSignal} signal */
  async #text(signal) {
    const path = `attachments/${this.#attachment.id}/preview?noRedact=${this.#noRedact}${this.#asText ? '&as=text' : ''}`;
    /** @type {Preview} */
    let page = await call('GET', path, { signal });
    if (page.type === 'none') return this.#none(page.note ?? '');

    const table = page.type === 'table';
    if (table) this.#offer('Show text');
    const content = table ? h('table', { class: 'grid' }) : h('div', { class: page.extracted ? 'source extracted' : 'source' });
    const notes = h('div', { class: 'notices' }, page.extracted && notice('info', 'This is the text that Conch reads from it, for the model.'));
    const end = h('div', { class: 'more' });
    this.#body.replaceChildren(notes, content, end);

    for (let previous = 0, told = ''; ; ) {
      content.append(table ? h('tbody', {}, ...rows(page)) : lines(page, previous));
      if (page.note && page.note !== told) (previous ? end : notes).append(notice('info', (told = page.note)));
      if (!page.next) return;
      previous = (page.first ?? 1) + (page.lines ?? page.rows ?? []).length - 1;
      await this.#reach(end);
      page = await call('GET', `${path}&cursor=${encodeURIComponent(page.next)}`, { signal });
    }
  }

  /** Resolves when an element is about to scroll into view. @param {Element} element */
  #reach(element) {
    return new Promise(resolve => {
      const observer = new IntersectionObserver(entries => entries.at(-1)?.isIntersecting && resolve(observer.disconnect()), { root: this.#body, rootMargin: '800px' });
      observer.observe(element);
    });
  }
}

/** @param {Attachment} attachment */
export const openPreview = (attachment, noRedact = false) => openDialog(new PreviewView(attachment, noRedact), attachment.name, 'large');

customElements.define('conch-preview', PreviewView);
