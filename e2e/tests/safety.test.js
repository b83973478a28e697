import assert from 'node:assert/strict';
import { eventually } from '../rig/browser.js';
import { chart, file, input, pdf } from '../rig/files.js';
import { listen } from '../rig/gateway.js';
import { scenario } from '../rig/scenario.js';

// Whatever runs, or is stopped only by the policy, writes to the console, which fails a scenario.
const MARKUP = '<img src=x onerror=alert(1)>';

/** Fails if text has become an element that could run or load something. */
const inert = async page => assert.equal(await page.locator('body :is(script, iframe, object, embed, [onerror], [onload], img:not([src$="/conch.svg"]))').count(), 0);

scenario('cat.png and logo.svg show as source, in the app and at their own address', async ({ tab, page, gateway, open }) => {
  await tab.attach(input('cat.png'), input('logo.svg'));
  for (const name of ['cat.png', 'logo.svg']) {
    await tab.sees(/<(script|svg)/, (await tab.preview(name)).locator('.source'));
    await inert(page);
    await tab.dismiss();
  }
  for (const { id } of gateway.stored()) {
    const direct = await open(gateway.origin + (await gateway.get(`attachments/${id}/links`)).url);
    assert.deepEqual(await direct.page.evaluate(() => [document.contentType, document.scripts.length, origin]), ['text/plain', 0, 'null']);
    // The browser's own way of showing text runs into the policy.
    direct.complaints = direct.complaints.filter(line => line.startsWith('alert:'));
  }
});

scenario('markup in a name, a cell, a paste, a message and a title stays text', async ({ tab, page }) => {
  // The gateway cleans the name, so the card has it as it came only until the draft is saved.
  const release = await tab.hold(/\/api\/(attachments|drafts)/);
  await tab.drop(file(`${MARKUP}.csv`, `a,b\n${MARKUP},=1+1\n`));
  await tab.card(`${MARKUP}.csv`).waitFor();
  await inert(page);
  release();
  await tab.paste(`${MARKUP}\n`.repeat(30));
  await tab.ready(2);
  await tab.cards.first().locator('.opener').click();
  await tab.dialog.getByRole('cell', { name: MARKUP }).waitFor();
  await inert(page);
  await tab.dismiss();
  await tab.command('What the model gets');
  await tab.sees(MARKUP, tab.dialog.locator('pre'));
  await inert(page);
  await tab.dismiss();
  await tab.send(MARKUP);
  await tab.replied();
  await page.getByRole('link', { name: MARKUP }).waitFor();
  await page.keyboard.press('Control+k');
  await page.keyboard.type('onerror');
  await tab.sees('In your chats', tab.dialog);
  await inert(page);
});

scenario('a reply’s HTML, script links and remote pictures do nothing', async ({ tab, page, gateway, t }) => {
  const fetched = [];
  const remote = await listen((request, response) => response.end(String(fetched.push(request.url))));
  t.after(remote.close);
  gateway.provider.reply = [
    '<script>alert(1)</script>', MARKUP, '[click](javascript:alert(1))', '[again](JaVaScRiPt&#58;alert(1))', '[data](data:text/html,hello)',
    `![a chart](${remote.origin}/leak.png)`, `<img src="${remote.origin}/tag.png">`, `[fine](${remote.origin}/fine)`,
  ].join('\n\n');
  await tab.pick('local-model');
  await tab.send('Go');
  const prose = (await tab.replied()).locator('.prose');
  await tab.sees('<script>alert(1)</script>', prose);
  await prose.getByText('click').click();
  await inert(page);
  const links = await prose.locator('[href]').evaluateAll(all => all.map(a => [a.href, a.rel]));
  assert.deepEqual(links, ['leak.png', 'fine'].map(name => [`${remote.origin}/${name}`, 'noopener noreferrer']));
  assert.deepEqual(fetched, []);
}, { connected: true });

scenario('a page on another loopback port can’t upload, read or frame anything', async ({ tab, gateway, context, t }) => {
  await tab.attach(file('secret.txt', 'secret'), file('chart.png', chart()), file('report.pdf', pdf('Secret')));
  const links = Object.fromEntries(await Promise.all(gateway.stored().map(async ({ id, name }) =>
    [name, gateway.origin + (await gateway.get(`attachments/${id}/links`)).url])));
  const neighbour = await listen((_, response) => response.setHeader('Content-Type', 'text/html').end('<!doctype html><title>Neighbour</title><body>'));
  t.after(neighbour.close);
  const page = await context.newPage();
  await page.goto(neighbour.origin);

  // It is even handed the token and the signed addresses, which it could not know.
  const outcome = await page.evaluate(async ({ origin, token, links }) => {
    const read = (url, options) => fetch(url, options).then(response => response.text(), () => '');
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/octet-stream' };
    const load = (tag, src) => new Promise(resolve => {
      document.body.append(Object.assign(document.createElement(tag), { src, onload: () => resolve(true), onerror: () => resolve(false) }));
    });
    await Promise.all([origin, ...Object.values(links)].map(url => load('iframe', url)));
    return {
      storage: localStorage.length + document.cookie.length,
      picture: await load('img', links['chart.png']),
      read: (await Promise.all([
        read(`${origin}/api/attachments`, { method: 'POST', body: 'x', mode: 'no-cors' }),
        read(`${origin}/api/attachments`, { method: 'POST', body: 'x', headers }),
        read(`${origin}/api/conversations`, { headers }),
        read(links['secret.txt']),
      ])).join(''),
    };
  }, { origin: gateway.origin, token: gateway.token, links });
  assert.deepEqual(outcome, { storage: 0, picture: false, read: '' });
  assert.equal(gateway.stored().length, 3);
  await eventually(async () => {
    const frames = await Promise.all(page.mainFrame().childFrames().map(frame => frame.evaluate(() => location.protocol)));
    assert.deepEqual(frames, Array(4).fill('chrome-error:'));
  });
});
