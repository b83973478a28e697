import assert from 'node:assert/strict';
import fs from 'node:fs';
import { eventually } from '../rig/browser.js';
import { GO, MB, bmp, chart, file, input, odt, pdf, wav, webm } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

const cells = dialog => dialog.locator('tr').evaluateAll(rows => rows.map(row => [...row.cells].slice(1).map(cell => cell.textContent)));

scenario('a picture shows on a stage, fitted or at its actual size', async ({ tab }) => {
  await tab.attach(file('chart.png', chart(1600, 400)));
  const picture = (await tab.preview('chart.png')).locator('.stage img');
  await picture.evaluate(img => img.decode());
  assert.ok((await picture.boundingBox()).width < 1100);
  await tab.button('Actual size').click();
  assert.equal((await picture.boundingBox()).width, 1600);
  await tab.dismiss();
  await tab.attach(input('long-screenshot.png'));
  await tab.preview('long-screenshot.png');
  await picture.evaluate(img => img.decode());
  assert.equal((await picture.boundingBox()).width, 600);
});

scenario('a PDF really renders in the viewer, and has its text too', async ({ tab, page }) => {
  await tab.attach(file('report.pdf', pdf('Quarterly report', '1 0 1')));
  const dialog = await tab.preview('report.pdf');
  await eventually(async () => {
    const shot = await dialog.locator('iframe').screenshot();
    const centre = await page.evaluate(async bytes => {
      const bitmap = await createImageBitmap(new Blob([bytes]));
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(bitmap, -Math.round(bitmap.width / 2), -Math.round(bitmap.height / 2));
      return [...context.getImageData(0, 0, 1, 1).data];
    }, new Uint8Array(shot));
    assert.deepEqual(centre, [255, 0, 255, 255]);
  });
  await tab.button('Show text').click();
  await tab.sees('Quarterly report', dialog);
});

scenario('CSV and TSV show as a table, with any usual separator', async ({ tab }) => {
  for (const [name, separator] of Object.entries({ 'comma.csv': ',', 'semicolon.csv': ';', 'pipe.csv': '|', 'tab.tsv': '\t' })) {
    await tab.attach(file(name, `name${separator}note\nRenée${separator}"a${separator}b"\nKim${separator}c\n`));
    await tab.sees('Renée', await tab.preview(name));
    assert.deepEqual(await cells(tab.dialog), [['name', 'note'], ['Renée', `a${separator}b`], ['Kim', 'c']]);
    await tab.dismiss();
  }
  await tab.attach(input('excel-1252.csv'));
  await (await tab.preview('excel-1252.csv')).getByRole('cell', { name: 'Köln' }).waitFor();
  await tab.button('Show text').click();
  await tab.sees('Köln', tab.dialog.locator('.source'));
});

scenario('code is highlighted, and documents show their text', async ({ tab }) => {
  await tab.attach(file('main.go', GO), file('minutes.odt', odt('The harbour stays open.')), input('orders.xlsx'));
  const keyword = (await tab.preview('main.go')).locator('.is-keyword').first();
  assert.equal(await keyword.textContent(), 'package');
  assert.ok(await keyword.evaluate(span => getComputedStyle(span).color !== getComputedStyle(span.parentElement).color));
  await tab.dismiss();
  await tab.sees('The harbour stays open.', await tab.preview('minutes.odt'));
  await tab.dismiss();
  await tab.sees('2026-03-04', await tab.preview('orders.xlsx'));
});

scenario('audio and video play in the browser’s own player', async ({ tab, page }) => {
  await tab.attach(file('memo.wav', wav()), file('demo.webm', await webm(page)));
  for (const [name, tag] of [['memo.wav', 'audio'], ['demo.webm', 'video']]) {
    const player = (await tab.preview(name)).locator(`${tag}[controls]`);
    await player.evaluate(media => media.play());
    await eventually(async () => assert.ok(await player.evaluate(media => media.currentTime > 0)));
    await tab.dismiss();
  }
});

scenario('anything else has no preview, and offers its download', async ({ tab, page }) => {
  const bytes = Buffer.alloc(4000, Buffer.of(0, 200, 7));
  await tab.attach(file('firmware.bin', bytes));
  await tab.sees('No preview', await tab.preview('firmware.bin'));
  const [download] = await Promise.all([page.waitForEvent('download'), tab.button('Download', tab.dialog.locator('.blank')).click()]);
  assert.equal(download.suggestedFilename(), 'firmware.bin');
  assert.deepEqual(fs.readFileSync(await download.path()), bytes);
});

scenario('a 30 MB file enters the page one window at a time', async ({ tab }) => {
  const large = { 'large.csv': '417,Renée,19.90\n', 'large.log': '10:02:11 INFO request served\n', 'one-line.json': '{"a":1},' };
  for (const [name, piece] of Object.entries(large)) {
    await tab.attach(file(name, Buffer.from(piece.repeat(Math.floor((30 * MB) / Buffer.byteLength(piece))))));
    const windows = (await tab.preview(name)).locator('tbody, .lines');
    await windows.first().waitFor();
    const shown = await windows.count();
    assert.ok(await tab.dialog.evaluate(dialog => dialog.textContent.length < 300_000 && dialog.querySelectorAll('*').length < 40_000), name);
    await tab.dialog.locator('.dialog-body').evaluate(body => (body.scrollTop = body.scrollHeight));
    await windows.nth(shown).waitFor({ state: 'attached' });
    await tab.dismiss();
  }
});

scenario('a sent attachment opens from its message', async ({ tab }) => {
  await tab.attach(file('notes.txt', 'kept for later'));
  await tab.input.press('Enter');
  await (await tab.replied()).locator('.opener').click();
  await tab.sees('kept for later', tab.dialog);
});

scenario('a picture in a format that the gateway converts is on the stage too', async ({ tab }) => {
  await tab.attach(file('scan.bmp', bmp(40, 30)));
  const picture = (await tab.preview('scan.bmp')).locator('.stage img');
  assert.equal(await picture.evaluate(img => img.decode().then(() => img.naturalWidth)), 40);
});

scenario('a recording plays on when its address has expired', async ({ tab, page }) => {
  await tab.attach(file('memo.wav', wav()));
  await page.route('**/links', async route => {
    const links = await (await route.fetch()).json();
    await route.fulfill({ json: { ...links, url: `${links.url}0`, expires: new Date(0) } });
  }, { times: 1 });
  await tab.preview('memo.wav');
  await eventually(async () => assert.equal(await page.evaluate(() => document.querySelector('audio')?.duration), 1));
}, { failures: true });
