/** @import { Hit } from '../types.js' */
/** @import { Option } from './chooser.js' */
import { explain, failure, report } from '../api.js';
import { go, retryReply, search, stopReply } from '../chats.js';
import { h, shortcut } from '../dom.js';
import { pickFiles } from '../intake.js';
import { THEMES, setTheme } from '../layout.js';
import { NEW, replying, state } from '../state.js';
import { keys, openDialog } from '../widgets.js';
import { askDelete, askRename } from './ask.js';
import { Chooser, matches } from './chooser.js';
import { openModelPicker } from './model-picker.js';
import { openPromptView } from './prompt-view.js';
import { openSetup } from './setup.js';

/** Milliseconds without a key before the gateway is searched. */
const PAUSE = 80;
const RECENT_CHATS = 5;

/** @returns {Option[]} */
function commands() {
  const chat = state.chat.status === 'ready' && state.chat.conversation;
  /** @param {Option['glyph']} glyph @param {string} label @param {() => unknown} run @param {string} [combination] */
  const command = (glyph, label, run, combination) => ({ group: 'Commands', glyph, label, run, aside: [combination && keys(combination)] });
  return [
    command('plus', 'New chat', () => go(NEW), shortcut('O', true)),
    command('attach', 'Attach files', pickFiles, shortcut('U')),
    command('model', 'Choose a model', openModelPicker),
    command('eye', 'What the model gets', openPromptView),
    ...(chat ? [
      replying() ? command('stop', 'Stop the reply', stopReply) : command('retry', 'Retry the reply', retryReply),
      command('edit', 'Rename this chat', () => askRename(chat)),
      command('trash', 'Delete this chat', () => askDelete(chat)),
    ] : []),
    command('plug', 'Connect a model', openSetup),
    ...THEMES.filter(t => t !== state.theme).map(t => command(t, `Use the ${t} theme`, () => setTheme(t))),
  ];
}

/** @param {Hit} hit @returns {Option} */
const found = ({ chat, title, seq, name, snippet: { before, match, after } }) => ({
  group: 'In your chats',
  glyph: name ? 'attach' : 'chat',
  label: name && name !== title ? `${name} · ${title}` : title,
  detail: seq > 0 ? [before, h('mark', {}, match), after] : undefined,
  run: () => go(chat, { seq, words: name ? '' : match }).catch(report),
});

/** Commands, and search over chats and attachments. */
class Palette extends HTMLElement {
  #chooser = new Chooser('Search, or type a command', query => this.#find(query));
  #work = new AbortController();

  connectedCallback() {
    this.append(this.#chooser);
    this.#find('');
  }

  disconnectedCallback() {
    this.#work.abort();
  }

  /** @param {string} query */
  async #find(query) {
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    const options = commands().filter(command => matches(query, command.label));
    if (!query) {
      const recent = (state.list.items ?? []).slice(0, RECENT_CHATS);
      for (const chat of recent) options.push({ group: 'Recent chats', glyph: 'chat', label: chat.title, run: () => go(chat.id) });
      return this.#chooser.show(options, '');
    }
    this.#chooser.show(options, options.length > 0 ? '' : 'Searching…');
    await new Promise(resolve => setTimeout(resolve, PAUSE));
    try {
      options.push(...(await search(query, signal)).map(found));
      this.#chooser.show(options, options.length > 0 ? '' : `Nothing matches “${query}”.`);
    } catch (error) {
      if (!signal.aborted) this.#chooser.show(options, explain(failure(error)));
    }
  }
}

export const openPalette = () => openDialog(new Palette(), 'Search and commands', 'list');

customElements.define('conch-palette', Palette);
