import assert from 'node:assert/strict';
import { eventually } from '../rig/browser.js';
import { MB, lines, png } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

const stored = (gateway, text) => eventually(async () => {
  const uploads = gateway.stored();
  assert.equal(uploads.length, 1);
  assert.ok((await gateway.bytes(uploads[0].id)).toString() === text, 'the upload is not the paste');
});

scenario('a paste folds past 1,000 characters or 20 lines, and not before', async ({ tab, gateway, t }) => {
  const cases = [
    ['1,000 characters', 'x'.repeat(1000), false],
    ['1,001 characters', 'x'.repeat(1001), true],
    ['1,000 emoji', '🐚'.repeat(1000), false],
    ['1,001 emoji', '🐚'.repeat(1001), true],
    ['20 lines', lines(20), false],
    ['20 lines and a line end', `${lines(20)}\n`, false],
    ['21 lines', lines(21), true],
    ['20 lines with CRLF', `${lines(20, '\r\n')}\r\n`, false],
    ['21 lines with CRLF', lines(21, '\r\n'), true],
    ['1,000 characters with CRLF', `${'x'.repeat(99)}\r\n`.repeat(10), false],
  ];
  for (const [name, text, folds] of cases) {
    await t.test(name, async () => {
      await tab.input.fill('');
      await tab.paste(text);
      if (folds) await stored(gateway, text);
      await tab.holds(folds ? '' : text.replaceAll('\r\n', '\n'));
      await tab.ready(folds ? 1 : 0);
      if (folds) await tab.button('Remove Pasted text').click();
    });
  }
});

scenario('a folded paste shows its first lines, in the composer and once sent', async ({ tab, page }) => {
  await page.getByText('What are we looking at?').click();
  await tab.paste(lines(40));
  await tab.paste(lines(50));
  await tab.ready(2);
  assert.equal(await tab.card('Pasted text').locator('.excerpt').textContent(), 'line 1\nline 2');
  await tab.sees('50 lines', tab.card('Pasted text 2'));
  await page.keyboard.press('Enter');
  assert.equal(await (await tab.replied()).locator('.excerpt').first().textContent(), 'line 1\nline 2');
});

scenario('Shift+paste always goes inline, and the next plain paste folds', async ({ tab }) => {
  await tab.paste(lines(500), 'Control+Shift+V');
  await tab.holds(lines(500));
  assert.equal(await tab.cards.count(), 0);
  await tab.paste(lines(500));
  await tab.ready(1);
  await tab.paste(lines(400), 'Shift+Insert');
  await tab.ready(2);
});

scenario('a paste can be edited, and put back into the message', async ({ tab, gateway }) => {
  await tab.input.fill('Before: ');
  await tab.paste(lines(30));
  await tab.ready(1);
  const editor = tab.dialog.getByRole('textbox');
  await tab.preview('Pasted text');
  assert.equal(await editor.inputValue(), lines(30));
  await editor.fill('thrown away');
  await tab.button('Cancel').click();
  await tab.preview('Pasted text');
  assert.equal(await editor.inputValue(), lines(30));
  await editor.fill('edited\ntext');
  await tab.button('Save').click();
  await stored(gateway, 'edited\ntext');
  await tab.sees('2 lines', tab.card('Pasted text'));

  await tab.preview('Pasted text');
  await editor.fill('edited again');
  await tab.button('Paste into message').click();
  await tab.holds('Before: edited again');
  assert.equal(await tab.cards.count(), 0);
  await eventually(() => assert.deepEqual(gateway.stored(), []));
});

scenario('a reload asks before it drops the edits to a paste', async ({ tab, page }) => {
  await tab.paste(lines(30));
  await tab.ready(1);
  await (await tab.preview('Pasted text')).getByRole('textbox').fill('edited');
  await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => location.reload())]);
  assert.match(tab.complaints.pop(), /^alert/);
  await tab.button('Save').click();
  await tab.sees('edited', tab.card('Pasted text'));
});

scenario('a paste outlives a failed upload and a reload', async ({ tab, page, gateway }) => {
  const mend = await tab.breakUploads();
  await tab.paste(lines(30));
  await tab.sees('The upload failed', tab.card('Pasted text'));
  await tab.preview('Pasted text');
  assert.equal(await tab.dialog.getByRole('textbox').inputValue(), lines(30));
  await mend();
  await page.reload();
  await tab.ready(1);
  await stored(gateway, lines(30));
}, { failures: true });

scenario('a 10 MB paste is kept whole, and its editor opens on its start', async ({ tab, gateway }) => {
  // With 33 code units a line, some of the slices in which it is encoded end inside an emoji.
  const text = `${'🐚'.repeat(16)}\n`.repeat(Math.ceil((10 * MB) / 65));
  await tab.paste(text);
  await tab.ready(1);
  await tab.sees('only its start', await tab.preview('Pasted text'));
  await tab.dismiss();
  await stored(gateway, text);
});

scenario('cells from a spreadsheet paste as text, though a picture comes with them', async ({ tab }) => {
  const cells = text => ({ 'text/plain': text, 'text/html': '<table><tr><td>a</td></tr></table>', 'image/png': png(40, 30) });
  await tab.paste(cells('a\tb\n1\t2'));
  await tab.holds('a\tb\n1\t2');
  await tab.paste(cells('1\t2\n'.repeat(30)));
  await tab.ready(1);
  assert.deepEqual(await tab.cards.locator('.name').allTextContents(), ['Pasted text']);
});

scenario('Enter sends, but not during composition or with Shift', async ({ tab, page }) => {
  await tab.cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await tab.cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 });
  await tab.cdp.send('Input.insertText', { text: '日本' });
  // Safari reports the Enter after the composition has ended.
  await tab.cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 229 });
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('two');
  await page.keyboard.press('Enter');
  assert.equal(await (await tab.replied()).locator('.bubble').textContent(), '日本\ntwo');
});
