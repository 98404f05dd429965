import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inWeb } from '../../tools/site.js';
import { files, openPage } from '../support/chromium.js';
import { street } from '../support/features.js';
import { medley } from '../support/medley.js';

/** It runs in the page. A shader that does not link throws, and a bad GL call warns. */
async function drawEverything() {
  const sources = [];
  const { shaderSource } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    shaderSource(shader, source) {
      sources.push(source);
      shaderSource.call(this, shader, source);
    },
  });
  const { createRenderer } = await import('/glpick/viewer.js');
  const renderer = await createRenderer(new OffscreenCanvas(64, 64));
  const { picker } = renderer;
  const { cube, turned } = await import('/examples/shapes.js');
  const overlays = [{ from: [0, 0, 0], to: [1, 1, 0], color: [1, 0, 0, 1], width: 2 }];
  for (const name of ['alone', 'mixed']) {
    const model = await picker.load(`/${name}.glb`);
    const camera = picker.frame({ width: 64, height: 64 });
    renderer.setHighlights('selection', [{}]);
    if (name === 'mixed') {
      picker.create({ meshes: [{ primitives: [cube] }] });
      picker.section = { planes: [{ normal: [0, 0, -1], offset: 0.3 }], cap: true };
    }
    renderer.draw(camera, { overlays });
    renderer.draw(camera, { pointSize: 1e5, samples: 1 }); // larger than any device's points
    renderer.draw(camera, { show: 'objectIds' });
    renderer.pick(camera, [32, 32]);
    renderer.pick(camera, [32, 32], { pass: 'view' });
    model.remove();
  }
  // The vertices of set 1 differ within a triangle, and set 0 is painted beside it.
  const street = await picker.load('/street.glb');
  const corner = street.findFeatures({ set: 1, ids: [0] });
  street.setVisibility(corner, 'hidden');
  street.setOpacity([{ ...corner[0], featureSet: 0 }], 0.5);
  const near = picker.cameras.lookAt([-1.4, -0.9, 0.2], [-1.4, -0.9, 0], { width: 8, height: 8 });
  picker.section = null;
  renderer.draw(near);
  if (renderer.pick(near, [4, 4])?.model === street) throw new Error('a hidden corner is picked');
  street.remove();
  // Beside the cube that is left, one so far away that depths need a logarithm.
  picker.place(picker.models[0], { transform: turned(0, 0, [0, 0, -1e9], 1e8) });
  renderer.setHighlights('selection', [{}]);
  const camera = picker.cameras.lookAt([0, 0, 3], [0, 0, 0], { width: 64, height: 64 });
  renderer.draw(camera, { overlays });
  renderer.draw({ ...camera, nearPlane: 1, farPlane: 9 }, { overlays, compose: true, edges: true });
  return sources;
}

test('every shader feature links in WebGL2: alone, all at once and in mixtures', async (t) => {
  files.set('/alone.glb', (await medley({ alone: true })).glb());
  files.set('/mixed.glb', (await medley({ mixtures: 8 })).glb());
  files.set('/street.glb', street().glb());
  const page = await openPage(t, '/examples/');
  const sources = await page.evaluate(drawEverything);
  t.diagnostic(`${sources.length / 2} programs`);

  const header = readFileSync(inWeb('../src/render/resources/program_key.h'), 'utf8');
  const features = [...header.matchAll(/\bX\((\w+)\)/g)].map((match) => match[1]);
  const unseen = features.filter(
    (name) => !sources.some((text) => text.includes(`#define ${name}\n`)),
  );
  assert.ok(features.length > 20);
  assert.deepEqual(unseen, []);
});
