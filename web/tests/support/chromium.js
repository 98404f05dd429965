// One Chromium for a file of tests: on Mesa, unless GLPICK_GL is `swiftshader`.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import sharp from 'sharp';
import { launch } from '../../tools/browser.js';
import { files, site } from './site.js';

export { files, site };

const browser = await launch({ gl: process.env.GLPICK_GL });
after(() => browser.close());

/** Resolves to the response, half sent, once this path is asked for. */
export const stall = (path) =>
  new Promise((resolve) =>
    files.set(path, (response) => {
      response.writeHead(200, { 'Content-Length': 1000 }).write('glTF');
      resolve(response);
    }),
  );

/** What a software GPU says about itself. */
const NOISE = /GPU stall due to ReadPixels|CONTEXT_LOST_WEBGL: loseContext|KHR_parallel_shader/;

/** A page whose exceptions, errors and warnings fail the test, unless they match `expected`. */
export async function openPage(t, address, { expected = /^$/, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('console', (message) => {
    if (/error|warning/.test(message.type())) complaints.push(message.text());
  });
  t.after(async () => {
    await page.context().close();
    const unexpected = complaints.filter((text) => !NOISE.test(text) && !expected.test(text));
    // A test that has failed already shows nothing of this assertion.
    for (const text of unexpected) t.diagnostic(text);
    assert.deepEqual(unexpected, []);
  });
  await page.goto(new URL(address, site.url).href);
  return page;
}

/** Waits until what was asked for has been drawn. */
export const frames = (page, count = 2) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** The red, green and blue that the screen shows at client coordinates. */
export async function colorAt(page, x, y) {
  const picture = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return [...(await sharp(picture).raw().toBuffer()).subarray(0, 3)];
}

/** `red`, `green` or `blue` when that channel stands out, and else `grey`. */
export async function hueAt(page, x, y) {
  const color = await colorAt(page, x, y);
  const [, middle, high] = color.toSorted((a, b) => a - b);
  return high - middle < 25 ? 'grey' : ['red', 'green', 'blue'][color.indexOf(high)];
}

export async function drag(page, [start, ...path], options) {
  await page.mouse.move(...start);
  await page.mouse.down(options);
  for (const point of path) await page.mouse.move(...point, { steps: 2 });
  await page.mouse.up(options);
}
