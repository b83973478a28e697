/** @import { Attached, Attachment, Contents, Marks, Message, Preview, Section } from '../types.js' */
import { call, explain, failure, links, report } from '../api.js';
import { download, fill, h } from '../dom.js';
import { describe } from '../format.js';
import { blank, button, dialogHead, face, iconButton, loading, openDialog, scroller } from '../widgets.js';
import { Given } from './given.js';
import { picture, player } from './media.js';
import { Reader } from './reader.js';
import { Sections } from './sections.js';

/**
 * @typedef {{file?: string, place?: string, offset?: number}} Position
 *
 * @typedef {object} Setting
 * @property {(place?: string) => Partial<Message>} message The message that holds the attachment, perhaps with another place picked.
 * @property {number} [turn] Its number, if it was sent.
 * @property {(place: string) => void} [pick] Only while it is not.
 * @property {boolean} [noRedact]
 * @property {Attached} [planned] What its card says.
 * @property {Position} [at]
 */

const END = Number.MAX_SAFE_INTEGER;
const wide = matchMedia('(min-width: 44.01rem)');

/** Shows one attachment in the way that suits it, with what the model gets of it. */
class PreviewView extends HTMLElement {
  #body = scroller('Preview', { class: 'dialog-body', autofocus: true });
  #switch = button('', () => this.#toggle(), 'small');
  #side = h('details', { class: 'side', hidden: true });
  #foot = h('div', { class: 'dialog-foot' });
  #given;
  #attachment;
  #setting;
  /** How the text is read. The contents may correct it. */
  #reading;
  /** @type {Position} */
  #at;
  /** A PDF shows in the browser's viewer. */
  #asPages;
  /** A table or a document shows as its lines. */
  #asText = false;
  /** @type {Contents | undefined} */
  #contents;
  /** @type {Sections | undefined} */
  #sections;
  /** @type {Reader | undefined} */
  #reader;
  #work = new AbortController();
  #surveys = 0;

  /** @param {Attachment} attachment @param {Setting} setting */
  constructor(attachment, setting) {
    super();
    const { pick, noRedact = false, planned, at } = setting;
    this.#attachment = attachment;
    this.#setting = setting;
    this.#reading = { noRedact, converted: false };
    const { match, coverage, place, status } = planned ?? {};
    this.#at = at ?? { place: attachment.family === 'archive' ? undefined : match };
    // Only the text can be marked.
    this.#asPages = attachment.family === 'pdf' && navigator.pdfViewerEnabled && (status === 'picture' || (!coverage && !place && !at));
    this.#given = new Given(pick && (typed => this.#try(typed)));
    this.#switch.hidden = true;
    this.append(
      dialogHead(this, face(attachment.family), attachment.name, describe(attachment), this.#switch, iconButton('download', 'Download', () => this.#download())),
      this.#given,
      h('div', { class: 'panes' }, this.#side, h('div', { class: 'pane' }, this.#body, this.#foot)),
    );
    this.#show();
    this.#survey().catch(error => this.#given.fail(error));
  }

  disconnectedCallback() {
    this.#work.abort();
  }

  /** The address is fetched at the click, because it is short-lived. */
  #download() {
    links(this.#attachment.id).then(fresh => download(fresh.download, this.#attachment.name), report);
  }

  /** @param {string} why */
  #none(why) {
    this.#body.replaceChildren(blank(this.#attachment.family, 'No preview', why, button('Download', () => this.#download(), 'primary', 'download')));
  }

  /** @param {string} other names the view that is not showing, if there is one */
  #offer(other) {
    this.#switch.hidden = !other;
    this.#switch.textContent = other;
  }

  #toggle() {
    if (this.#attachment.family === 'pdf') this.#asPages = !this.#asPages;
    else this.#asText = !this.#asText;
    this.#show();
  }

  /** Gives the card a typed place once the gateway has taken it, unless a later pick came first. @param {string} place */
  async #try(place) {
    const survey = this.#surveys + 1;
    await this.#survey(place);
    if (survey === this.#surveys) this.#setting.pick?.(place);
  }

  /** Asks what is sent, perhaps with another place picked. @param {string} [place] */
  async #survey(place) {
    const survey = ++this.#surveys;
    const { message, turn = 0 } = this.#setting;
    /** @type {Contents} */
    const contents = await call('POST', `attachments/${this.#attachment.id}/contents?turn=${turn}`, { body: message(place) });
    if (survey !== this.#surveys || !this.isConnected) return;
    this.#contents = contents;
    this.#given.update(contents);
    this.#list(contents);
    const reading = { noRedact: Boolean(contents.attachment.noRedact), converted: Boolean(contents.converted) };
    const differs = JSON.stringify(reading) !== JSON.stringify(this.#reading);
    this.#reading = reading;
    const first = contents.unit === 'file' && !this.#at.file && this.#firstFile(contents);
    if (first) this.#go({ file: first.file });
    else if (differs && this.#attachment.family !== 'picture') this.#show();
    else this.#mark();
  }

  /** @param {Contents} contents */
  #firstFile({ sections = [], attachment }) {
    return sections.find(({ file }) => file && file === attachment.match) ?? sections.find(({ file, spans }) => file && spans) ?? sections.find(({ file }) => file);
  }

  /** @param {Contents} contents */
  #list(contents) {
    const { unit, sections = [] } = contents;
    if (this.#sections) return this.#sections.update(contents);
    if (sections.length < (unit === 'page' ? 2 : 1)) return;
    const { pick } = this.#setting;
    // A tick can't be wrong, so the card takes it at once.
    const tick = pick && ((/** @type {string} */ place) => {
      pick(place);
      this.#survey(place).catch(error => this.#given.fail(error));
    });
    this.#sections = new Sections(contents, section => this.#open(section), tick);
    const title = unit && unit !== 'line' ? `${unit[0].toUpperCase()}${unit.slice(1)}s` : 'Contents';
    this.#side.append(h('summary', {}, title, pick && h('span', { class: 'muted' }, 'Tick to send only those')), this.#sections);
    Object.assign(this.#side, { hidden: false, open: wide.matches || unit === 'file' || unit === 'sheet' });
  }

  /** @param {Section} section */
  #open({ file, place, offset }) {
    if (file) this.#go({ file });
    else this.#go(this.#contents?.unit === 'page' ? { place } : { offset });
  }

  /** @param {Position} at */
  #go(at) {
    this.#at = at;
    this.#show();
  }

  /** @returns {Marks | undefined} Those of the text on the screen. */
  #marks() {
    const { file } = this.#at;
    return file ? this.#contents?.sections?.find(section => section.file === file) : this.#contents;
  }

  #mark() {
    const { size = 0, spans = [] } = this.#marks() ?? {};
    const { coverage, place } = this.#contents?.attachment ?? {};
    const partial = Boolean(coverage || place);
    const reader = this.#reader;
    reader?.mark(partial ? spans : undefined);

    const { file, place: sought, offset } = this.#at;
    if (file) this.#sections?.point(section => section.file === file);
    else if (offset !== undefined) this.#sections?.point(section => !section.file && section.sent !== undefined && (section.offset ?? 0) <= offset);
    else this.#sections?.point(section => Boolean(sought) && section.place === sought);

    const go = (/** @type {number} */ to) => this.#go({ file, offset: to });
    const next = () => go((spans.find(span => span.start >= (reader?.seenUntil() ?? 0)) ?? spans[0]).start);
    const long = size > 4000;
    fill(this.#foot, !reader || !(long || partial || file) ? [] : [
      file && h('strong', { class: 'clip', dir: 'auto' }, file),
      partial && h('span', { class: `key ${spans.length > 0 ? 'sent' : ''}` }, spans.length > 0 ? 'Included' : 'Not included'),
      h('span', { class: 'spacer' }),
      long && partial && spans.length > 0 && button('Next included', next, 'small'),
      long && button('Start', () => go(0), 'small quiet'),
      long && button('End', () => go(END), 'small quiet'),
    ]);
  }

  async #show() {
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    // What has the focus is about to go.
    if (this.#foot.contains(document.activeElement)) this.#body.focus();
    this.#reader = undefined;
    this.#body.replaceChildren(loading());
    try {
      const { id, name, kind, family } = this.#attachment;
      const media = kind === 'text' ? undefined : await links(id);
      signal.throwIfAborted();
      const refuse = (/** @type {string} */ why) => void (signal.aborted || this.#none(why));
      if (family === 'pdf' && navigator.pdfViewerEnabled) this.#offer(this.#asPages ? 'Show text' : 'Show pages');

      if (media?.view === 'image' || media?.thumbnail) this.#body.replaceChildren(picture(this.#attachment, media, refuse));
      else if (media?.view === 'audio' || media?.view === 'video') this.#body.replaceChildren(player(this.#attachment, media, refuse));
      else if (media?.view === 'pdf' && this.#asPages) this.#body.replaceChildren(h('iframe', { src: `${media.url}#navpanes=0&page=${this.#page()}`, title: name }));
      else return await this.#read(signal);
      this.#mark();
    } catch (error) {
      if (!signal.aborted) this.#body.replaceChildren(blank('alert', 'The preview failed', explain(failure(error)), button('Try again', () => this.#show())));
    }
  }

  #page() {
    const { place, offset = 0 } = this.#at;
    return parseInt(place ?? this.#contents?.sections?.findLast(section => section.sent && (section.offset ?? 0) <= offset)?.place ?? '') || 1;
  }

  /** @param {AbortSignal} signal */
  async #read(signal) {
    const { file = '', place, offset } = this.#at;
    const { noRedact, converted } = this.#reading;
    const common = { file, noRedact: String(noRedact), converted: String(converted), ...(this.#asText && { as: 'text' }) };
    /** @type {(where: Record<string, string>) => Promise<Preview>} */
    const fetch = where => call('GET', `attachments/${this.#attachment.id}/preview?${new URLSearchParams({ ...common, ...where })}`, { signal });
    const page = await fetch(place ? { place } : { cursor: String(offset ?? 0) });
    const isPDF = this.#attachment.family === 'pdf';
    // A scanned page has no text to show, but the viewer has the page.
    if (isPDF && navigator.pdfViewerEnabled && place && page.sought === undefined) return this.#toggle();
    if (page.type === 'none') return this.#none(page.note ?? '');
    if (!isPDF && !this.#asText) this.#offer(page.type === 'text' ? '' : 'Show text');
    else if (!isPDF) this.#offer(page.extracted && this.#attachment.family !== 'sheet' ? 'Show formatted' : 'Show table');

    const reader = new Reader(this.#body, page, cursor => fetch({ cursor }));
    this.#reader = reader;
    this.#body.replaceChildren(reader);
    this.#body.scrollTo(0, 0);
    const target = page.sought ?? offset ?? 0;
    this.#at = { ...this.#at, offset: target };
    this.#mark();
    if (target || page.sought === 0) reader.reveal(target)?.classList.toggle('sought', page.sought !== undefined);
    await reader.follow(page);
  }
}

/** @param {Attachment} attachment @param {Setting} setting */
export const openPreview = (attachment, setting) => openDialog(new PreviewView(attachment, setting), attachment.name, 'large');

customElements.define('conch-preview', PreviewView);
