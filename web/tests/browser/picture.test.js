/* global viewer -- in the page */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colorAt, frames } from '../support/chromium.js';
import { openViewer } from '../support/viewer.js';

test('edges, cut outlines and the ground shadow follow their attributes', async (t) => {
  const style = 'width: 400px; height: 300px; background: white';
  const attributes = { style, edges: '', 'line-width': 3, samples: 4 };
  const { page, at } = await openViewer(t, attributes, { lazy: true });
  const green = async (x, y) => (await colorAt(page, ...at(x, y)))[1];
  const change = async (action) => {
    await page.evaluate(action);
    await frames(page);
  };
  await change(() => viewer.renderer.loadTools());
  const face = await green(-1, 0);
  assert.ok((await green(-1.5, 0)) < face / 2);
  await change(() => void (viewer.edges = false));
  assert.ok((await green(-1.5, 0)) > face / 2);

  await change(() => {
    viewer.picker.section = { planes: [{ normal: [0, 0, -1], offset: 0.2 }], cap: true };
    viewer.cutOutlines = true;
  });
  assert.ok((await green(-1.5, 0)) < 40);
  assert.ok((await green(-1, 0)) > 100);

  await change(() => {
    viewer.picker.section = null;
    viewer.hide([{ node: 'wall' }]);
    const lens = { orthographic: true, orthoHeight: 6, up: [0, 0, -1] };
    viewer.camera = viewer.picker.cameras.lookAt([0, 5, 0], [0, 0, 0], lens);
  });
  const ground = await green(-0.4, 0);
  await change(() => viewer.setAttribute('ground-shadow', ''));
  assert.ok((await green(-0.4, 0)) < ground - 20);
});

test('double-sided shows and picks the inside of an open cut', async (t) => {
  const { page, at } = await openViewer(t, { 'no-caps': '' });
  const seen = async () => {
    await frames(page);
    const hit = await page.evaluate((spot) => viewer.pick(...spot), at(-1, 0));
    return [hit.backFace, String(await colorAt(page, ...at(-1, 0)))];
  };
  await page.evaluate(() => void (viewer.section = { normal: [0, 0, -1], point: [0, 0, 0.2] }));
  const before = await seen();
  await page.evaluate(() => viewer.setAttribute('double-sided', ''));
  const after = await seen();
  assert.deepEqual([before[0], after[0]], [false, true]);
  assert.notEqual(after[1], before[1]);
  await page.evaluate(() => viewer.removeAttribute('double-sided'));
  assert.deepEqual(await seen(), before);
});

test('a cap within a hundred shells is drawn and picked', async (t) => {
  const { page } = await openViewer(t, {}, { lazy: true });
  const [alpha, kind] = await page.evaluate(async () => {
    const { createRenderer } = await import('/glpick/viewer.js');
    const { cube } = await import('/examples/shapes.js');
    const renderer = await createRenderer(new OffscreenCanvas(16, 16));
    const { picker } = renderer;
    const indices = Array.from({ length: 100 }, () => cube.indices).flat();
    picker.create({ meshes: [{ primitives: [{ ...cube, indices }] }] });
    picker.section = { planes: [{ normal: [0, 0, -1], offset: 0.2 }], cap: true };
    const camera = picker.cameras.lookAt([0, 0, 3], [0, 0, 0], { width: 16, height: 16 });
    const { data } = renderer.drawPixels(camera);
    return [data[4 * (8 * 16 + 8) + 3], renderer.pick(camera, [8.3, 8.6])?.kind];
  });
  assert.deepEqual([alpha, kind], [255, 'cap']);
});
