/** @import { Attached, Attachment, Card, Family } from '../types.js' */
import { links, opening, report } from '../api.js';
import { EXCERPT_LENGTH, remove } from '../cards.js';
import { h, region } from '../dom.js';
import { choiceOf } from '../engines.js';
import { describe, dimensions } from '../format.js';
import { icon } from '../icons.js';
import { messageOf } from '../planning.js';
import { announce, draftOf, state, stuck, underway } from '../state.js';
import { start, update } from '../uploads.js';
import { button, composer, iconButton } from '../widgets.js';
import { coverageBar, sentencesOf, summaryOf } from './extent.js';
import { openPasteEditor } from './paste-editor.js';
import { openPreview } from './preview.js';

/** @param {string} text */
const firstLines = text => text.split(/\r\n?|\n/).filter(line => line.trim()).slice(0, 2).join('\n');

/** A card shows this many of its sentences, and its preview all. */
const SENTENCES = 3;

/** Says how far a card is that has no attachment yet. @param {Card} card */
function progressOf(card) {
  const percent = Math.floor((card.progress ?? 0) * 100);
  if (!underway(card)) return 'Not attached';
  if (card.elsewhere) return 'Uploading in another window…';
  if (card.stalled) return 'The upload has stalled';
  if (card.status === 'preparing') return 'Preparing…';
  return percent < 100 ? `Uploading… ${percent}%` : 'Saving…';
}

/** @param {number} turn */
const sentIn = turn => ({ turn, message: () => ({ conversationId: state.chat.id }) });

/** Opens a preview at a place that the reply of a turn names. @param {{attachment: string, file?: string, place: string}} target @param {number} turn */
export const openPlace = ({ attachment, ...at }, turn) => links(attachment).then(found => openPreview(found.attachment, { ...sentIn(turn), at }), report);

/** One attachment, in the composer or in a sent message. */
export class AttachmentCard extends HTMLElement {
  #face = h('span', { class: 'face' });
  #label = h('span', { class: 'label' });
  #opener = h('button', { type: 'button', class: 'opener', onclick: () => this.#open() }, this.#face, this.#label);
  #progress = h('progress', { max: 100 });
  #extent = h('div', { class: 'extent', onclick: () => this.#open() });
  #notes = h('div', { class: 'notes' });
  #controls = h('div', { class: 'controls' });
  #regions = { face: region(this.#face), label: region(this.#label), extent: region(this.#extent), notes: region(this.#notes), controls: region(this.#controls) };
  #card;
  #editable;
  #turn = 0;
  /** What the model gets of it, once that is known. @type {Attached | undefined} */
  #planned;
  /** What was fetched for the face or the first lines. */
  #fetched = { id: '', thumbnail: '', excerpt: '' };

  /** @param {Card} card @param {boolean} editable */
  constructor(card, editable) {
    super();
    this.#card = card;
    this.#editable = editable;
    this.role = 'listitem';
    this.append(this.#opener, this.#progress, this.#extent, this.#notes, this.#controls);
    if (editable) this.#opener.after(iconButton('close', `Remove ${card.name}`, () => this.#remove(), 'quiet small remove'));
  }

  /** Makes the card of an attachment that was sent. @param {Attached} attachment @param {number} turn */
  static sent(attachment, turn) {
    const { id, name, pasted, noRedact } = attachment;
    const view = new AttachmentCard({ key: id, id, name, pasted, noRedact, attachment, status: 'ready' }, false);
    view.#turn = turn;
    return view.update(attachment);
  }

  #open() {
    const { attachment, pasted, blob, noRedact } = this.#card;
    if (this.#editable && pasted && (blob || attachment)) openPasteEditor(this.#card);
    else if (attachment?.id) openPreview(attachment, { noRedact, planned: this.#planned, ...(this.#editable ? this.#inDraft(attachment.id) : sentIn(this.#turn)) });
  }

  /** @param {string} id */
  #inDraft(id) {
    const message = (/** @type {string | undefined} */ place) => {
      const all = messageOf(draftOf());
      return place === undefined ? all : { ...all, places: { ...all.places, [id]: place } };
    };
    return { message, pick: (/** @type {string} */ place) => update(this.#card, { place }) };
  }

  #remove() {
    const neighbour = this.nextElementSibling ?? this.previousElementSibling;
    /** @type {HTMLElement} */ (neighbour?.querySelector('.remove') ?? composer()).focus();
    remove(this.#card);
    announce(`${this.#card.name} is removed.`);
  }

  /** @param {Attachment} attachment */
  async #fetch({ id, family }) {
    const fetched = { id, thumbnail: '', excerpt: '' };
    this.#fetched = fetched;
    try {
      const readable = this.#planned?.status !== 'note' || !this.#planned.warnings?.some(({ kind }) => kind === 'unread');
      if (family === 'picture' && readable && !this.#card.thumbnail) fetched.thumbnail = (await links(id)).thumbnail ?? '';
      else if (family === 'pasted' && !this.#card.excerpt) fetched.excerpt = await opening(id, EXCERPT_LENGTH);
      else return;
      this.update(this.#planned);
    } catch {
      // The card is whole without them.
    }
  }

  /** @param {Attached | undefined} planned */
  update(planned) {
    this.#planned = planned;
    const { warnings = [], summary, coverage, place } = planned ?? {};
    const card = this.#card;
    const { attachment, name, status, problem } = card;
    if (attachment?.id && attachment.id !== this.#fetched.id) this.#fetch(attachment);

    /** @type {Family} */
    const family = attachment?.family ?? (card.pasted ? 'pasted' : card.thumbnail ? 'picture' : 'other');
    const thumbnail = family === 'picture' && (card.thumbnail || this.#fetched.thumbnail);
    const excerpt = firstLines(card.excerpt || this.#fetched.excerpt);
    const percent = Math.floor((card.progress ?? 0) * 100);
    const detail = attachment ? describe(attachment) : progressOf(card);

    Object.assign(this.dataset, { family, status });
    this.classList.toggle('stuck', stuck(card));
    this.#opener.title = name;
    this.#opener.ariaDisabled = String(!attachment?.id && !(card.pasted && card.blob));
    this.#progress.hidden = !underway(card);
    this.#progress.value = percent;
    this.#progress.ariaLabel = `Upload of ${name}`;

    const { face, label, extent, notes, controls } = this.#regions;
    face([family, thumbnail], () => [
      icon(card.folder ? 'folder' : family),
      thumbnail && h('img', { src: thumbnail, alt: '', decoding: 'async', draggable: 'false', onerror: event => event.target.remove() }),
    ]);
    label([name, detail, excerpt], () => [
      h('span', { class: 'name two-lines' }, h('bdi', {}, name)),
      h('span', { class: 'detail clip' }, detail),
      excerpt && h('span', { class: 'excerpt', dir: 'auto' }, excerpt),
    ]);
    const scaled = card.source?.picture;
    const sentences = sentencesOf(planned);
    const reading = !planned && status === 'ready' && !state.planned.problem && !state.offline && Boolean(choiceOf());
    this.#extent.classList.toggle('loss', sentences.length < warnings.length);
    extent([summary, coverage, place, reading], () => [
      reading && h('span', { class: 'reading' }, 'Reading it…'),
      planned && summary && h('span', { class: 'summary-text' }, place ? 'Picked: ' : this.#editable ? 'To send: ' : 'Sent: ', summaryOf(planned)),
      coverage && coverageBar(coverage),
    ]);
    const unmasked = !this.#editable && card.noRedact;
    notes([problem, sentences, scaled], () => [
      problem && h('p', { class: 'problem' }, problem),
      unmasked && h('p', { class: 'loss' }, 'Sent with masking off.'),
      ...sentences.toSorted((a, b) => Number(b.loss ?? 0) - Number(a.loss ?? 0)).slice(0, SENTENCES)
        .map(({ loss, text }) => h('p', { class: loss ? 'loss' : 'change', title: text }, text)),
      sentences.length > SENTENCES && h('p', { class: 'change' }, `${sentences.length - SENTENCES} more in its preview.`),
      scaled && h('p', { class: 'change' }, `Scaled down from ${dimensions(scaled)}.`),
    ]);
    // Once the switch is there it stays, so that it keeps the focus while the plan catches up.
    const masks = this.#editable && (card.noRedact || this.#controls.querySelector('input') || warnings.some(({ kind }) => kind === 'redacted' || kind === 'hidden'));
    const retries = status === 'failed' || (underway(card) && Boolean(card.stalled));
    controls([retries, Boolean(masks)], () => [retries && this.#retry(), masks && this.#switch()]);
    const box = this.#controls.querySelector('input');
    if (box) box.checked = !card.noRedact;
    return this;
  }

  #retry() {
    return button('Retry', () => {
      this.#opener.focus();
      start(this.#card);
    }, 'small', 'retry');
  }

  #switch() {
    const onchange = () => update(this.#card, { noRedact: !this.#card.noRedact });
    return h('label', { class: 'switch' }, h('input', { type: 'checkbox', role: 'switch', onchange }), 'Mask keys and hidden text');
  }
}

customElements.define('conch-attachment-card', AttachmentCard);
