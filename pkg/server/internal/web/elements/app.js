import { go } from '../chats.js';
import { apple, h, region } from '../dom.js';
import { pickFiles } from '../intake.js';
import { openPalette } from '../deferred.js';
import { narrow, setSidebar } from '../layout.js';
import { NEW, View, state } from '../state.js';
import { blank, composer, iconButton, loading, logo, notice, shownDialog } from '../widgets.js';
import { Announcer } from './announcer.js';
import { Composer } from './composer.js';
import { DropOverlay } from './drop-overlay.js';
import { Sidebar } from './sidebar.js';
import { Welcome } from './welcome.js';

/** The whole page: the chat, or what stands in the way of it. */
export class App extends View {
  /** @type {View['topics']} */
  topics = ['session', 'chat', 'list', 'layout'];
  #screen = region(this);
  #announcer = new Announcer();
  #sidebar = new Sidebar();
  #overlay = new DropOverlay();
  #title = h('h1', { class: 'clip', dir: 'auto' });
  #opener = iconButton('sidebar', 'Show the chats', () => setSidebar(true));
  #tools = h('span', { class: 'tools' }, iconButton('search', 'Search', openPalette), iconButton('plus', 'New chat', () => go(NEW)));
  #banner = h('div', { class: 'banner', role: 'status' });
  #offline = region(this.#banner);
  #main = h('main', {},
    h('header', {}, this.#opener, this.#title, this.#tools),
    this.#banner,
    h('div', { class: 'greeting' }, logo(44), h('h2', {}, 'What are we looking at?')),
    h('conch-transcript'),
    new Composer(),
    new Welcome(),
  );
  #scrim = h('div', { class: 'scrim', onclick: () => setSidebar(false) });
  #wasOpen = state.sidebar;

  constructor() {
    super();
    addEventListener('keydown', event => this.#key(event));
    // After Back, a dialog would act on the wrong chat.
    addEventListener('popstate', () => shownDialog()?.close());
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (state.phase !== 'ready') return;
    const dialog = shownDialog();
    if (event.key === 'Escape' && !dialog && narrow.matches) setSidebar(false);
    if (!(apple ? event.metaKey : event.ctrlKey) || event.altKey) return;
    // On a keyboard without Latin letters, a shortcut goes by the key's place.
    const letter = /^[ -~]/.test(event.key) ? event.key : event.code.replace('Key', '');
    const key = `${event.shiftKey ? 'shift+' : ''}${letter.toLowerCase()}`;
    const action = { k: openPalette, u: pickFiles, 'shift+o': () => go(NEW) }[key];
    if (!action) return;
    event.preventDefault();
    if (!dialog) action();
    else if (key === 'k' && dialog.querySelector('conch-palette')) dialog.close();
  }

  render() {
    const { phase, offline, signInProblem, chat, sidebar } = state;
    const screen = () => (phase === 'ready' ? [this.#sidebar, this.#scrim, this.#main] : [h('main', { class: 'gate' }, gate())]);
    this.#screen(phase === 'ready' || [phase, offline, signInProblem?.message], () => [...screen(), this.#overlay, this.#announcer]);
    this.#offline(offline, () => [offline && notice('warning', 'Conch can’t be reached. Your draft is safe, and this page carries on when Conch is back.')]);

    // A dialog lies outside this element, and may show a file or the chats.
    if (phase !== 'ready') for (const dialog of document.querySelectorAll('dialog')) dialog.close();

    const title = chat.id === NEW || phase !== 'ready' ? '' : (chat.conversation?.title ?? '');
    if (this.#title.textContent !== (title || 'Conch')) this.#title.textContent = title || 'Conch';
    this.#title.classList.toggle('unseen', !title);
    document.title = title ? `${title} · Conch` : 'Conch';
    this.#main.classList.toggle('fresh', chat.id === NEW);
    this.#opener.hidden = this.#tools.hidden = sidebar;
    this.#scrim.hidden = this.#sidebar.hidden = !sidebar;
    this.#main.inert = sidebar && narrow.matches;

    // The button that was pressed is gone, so its counterpart takes the focus. A change of width leaves the typing alone.
    const typing = !this.#main.inert && composer()?.contains(document.activeElement);
    if (sidebar !== this.#wasOpen && !typing) (sidebar ? this.#sidebar.closer : this.#opener).focus();
    this.#wasOpen = sidebar;
  }
}

function gate() {
  const run = (/** @type {string} */ command, /** @type {string} */ rest) => h('p', {}, 'Run ', h('code', {}, command), rest);
  if (state.phase === 'signed-out') {
    return h('div', { class: 'blank' },
      logo(48),
      h('h1', {}, 'Sign in to Conch'),
      run('conch serve link', ' in a terminal, and open the link that it prints. Each link works once.'),
      state.signInProblem && notice('error', state.signInProblem.message),
    );
  }
  return state.offline ? blank('plug', 'Conch can’t be reached', run('conch serve', ' in a terminal. This page then carries on by itself.')) : loading();
}

customElements.define('conch-app', App);
