// Lets the tabs of one browser tell each other what to read again.

/** @typedef {{list: true} | {draft: string}} News */

const channel = new BroadcastChannel('conch');

/** @param {News} news */
export const tellTabs = news => channel.postMessage(news);

/** @param {(news: News) => void} listener */
export const hearTabs = listener => channel.addEventListener('message', event => listener(event.data));
