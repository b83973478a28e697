// Makes the picture in the README: node e2e/screenshot.js
// ImageMagick's convert brings it to 256 colours, which is a third of the size.

import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { Tab, launch, newContext } from './rig/browser.js';
import { GO, KEY, chart, file, input, lines, pdf } from './rig/files.js';
import { Gateway, repo } from './rig/gateway.js';

const browser = await launch();
const gateway = await Gateway.start();
try {
  for (const text of ['Summarise the harbour minutes', 'Which orders are late?', 'Review the retry logic']) await gateway.say({ text, engine: 'mock' });
  const tab = await Tab.open(await newContext(browser, { viewport: { width: 1200, height: 720 }, deviceScaleFactor: 1.5 }), gateway.link);
  await tab.input.waitFor();
  await tab.attach(file('release-notes.pdf', pdf('Release notes')), input('orders.xlsx'), file('latency.png', chart()));
  await tab.paste(GO.repeat(4));
  await tab.ready(4);
  await tab.attach(file('deploy.log', lines(18_000)), file('deploy.yaml', `region: north\ntoken: ${KEY}\n`));
  await tab.input.fill('Why did orders slow down after this deploy?');
  await tab.card('deploy.yaml').getByRole('switch').waitFor();
  await tab.card('deploy.log').locator('.loss').waitFor();
  const shot = await tab.page.screenshot();
  execFileSync('convert', ['png:-', '-strip', '+dither', '-colors', '256', path.join(repo, 'docs/screenshot.png')], { input: shot });
} finally {
  await gateway.close();
  await browser.close();
}
