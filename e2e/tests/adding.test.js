import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from '../rig/browser.js';
import { MB, families, file, lines, png } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

scenario('a drop anywhere shows the overlay, adds a card and uploads at once', async ({ tab, page, gateway }) => {
  const overlay = page.getByText('Drop to attach');
  for (const [i, [x, y]] of [[100, 500], [1400, 20], [850, 410]].entries()) {
    const drag = { files: [file(`${i}.txt`, 'hello')], x, y };
    await tab.drag(['dragEnter', 'dragOver'], drag);
    await overlay.waitFor();
    await tab.drag(['drop'], drag);
    await overlay.waitFor({ state: 'hidden' });
    await tab.ready(i + 1);
  }
  assert.deepEqual(gateway.stored().map(a => a.name).sort(), ['0.txt', '1.txt', '2.txt']);
});

scenario('the overlay goes when the drag leaves', async ({ tab, page }) => {
  const files = [file('a.txt', 'a')];
  await tab.drag(['dragEnter', 'dragOver'], { files });
  await page.getByText('Drop to attach').waitFor();
  await tab.drag(['dragOver'], { files, x: 850, y: 410 });
  await tab.drag(['dragOver'], { files, x: -10, y: -10 });
  await page.getByText('Drop to attach').waitFor({ state: 'hidden' });
});

scenario('a drop never navigates: a link, a page, or a file on a dialog', async ({ tab, page, gateway, context }) => {
  const url = page.url();
  const link = `${gateway.provider.origin}/away`;
  await tab.drag(['dragEnter', 'dragOver', 'drop'], { items: ['text/uri-list', 'text/plain'].map(mimeType => ({ mimeType, data: link })) });
  await tab.holds(link);
  await tab.attach(file('page.html', '<h1>Away</h1>'));
  await tab.preview('page.html');
  await tab.attach(file('second.txt', 'two'));
  assert.equal(page.url(), url);
  assert.equal(context.pages().length, 1);
});

scenario('the attach button and the palette open the file chooser', async ({ tab, page }) => {
  const choose = async (open, ...files) => (await Promise.all([page.waitForEvent('filechooser'), open()]))[0].setFiles(files);
  await choose(() => tab.button('Attach files').click(), file('a.txt', 'a'), file('b.txt', 'b'));
  await tab.ready(2);
  await choose(() => tab.command('Attach files'), file('c.txt', 'c'));
  await tab.ready(3);
});

scenario('pasted screenshots are numbered, through the whole chat', async ({ tab }) => {
  const shot = { 'image/png': png(40, 30) };
  await tab.paste(shot);
  await tab.ready(1);
  await tab.paste(shot);
  await tab.ready(2);
  assert.deepEqual(await tab.cards.locator('.name').allTextContents(), ['Screenshot 1.png', 'Screenshot 2.png']);
  await tab.input.press('Enter');
  await tab.sees('Picture Screenshot 2.png', await tab.replied());
  await tab.paste(shot);
  await tab.card('Screenshot 3.png').waitFor();
});

scenario('a folder is refused with what to do instead, and files beside it are taken', async ({ tab, gateway }) => {
  const folder = path.dirname(file('inner.txt', 'inside'));
  await tab.drop(folder, file('beside.txt', 'beside'));
  await tab.sees('Drop the files in it, or zip it', tab.card(path.basename(folder)));
  await tab.announced('A folder can’t be attached');
  await tab.ready(1);
  assert.deepEqual(gateway.stored().map(a => a.name), ['beside.txt']);
});

scenario('the same name and bytes are attached once, after a reload too', async ({ tab, page, gateway }) => {
  const release = await tab.holdUploads();
  await tab.drop(file('same.txt', 'one'));
  await tab.drop(file('same.txt', 'one'));
  await tab.announced('same.txt is already attached');
  release();
  await tab.ready(1);
  await page.reload();
  await tab.ready(1);
  await tab.drop(file('same.txt', 'one'));
  await tab.announced('same.txt is already attached');
  await tab.attach(file('same.txt', 'two'), file('other.txt', 'one'));
  assert.equal(await tab.cards.count(), 3);
  assert.equal(gateway.stored().length, 3);
});

scenario('a 21st file says why it is not attached, and waits for the next message', async ({ tab, gateway }) => {
  await tab.drop(...Array.from({ length: 21 }, (_, i) => file(`${i + 1}.txt`, 'x')));
  await tab.ready(20);
  await tab.sees('at most 20 attachments', tab.card('21.txt'));
  assert.equal(gateway.stored().length, 20);
  await tab.input.press('Enter');
  await tab.button('Send the rest').click();
  assert.equal(await (await tab.replied()).locator('conch-attachment-card').count(), 20);
  await tab.button('Retry', tab.card('21.txt')).click();
  await tab.ready(1);
});

scenario('30 MB is taken; one byte more, or none, is refused in the browser', async ({ tab, page }) => {
  let uploads = 0;
  page.on('request', request => request.url().endsWith('/api/attachments') && uploads++);
  await tab.drop(file('over.bin', Buffer.alloc(30 * MB + 1)), file('empty.txt', ''), file('exact.bin', Buffer.alloc(30 * MB)));
  await tab.sees('limit of 30 MB', tab.card('over.bin'));
  await tab.sees('This file is empty', tab.card('empty.txt'));
  await tab.ready(1);
  assert.equal(uploads, 1);
});

scenario('a failed upload is announced, holds the send back, and can be retried', async ({ tab }) => {
  const mend = await tab.breakUploads();
  await tab.drop(file('notes.txt', 'hello'));
  await tab.announced('notes.txt: The upload failed');
  await tab.send('Read it');
  await tab.sees('Not sent', tab.composer);
  await mend();
  await tab.button('Retry', tab.card('notes.txt')).click();
  await tab.ready(1);
  assert.equal(await tab.composer.getByText('Not sent').count(), 0);
  await tab.input.press('Enter');
  await tab.sees('Attachment notes.txt', await tab.replied());
}, { failures: true });

scenario('an upload shows its progress, and removing its card ends it', async ({ tab, page, gateway }) => {
  await tab.throttle(100_000);
  await tab.drop(file('big.bin', Buffer.alloc(20 * MB)));
  await tab.sees(/Uploading… [1-9]\d?%/, tab.card('big.bin'));
  assert.ok(await tab.card('big.bin').getByRole('progressbar').evaluate(bar => bar.value > 0));
  await Promise.all([page.waitForEvent('requestfailed', request => request.url().endsWith('/api/attachments')), tab.button('Remove big.bin').click()]);
  await tab.throttle(-1);
  await page.reload();
  await tab.attach(file('small.txt', 'small'));
  assert.equal(await tab.cards.count(), 1);
  assert.deepEqual(gateway.stored().map(a => a.name), ['small.txt']);
});

scenario('taking a card off deletes its upload', async ({ tab, gateway }) => {
  await tab.attach(file('a.txt', 'a'), file('b.txt', 'b'));
  await tab.button('Remove a.txt').click();
  await eventually(() => assert.deepEqual(gateway.stored().map(a => a.name), ['b.txt']));
});

scenario('a send waits for uploads, and can be called off', async ({ tab, gateway }) => {
  const release = await tab.holdUploads();
  await tab.drop(file('late.txt', 'late'));
  await tab.send('First try');
  await tab.button('Cancel').click();
  await tab.send('Wait for it');
  await tab.sees('The message goes when the uploads are done');
  assert.deepEqual((await gateway.get('conversations')).conversations, []);
  release();
  const turn = await tab.replied();
  await tab.sees('Attachment late.txt', turn);
  assert.equal(await turn.locator('.bubble').textContent(), 'Wait for it');
  assert.equal(await tab.turns.count(), 1);
});

scenario('a message may be only attachments, but not nothing', async ({ tab, gateway }) => {
  assert.ok(await tab.button('Send').isDisabled());
  const notes = file('notes.txt', lines(3));
  await tab.attach(notes);
  await tab.button('Send').click();
  await tab.sees('Attachment notes.txt', await tab.replied());
  assert.equal(await tab.cards.count(), 0);
  assert.deepEqual(await gateway.bytes(gateway.stored()[0].id), fs.readFileSync(notes));
});

scenario('each of the 13 families has its own glyph and tint, and a picture its thumbnail', async ({ tab, page }) => {
  const files = await families(page);
  await tab.attach(...Object.values(files));
  await tab.paste(lines(30));
  await tab.ready(13);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const faces = await tab.cards.evaluateAll(cards => cards.map(card => ({
      family: card.dataset.family,
      glyph: card.querySelector('.face path').getAttribute('d'),
      tint: getComputedStyle(card.querySelector('.face')).backgroundColor,
    })));
    assert.deepEqual(faces.map(face => face.family), [...Object.keys(files), 'pasted']);
    assert.equal(new Set(faces.map(face => face.glyph)).size, 13);
    assert.equal(new Set(faces.map(face => face.tint)).size, 13);
  }
  const thumbnail = () => eventually(async () => assert.ok(await tab.card('chart.png').locator('img').evaluate(img => img.naturalWidth > 0)));
  await thumbnail();
  await page.reload();
  await thumbnail();
});

scenario('a drag leaves nothing behind when the page redraws under it', async ({ tab, page }) => {
  const overlay = page.getByText('Drop to attach');
  const tips = page.locator('conch-welcome li').first();
  const { x, y } = await tips.boundingBox();
  const files = [file('a.txt', 'a')];
  // The tips go when the first card comes, so neither the end of a drag from them nor leaving them is reported.
  await tips.evaluate(tip => tip.dispatchEvent(new DragEvent('dragstart', { bubbles: true, dataTransfer: new DataTransfer() })));
  await tab.drag(['dragEnter', 'dragOver'], { files, x: x + 40, y: y + 10 });
  await overlay.waitFor();
  await tab.paste(lines(30));
  await tab.ready(1);
  await tab.drag(['dragOver', 'dragOver'], { files });
  await tab.drag(['dragOver'], { files, x: -10, y: -10 });
  await overlay.waitFor({ state: 'hidden' });
  await tab.attach(...files);
});
