import assert from 'node:assert/strict';
import { lines } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

const LATE = /\/(sending|planning|tray|transcript|palette)\.js$/;

scenario('a first run works on mock, and shows how to connect a model', async ({ tab, page }) => {
  assert.doesNotMatch(page.url(), /code=/);
  await tab.button('Connect a model', page.locator('main')).click();
  await tab.sees('ANTHROPIC_API_KEY', tab.dialog);
  await tab.dismiss();
  await tab.send('Hello');
  await tab.sees('The mock engine received 1 message', await tab.replied());
});

scenario('the picker finds a model that was installed after the page loaded', async ({ tab, page }) => {
  await tab.sees('This is the mock engine');
  // The gateway remembers a provider's list for a minute.
  await page.route('**/api/engines', async route => route.fulfill({ body: (await (await route.fetch()).text()).replaceAll('local-model', 'newer-model') }));
  await tab.pick('newer-model');
  await tab.sees('newer-model', tab.composer);
}, { connected: true });

scenario('a used link does not sign in, and a new one does', async ({ tab, page, gateway, open }) => {
  await page.evaluate(() => localStorage.clear());
  const second = await open(gateway.link);
  await second.sees('Sign in to Conch');
  await second.page.locator('.notice.error').waitFor();
  await second.page.goto(gateway.command('serve', 'link').trim());
  await second.input.waitFor();
  gateway.command('serve', 'sign-out');
  await page.reload();
  await tab.sees('Sign in to Conch');
}, { failures: true });

scenario('keys, a paste and Enter all count before the rest of the app has loaded', async ({ tab, page }) => {
  const release = await tab.hold(LATE);
  await page.reload({ waitUntil: 'commit' });
  await tab.input.waitFor();
  await tab.paste(lines(30));
  await tab.send('Early');
  release();
  const turn = await tab.replied();
  await tab.sees('Attachment Pasted text', turn);
  assert.equal(await turn.locator('.bubble').textContent(), 'Early');
});

scenario('a gateway that goes down while the app loads costs neither the app nor the draft', async ({ tab, page, gateway }) => {
  const release = await tab.hold(LATE);
  await page.reload({ waitUntil: 'commit' });
  await tab.sees('This is the mock engine');
  await gateway.kill();
  release();
  await tab.input.fill('Kept');
  await tab.sees('Conch can’t be reached');
  await Promise.all([page.waitForEvent('load'), gateway.run()]);
  await tab.holds('Kept');
  await tab.input.press('Enter');
  await tab.replied();
}, { failures: true });
