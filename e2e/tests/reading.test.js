// What the model reads: cards that follow the words, marks, picks and places.

import assert from 'node:assert/strict';
import { eventually } from '../rig/browser.js';
import { file, lines, odt, project, report, workbook } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

const lastPrompt = gateway => JSON.parse(gateway.provider.requests.at(-1)).messages.at(-1).content;
const extentOf = (tab, name) => tab.card(name).locator('.extent');
const box = (tab, name) => tab.dialog.getByRole('checkbox', { name: `Pick ${name}`, exact: true });

/** Waits until an element shows inside the preview without scrolling. */
const inView = element => eventually(async () => assert.ok(await element.evaluate(shown => {
  const [inner, outer] = [shown, shown.closest('.dialog-body')].map(each => each.getBoundingClientRect());
  return inner.top >= outer.top && inner.top < outer.bottom;
})));

scenario('a long PDF’s card follows the words, its preview marks them, and a reply leads to the page', async ({ tab, page, gateway }) => {
  await tab.attach(file('report.pdf', report(120, 77)));
  await tab.pick('local-model');
  await tab.sees('120 pages', extentOf(tab, 'report.pdf'));
  await tab.input.fill('When was the lighthouse lens replaced?');
  await tab.sees(/120 pages.*: best match at 77/, extentOf(tab, 'report.pdf'));

  const dialog = await tab.preview('report.pdf');
  await inView(dialog.locator('.sent').getByText('The lighthouse lens was replaced'));
  await dialog.getByRole('button', { name: /^Page 1\D.*(Included|In part)$/ }).click();
  await inView(dialog.locator('.sent').getByText('Section 1:'));
  await box(tab, 'Page 77').check();
  await box(tab, 'Page 78').check();
  await tab.sees('Pages 77-78 of 120', dialog);
  assert.ok(await dialog.locator('.side').evaluate(side => side.scrollTop > 1000), 'a tick scrolled the list back');
  const field = dialog.getByRole('textbox', { name: 'Send only pages' });
  await field.fill('500');
  await field.press('Enter');
  await tab.sees('its last page is 120', dialog);
  await field.fill('3, 77');
  await field.press('Enter');
  await eventually(async () => assert.deepEqual([await box(tab, 'Page 3').isChecked(), await box(tab, 'Page 78').isChecked()], [true, false]));
  await tab.dismiss();
  await tab.sees('Picked: Pages 3, 77 of 120', tab.composer);

  gateway.provider.reply = 'In March (report.pdf#77), not at example.com:8080.';
  await tab.input.press('Enter');
  await tab.replied();
  assert.deepEqual(lastPrompt(gateway).match(/--- Page \d+/g), ['--- Page 3', '--- Page 77']);
  await page.reload();
  const turn = await tab.replied();
  assert.equal(await turn.locator('.place').count(), 1);
  await tab.button('report.pdf#77', turn).click();
  await inView(dialog.locator('.sent').getByText('The lighthouse lens was replaced'));
  assert.equal(await dialog.getByRole('checkbox').count(), 0);
  await tab.button('Show pages').click();
  await dialog.locator('iframe[src$="page=77"]').waitFor();
}, { connected: true, failures: true });

scenario('a workbook shows as tables, and a sheet can be picked and given back', async ({ tab }) => {
  await tab.attach(file('orders.xlsx', workbook(8000)));
  await tab.sees(/of 8,004 rows: Orders 1-/, extentOf(tab, 'orders.xlsx'));
  const dialog = await tab.preview('orders.xlsx');
  await dialog.locator('tr.sent').getByRole('cell', { name: 'Customer 7', exact: true }).waitFor();
  await dialog.getByRole('button', { name: /^Rates/ }).click();
  await tab.sees('Currency', dialog.locator('thead'));
  await box(tab, 'Rates').check();
  await tab.sees('Sheet Rates', dialog);
  await tab.button('Undo the pick').click();
  await tab.sees('of 8,004 rows', dialog);
  assert.equal(await box(tab, 'Rates').isChecked(), false);
});

scenario('an archive shows as a tree, a folder can be picked, and a reply leads to a line', async ({ tab, gateway }) => {
  await tab.attach(file('harbour.zip', project()));
  await tab.pick('local-model');
  await tab.input.fill('Who calls lightTheLighthouse?');
  await tab.sees(/of 202 files.*: harbour\/cmd\/main.go/, extentOf(tab, 'harbour.zip'));
  const dialog = await tab.preview('harbour.zip');
  assert.ok(await box(tab, 'harbour/.env').isDisabled());
  await box(tab, 'harbour/cmd').check();
  await box(tab, 'harbour/README.md').check();
  await tab.sees('2 files', dialog.locator('conch-given'));
  await tab.dismiss();
  gateway.provider.reply = 'See `main.go:120`.';
  await tab.input.press('Enter');
  await tab.button('main.go:120', await tab.replied()).click();
  assert.deepEqual(lastPrompt(gateway).match(/(?<=name="harbour.zip\/)[^"]+/g), ['harbour/README.md', 'harbour/cmd/main.go']);
  await inView(dialog.locator('.sought[data-line="120"]').filter({ hasText: 'lightTheLighthouse' }));
}, { connected: true });

scenario('a document shows as formatted text, or as its lines', async ({ tab }) => {
  await tab.attach(file('minutes.odt', odt('Present.</text:p><text:h text:outline-level="1">Decisions</text:h><text:p>It stays open.')));
  const dialog = await tab.preview('minutes.odt');
  await dialog.getByRole('heading', { name: 'Decisions' }).waitFor();
  await tab.button('Show text').click();
  await tab.sees('# Decisions', dialog.locator('.source'));
});

scenario('a long log’s end can be reached, and read upwards', async ({ tab }) => {
  await tab.attach(file('long.log', lines(200_000)));
  const dialog = await tab.preview('long.log');
  await tab.button('End').click();
  await inView(dialog.locator('[data-line="200000"]'));
  await dialog.locator('.dialog-body').evaluate(body => (body.scrollTop = 0));
  await dialog.locator('[data-line="199001"]').waitFor({ state: 'attached' });
});

scenario('tool calls, thinking and usage are folded beside the reply, also after a reload', async ({ tab, page, gateway }) => {
  const headers = { 'Content-Type': 'application/octet-stream', 'X-Conch-Name': 'sums.csv' };
  const { attachment } = await (await gateway.fetch('attachments', { method: 'POST', headers, body: 'item,price\nrope,12\n' })).json();
  const conversationId = await gateway.say({ text: 'Hello', engine: 'mock' });
  await page.goto(`${gateway.origin}/#/chat/${conversationId}`);
  await tab.replied(1);
  await gateway.say({ conversationId, text: 'Add them up', attachments: [attachment.id], effort: 'low' });
  for (const reload of [false, true]) {
    if (reload) await page.reload();
    const turn = await tab.replied(2);
    const workings = turn.locator('conch-workings');
    assert.equal(await workings.getByText('thinks with low effort').isVisible(), false);
    await workings.getByText(/^Thinking · \d tool calls · [\d,]+ tokens$/).click();
    await tab.sees('thinks with low effort', workings);
    await workings.getByText('outline', { exact: true }).click();
    await tab.sees('price', workings.locator('.call[open]'));
    assert.equal(await turn.locator('.notice').count(), 0);
  }
});

scenario('a person is told when the model can reach what does not fit, and a turn of the phone keeps the focus', async ({ tab, page }) => {
  await tab.attach(file('short.txt', 'all of it'));
  await tab.sees('To send', tab.card('short.txt'));
  await tab.counts(tab.composer.getByText('add up the rest'), 0);
  await tab.attach(file('long.log', lines(30_000)));
  await tab.sees('can search, read and add up the rest', tab.composer);
  await tab.input.focus();
  await page.setViewportSize({ width: 390, height: 800 });
  await tab.button('Show the chats').waitFor();
  await page.keyboard.press('Space');
  await tab.holds(' ');
});
