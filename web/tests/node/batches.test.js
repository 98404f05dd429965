import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as q from 'glpick/geometry';
import { near } from '../support/near.js';
import { failure, roomPicker } from '../support/picker.js';

const { picker, model } = await roomPicker();
const down = [0, 0, -1];
/** At the left cube, the wall, and nothing. */
const origins = Float32Array.of(-1, 0.25, 5, 0, 0.25, 5, 9, 0, 5);

test('a batch of rays gives what single ones do', () => {
  const grid = Float64Array.from({ length: 3000 }, (_, i) =>
    i % 3 === 2 ? 5 : 3 * Math.sin(i * i),
  );
  const hits = q.raycast(picker, { origins: grid, directions: down });
  const { positions, normals } = q.describe(picker, hits, ['positions', 'normals']);
  assert.deepEqual(new Set(hits.node), new Set([-1, 0, 1, 2]));
  hits.node.forEach((node, i) => {
    const xyz = (array) => array.subarray(3 * i, 3 * i + 3);
    const hit = picker.pickRay({ origin: xyz(grid), direction: down });
    assert.deepEqual([node, hits.element[i]], [hit?.node ?? -1, hit?.element ?? -1]);
    if (!hit) return assert.equal(hits.distance[i], Infinity);
    near([hits.distance[i], hits.u[i], hits.v[i]], [hit.distance, ...hit.barycentric.slice(1)]);
    near([...xyz(positions), ...xyz(normals)], [...hit.position, ...hit.normal]);
  });
});

test('any, count and all, within limits and on both sides', () => {
  const rays = { origins, directions: down };
  assert.deepEqual(q.raycastAny(picker, { ...rays, far: 6 }), Uint8Array.of(1, 0, 0));
  assert.deepEqual(q.raycastCount(picker, rays), Uint32Array.of(3, 1, 0));
  assert.deepEqual(q.raycastCount(picker, rays, { heedSides: true }), Uint32Array.of(2, 1, 0));
  const all = q.raycastAll(picker, { ...rays, near: [5, 0, 0] });
  assert.deepEqual([...all.offsets, ...all.node, ...all.backFace], [0, 2, 3, 3, 1, 0, 0, 1, 0, 0]);
  assert.deepEqual([...q.raycastAll(picker, { origins: [], directions: down }).offsets], [0]);
});

test('a ray leaves the point that another found, and carries the user id', () => {
  model.userId = 2 ** 40;
  const from = q.raycast(picker, { origins, directions: down });
  const { positions } = q.describe(picker, from, ['positions']);
  const next = q.raycast(picker, { origins: positions, directions: down, from });
  near(next.distance.subarray(0, 1), [1]);
  assert.deepEqual([next.node[1], from.userId[0]], [-1, 2n ** 40n]);
});

test('batches that do not fit are refused', () => {
  const hits = q.raycast(picker, { origins: down, directions: down });
  for (const [call, message] of [
    [
      () => q.raycast(picker, { origins, directions: [...down, ...down] }),
      /`directions` must have 3/,
    ],
    [() => q.raycast(picker, { origins }), /`directions` must be an array/],
    [() => q.raycast(picker, { origins, directions: down, from: hits }), /`from` must be 3 points/],
    [() => q.raycast(picker, { origins, direction: down }), /unknown key, `direction`/],
    [() => q.raycast(picker, { origins: [1, 2], directions: down }), /whole items of 3/],
    [() => q.describe(picker, hits, ['colors']), /among positions/],
  ])
    assert.throws(call, failure('argument', message), String(call));
});
