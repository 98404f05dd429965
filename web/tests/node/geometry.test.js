import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Appearance, Geometry, movePlacements } from 'glpick/geometry';
import { square } from '../support/models.js';
import { near } from '../support/near.js';
import { emptyPicker, failure } from '../support/picker.js';

const shift = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const raised = (z) => Float32Array.from(square.positions, (value, i) => (i % 3 === 2 ? z : value));

test('a geometry changes in place, and its placement keeps its id and anchors', async () => {
  const { picker, pick } = await emptyPicker();
  const geometry = new Geometry(picker, { ...square, elementIds: Uint8Array.of(7, 9) });
  const placed = geometry.place({ transform: shift(1, 0, 0), userId: 42 });
  const hit = pick(1.3, -0.2);
  assert.deepEqual([hit.model, hit.userId, hit.featureId], [placed, 42, 7]);
  const anchor = picker.anchor(hit);
  geometry.update({ positions: raised(2) });
  near(pick(1.3, -0.2).position, [1.3, -0.2, 2]);
  near(picker.locate(placed, anchor).position, [1.3, -0.2, 2]);
  geometry.setRange(1);
  assert.deepEqual([pick(1.3, -0.2), pick(0.7, 0.2).element], [null, 1]);
  geometry.dispose();
  assert.equal(pick(0.7, 0.2).featureId, 9);
  assert.throws(() => geometry.place(), failure('argument', /disposed/));
  placed.remove();
  assert.deepEqual([pick(0.7, 0.2), picker.models], [null, []]);
});

test('streams may be interleaved, normalized, or doubles far from the origin', async () => {
  const { picker, pick } = await emptyPicker();
  const array = Int8Array.of(0, 0, -127, -127, 0, 127, 0, 127, -127, 0, 0, 127, 0, 127, 0);
  const layout = { array, stride: 5, normalized: true };
  new Geometry(picker, { positions: { ...layout, offset: 2 }, uvs: layout }).place();
  near(pick(0, 0).uv, [0.25, 0.5]);
  const far = Float64Array.from(square.positions, (value) => 6e6 + value / 1000);
  new Geometry(picker, { positions: far, indices: Uint16Array.from(square.indices) }).place();
  const at = (x) => picker.pickRay({ origin: [6e6 + x, 6e6, 6e6 + 1], direction: [0, 0, -1] });
  assert.deepEqual([!!at(0.0004), !!at(0.0006)], [true, false]);
});

test('joints, morph weights, instances and many transforms move it', async () => {
  const { picker, pick } = await emptyPicker();
  const geometry = new Geometry(picker, {
    ...square,
    joints: { array: Uint8Array.of(1, 1, 1, 1), width: 1 },
    weights: { array: [1, 1, 1, 1], width: 1 },
    targets: [{ positions: square.positions.map((_, i) => Number(i % 3 === 2)) }],
  });
  const skinned = geometry.place();
  skinned.setJoints(Float32Array.of(...shift(9, 9, 9), ...shift(2, 0, 0)));
  skinned.setWeights(0, [0.5]);
  near(pick(2, 0.1).position, [2, 0.1, 0.5]);
  const copies = new Geometry(picker, square).place();
  copies.setInstances([...shift(-2, 0, 0), ...shift(-2, 2, 0)]);
  assert.deepEqual([pick(0, 0.1), pick(-2, 2.1).instance], [null, 1]);
  movePlacements(
    picker,
    [copies.placement, skinned.placement],
    [...shift(0, 0, 1), ...shift(0, 0, -1)],
  );
  near([pick(-2, 0.1).position[2], pick(2, 0.1).position[2]], [1, -0.5]);
});

test('an appearance cuts holes, and sides and layers choose what is hit', async () => {
  const { picker, pick } = await emptyPicker();
  const baseColorTexture = { width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 255) };
  const appearance = new Appearance(picker, { alphaMode: 'mask', baseColorTexture });
  const placed = new Geometry(picker, square).place({ appearance });
  appearance.dispose();
  assert.deepEqual([!!pick(-0.25, 0), !!pick(0.25, 0)], [false, true]);
  placed.setAppearance(null);
  placed.layers = 4;
  assert.deepEqual(
    [4, 3].map((layers) => !!pick(-0.25, 0, { layers })),
    [true, false],
  );
  placed.setSides('back');
  assert.equal(pick(0.25, 0), null);
});

test('arrays that do not fit are refused, and nothing changes', async () => {
  const { picker, pick } = await emptyPicker();
  const geometry = new Geometry(picker, square);
  const placed = geometry.place();
  const foreign = new Appearance((await emptyPicker()).picker);
  for (const [call, message] of [
    [() => geometry.update({ normals: [0, 0, 1] }), /`normals` must have 4 items, not 1/],
    [() => geometry.update({ elementIds: [1] }), /`elementIds` must have 2 items/],
    [() => geometry.update({ positions: [0, 0] }), /whole items of 3/],
    [() => geometry.update({ positions: { array: raised(1), stride: 2 } }), /a stride of 2/],
    [() => geometry.update({ indices: [0, 1, -2] }), /`indices` must be counts/],
    [() => geometry.update({ indices: [0, 1, 4] }), /4/],
    [() => geometry.update({ position: raised(1) }), /unknown key, `position`/],
    [() => geometry.update({ uvs: 'none' }), /`uvs` must be an array/],
    [() => geometry.place({ appearance: foreign }), /another picker/],
    [() => placed.setInstances([1, 2, 3]), /whole items of 16/],
    [() => picker.place(placed), /Geometry/],
    [() => movePlacements(picker, [0, 0], shift(0, 0, 0)), /2 placements/],
  ])
    assert.throws(call, failure('argument', message), String(call));
  near(pick(0.2, 0.1).position, [0.2, 0.1, 0]);
});

test('geometries that come and go leave nothing behind', async () => {
  const { picker, pick } = await emptyPicker({ maxMemory: 8 << 20 });
  const positions = new Float32Array(9 * 20_000);
  for (let round = 0; round < 30; round++) {
    const geometry = new Geometry(picker, { positions });
    const placed = geometry.place();
    geometry.update({ positions });
    pick(0, 0);
    geometry[Symbol.dispose]();
    placed[Symbol.dispose]();
  }
  assert.deepEqual(picker.models, []);
});
