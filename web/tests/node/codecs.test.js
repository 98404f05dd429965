import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dracoPoints, fixture, halfClear, ktx2CutOut } from '../support/models.js';
import { near } from '../support/near.js';
import { emptyPicker, failure } from '../support/picker.js';

test('a KTX2 cut-out needs nothing from the caller', async () => {
  for (const name of ['etc1s.ktx2', 'uastc-zstd.ktx2']) {
    const { picker, nameAt } = await emptyPicker();
    const model = await picker.load(ktx2CutOut(fixture(name)).glb());
    assert.deepEqual([nameAt(-0.5, -0.6), nameAt(0.5, -0.6)], ['leaf', 'wall'], name);
    assert.deepEqual(model.warnings, []);
  }
});

test('a KTX2 image that cannot be decoded gives way to its fallback', async () => {
  const cubeMap = fixture('etc1s.ktx2').fill(6, 36, 37);
  const badZstd = fixture('uastc-zstd.ktx2');
  badZstd.fill(255, badZstd.readUInt32LE(80));
  for (const [image, words] of [
    [fixture('etc1s.ktx2').subarray(0, 700), /truncated/],
    [badZstd, /damaged/],
    [cubeMap, /faceCount is 6/],
  ]) {
    const { picker, nameAt } = await emptyPicker();
    const model = await picker.load(ktx2CutOut(image, await halfClear()).glb());
    assert.deepEqual([nameAt(-0.5, -0.6), nameAt(0.5, -0.6)], ['wall', 'leaf']);
    assert.match(model.warnings.find(({ where }) => where === '/images/0').message, words);
  }
});

test('the limit on the size of images holds for AVIF', async () => {
  const { picker } = await emptyPicker();
  const file = ktx2CutOut(fixture('still.avif')).glb();
  await assert.rejects(picker.load(file, { limits: { imageSize: 39 } }), failure('limit'));
});

test('a Draco point cloud is decoded', async () => {
  const { picker, pick } = await emptyPicker();
  await picker.load((await dracoPoints()).glb());
  const hit = pick(0.5, 0.5);
  assert.equal(hit.kind, 'point');
  near(hit.position, [0.5, 0.5, 0.5]);
});
