// Saves drafts on the gateway, and reads them back.

/** @import { Card, Draft, SavedDraft } from './types.js' */
import { call, explain, failure } from './api.js';
import { announce, changed, state } from './state.js';
import { tellTabs } from './tabs.js';

/** Milliseconds without a key before typed text is saved. */
const PAUSE = 400;

/** @param {Draft} draft */
const backupKey = draft => `conch.draft.${draft.chat}`;

/** @param {Draft} draft */
const unsaved = draft => draft.saved < draft.edits;

/** Records a change to a draft, and saves it soon. @param {Draft} draft */
export function edited(draft) {
  draft.edits++;
  clearTimeout(draft.timer);
  draft.timer = setTimeout(() => save(draft), PAUSE);
  changed('draft');
}

/** @param {Draft} draft @returns {SavedDraft} */
const stored = draft => ({
  text: draft.text,
  cards: draft.cards.flatMap(({ id, key, name, source, noRedact }) => (id ? [{ id, name, data: { key, source, noRedact } }] : [])),
  data: draft.choice && { choice: draft.choice },
});

/** Saves a draft now, after any save that is under way. @param {Draft} draft */
export function save(draft) {
  clearTimeout(draft.timer);
  return (draft.saving = draft.saving.then(async () => {
    // Before the load a save would replace what is stored; after a send it would bring that draft back.
    if (!draft.loaded || !unsaved(draft) || draft.sending === 'posting') return;
    const edits = draft.edits;
    try {
      await call('PUT', `drafts/${draft.chat}`, { body: stored(draft) });
      draft.saved = edits;
      draft.unsavable = false;
      localStorage.removeItem(backupKey(draft));
      tellTabs({ draft: draft.chat });
    } catch (error) {
      backUp(draft);
      if (state.offline || state.phase !== 'ready' || draft.unsavable) return;
      draft.unsavable = true;
      announce(`The draft is not saved. ${explain(failure(error))}`, { urgent: true, visible: true });
    }
  }));
}

/**
 * Keeps unsaved edits in the browser. That takes no request, so it works while
 * the page is closing and while the gateway is down.
 * @param {Draft} draft
 */
export function backUp(draft) {
  if (!draft.loaded || !unsaved(draft)) return;
  try {
    localStorage.setItem(backupKey(draft), JSON.stringify({ time: Date.now(), draft: stored(draft) }));
  } catch {
    // The text is larger than the browser's storage; the gateway has the last save.
  }
}

/** Forgets the draft of a deleted chat. @param {Draft} draft */
export function discard(draft) {
  clearTimeout(draft.timer);
  draft.saved = draft.edits;
  localStorage.removeItem(backupKey(draft));
  state.drafts.delete(draft.chat);
}

/** Returns the saved draft, or the browser's backup where that is newer. @param {Draft} draft */
async function read(draft) {
  const path = `drafts/${draft.chat}`;
  /** @type {SavedDraft} */
  const saved = await call('GET', path);
  const backup = !draft.loaded && JSON.parse(localStorage.getItem(backupKey(draft)) ?? 'null');
  if (!backup) return saved;
  if (!saved.edited || backup.time > Date.parse(saved.edited)) await call('PUT', path, { body: backup.draft });
  localStorage.removeItem(backupKey(draft));
  return /** @type {SavedDraft} */ (await call('GET', path));
}

/**
 * Brings a draft up to date with the gateway. Edits made here and not yet saved
 * win over another tab's.
 * @param {Draft} draft
 */
export async function load(draft) {
  const edits = draft.edits;
  const saved = await read(draft);
  if (draft.loaded && (unsaved(draft) || draft.edits !== edits || draft.sending)) return;

  const cards = (saved.cards ?? []).map(({ id, name = '', data, attachment, expired }) => {
    /** @type {Card} */
    const card = draft.cards.find(c => c.id === id) ?? { key: data?.key ?? id, id, name, status: 'ready', pasted: attachment?.pasted ?? false };
    Object.assign(card, { attachment, source: data?.source, noRedact: data?.noRedact });
    if (expired) Object.assign(card, { status: 'expired', problem: 'This upload has expired. Attach it again.' });
    return card;
  });
  // The person may type or drop before the first answer arrives.
  const early = !draft.loaded && unsaved(draft);
  draft.text = (saved.text ?? '') + (early ? draft.text : '');
  draft.cards = [...cards, ...draft.cards.filter(card => !cards.includes(card) && (early || !card.id))];
  draft.choice = (early ? draft.choice : undefined) ?? saved.data?.choice;
  draft.loaded = true;
  if (early) edited(draft);
  changed('draft');
}
