/** @import { Attached, Notice, Patch, Turn } from '../types.js' */
/** @import { Drawn } from '../tree.js' */
import { addAgain } from '../cards.js';
import { h, region } from '../dom.js';
import { titleOf } from '../engines.js';
import { state } from '../state.js';
import { apply } from '../tree.js';
import { button, composer, copyButton, notice } from '../widgets.js';
import { AttachmentCard, openPlace } from './attachment-card.js';
import { TurnEnd } from './turn-end.js';
import { Workings } from './workings.js';

/** A longer message shows only its start until it is asked for. */
const FOLDED_LENGTH = 2000;

/** @param {string} label @param {Attached[]} attachments */
function resend(label, attachments) {
  return button(label, () => {
    attachments.forEach(addAgain);
    composer().focus();
  }, 'small', 'attach');
}

/** Shows a notice, with a button to resend each attachment that it names. @param {Notice} notice */
export function turnNotice({ kind, text, attachments = [] }) {
  if (kind === 'excerpt') return notice('quiet', text);
  const stored = attachments.filter(attachment => attachment.id);
  if (stored.length < 2) return notice('info', text, ...stored.map(each => resend(`Resend ${each.name}`, [each])));
  return notice('info', text, h('div', { class: 'choices' },
    stored.length <= state.info.limits.attachments ? resend('Resend all', stored) : 'Resend:',
    ...stored.map(each => Object.assign(resend(each.name, [each]), { title: `Resend ${each.name}`, ariaLabel: `Resend ${each.name}` })),
  ));
}

/** @param {string} label @param {Attached[]} attachments @param {number} turn */
const cards = (label, attachments, turn) =>
  attachments.length > 0 && h('div', { class: 'cards', role: 'list', 'aria-label': label }, ...attachments.map(each => AttachmentCard.sent(each, turn)));

/** @param {string} text */
function bubble(text) {
  const start = text.slice(0, FOLDED_LENGTH / 2).toWellFormed();
  const words = h('p', { dir: 'auto', tabindex: -1 }, text.length > FOLDED_LENGTH ? `${start}…` : text);
  const more = text.length > FOLDED_LENGTH && button('Show all', () => {
    words.textContent = text;
    words.focus({ preventScroll: true });
    if (more) more.remove();
  }, 'small');
  return h('div', { class: 'said' }, copyButton('Copy the message', () => text), h('div', { class: 'bubble' }, words, more));
}

/** Reports whether a turn is another try at the very message that stands above it. @param {Turn} turn */
const sameMessage = ({ text, attachments, previous }) =>
  text === previous?.text && attachments.map(({ id }) => id).join() === previous.attachments.map(({ id }) => id).join();

/** One of the person's messages, and the reply to it. */
export class TurnView extends HTMLElement {
  #asked = h('div', { class: 'asked' });
  #notices = h('div', { class: 'notices' });
  #workings = new Workings();
  #turn = 0;
  #prose = h('div', { class: 'prose', onplace: event => openPlace(event.detail, this.#turn) });
  #end = new TurnEnd();
  #regions = { asked: region(this.#asked), notices: region(this.#notices) };
  /** @type {Drawn} */
  #tree = { outer: this.#prose, inner: this.#prose, children: [] };
  /** @type {Patch[]} */
  #patches = [];
  #applied = 0;
  #shown = '';

  constructor() {
    super();
    this.append(h('h2', { class: 'unseen' }, 'You'), this.#asked, h('h2', { class: 'unseen' }, 'Reply'), this.#notices, this.#workings, this.#prose, this.#end);
  }

  /** Returns the element that holds the message's words, with all of them shown. */
  message() {
    /** @type {HTMLElement | null} */ (this.#asked.querySelector('.bubble button'))?.click();
    return this.#asked.querySelector('.bubble') ?? this.#asked;
  }

  reply() {
    return this.#prose;
  }

  /** @param {Turn} turn @param {boolean} last */
  update(turn, last) {
    const { text, attachments, notices = [], status, patches, engine, model } = turn;
    const title = engine ? titleOf({ engine, model }) : '';
    const shown = `${turn.version} ${last} ${title}`;
    if (shown === this.#shown) return this;
    this.#shown = shown;

    if (patches !== this.#patches) {
      if (patches.length === 0) apply(this.#tree, { path: [], keep: 0, nodes: [] });
      this.#patches = patches;
      this.#applied = 0;
    }
    while (this.#applied < patches.length) apply(this.#tree, patches[this.#applied++]);
    this.#turn = turn.turn;
    this.#workings.update(turn);
    this.dataset.status = status;
    this.#prose.ariaBusy = String(status === 'running');

    this.#regions.asked([attachments, text, sameMessage(turn)], () => sameMessage(turn) ? [] : [
      cards('Sent pictures', attachments.filter(({ family }) => family === 'picture'), turn.turn),
      cards('Sent attachments', attachments.filter(({ family }) => family !== 'picture'), turn.turn),
      text && bubble(text),
    ]);
    this.#regions.notices(notices, () => notices.filter(({ kind }) => kind !== 'tool').map(turnNotice));
    this.#end.update(turn, last, title);
    return this;
  }
}

customElements.define('conch-turn', TurnView);
