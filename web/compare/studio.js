// Chromium, on the page that holds both renderers.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '../tools/browser.js';
import { serve } from '../tools/server.js';
import { inWeb } from '../tools/site.js';
import { makeSky } from './sky.js';

/**
 * @param {string} models A folder.
 * @param {string} out A folder, which gets `sky.hdr`.
 */
export async function openStudio(models, out) {
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, 'sky.hdr'), makeSky());
  const server = await serve({
    '/': inWeb('compare/page'),
    '/glpick/': inWeb('dist'),
    '/three/': inWeb('node_modules/three'),
    '/models/': models,
    '/out/': out,
  });
  const browser = await launch({ gl: 'mesa' });
  return {
    browser,
    async newPage() {
      const page = await browser.newPage();
      // A model may name any address.
      await page.route(
        (url) => url.origin !== server.url,
        (route) => route.abort(),
      );
      await page.goto(server.url);
      return page;
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
