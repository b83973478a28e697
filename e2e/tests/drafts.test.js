import assert from 'node:assert/strict';
import { eventually } from '../rig/browser.js';
import { file, lines } from '../rig/files.js';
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
  const body = JSON.stringify({ cards: [{ id, name: 'old.txt' }] });
  await gateway.fetch('drafts/new', { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body });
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

scenario('two tabs share drafts, chats, replies and deletions', async ({ tab, gateway, open }) => {
  const second = await open(gateway.origin);
  await second.input.waitFor();
  await tab.attach(file('shared.txt', 'shared'));
  await tab.input.fill('From the first tab');
  await second.holds('From the first tab');
  await second.ready(1);
  await second.input.press('Enter');
  await second.replied();
  await tab.holds('');
  await tab.counts(tab.cards, 0);

  await tab.page.getByRole('link', { name: 'From the first tab' }).click();
  await tab.replied();
  await tab.send('And again');
  await second.sees('And again', await second.replied(2));
  await second.command('Delete this chat');
  await second.button('Delete', second.dialog).click();
  await tab.sees('This chat is gone');
}, { failures: true });

scenario('an unsent paste passes to another tab when its own closes', async ({ tab, gateway, open }) => {
  await tab.breakUploads();
  await tab.paste(lines(30));
  await tab.sees('The upload failed', tab.card('Pasted text'));
  const second = await open(gateway.origin);
  await eventually(async () => assert.equal((await second.page.evaluate(() => navigator.locks.query())).pending.length, 1));
  assert.equal(await second.cards.count(), 0);
  await tab.page.close();
  await second.ready(1);
  assert.equal(gateway.stored().length, 1);
}, { failures: true });
