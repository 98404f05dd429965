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
