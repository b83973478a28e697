/** @import { Card, Draft } from '../types.js' */
import { explain } from '../api.js';
import { stuck, underway } from '../cards.js';
import { stopReply } from '../chats.js';
import { composing, fill, h, region } from '../dom.js';
import { edited } from '../drafts.js';
import { choiceOf, titleOf } from '../engines.js';
import { icon } from '../icons.js';
import { pickFiles, take } from '../intake.js';
import { loss, warningsOf } from '../planning.js';
import { cancelSend, send, sendable } from '../sending.js';
import { NEW, View, draftOf, replying, state } from '../state.js';
import { button, iconButton, notice } from '../widgets.js';
import { AttachmentCard } from './attachment-card.js';
import { openModelPicker } from './model-picker.js';
import { openPromptView, share } from './prompt-view.js';
import { openSetup } from './setup.js';
import { turnNotice } from './turn.js';

const touch = matchMedia('(pointer: coarse)');

/** The message that is being written: its cards, its words and where it goes. */
export class Composer extends View {
  /** @type {View['topics']} */
  topics = ['draft', 'plan', 'chat', 'engines'];
  #input = h('textarea', { 'aria-label': 'Message', rows: 1, dir: 'auto', oninput: () => this.#typed(), onkeydown: event => this.#key(event) });
  #tray = h('div', { class: 'cards', role: 'list', 'aria-label': 'Attachments' });
  #above = h('div', { class: 'notices' });
  #model = h('button', { type: 'button', class: 'button quiet model', 'aria-haspopup': 'dialog', onclick: openModelPicker });
  #gets = h('button', { type: 'button', class: 'button quiet gets', 'aria-haspopup': 'dialog', onclick: openPromptView });
  #send = iconButton('send', 'Send', () => this.#press(), 'primary send');
  #regions = { above: region(this.#above), model: region(this.#model), gets: region(this.#gets), send: region(this.#send) };
  /** @type {Map<Card, AttachmentCard>} */
  #cards = new Map();
  /** @type {Draft | undefined} */
  #draft;
  /** The draft's text as the box last had it. */
  #text = '';
  #shift = false;
  /** Keeps a new card in view while it grows by a warning. */
  #newest = new ResizeObserver(entries => entries.some(({ target }) => target === this.#tray.lastChild) && (this.#tray.scrollTop = this.#tray.scrollHeight));

  constructor() {
    super();
    const toolbar = h('div', { class: 'toolbar' }, iconButton('attach', 'Attach files', pickFiles), this.#model, h('span', { class: 'spacer' }), this.#gets, this.#send);
    this.append(this.#above, h('div', { class: 'box' }, this.#tray, this.#input, toolbar));
    // A paste event doesn't say which keys are down. In Shift+Insert, Shift is the paste key itself.
    for (const type of /** @type {const} */ (['keydown', 'keyup'])) {
      addEventListener(type, event => (this.#shift = event.shiftKey && !(event.key === 'Insert' && !event.ctrlKey)), true);
    }
    addEventListener('pointerdown', event => (this.#shift = event.shiftKey), true);
    addEventListener('paste', event => this.#paste(event));
    addEventListener('conch-insert', event => this.insert(/** @type {CustomEvent<string>} */ (event).detail));
  }

  /** Puts text at the caret. @param {string} text */
  insert(text) {
    this.#input.focus();
    this.#input.setRangeText(text, this.#input.selectionStart, this.#input.selectionEnd, 'end');
    this.#typed();
  }

  #typed() {
    const draft = draftOf();
    draft.text = this.#text = this.#input.value;
    edited(draft);
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    if (!this.isConnected || this.hidden || !event.clipboardData || document.querySelector('dialog[open]')) return;
    const text = take(event.clipboardData, { pasted: true, inline: this.#shift });
    // The browser's own paste can be undone.
    if (text && event.target === this.#input && !this.#input.readOnly) return;
    event.preventDefault();
    if (text) this.insert(text);
    else this.#input.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (composing(event)) return;
    if (event.key === 'Escape') draftOf().sending ? cancelSend() : replying() && stopReply();
    // On a touch screen, Enter is the only way to a new line.
    if (event.key !== 'Enter' || event.shiftKey || (touch.matches && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) this.#submit();
  }

  #press() {
    if (replying()) stopReply();
    else this.#submit();
  }

  #submit(without = draftOf().held?.without) {
    if (!touch.matches) this.#input.focus();
    send(without);
  }

  render() {
    const draft = draftOf();
    const { plan } = state.planned;
    this.hidden = state.chat.status === 'missing' || state.chat.status === 'failed';
    if (draft.text !== this.#text) this.#input.value = this.#text = draft.text;
    if (draft !== this.#draft && !touch.matches) queueMicrotask(() => this.#input.focus());
    this.#draft = draft;
    this.#input.readOnly = draft.sending === 'waiting' && this.#awaited(draft) !== '';
    const placeholder = state.chat.id === NEW ? 'Ask anything, or drop a file' : 'Reply, or drop a file';
    if (this.#input.placeholder !== placeholder) this.#input.placeholder = placeholder;

    const known = this.#cards;
    this.#cards = new Map(draft.cards.map(card => [card, (known.get(card) ?? new AttachmentCard(card, true)).update(warningsOf(plan, card.id))]));
    fill(this.#tray, [...this.#cards.values()]);
    this.#tray.hidden = draft.cards.length === 0;
    for (const [card, view] of known) if (!this.#cards.has(card)) this.#newest.unobserve(view);
    if (draft.cards.some(card => !known.has(card))) this.#newest.observe(/** @type {Element} */ (this.#tray.lastChild));

    const { above, model, gets, send } = this.#regions;
    above([draft.held?.text, this.#awaited(draft), plan?.notices, (state.planned.problem ?? plan?.problem)?.message], () => this.#notices(draft));
    const choice = choiceOf(draft);
    const title = choice ? titleOf(choice) : 'Model';
    model(title, () => [h('span', { class: 'unseen' }, 'Model: '), h('span', { class: 'clip' }, title), icon('chevron')]);
    const percent = plan && Math.round(100 * share(plan));
    // The card that has the warning may be scrolled out of sight.
    const lossy = plan?.attachments.some(({ warnings }) => warnings?.some(loss));
    gets([percent, lossy], () => {
      const ring = h('span', { class: 'ring' });
      ring.style.setProperty('--share', `${percent}%`);
      const words = h('span', { class: 'words' }, 'What the model gets');
      return [...(percent ? [ring, words, h('span', {}, `${percent}%`)] : [icon('eye'), words]), lossy && h('span', { class: 'dot' })];
    });
    const mode = replying() ? 'stop' : draft.sending ? 'busy' : 'send';
    send(mode, () => [mode === 'busy' ? h('span', { class: 'spinner' }) : icon(mode)]);
    this.#send.title = this.#send.ariaLabel = mode === 'stop' ? 'Stop' : 'Send';
    this.#send.ariaDisabled = String(mode === 'busy' || (mode === 'send' && !sendable(draft)));
  }

  /** Says what a send is waiting for, if anything. @param {Draft} draft */
  #awaited(draft) {
    if (draft.sending !== 'waiting') return '';
    return draft.cards.some(underway) ? 'the uploads are done' : replying() ? 'the reply ends' : '';
  }

  /** @param {Draft} draft */
  #notices(draft) {
    const { held } = draft;
    const awaited = this.#awaited(draft);
    const problem = state.planned.problem ?? state.planned.plan?.problem;
    const remedy = { stuck: 'Send the rest', warned: 'Send anyway', failed: 'Try again' };
    const cancel = () => {
      this.#input.focus();
      cancelSend();
    };
    return [
      ...(state.planned.plan?.notices ?? []).map(each => turnNotice(each, () => this.#input.focus())),
      problem && !held && notice('warning', explain(problem), problem.code === 'not_ready' && button('Connect a model', openSetup, 'small')),
      awaited && h('div', { role: 'status' }, notice('info', `The message goes when ${awaited}.`, button('Cancel', cancel, 'small'))),
      held && notice(held.why === 'failed' ? 'error' : 'warning', held.text,
        button(remedy[held.why], () => this.#submit(held.without ?? draft.cards.filter(stuck)), 'small')),
    ];
  }
}

customElements.define('conch-composer', Composer);
