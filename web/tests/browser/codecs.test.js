import assert from 'node:assert/strict';
import { test } from 'node:test';
import { files, hueAt } from '../support/chromium.js';
import { fixture, halfClear, ktx2CutOut } from '../support/models.js';
import { openViewer } from '../support/viewer.js';

test('a KTX2 texture is drawn, and a damaged one as its fallback', async (t) => {
  const damaged = ktx2CutOut(fixture('etc1s.ktx2').subarray(0, 700), await halfClear());
  damaged.json.materials[0].alphaMode = 'OPAQUE';
  files.set('/sound.glb', ktx2CutOut(fixture('uastc-zstd.ktx2')).glb());
  files.set('/damaged.glb', damaged.glb());
  for (const [src, x] of [
    ['sound.glb', -0.5],
    ['damaged.glb', 0.5],
  ]) {
    const { page, at } = await openViewer(t, { src });
    assert.equal(await hueAt(page, ...at(x, -0.6)), 'red', src);
  }
});
