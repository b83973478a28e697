import assert from 'node:assert/strict';
import axe from 'axe-core';
import { eventually } from '../rig/browser.js';
import { file, lines } from '../rig/files.js';
import { endless } from '../rig/gateway.js';
import { scenario } from '../rig/scenario.js';
import { tour } from '../rig/tour.js';

for (const width of [1440, 390]) {
  scenario(`at ${width} px no screen has a serious fault or spills sideways, in light or dark`, async given => {
    const { page } = given;
    const faults = [];
    await tour(given, async screen => {
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        // Only colours differ in the dark.
        const rules = colorScheme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {};
        const { violations } = await page.evaluate(options => window.axe.run(options), { resultTypes: ['violations'], preload: false, ...rules });
        for (const { id, impact, nodes } of violations) {
          if (impact === 'serious' || impact === 'critical') faults.push(`${screen}, ${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
        }
      }
      const spills = await page.locator('html, main, .scroller, .toolbar, dialog').evaluateAll(boxes => boxes.some(box => box.scrollWidth > box.clientWidth));
      if (spills) faults.push(`${screen}: wider than the window`);
    });
    assert.deepEqual(faults, []);
  }, { connected: true, failures: true, viewport: { width, height: 860 } });
}

scenario('the whole journey works by keyboard alone', async ({ tab, page, gateway }) => {
  gateway.provider.reply = endless();
  const { keyboard } = page;
  const focused = locator => locator.evaluate(element => element === document.activeElement);
  const hasFocus = locator => eventually(async () => assert.ok(await focused(locator), `${locator} lacks the focus`));
  const press = async (locator, key = 'Tab') => {
    for (let i = 0; !(await focused(locator)); i++) {
      assert.ok(i < 60, `${key} never reaches ${locator}`);
      await keyboard.press(key);
    }
    assert.notEqual(await locator.evaluate(element => getComputedStyle(element).outlineStyle), 'none');
    await keyboard.press('Enter');
  };
  const command = async name => {
    await keyboard.press('Control+k');
    await keyboard.type(name);
    await keyboard.press('Enter');
  };

  await hasFocus(tab.input);
  await keyboard.type('Read these');
  await tab.paste(lines(30));
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(tab.button('Attach files'))]);
  await chooser.setFiles([file('keep.txt', 'kept words'), file('drop.txt', 'dropped')]);
  await tab.ready(3);

  await press(tab.button('Remove drop.txt'), 'Shift+Tab');
  await hasFocus(tab.button('Remove keep.txt'));
  await press(tab.card('keep.txt').locator('.opener'), 'Shift+Tab');
  await tab.sees('kept words', tab.dialog);
  await tab.dismiss();
  await hasFocus(tab.card('keep.txt').locator('.opener'));

  await press(tab.card('Pasted text').locator('.opener'), 'Shift+Tab');
  await hasFocus(tab.dialog.getByRole('textbox'));
  await keyboard.type('New start. ');
  await press(tab.button('Save'));
  await tab.sees('New start.', tab.card('Pasted text'));

  await press(tab.composer.getByRole('button', { name: 'Model:' }));
  await tab.sees('local-model', tab.dialog);
  await keyboard.press('ArrowUp');
  await keyboard.press('Enter');
  await tab.sees('local-model', tab.composer);
  await press(tab.composer.getByRole('button', { name: 'What the model gets' }));
  await tab.sees('<attachments>', tab.dialog);
  await tab.dismiss();

  await press(tab.button('Send'));
  await tab.replied(1, 'running');
  await hasFocus(tab.input);
  await keyboard.press('Escape');
  await tab.announced('The reply was stopped');
  await command('Choose a model');
  await keyboard.type('text only');
  await keyboard.press('Enter');
  await press(tab.button('Retry'), 'Shift+Tab');
  await tab.announced('Reply: The mock engine received');

  await keyboard.press('Control+Shift+O');
  await tab.sees('What are we looking at?');
  await press(page.getByRole('link', { name: 'Read these' }), 'Shift+Tab');
  await tab.replied();
  await command('Delete this chat');
  await press(tab.button('Delete', tab.dialog));
  await tab.sees('Your chats will be listed here', page);
  await hasFocus(tab.input);
}, { connected: true });

scenario('a letter typed anywhere goes to the message, and shortcuts work on a Russian keyboard', async ({ tab, page }) => {
  await page.getByText('What are we looking at?').click();
  await page.keyboard.type('Hello there');
  await tab.holds('Hello there');
  await tab.cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'л', code: 'KeyK', modifiers: 2 });
  await tab.sees('Attach files', tab.dialog);
  await tab.dismiss();
  await page.keyboard.press('Meta+k');
  assert.equal(await tab.dialog.count(), 0);
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await page.reload();
  await tab.sees('⌘K', page);
  await page.keyboard.press('Meta+k');
  await tab.sees('Attach files', tab.dialog);
});

scenario('each block of a reply runs in its own direction', async ({ tab, gateway }) => {
  gateway.provider.reply = 'In English.\n\nשלום עולם.\n\n- אחד\n- two\n\n```\nשלום()\n```\n';
  await tab.pick('local-model');
  await tab.send('שלום');
  const blocks = (await tab.replied()).locator('.prose :is(p, li, pre)');
  assert.deepEqual(await blocks.evaluateAll(all => all.map(block => getComputedStyle(block).direction)), ['ltr', 'rtl', 'rtl', 'rtl', 'ltr']);
}, { connected: true });
