// Signs in, and keeps the state in step with the gateway and with other tabs.

import { TOKEN, call, failure } from './api.js';
import { address, follow, loadList, route } from './chats.js';
import { backUp, load, save } from './drafts.js';
import { loadEngines } from './engines.js';
import { keepPlanning } from './planning.js';
import { announce, changed, draftOf, state, watch } from './state.js';
import { hearTabs } from './tabs.js';

/** Milliseconds between tries at a gateway that is down. */
const PROBE = 1000;

/** For a refresh whose failure the state already shows, as offline or signed out. */
const quietly = () => {};

const signInCode = () => new URLSearchParams(location.hash.slice(1)).get('code');

async function signIn() {
  const code = signInCode();
  if (code) {
    history.replaceState(null, '', address(state.chat.id));
    try {
      localStorage.setItem(TOKEN, (await call('POST', 'sign-in', { body: { code } })).token);
    } catch (error) {
      state.signInProblem = failure(error);
    }
  }
  state.phase = localStorage.getItem(TOKEN) ? 'starting' : 'signed-out';
  changed('session');
  if (state.phase === 'starting') await connect();
}

let connecting = false;

/** Tries the gateway until it answers, and then catches up. */
async function connect() {
  if (connecting) return;
  connecting = true;
  while (state.phase !== 'signed-out') {
    try {
      state.info = await call('GET', 'info');
      if (state.offline) announce('Conch is back.');
      Object.assign(state, { phase: 'ready', offline: false, signInProblem: undefined });
      changed('session');
      loadEngines().catch(quietly);
      for (const draft of state.drafts.values()) if (draft.loaded) save(draft);
      catchUp();
      break;
    } catch {
      await new Promise(resolve => setTimeout(resolve, PROBE));
    }
  }
  connecting = false;
}

function catchUp() {
  loadList();
  if (state.chat.status !== 'ready') return void route();
  load(draftOf()).catch(quietly);
  follow();
}

const backUpAll = () => state.drafts.forEach(backUp);

export function start() {
  const ready = () => state.phase === 'ready';
  keepPlanning();
  watch(['session'], () => state.offline && connect());
  addEventListener('hashchange', () => (signInCode() ? signIn() : ready() && route()));
  addEventListener('storage', event => event.key === TOKEN && !ready() && signIn());
  addEventListener('pagehide', backUpAll);
  document.addEventListener('visibilitychange', () => {
    if (!ready()) return;
    if (!document.hidden) return catchUp();
    backUpAll();
    follow();
  });
  hearTabs(news => {
    if (!ready()) return;
    if ('list' in news) loadList();
    else if (news.draft === state.chat.id) load(draftOf()).catch(quietly);
  });
  signIn();
}
