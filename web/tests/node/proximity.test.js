import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as q from 'glpick/geometry';
import { near } from '../support/near.js';
import { roomPicker } from '../support/picker.js';

const { picker } = await roomPicker();

test('closest points, distances and inside tests', () => {
  const points = Float64Array.of(1, 0, 0.25, -1, 0, 2);
  const closest = q.closestPoint(picker, points);
  near([...closest.distance, ...closest.node], [0.25, 1.5, 2, 1]);
  near(closest.positions, [1, 0, 0.5, -1, 0, 0.5]);
  assert.deepEqual([...q.closestPoint(picker, { positions: points, radii: 1 }).node], [2, -1]);
  const cubes = { pick: { filter: ({ node }) => (node ? 'pick' : 'pass') } };
  near(q.signedDistance(picker, points, cubes), [-0.25, 1.5]);
  near(q.windingNumber(picker, points, cubes), [1, 0], 0.02);
  assert.deepEqual(q.contains(picker, points, cubes), Uint8Array.of(1, 0));
});

test('a sphere, a box and a capsule overlap', () => {
  const touched = (shape) => q.overlap(picker, shape).map(({ node }) => node);
  const sphere = { kind: 'sphere', center: { x: 1, y: 0, z: 1 }, radius: 0.6 };
  assert.deepEqual(touched(sphere), [2]);
  assert.deepEqual(q.overlap(picker, sphere, { elements: true })[0].elements, [10, 11]);
  assert.deepEqual(touched({ kind: 'box', center: [0, 0, 0], halfSizes: [0.6, 1, 1] }), [1, 2]);
  assert.deepEqual(
    touched({ kind: 'capsule', center: [-1, 0, 1], end: [-1, 0, -2], radius: 0.1 }),
    [0, 1],
  );
});
