// The list of chats, and the chat on the screen with its stream of events.

/** @import { Chat, ChatEvent, Conversation, Hit, Sought, Tree, Turn } from './types.js' */
import { call, explain, failure, report, stream } from './api.js';
import { discard, load, save } from './drafts.js';
import { choiceOf } from './engines.js';
import { narrow, setSidebar } from './layout.js';
import { prune } from './stash.js';
import { NEW, address, announce, changed, draftOf, state, tabs } from './state.js';

const CHATS_A_PAGE = 50;
const TURNS_A_PAGE = 20;
const LARGEST_PAGE = 1000;
/** A browser lays a whole reply out again for each piece, so the longer it is, the more pieces are drawn at once. */
const DRAWN_A_MILLISECOND = 1000;
/** How much of a finished reply a screen reader is given unasked. */
const SPOKEN = 1000;

let listings = 0;

/** Reads the list again, or with more its next page. */
export async function loadList(more = false) {
  const { items = [], next } = state.list;
  // Each page is as long as all before it, so that a long scroll takes few.
  const limit = Math.min(Math.max(items.length, CHATS_A_PAGE), LARGEST_PAGE);
  const cursor = more ? `&cursor=${encodeURIComponent(next ?? '')}` : '';
  const listing = ++listings;
  try {
    const page = await call('GET', `conversations?limit=${limit}${cursor}`);
    if (listing !== listings) return;
    state.list = { items: [...(more ? items : []), ...page.conversations], next: page.next };
    const listed = state.list.items?.find(chat => chat.id === state.chat.id);
    if (listed && state.chat.conversation) state.chat.conversation.title = listed.title;
  } catch (error) {
    state.list = { ...state.list, problem: failure(error) };
  }
  changed('list');
}

export function listChanged() {
  loadList();
  tabs.postMessage({ list: true });
}

/** Shows a chat, at an event if one is given. @param {string} id @param {Sought} [sought] */
export function go(id, sought) {
  if (narrow.matches) setSidebar(false);
  if (id !== state.chat.id) history.pushState(null, '', address(id));
  return open(id, sought);
}

/** Shows the chat that the address names. */
export const route = () => open(location.hash.match(/^#\/chat\/([\w-]+)$/)?.[1] ?? NEW);

/** @param {string} id @param {Sought} [sought] */
async function open(id, sought) {
  if (id !== state.chat.id || state.chat.status !== 'ready') {
    const draft = draftOf(id);
    /** @type {Chat} */
    const chat = { id, status: id === NEW ? 'ready' : 'loading', turns: [] };
    state.chat = chat;
    state.planned = {};
    following.abort();
    changed('chat', 'draft', 'plan');
    try {
      await Promise.all([id !== NEW && loadTurns(chat), save().then(() => load(draft))]);
      chat.status = 'ready';
    } catch (error) {
      if (id !== NEW) Object.assign(chat, { status: failure(error).status === 404 ? 'missing' : 'failed', problem: failure(error) });
    }
    changed('chat');
    if (chat !== state.chat) return;
    follow();
  }
  const chat = state.chat;
  while (sought && chat.earlier && chat.turns[0].seq > sought.seq) await loadTurns(chat, 10 * TURNS_A_PAGE);
  chat.sought = sought;
  changed('chat');
}

/** @typedef {Omit<Turn, 'previous'> & {nodes: Tree[], previous?: SavedTurn}} SavedTurn */

/** @param {SavedTurn} turn @returns {Turn} */
const shownTurn = ({ nodes, previous, ...turn }) => ({ ...turn, version: 0, patches: [{ path: [], keep: 0, nodes }], previous: previous && shownTurn(previous) });

/** Loads the last turns, or those before the ones that are loaded. @param {Chat} chat */
export async function loadTurns(chat, limit = TURNS_A_PAGE) {
  const before = chat.earlier;
  /** @type {{conversation: Conversation, turns: SavedTurn[], earlier?: number}} */
  const page = await call('GET', `conversations/${chat.id}?limit=${limit}${before ? `&before=${before}` : ''}`);
  if (chat.earlier !== before) return;
  chat.turns = [...page.turns.map(shownTurn), ...chat.turns];
  chat.earlier = page.earlier;
  chat.conversation ??= page.conversation;
  changed('chat');
}

let following = new AbortController();

/**
 * Follows the chat on the screen from its last known event. A hidden tab lets
 * go, because a browser opens only six connections to a host for all its tabs.
 */
export async function follow() {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  const chat = state.chat;
  while (chat.conversation && chat.status === 'ready' && !document.hidden && !signal.aborted) {
    try {
      await stream(chat.id, chat.conversation.seq, signal, event => receive(chat, event));
    } catch (error) {
      if (signal.aborted || state.offline || state.phase !== 'ready') return;
      if (failure(error).status === 404) {
        chat.status = 'missing';
        forget(chat.id);
        loadList();
        return changed('chat');
      }
    }
    await new Promise(resolve => setTimeout(resolve, 500));
  }
}

let drawing = 0;

/** @param {Chat} chat @param {ChatEvent} event */
function receive(chat, event) {
  const { type, seq, text, attachments, engine, model, render } = event;
  const conversation = /** @type {Conversation} */ (chat.conversation);
  conversation.seq = seq;
  if (type === 'user.message') {
    chat.turns.push({ turn: event.turn, seq, text, attachments: attachments ?? [], reply: '', status: 'running', patches: [], version: 0 });
  }
  const turn = chat.turns.findLast(t => t.turn === event.turn);
  if (!turn) return;
  if (type === 'turn.started') {
    if (event.keeps) turn.previous = { ...turn, previous: undefined };
    if (event.edited) turn.text = text;
    // The message may be the one that waited in the draft.
    load(draftOf(chat.id)).catch(() => {});
    Object.assign(turn, { engine, model, attachments: attachments ?? turn.attachments, notices: [], status: 'running', error: undefined, reply: '', patches: [] });
    Object.assign(conversation, { engine, model });
  } else if (type === 'turn.notice') {
    (turn.notices ??= []).push({ kind: event.kind ?? '', text, attachments });
    announce(text);
  } else if (type === 'turn.ended') {
    Object.assign(turn, { reply: text, status: event.status, error: event.error });
    if (event.status === 'done') turn.previous = undefined;
    announceEnd(turn);
  }
  if (type === 'reply.delta') turn.thinking = (turn.thinking ?? '') + (event.thinking ?? '');
  else if (type !== 'turn.notice') Object.assign(turn, { thinking: event.thinking, toolCalls: event.toolCalls, usage: event.usage });
  if (render && render.path.length === 0 && render.keep === 0) turn.patches = [render];
  else if (render) turn.patches.push(render);
  turn.version++;
  if (type !== 'reply.delta') return changed('chat');
  turn.reply += text ?? '';
  drawing ||= setTimeout(() => {
    drawing = 0;
    changed('chat');
  }, turn.reply.length / DRAWN_A_MILLISECOND);
}

/** Says how a turn ended, if it has. @param {Turn} turn */
export function announceEnd({ status, reply, error }) {
  if (error) announce(`The reply failed. ${explain(error)}`, { urgent: true });
  else if (status !== 'running') announce(status === 'done' ? `Reply: ${reply.slice(0, SPOKEN)}` : 'The reply was stopped.');
}

export const stopReply = () => call('POST', `conversations/${state.chat.id}/stop`).catch(report);

/** Asks again for the last reply, from the model in the picker. */
export const retryReply = () => call('POST', `conversations/${state.chat.id}/retry`, { body: { ...choiceOf(), evenIfDone: true } }).catch(report);

/** @param {string} id @param {string} title */
export async function renameChat(id, title) {
  await call('PATCH', `conversations/${id}`, { body: { title } });
  showTitle(id, title);
  tabs.postMessage({ renamed: id, title });
}

/** Shows a chat's new title, also where the chat is too old for the first page of the list. @param {string} id @param {string} title */
export function showTitle(id, title) {
  state.list = { ...state.list, items: state.list.items?.map(chat => (chat.id === id ? { ...chat, title } : chat)) };
  if (state.chat.conversation?.id === id) state.chat.conversation.title = title;
  changed('list');
  loadList();
}

/** Drops all that the browser holds of a deleted chat. @param {string} id */
function forget(id) {
  discard(id);
  prune(id);
}

/** @param {string} id */
export async function deleteChat(id) {
  const shown = id === state.chat.id;
  if (shown) following.abort();
  await call('DELETE', `conversations/${id}`).catch(error => {
    follow();
    throw error;
  });
  forget(id);
  if (shown) go(NEW);
  announce('The chat is deleted.');
  listChanged();
}

/** @param {string} query @param {AbortSignal} signal @returns {Promise<Hit[]>} */
export const search = async (query, signal) => (await call('GET', `search?limit=30&perChat=3&q=${encodeURIComponent(query.toWellFormed())}`, { signal })).hits;
