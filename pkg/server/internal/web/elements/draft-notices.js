/** @import { Draft, Problem } from '../types.js' */
import { explain } from '../api.js';
import { h, region, singleClicks } from '../dom.js';
import { edit } from '../drafts.js';
import { choiceOf, engineOf } from '../engines.js';
import { cancelSend, heldText, send } from '../sending.js';
import { View, draftOf, replying, state, stuck, underway } from '../state.js';
import { button, composer, notice } from '../widgets.js';
import { remedies } from './advice.js';
import { turnNotice } from './turn.js';

/** Milliseconds that a send may take before it is shown as waiting. */
const PROMPTLY = 700;
/** How much of a waiting message is quoted. */
const QUOTED = 120;

/** A button whose notice goes when it is pressed, so it hands the focus on. @param {string} label @param {() => unknown} run */
const action = (label, run) => button(label, () => {
  composer().focus();
  run();
}, 'small');

/** Says what the send of a draft is waiting for, if that is known. @param {Draft} draft */
function awaited({ sending, cards }) {
  if (state.offline) return 'Conch is back';
  if (cards.some(card => underway(card) && sending?.cards?.includes(card.key))) return 'the uploads are done';
  return replying() ? 'the reply ends' : '';
}

/** @param {string} text @param {string} until */
function waiting(text, until) {
  const quote = text.length > QUOTED ? `${text.slice(0, QUOTED).toWellFormed()}…` : text;
  return h('div', { role: 'status' }, notice('info', `The message goes when ${until}${quote ? `: “${quote}”` : '.'}`, action('Cancel', cancelSend)));
}

/** @param {Draft} draft @param {Problem} why */
function held(draft, why) {
  const text = heldText(draft);
  switch (why.code) {
    case 'stuck':
      return notice('warning', text, action('Send the rest', () => send({ without: draft.cards.filter(stuck).map(card => card.key) })));
    case 'warned':
      return notice('warning', text, action('Send anyway', send));
    case 'key':
      return notice('warning', text, action('Send it as it is', () => send({ withKeys: true })));
    case 'changed':
      return notice('info', text, action('Send it now', send));
  }
  return notice('error', text, ...remedies(why), action('Try again', send));
}

/** Says what is wrong with a message, or before there is one, with the engine that it would go to. */
function problemOf() {
  const { plan, problem } = state.planned;
  if (plan || problem) return problem ?? plan?.problem;
  const choice = choiceOf();
  const engine = choice && engineOf(choice);
  return engine && !engine.ready && engine.problem ? { ...engine.problem, message: `${engine.title} is not ready: ${engine.problem.message}` } : undefined;
}

/** What the person should know before a send, and why one waits or has stopped. */
class DraftNotices extends View {
  /** @type {View['topics']} */
  topics = ['draft', 'plan', 'chat', 'engines', 'session'];
  #content = region(singleClicks(this));
  /** The send that waits, and whether it has done so for long. */
  #watched = { key: '', slow: false };

  /** @param {string} key */
  #isSlow(key) {
    if (key !== this.#watched.key) {
      const watched = { key, slow: false };
      this.#watched = watched;
      setTimeout(() => {
        watched.slow = true;
        this.render();
      }, PROMPTLY);
    }
    return this.#watched.slow;
  }

  render() {
    const draft = draftOf();
    const { sending, replaces } = draft;
    const why = draft.held?.why;
    const problem = why ? undefined : problemOf();
    const until = sending && (awaited(draft) || (this.#isSlow(sending.key) && 'Conch has prepared it'));
    // What the last turn says still stands just above.
    const told = state.chat.turns.at(-1)?.notices ?? [];
    const news = state.planned.plan?.notices.filter(({ text }) => !told.some(old => old.text === text)) ?? [];
    const reachable = state.planned.plan?.tools && state.planned.plan.attachments.some(({ coverage }) => coverage);
    const editing = replaces && !sending;
    this.#content([state.chat.id, why && heldText(draft), until, sending?.key, news, problem?.message, editing, reachable], () => [
      ...news.map(turnNotice),
      reachable && notice('quiet', 'Not everything fits, but this model can search, read and add up the rest by itself.'),
      editing ? notice('info', 'This replaces your last message, once its reply is done.', action('Make it a new message', () => edit(draft, { replaces: 0 }))) : null,
      problem && notice('warning', explain(problem), ...remedies(problem)),
      until && waiting(sending?.text ?? '', until),
      why && held(draft, why),
    ]);
  }
}

customElements.define('conch-draft-notices', DraftNotices);
