/** @import { Engine } from '../types.js' */
import { report } from '../api.js';
import { h, region } from '../dom.js';
import { MOCK, loadEngines } from '../engines.js';
import { sentence } from '../format.js';
import { View, state } from '../state.js';
import { button, dialogHead, loading, openDialog, scroller } from '../widgets.js';

/** Sets the names of variables, and what stands between backticks, as code. @param {string} text */
const withCode = text => text.split(/(`[^`]+`|\b[A-Z]+(?:_[A-Z]+)+\b)/).map((part, i) => (i % 2 ? h('code', {}, part.replaceAll('`', '')) : part));

/** @param {Engine} engine */
const entry = ({ title, ready, setup, problem }) =>
  h('li', {},
    h('div', {}, h('h3', {}, title), h('span', { class: `badge ${ready ? 'good' : ''}` }, ready ? 'Ready' : 'Not set up')),
    h('p', { class: 'muted' }, ...withCode(ready ? sentence(problem?.message ?? '') : setup)),
  );

/** Says of each engine whether it is ready, and how to make it so. */
class Setup extends View {
  /** @type {View['topics']} */
  topics = ['engines'];
  #body = scroller('Engines', { class: 'dialog-body' });
  #engines = region(this.#body);
  #result = h('p', { class: 'muted spacer', role: 'status' }, 'After setting a variable, start ', h('code', {}, 'conch serve'), ' again.');

  render() {
    if (!this.firstChild) {
      this.append(
        dialogHead(this, null, 'Connect a model', 'Keys stay in the environment. Conch never stores them.'),
        this.#body,
        h('div', { class: 'dialog-foot' }, this.#result, button('Check again', () => this.#check(), '', 'retry')),
      );
    }
    const engines = state.engines.filter(engine => engine.name !== MOCK);
    this.#engines(state.engines, () => [state.engines.length > 0 ? h('ul', { role: 'list' }, ...engines.map(entry)) : loading()]);
  }

  async #check() {
    const advice = [...this.#result.childNodes];
    this.#result.replaceChildren('Checking…');
    await loadEngines().catch(report);
    if (advice.length > 1) this.#result.replaceChildren(...advice);
  }
}

export const openSetup = () => openDialog(new Setup(), 'Connect a model', 'medium');

customElements.define('conch-setup', Setup);
