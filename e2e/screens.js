// Saves a picture of every screen, in light and dark, at both widths:
//
//   node e2e/screens.js FOLDER [WIDTH...]

import path from 'node:path';
import { Tab, launch, newContext } from './rig/browser.js';
import { Gateway } from './rig/gateway.js';
import { tour } from './rig/tour.js';

const [folder, ...widths] = process.argv.slice(2);
const browser = await launch();
for (const width of widths.length > 0 ? widths.map(Number) : [1440, 390]) {
  const gateway = await Gateway.start({ connected: true });
  try {
    const tab = await Tab.open(await newContext(browser, { viewport: { width, height: 860 } }), gateway.link);
    await tour({ tab, page: tab.page, gateway }, async name => {
      for (const colorScheme of ['light', 'dark']) {
        await tab.page.emulateMedia({ colorScheme });
        await tab.page.screenshot({ path: path.join(folder, `${width}-${colorScheme}-${name}.png`) });
      }
    });
  } finally {
    await gateway.close();
  }
}
await browser.close();
