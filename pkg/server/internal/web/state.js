// All that the app knows, in one place. The modules beside this one change it
// and say so; the elements only read it, and draw it again when told.

/** @import { Card, Chat, Choice, Conversation, Draft, Engine, Info, Plan, Problem } from './types.js' */

/** Stands for the id of a chat that has not begun. */
export const NEW = 'new';

/** Returns the address of a chat. @param {string} id */
export const address = id => (id === NEW ? '#/' : `#/chat/${id}`);

export const state = {
  /** @type {'starting' | 'signed-out' | 'ready'} */
  phase: 'starting',
  /** Why a sign-in link failed. @type {Problem | undefined} */
  signInProblem: undefined,
  offline: false,
  /** Set before the phase is "ready". */
  info: /** @type {Info} */ ({}),

  /** @type {Engine[]} */
  engines: [],
  /** @type {Choice | undefined} */
  defaultChoice: undefined,

  list: /** @type {{items?: Conversation[], next?: string, problem?: Problem}} */ ({}),
  /** The chat on the screen. @type {Chat} */
  chat: { id: NEW, status: 'loading', turns: [] },
  /** By chat. They outlive a visit, so uploads go on. @type {Map<string, Draft>} */
  drafts: new Map(),
  /** What the model would get of the draft on the screen, how much of its room that takes, and whether it is less than all. */
  planned: /** @type {{plan?: Plan, percent?: number, lossy?: boolean, problem?: Problem}} */ ({}),

  /** @type {'system' | 'light' | 'dark'} */
  theme: 'system',
  sidebar: true,
  /** The latest ones. @type {{text: string, urgent: boolean, visible: boolean}[]} */
  announcements: [],
};

/** @typedef {'session' | 'connected' | 'engines' | 'list' | 'chat' | 'draft' | 'plan' | 'layout' | 'announcements'} Topic */

/** @type {Set<{topics: Topic[], run: () => void}>} */
const watchers = new Set();
/** @type {Set<Topic>} */
let pending = new Set();

/**
 * Says that parts of the state have changed. Watchers run once, after the code
 * that is running now.
 * @param {Topic[]} topics
 */
export function changed(...topics) {
  if (pending.size === 0) queueMicrotask(flush);
  for (const topic of topics) pending.add(topic);
}

function flush() {
  const topics = pending;
  pending = new Set();
  for (const watcher of [...watchers]) {
    if (watchers.has(watcher) && watcher.topics.some(topic => topics.has(topic))) watcher.run();
  }
}

/**
 * Calls run after each change to one of the topics. It returns a function that
 * ends this.
 * @param {Topic[]} topics
 * @param {() => void} run
 */
export function watch(topics, run) {
  const watcher = { topics, run };
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/**
 * Resolves once holds is true of the state.
 * @param {Topic[]} topics
 * @param {() => unknown} holds
 * @returns {Promise<void>}
 */
export function until(topics, holds) {
  return new Promise(resolve => {
    if (holds()) return resolve();
    const end = watch(topics, () => holds() && resolve(end()));
  });
}

/** Carries `{list: true}`, `{draft: chat}` or `{renamed: chat, title}`, by which the tabs of one browser tell each other what to read again. */
export const tabs = new BroadcastChannel('conch');

/** Returns the draft of a chat: by default, of the one on the screen. */
export function draftOf(chat = state.chat.id) {
  const draft = state.drafts.get(chat) ?? { chat, text: '', cards: [] };
  state.drafts.set(chat, draft);
  return draft;
}

/** Returns the draft that holds a card, unless it was taken off. @param {Card} card */
export const holder = card => [...state.drafts.values()].find(draft => draft.cards.includes(card));

/** Reports whether a reply is on its way in the chat on the screen. */
export const replying = () => state.chat.turns.at(-1)?.status === 'running';

/** Reports whether there is a message box on the screen. */
export const composable = () => state.phase === 'ready' && state.chat.status !== 'missing' && state.chat.status !== 'failed';

/** @param {Card} card */
export const underway = card => card.status === 'preparing' || card.status === 'uploading';

/** Reports whether a card can't be sent as it is. @param {Card} card */
export const stuck = card => !underway(card) && card.status !== 'ready';

/** Reports whether a draft has anything to send. @param {Draft} draft */
export const sendable = draft => /\S/.test(draft.text) || draft.cards.some(card => !stuck(card) && !draft.sending?.cards?.includes(card.key));

/**
 * Tells a screen reader. What is visible also shows for a while.
 * @param {string} text
 */
export function announce(text, { urgent = false, visible = false } = {}) {
  state.announcements = [...state.announcements.slice(-100), { text, urgent, visible }];
  changed('announcements');
}

/** An element that follows the state for as long as it is in the page. */
export class View extends HTMLElement {
  /** @type {Topic[]} */
  topics = [];
  #end = () => {};

  connectedCallback() {
    this.#end = watch(this.topics, () => this.render());
    this.render();
  }

  disconnectedCallback() {
    this.#end();
  }

  render() {}
}
