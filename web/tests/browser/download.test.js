/* global viewer -- in the page */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inWeb } from '../../tools/site.js';
import { frames } from '../support/chromium.js';
import { openViewer } from '../support/viewer.js';

const read = (name) => readFileSync(inWeb(`dist/${name}`));
const LAZY = { lazy: true };
const skip = read('viewer-rest.wasm').length < 100 && 'this build is not a release';

/** The package's files that the page has fetched, and by which means. */
const fetched = (page) =>
  page.evaluate(() =>
    Object.fromEntries(
      performance
        .getEntriesByType('resource')
        .filter(({ name }) => name.includes('/glpick/'))
        .map(({ name, initiatorType }) => [name.split('/').at(-1), initiatorType]),
    ),
  );

const snap = (page) => page.evaluate(() => viewer.picker.snap(viewer.camera, [226, 126]).kind);

test('showing and playing a plain model downloads at most 195 KB', { skip }, async (t) => {
  const { page } = await openViewer(t, { samples: 4, playing: '' }, LAZY);
  await page.evaluate(() => viewer.select([{ node: 'left' }]));
  await frames(page);
  const names = Object.keys(await fetched(page));
  const size = names.reduce((sum, name) => sum + gzipSync(read(name), { level: 9 }).length, 0);
  t.diagnostic(`${(size / 1000).toFixed(1)} KB gzipped`);
  assert.deepEqual(
    names.filter((name) => name.endsWith('.wasm')),
    ['viewer-core.wasm'],
  );
  assert.ok(size <= 195_000, `${size} bytes`);
});

test('a script may call a tool at once', { skip }, async (t) => {
  const { page } = await openViewer(t, {}, LAZY);
  assert.equal(await snap(page), 'vertex');
  assert.equal((await fetched(page))['viewer-rest.wasm'], 'xmlhttprequest');
});

test('a first hover waits for its code without holding up the page', { skip }, async (t) => {
  const { page, at } = await openViewer(t, {}, LAZY);
  const means = [];
  page.on('request', (request) => /rest/.test(request.url()) && means.push(request.resourceType()));
  await page.mouse.move(...at(1, 0));
  await page.waitForFunction(() => viewer.hovered?.name === 'right');
  assert.equal(await snap(page), 'vertex');
  assert.deepEqual(means, ['fetch']);
});

test('a hotspot waits for its code without holding up the page', { skip }, async (t) => {
  const { page } = await openViewer(t, {}, LAZY);
  await page.evaluate(() => (viewer.innerHTML = '<b slot="label" data-position="0 2 0">a</b>'));
  await page.locator('[data-visibility=visible]').waitFor();
  assert.equal((await fetched(page))['viewer-rest.wasm'], 'fetch');
});

test('a first tap selects at once', { skip }, async (t) => {
  const { page, at, selected } = await openViewer(t, {}, { lazy: true, hasTouch: true });
  await page.touchscreen.tap(...at(1, 0));
  assert.deepEqual(await selected(), ['right']);
});

test('tools that cannot be fetched are an error, and are tried again', { skip }, async (t) => {
  const { page } = await openViewer(t, {}, { lazy: true, expected: /404/ });
  await page.route(/viewer-rest/, (route) => route.fulfill({ status: 404 }), { times: 1 });
  await assert.rejects(snap(page), /cannot load .*viewer-rest.wasm: the server answered 404/);
  assert.equal(await snap(page), 'vertex');
});

test('the `wasm` option takes the whole module, and then nothing more is fetched', async (t) => {
  const { page } = await openViewer(t, {}, LAZY);
  await page.route(/viewer-rest/, (route) => route.abort());
  const kind = await page.evaluate(async () => {
    const { createRenderer } = await import('/glpick/viewer.js');
    const renderer = await createRenderer(new OffscreenCanvas(1, 1), {
      wasm: 'glpick/viewer.wasm',
    });
    await renderer.loadTools();
    await renderer.picker.load('room.glb');
    return renderer.picker.snap(viewer.camera, [226, 126]).kind;
  });
  assert.equal(kind, 'vertex');
});
