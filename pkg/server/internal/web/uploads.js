// Gets a card's bytes to the gateway: checked, scaled, uploaded, and taken up again
// when the tab that had them has gone.

/** @import { Card, Draft, SavedCard } from './types.js' */
import { explain, failure, upload } from './api.js';
import { edit, load, save, savedCard } from './drafts.js';
import { editsOf } from './edits.js';
import { size } from './format.js';
import { later } from './later.js';
import * as stash from './stash.js';
import { announce, changed, holder, state, underway, until, watch } from './state.js';

/** A browser opens six connections to a host; the rest are for the chat and the plan. */
const PARALLEL_UPLOADS = 3;
/** Milliseconds without progress after which an upload is shown as stalled. */
const STALL = 15_000;

const scaling = later(() => import('./scale.js'));

/** Tells this browser's cards from those whose bytes another one has. */
export const BROWSER = (localStorage['conch.browser'] ??= crypto.randomUUID());

/** @param {Draft} draft @param {Card} [newcomer] */
export const full = (draft, newcomer) =>
  draft.cards.filter(card => card !== newcomer && (card.status === 'ready' || underway(card)) && !draft.sending?.cards?.includes(card.key)).length >=
  state.info.limits.attachments;

export const noRoom = () => `A message holds at most ${state.info.limits.attachments} attachments.`;

/** @param {Blob} blob */
export async function digest(blob) {
  try {
    const hash = await crypto.subtle.digest('SHA-256', await blob.arrayBuffer());
    return btoa(String.fromCharCode(...new Uint8Array(hash)));
  } catch {
    return undefined;
  }
}

/** @param {Blob} blob */
const mayBePicture = blob => !blob.type || blob.type.startsWith('image/');

/** Says why the gateway would not take some bytes, if it wouldn't. @param {Blob} blob */
function refusalOf(blob) {
  const limit = state.info.limits.attachmentBytes;
  if (blob.size === 0) return 'This file is empty.';
  return blob.size > limit ? `Larger than the limit of ${size(limit)}. Attach a part of it, or zip it.` : '';
}

/** @param {Card} card @param {Omit<SavedCard, 'key'>} fields */
export function update(card, fields) {
  const draft = holder(card);
  if (draft) edit(draft, { change: [{ key: card.key, ...fields }] });
}

/** @param {Card} card @param {'failed' | 'refused'} status @param {string} problem */
function stop(card, status, problem) {
  card.work = undefined;
  update(card, { status, problem });
  announce(`${card.name}: ${problem}`, { urgent: true });
}

/** Keeps a card's bytes in the browser, unless they are a file that can't be sent. @param {Card} card */
export function safeguard(card) {
  const draft = holder(card);
  if (draft && card.blob && (card.pasted || !refusalOf(card.blob))) stash.keep(card.key, draft.chat, card.blob);
}

/** Checks, scales and uploads a card's bytes. It also retries. @param {Card} card */
export async function start(card) {
  const draft = holder(card);
  const original = card.blob;
  if (!draft) return;
  if (!original) return announce(`${card.name} was added in another window. Retry it there, or attach it again.`, { visible: true });
  card.work?.abort();
  safeguard(card);
  // Scaling may bring a picture under the limit.
  const scalable = original.size > 0 && original.type.startsWith('image/');
  if (refusalOf(original) && !scalable) return stop(card, 'refused', refusalOf(original));
  if (full(draft, card)) return stop(card, 'failed', noRoom());

  card.work = new AbortController();
  const { signal } = card.work;
  Object.assign(card, { cutOff: false, stalled: false, progress: undefined });
  if (!underway(card)) update(card, { status: 'uploading' });
  card.status = 'preparing';
  changed('draft');
  try {
    const blob = card.pasted ? original : await fit(card, original);
    signal.throwIfAborted();
    if (refusalOf(blob)) return stop(card, 'refused', refusalOf(blob));

    const hashing = card.source && !card.source.hash ? digest(original) : undefined;
    const attachment = await transmit(card, blob, signal);
    const hash = await hashing;
    // An edit of the paste has come since. The gateway's sweep removes this upload.
    if (signal.aborted && holder(card)) return;
    if (card.source && hash) card.source = { ...card.source, hash };
    Object.assign(card, { attachment, blob: undefined, work: undefined });
    // If the card has gone, this tells the gateway to delete the upload.
    edit(holder(card) ?? draft, { change: [{ key: card.key, id: attachment.id, name: attachment.name, data: savedCard(card).data }] });
    announce(`${card.name} is attached.`);
  } catch (error) {
    const readable = await (card.blob ?? original).slice(0, 1).arrayBuffer().then(() => true, () => false);
    if (signal.aborted) return;
    if (!readable) return stop(card, 'refused', 'The file has changed on disk, or is gone. Attach it again.');
    card.cutOff = [0, 401].includes(failure(error).status);
    stop(card, 'failed', `The upload failed. ${explain(failure(error))}`);
  }
}

/** Gives a picture its thumbnail, and scales it if it is large. It returns the bytes to upload. @param {Card} card @param {Blob} blob */
async function fit(card, blob) {
  const picture = !card.thumbnail && mayBePicture(blob) && (await (await scaling).fitPicture(blob, state.info));
  if (!picture) return blob;
  if (!holder(card)) URL.revokeObjectURL(picture.url);
  Object.assign(card, { thumbnail: picture.url, blob: picture.blob });
  if (picture.blob === blob) return blob;
  const name = picture.blob.type === blob.type ? card.name : card.name.replace(/(\.\w+)?$/, picture.blob.type === 'image/png' ? '.png' : '.jpg');
  if (card.source) card.source = { ...card.source, picture: picture.scaledFrom };
  update(card, { name, status: 'uploading', data: savedCard(card).data });
  safeguard(card);
  return picture.blob;
}

let uploads = 0;

/** @param {Card} card @param {Blob} blob @param {AbortSignal} signal */
async function transmit(card, blob, signal) {
  Object.assign(card, { status: 'uploading', progress: 0 });
  changed('draft');
  while (uploads >= PARALLEL_UPLOADS) await until(['draft'], () => uploads < PARALLEL_UPLOADS);
  uploads++;
  let timer = 0;
  const progress = (/** @type {number} */ share, stalled = false) => {
    Object.assign(card, { progress: share, stalled });
    changed('draft');
    clearTimeout(timer);
    if (!stalled) timer = setTimeout(() => progress(share, true), STALL);
  };
  try {
    signal.throwIfAborted();
    progress(0);
    return await upload(blob, { name: card.name, pasted: card.pasted, signal, progress });
  } finally {
    clearTimeout(timer);
    card.stalled = false;
    uploads--;
    changed('draft');
  }
}

/** Starts the uploads again that failed while the gateway was away. */
export const retryCutOff = () => state.drafts.forEach(draft => draft.cards.filter(card => card.cutOff && !card.id).forEach(start));

/** The cards whose lock this tab holds or waits for. @type {WeakSet<Card>} */
const claimed = new WeakSet();

/** Reports whether a card's bytes are needed no more. @param {Card} card */
function isDelivered(card) {
  const draft = holder(card);
  return !draft || (card.id && editsOf(draft.chat).length === 0);
}

/** Looks after a card's bytes until the gateway has them. One tab does so at a time. @param {Card} card */
function claim(card) {
  claimed.add(card);
  navigator.locks.request(card.key, async () => {
    if (!card.blob && !card.work) await takeOver(card);
    await until(['draft'], () => isDelivered(card));
    claimed.delete(card);
    stash.forget(card.key);
  });
}

/** Goes on with the upload of a tab that has gone. @param {Card} card */
async function takeOver(card) {
  const draft = holder(card);
  // That tab may have finished it.
  const [blob] = await Promise.all([stash.find(card.key), draft && save().then(() => load(draft)).catch(() => {})]);
  if (card.id || card.blob || card.work || !holder(card)) return;
  card.blob = blob;
  if (card.status === 'refused') changed('draft');
  else if (blob) start(card);
  else stop(card, 'refused', 'Its upload was cut off. Attach it again.');
}

/** @type {Card[]} */
let known = [];

watch(['draft'], () => {
  const cards = [...state.drafts.values()].flatMap(draft => draft.cards);
  for (const gone of known.filter(card => !cards.includes(card))) {
    gone.work?.abort();
    if (gone.thumbnail) URL.revokeObjectURL(gone.thumbnail);
  }
  known = cards;
  for (const card of cards) {
    // Another tab's upload of it may have been first.
    if (card.id) {
      card.work?.abort();
      card.blob = card.work = undefined;
    }
    card.elsewhere = !card.id && !card.blob && !card.work;
    if (!card.id && card.browser === BROWSER && !claimed.has(card)) claim(card);
  }
});
