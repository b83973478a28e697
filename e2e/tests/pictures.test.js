import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { MB, file, gif, input, photo, png } from '../rig/files.js';
import { scenario } from '../rig/scenario.js';

/** Returns the colour of the previewed picture at a share of its width and height. */
const colour = (tab, x, y) => tab.dialog.locator('img').evaluate(async (img, [x, y]) => {
  await img.decode();
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  context.drawImage(img, -Math.round(x * img.naturalWidth), -Math.round(y * img.naturalHeight));
  return [...context.getImageData(0, 0, 1, 1).data].map(channel => Math.round(channel / 255));
}, [x, y]);

scenario('a 9,000 px picture is scaled to 4,096 px, and stays transparent', async ({ tab, gateway }) => {
  await tab.attach(file('wide.png', png(9000, 900, () => Buffer.alloc(4 * 9000))));
  const [{ name, width, height }] = gateway.stored();
  assert.deepEqual([name, width, height], ['wide.png', 4096, 410]);
  await tab.sees('Scaled down from 9,000 × 900', tab.card('wide.png'));
  await tab.preview('wide.png');
  assert.deepEqual(await colour(tab, 0.5, 0.5), [0, 0, 0, 0]);
});

scenario('a 6 MB photo is scaled upright', async ({ tab, page, gateway }) => {
  await tab.attach(file('photo.jpg', await photo(page, 5000, 2500, 6 * MB)));
  const [{ width, height, size, mimeType }] = gateway.stored();
  assert.deepEqual([width, height, mimeType], [2048, 4096, 'image/jpeg']);
  assert.ok(size < 5 * MB);
  await tab.preview('photo.jpg');
  assert.deepEqual(await colour(tab, 0.9, 0.25), [1, 0, 0, 1]);
  assert.deepEqual(await colour(tab, 0.1, 0.75), [0, 0, 1, 1]);
});

scenario('a photo past 30 MB is scaled before the limit is checked', async ({ tab, page, gateway }) => {
  await tab.attach(file('huge.jpg', await photo(page, 4500, 1500, 31 * MB)));
  assert.equal(gateway.stored()[0].height, 4096);
});

scenario('a heavy picture is never enlarged, and its name follows its format', async ({ tab, gateway }) => {
  await tab.attach(file('noise.png', png(1500, 1500, () => randomBytes(6000).map((byte, i) => (i % 4 === 3 ? 255 : byte)))));
  const [{ name, width, size }] = gateway.stored();
  assert.deepEqual([name, width], ['noise.jpg', 1500]);
  assert.ok(size < 5 * MB);
});

scenario('a damaged picture is named, and the chat goes on', async ({ tab }) => {
  await tab.attach(input('half-downloaded.png'));
  await tab.sees('damaged', tab.card('half-downloaded.png'));
  await tab.send('What is this?');
  await tab.sees('damaged', (await tab.replied()).locator('conch-attachment-card'));
});

scenario('a GIF, a picture at the limits and a long screenshot keep their bytes', async ({ tab, page, gateway }) => {
  const files = {
    'large.gif': file('large.gif', gif(9000, 6 * MB)),
    'gif.png': file('gif.png', gif(9000, 6 * MB)),
    'side.png': file('side.png', png(8000, 10)),
    'bytes.jpg': file('bytes.jpg', await photo(page, 4500, 1500, 5 * MB)),
    'long-screenshot.png': input('long-screenshot.png'),
  };
  await tab.attach(...Object.values(files));
  assert.equal(gateway.stored().length, 5);
  for (const { id, name } of gateway.stored()) assert.ok((await gateway.bytes(id)).equals(fs.readFileSync(files[name])), name);
});
