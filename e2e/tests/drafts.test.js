import assert from 'node:assert/strict';
import { file, lines, png } from '../rig/files.js';
import { endless } from '../rig/gateway.js';
import { scenario } from '../rig/scenario.js';

scenario('text, cards and model survive an instant reload, chat by chat', async ({ tab, page }) => {
  await tab.send('First chat');
  await tab.replied();
  await tab.attach(file('reply.txt', 'a'));
  await tab.input.fill('Draft of a reply');
  await tab.button('New chat').click();
  await tab.holds('');
  await tab.pick('Mock, text only');
  await tab.attach(file('new.txt', 'b'));
  await tab.paste(lines(30));
  await tab.input.fill('Draft of a new chat');
  await page.reload();
  await tab.holds('Draft of a new chat');
  await tab.ready(2);
  await tab.sees('line 1', tab.card('Pasted text'));
  await tab.sees('Mock, text only', tab.composer);
  await page.getByRole('link', { name: 'First chat' }).click();
  await tab.holds('Draft of a reply');
  assert.deepEqual(await tab.cards.locator('.name').allTextContents(), ['reply.txt']);
});

scenario('a sent draft does not come back', async ({ tab, page, gateway }) => {
  await tab.attach(file('a.txt', 'a'));
  await tab.send('Sent');
  await tab.replied();
  await page.reload();
  await tab.replied();
  await tab.holds('');
  assert.equal(await tab.cards.count(), 0);
  const { text = '', cards = [] } = await gateway.get('drafts/new');
  assert.deepEqual([text, cards], ['', []]);
});

scenario('an upload that a reload cuts off starts again', async ({ tab, page, gateway }) => {
  await tab.throttle(20_000);
  await tab.drop(file('slow.txt', lines(200_000)));
  await tab.sees(/Uploading… [1-9]/, tab.card('slow.txt'));
  await page.reload();
  await tab.card('slow.txt').waitFor();
  await tab.throttle(-1);
  await tab.ready(1);
  assert.equal(gateway.stored().length, 1);
});

scenario('a card whose upload is gone says so', async ({ tab, page, gateway }) => {
  const id = gateway.command('store', 'add', file('old.txt', 'old')).trim();
  gateway.command('store', 'rm', id);
  await gateway.put('drafts/new', { cards: [{ id, name: 'old.txt' }] });
  await page.reload();
  await tab.sees('expired', tab.card('old.txt'));
});

scenario('a restart keeps the sign-in, the draft, and what was added while it was down', async ({ tab, page, gateway }) => {
  gateway.provider.reply = endless();
  await tab.pick('local-model');
  await tab.send('Go');
  await tab.sees('Line 1.', await tab.replied(1, 'running'));
  await tab.attach(file('before.txt', 'before'));
  await gateway.kill();
  await tab.sees('Conch can’t be reached');
  await tab.input.fill('Typed while down');
  await tab.paste(lines(30));
  await tab.sees('The upload failed', tab.card('Pasted text'));

  await gateway.run();
  await tab.counts(page.locator('.banner .notice'), 0);
  await tab.sees('Conch ended before the reply did', await tab.replied(1, 'interrupted'));
  await page.reload();
  await tab.holds('Typed while down');
  await tab.ready(2);
  await tab.pick('Mock');
  await tab.input.press('Enter');
  await tab.sees('Attachment before.txt', await tab.replied(2));
}, { connected: true, failures: true });

scenario('an upload that a restart cuts off starts again by itself, and the send goes', async ({ tab, gateway }) => {
  await tab.throttle(20_000);
  await tab.drop(file('slow.txt', lines(20_000)));
  await tab.sees(/Uploading… [1-9]/, tab.card('slow.txt'));
  await gateway.kill();
  await tab.throttle(-1);
  await tab.sees('Conch can’t be reached');
  await gateway.run();
  // A send is held back until the card has told of the cut.
  await tab.card('slow.txt').locator('.loss').waitFor();
  await tab.send('Read it');
  await tab.sees('Attachment slow.txt', await tab.replied());
}, { failures: true });

scenario('a new chat that is begun while the gateway is down survives a reload', async ({ tab, page, gateway }) => {
  await tab.send('First');
  await tab.replied();
  await page.reload();
  await tab.replied();
  await gateway.kill();
  await tab.button('New chat').click();
  await tab.input.fill('Typed while down');
  await page.goto('about:blank');
  await gateway.run();
  await page.goto(gateway.origin);
  await tab.holds('Typed while down');
}, { failures: true });

scenario('a screenshot for which there is no room survives a reload', async ({ tab, page }) => {
  await tab.attach(...Array.from({ length: 20 }, (_, i) => file(`${i}.txt`, 'x')));
  await tab.paste({ 'image/png': png(40, 30) });
  await tab.sees('at most 20 attachments', tab.card('Screenshot 1.png'));
  // A reader's turn comes when the browser has finished writing.
  await page.evaluate(() => new Promise(resolve => {
    indexedDB.open('conch').onsuccess = ({ target }) => (target.result.transaction('outbox').objectStore('outbox').count().onsuccess = () => resolve());
  }));
  await page.reload();
  await tab.card('Screenshot 1.png').waitFor();
});
