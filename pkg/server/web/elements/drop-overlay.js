import { h } from '../dom.js';
import { size } from '../format.js';
import { icon } from '../icons.js';
import { take } from '../intake.js';
import { state } from '../state.js';

/** Takes every drop on the page, so that none navigates the tab away. */
export class DropOverlay extends HTMLElement {
  /** Entering a child is reported before leaving its parent. */
  #depth = 0;
  #dragFromPage = false;

  /** @param {(text: string) => void} insert puts a short text into the message */
  constructor(insert) {
    super();
    const files = (/** @type {DragEvent} */ event) => !this.#dragFromPage && event.dataTransfer?.types.includes('Files');
    const field = (/** @type {DragEvent} */ event) => event.target instanceof Element && event.target.matches('input, textarea');
    const open = () => state.phase === 'ready' && state.chat.status !== 'missing';

    addEventListener('dragstart', () => (this.#dragFromPage = true));
    addEventListener('dragend', () => (this.#dragFromPage = false));
    addEventListener('dragenter', event => files(event) && open() && this.#show(this.#depth + 1));
    addEventListener('dragleave', event => files(event) && this.#show(this.#depth - 1));
    addEventListener('dragover', event => (files(event) || !field(event)) && event.preventDefault());
    addEventListener('drop', event => {
      this.#show(0);
      const inDialog = event.target instanceof Element && event.target.closest('dialog');
      if (field(event) && !files(event) && (this.#dragFromPage || inDialog)) return;
      event.preventDefault();
      if (!open() || this.#dragFromPage || !event.dataTransfer) return;
      const text = take(event.dataTransfer, {});
      if (text) insert(text);
    });
  }

  connectedCallback() {
    this.popover = 'manual';
  }

  /** @param {number} depth */
  #show(depth) {
    if (this.#depth === 0 && depth > 0) {
      const { attachments, attachmentBytes } = state.info.limits;
      const faces = /** @type {const} */ (['sheet', 'picture', 'pdf']).map(family => h('span', { class: 'face', 'data-family': family }, icon(family)));
      this.replaceChildren(h('div', { class: 'blank' },
        h('div', { class: 'fan' }, ...faces),
        h('h2', {}, 'Drop to attach'),
        h('p', {}, `Up to ${attachments} files, ${size(attachmentBytes)} each`),
      ));
    }
    this.#depth = Math.max(depth, 0);
    document.body.classList.toggle('dragging', this.#depth > 0);
    this.togglePopover(this.#depth > 0);
  }
}

customElements.define('conch-drop-overlay', DropOverlay);
