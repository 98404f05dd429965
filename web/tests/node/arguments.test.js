import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPicker } from 'glpick';
import { Box3, Matrix4, Plane, Ray, Vector2, Vector3 } from 'three';
import { cube, cutOut, room } from '../support/models.js';
import { near } from '../support/near.js';
import { failure, roomPicker } from '../support/picker.js';

const { picker, model, camera, at, pick } = await roomPicker();
const ray = { origin: [1, 0.1, 5], direction: [0, 0, -1] };

test('an unknown key or a wrong type is named', async () => {
  const create = (primitive) => picker.create({ meshes: [{ primitives: [primitive] }] });
  for (const [call, message] of [
    [() => pick(0, 0, { backfaces: true }), /unknown key, `backfaces`: it takes .*backFaces/],
    [() => pick(0, 0, { radius: '4' }), /`radius` must be a number, not "4"/],
    [() => pick(0, 0, { backFaces: 'false' }), /`backFaces` must be true or false/],
    [() => pick(0, 0, { purpose: 'poke' }), /`purpose` must be one of select, hover/],
    [() => pick(0, 0, { filter: 'left' }), /`filter` must be a function/],
    [() => pick(0, 0, 4), /`options` must be an object, not 4/],
    [() => picker.pick(camera), /`pixel` is missing/],
    [() => picker.pick(camera, [1, 2, 3]), /`pixel` must be 2 numbers, not an array of 3/],
    [() => picker.pickRay({ ...ray, origin: { x: 1, y: 2 } }), /`origin` must be 3 numbers/],
    [() => picker.selectRect(camera, [0, 0], [9, 9], { pick: { radios: 1 } }), /`pick` has an unk/],
    [() => picker.selectLasso(camera, 'abc'), /`points` must be an array/],
    [() => picker.snap(camera, [0, 0], { kinds: 'edge' }), /`kinds` must be an array/],
    [() => picker.snap(camera, [0, 0], { kind: ['edge'] }), /unknown key, `kind`/],
    [() => picker.frame({ fovy: 1 }), /unknown key, `fovy`/],
    [() => (picker.section = { planes: [new Plane()] }), /`planes` has an unknown key/],
    [() => picker.place(model, { matrix: [] }), /unknown key, `matrix`/],
    [() => model.setOverride({}, { colour: [1, 0, 0] }), /unknown key, `colour`/],
    [() => create({ ...cube, position: [] }), /unknown key, `position`/],
    [() => create({ indices: [0, 1, 2] }), /`positions` must be an array of numbers/],
    [() => picker.create({ mesh: [] }), /unknown key, `mesh`/],
    [() => picker.load(room().glb(), { onprogress() {} }), /unknown key, `onprogress`/],
    [() => picker.load(room().glb(), { onProgress: true }), /`onProgress` must be of type func/],
    [() => picker.load(room().glb(), { limits: { memory: -1 } }), /`memory` must be a count/],
    [() => createPicker({ maxmemory: 1 }), /unknown key, `maxmemory`/],
  ])
    await assert.rejects(async () => call(), failure('argument', message), String(call));
  assert.deepEqual(picker.models, [model]);
  assert.equal(pick(1, 0.1, { radius: undefined, other: undefined, filter: null }).name, 'right');
});

test('three.js’s vectors, matrices, rays and boxes do for arrays', () => {
  const hit = picker.pickRay(ray);
  const vector = (numbers) => new Vector3(...numbers);
  assert.deepEqual(picker.pickRay(new Ray(vector(ray.origin), vector(ray.direction))), hit);
  assert.deepEqual(picker.pick(camera, new Vector2(...at(1, 0.1))), pick(1, 0.1));
  const { min, max } = picker.bounds();
  assert.deepEqual(
    picker.cameras.frame(new Box3(vector(min), vector(max))),
    picker.cameras.frame({ min, max }),
  );
  const transform = new Matrix4().makeTranslation(0, 0, 1);
  const copy = picker.place(model, { transform });
  near(picker.pickRay(ray).distance, hit.distance - 1);
  copy.remove();
});

test('every hit gives its model, and stays plain data', () => {
  const front = picker.place(model, { transform: new Matrix4().makeTranslation(0, 0, 1) });
  const hit = pick(1, 0.1);
  assert.equal(hit.model, front);
  assert.equal(picker.snap(camera, at(1, 0.1)).hit.model, front);
  const owners = picker.drillRay(ray).map((each) => each.model.placement);
  assert.deepEqual(
    owners,
    [front, model, front, model].map((each) => each.placement),
  );
  assert.deepEqual(structuredClone(hit), hit);
  assert.deepEqual(picker.face(JSON.parse(JSON.stringify(hit))), picker.face(hit));
  front.remove();
});

test('Symbol.dispose removes a model and disposes a picker', async () => {
  const { picker, model, pick } = await roomPicker();
  model[Symbol.dispose]();
  assert.equal(pick(0, 0), null);
  picker[Symbol.dispose]();
  assert.throws(() => pick(0, 0), failure('argument', /disposed/));
  model[Symbol.dispose]();
});

test('a filter that disposes the picker ends the query with a clear error', async () => {
  for (const query of ['pick', 'drill']) {
    const { picker } = await roomPicker();
    const filter = () => (picker.dispose(), 'pass');
    assert.throws(
      () => picker[query](camera, at(1, 0.1), { filter }),
      failure('argument', /disposed/),
    );
    assert.equal(picker.instance.bytes.length, 0);
  }
});

test('a filter can neither edit the scene nor query it', () => {
  for (const filter of [() => model.remove(), () => model.setAnimation(0), () => pick(0, 0)])
    assert.throws(() => pick(1, 0.1, { filter }), failure('argument', /a filter must not/));
  assert.equal(pick(1, 0.1).name, 'right');
});

test('what onProgress throws is what the load rejects with', async () => {
  const mine = new RangeError('mine');
  const address = `data:model/gltf-binary;base64,${room().glb().toString('base64')}`;
  const resolve = () => new Uint8Array(8);
  for (const [source, failAt] of [
    [address, 0],
    [room().glb(), 0],
    [cutOut('leaf.png').glb(), 1],
  ]) {
    let step = 0;
    const onProgress = () => {
      if (step++ === failAt) throw mine;
    };
    await assert.rejects(picker.load(source, { onProgress, resolve }), (error) => error === mine);
  }
  assert.deepEqual(picker.models, [model]);
});
