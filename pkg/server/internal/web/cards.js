// Adds cards to a draft, changes them and takes them off.

/** @import { Attached, Attachment, Card, Draft } from './types.js' */
import { painted } from './dom.js';
import { edit, savedCard } from './drafts.js';
import { count } from './format.js';
import { announce, draftOf, holder, state, stuck } from './state.js';
import { BROWSER, digest, full, noRoom, start } from './uploads.js';

/** How many files of one drop get a card that says there was no room for them. */
const OVERFLOW_CARDS = 5;
/** How much of a paste its card may show. */
export const EXCERPT_LENGTH = 400;

/** Code units of a paste that are encoded at once. */
const SLICE = 500_000;

/** Puts a card into a draft, in place of one with its key. @param {Draft} draft @param {Card} card */
function put(draft, card) {
  card.own = true;
  if (!draft.cards.includes(card)) draft.cards.push(card);
  edit(draft, { add: [savedCard(card)] });
  return card;
}

/** @param {Pick<Card, 'name'> & Partial<Card>} fields @returns {Card} */
const newCard = fields => ({ key: crypto.randomUUID(), status: 'preparing', pasted: false, browser: BROWSER, ...fields });

/** Returns the number after the highest that follows stem in this chat's names. @param {string} stem */
function nextNumber(stem) {
  const named = [...draftOf().cards, ...state.chat.turns.flatMap(turn => turn.attachments)];
  return 1 + Math.max(0, ...named.map(({ name }) => (name.startsWith(stem) ? parseInt(name.slice(stem.length)) || 1 : 0)));
}

/**
 * Returns the card that holds this very file. Only a file of the same name and
 * size is read for it.
 * @param {Card[]} namesakes
 * @param {File} file
 */
async function twinAmong(namesakes, file) {
  const hash = await digest(file);
  for (const card of namesakes) {
    if (hash && hash === (card.source?.hash ?? (card.blob && (await digest(card.blob))))) return card;
  }
}

/** Adds a card for each file, and starts its upload. @param {File[]} files */
export async function addFiles(files) {
  const draft = draftOf();
  let overflow = 0;
  for (const file of files) {
    const namesakes = draft.cards.filter(card => card.source?.name === file.name && card.source.size === file.size);
    // A refused file may be far too large to read.
    const twin = namesakes.find(card => card.status === 'refused') ?? (namesakes.length > 0 && (await twinAmong(namesakes, file)));
    if (twin && !stuck(twin)) {
      announce(`${file.name} is already attached.`, { visible: true });
      continue;
    }
    if (twin) remove(twin);
    if (full(draft)) overflow++;
    if (full(draft) && overflow > OVERFLOW_CARDS) continue;
    start(put(draft, newCard({ name: file.name, blob: file, source: { name: file.name, size: file.size } })));
  }
  if (overflow > OVERFLOW_CARDS) {
    announce(`${noRoom()} ${count(overflow - OVERFLOW_CARDS, 'more file')} got no card. To send them all, zip them.`, { urgent: true, visible: true });
  }
}

/** Adds a picture that came from the clipboard with no name of its own. @param {File} file */
export function addScreenshot(file) {
  const name = `Screenshot ${nextNumber('Screenshot ')}${file.name.slice(file.name.lastIndexOf('.'))}`;
  start(put(draftOf(), newCard({ name, blob: file })));
}

/** @param {string} name */
export function refuseFolder(name) {
  const problem = 'A folder can’t be attached. Drop the files in it, or zip it and drop that.';
  put(draftOf(), newCard({ name, folder: true, status: 'refused', problem }));
  announce(`${name}: ${problem}`, { urgent: true });
}

/** Folds text into a card. @param {string} text */
export function addPaste(text) {
  const n = nextNumber('Pasted text');
  return setText(draftOf(), newCard({ name: n > 1 ? `Pasted text ${n}` : 'Pasted text', pasted: true }), text);
}

/**
 * Gives a paste's card its text, in place of any that it had. A card that has left the draft comes back.
 * @param {Draft} draft
 * @param {Card} card
 * @param {string} text
 */
export async function setText(draft, card, text) {
  card.work?.abort();
  const work = new AbortController();
  const excerpt = text.slice(0, EXCERPT_LENGTH);
  put(draft, Object.assign(card, { id: undefined, status: 'preparing', problem: undefined, progress: undefined, place: undefined, browser: BROWSER, excerpt, work }));
  const blob = await encode(text);
  if (work.signal.aborted) return;
  card.blob = blob;
  await start(card);
}

/** Turns text into bytes, a slice a frame: megabytes at once would hold the card back. @param {string} text */
async function encode(text) {
  const slices = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    if (text.length > SLICE) await painted();
    end = start + SLICE;
    // The halves of a character stay together.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    slices.push(new Blob([text.slice(start, end)]));
  }
  return new Blob(slices, { type: 'text/plain' });
}

/** Adds an attachment that an earlier message holds. Its keys are masked again. @param {Attachment & Pick<Attached, 'place'>} attachment */
export function addAgain(attachment) {
  const draft = draftOf();
  const { id, name, pasted, place } = attachment;
  if (draft.cards.some(card => card.id === id)) return;
  if (full(draft)) return announce(noRoom(), { urgent: true, visible: true });
  put(draft, newCard({ key: id, id, name, pasted, place, status: 'ready', attachment }));
  announce(`${name} is attached again.`);
}

/** Takes a card off. The gateway deletes its upload. @param {Card} card */
export function remove(card) {
  const draft = holder(card);
  if (draft) edit(draft, { remove: [card.key] });
}
