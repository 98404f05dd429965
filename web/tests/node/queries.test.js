import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cube } from '../support/models.js';
import { near } from '../support/near.js';
import { emptyPicker, failure, roomPicker } from '../support/picker.js';

const { picker, model, camera, at, pick, nameAt } = await roomPicker();
const names = (items) => items.map(({ node }) => model.name('node', node));

test('a pick has every field of the hit', () => {
  const { position, distance, normal, smoothNormal, barycentric, uv, ...rest } = pick(2, -1.5);
  assert.deepEqual(rest, {
    kind: 'triangle',
    placement: 0,
    node: 0,
    instance: null,
    mesh: 0,
    primitive: 0,
    material: 0,
    element: 0,
    name: 'wall',
    meshName: null,
    materialName: 'grey',
    featureId: null,
    userId: 0,
    backFace: false,
  });
  near([...position, distance], [2, -1.5, -2, 7]);
  near([...normal, ...smoothNormal], [0, 0, 1, 0, 0, 1]);
  near([...barycentric, ...uv], [0.1, 0.7, 0.2, 0.9, 0.8]);
  assert.equal(pick(3, 0), null);
});

test('a pixel, a ray and a drill agree', () => {
  const ray = picker.cameras.ray(camera, at(-1.2, 0.1));
  const hits = picker.drill(camera, at(-1.2, 0.1));
  assert.deepEqual(names(hits), ['left', 'wall']);
  assert.deepEqual(pick(-1.2, 0.1), hits[0]);
  assert.deepEqual(picker.pickRay(ray), hits[0]);
  assert.deepEqual(picker.drillRay(ray), hits);
  assert.equal(picker.pickRay({ origin: [0, 0, 5], direction: [0, 0, 1] }), null);
});

test('options change what is hit, for that call alone', () => {
  assert.equal(picker.drill(camera, at(-1.2, 0.1), { backFaces: true })[1].backFace, true);
  assert.equal(nameAt(0, 0.1, { maxDistance: 6 }), null);
  assert.equal(nameAt(0, 0.1, {}), 'wall');
  const brief = pick(1, 0.1, { identityOnly: true });
  assert.deepEqual([brief.node, brief.distance, brief.name], [2, 4.5, null]);
});

test('a filter lets the ray through or blocks it, and may throw', () => {
  const treatLeft = (verdict) => ({ filter: ({ node }) => (node === 1 ? verdict : 'pick') });
  assert.equal(nameAt(-1, 0.1, treatLeft('pass')), 'wall');
  assert.equal(nameAt(-1, 0.1, treatLeft('block')), null);
  assert.throws(() => nameAt(-1, 0.1, treatLeft('skip')), failure('argument', /"skip"/));
  assert.throws(() => nameAt(-1, 0.1, { filter: () => assert.fail('mine') }), /mine/);
  assert.equal(nameAt(-1, 0.1), 'left');
});

test('a filter may read the model', () => {
  const filter = ({ node }) => (model.json(`/nodes/${node}/extras`) ? 'pass' : 'pick');
  assert.equal(nameAt(-1, 0.1, { filter }), 'wall');
});

test('rectangles and lassos select', () => {
  const select = (options) => picker.selectRect(camera, at(-1.2, 0.2), at(-0.8, -0.2), options);
  assert.deepEqual(names(select()), ['left']);
  assert.deepEqual(names(select({ through: true })), ['wall', 'left']);
  assert.deepEqual(select({ elements: true })[0].elements, [10, 11]);
  const lasso = [at(0, 0), at(2, 1.5), at(2, -1.5)];
  assert.deepEqual(names(picker.selectLasso(camera, lasso)), ['wall', 'right']);
});

test('snapping and measuring', () => {
  const corner = (x, y) => picker.snap(camera, at(x, y));
  const [a, b, c] = [corner(0.53, 0.47), corner(1.47, 0.47), corner(1.47, -0.47)];
  assert.equal(a.kind, 'vertex');
  near(picker.distance(a.hit.position, b.hit.position), 1);
  near(picker.angle(a.hit.position, b.hit.position, c.hit.position), Math.PI / 2);
  assert.equal(picker.snap(camera, at(0.53, 0.46), { kinds: ['edge'] }).kind, 'edge');
  assert.equal(corner(3.5, 0), null);
});

test('faces and pieces', () => {
  const face = picker.face(pick(-1, 0.1));
  assert.deepEqual([face.elements, face.outline.length], [[10, 11], 4]);
  near([face.area, picker.piece(pick(-1, 0.1)).area], [1, 6]);
});

test('an anchor follows the pose, and knows when it is hidden', async () => {
  const { picker, model, pick } = await roomPicker();
  const [onCube, onWall] = [pick(-1, 0.1), pick(-1, 1.6)].map((hit) => picker.anchor(hit));
  assert.equal(picker.locate(model, onWall, camera).hidden, false);
  model.setAnimation('lift', 1);
  near(picker.locate(model, onCube, camera).pixel, at(-1, 1.6));
  assert.equal(picker.locate(model, onWall, camera).hidden, true);
  assert.throws(() => picker.locate(model, 'nonsense'), { name: 'GlpickError' });
});

test('a map holds the pick at each pixel', () => {
  const small = picker.cameras.withSize(camera, 40, 30);
  const { node, depth, position, object } = picker.map(small, [
    'node',
    'depth',
    'position',
    'object',
  ]);
  assert.deepEqual(new Set(node), new Set([-1, 0, 1, 2]));
  node.forEach((index, i) => {
    const hit = picker.pick(small, [(i % 40) + 0.5, Math.floor(i / 40) + 0.5]);
    assert.equal(index, hit?.node ?? -1);
    assert.equal(picker.objects[object[i]]?.node, hit?.node);
    near([depth[i], position[3 * i]], [hit?.distance ?? 0, hit?.position[0] ?? 0]);
  });
});

test("other engines' matrices", () => {
  const { cameras } = picker;
  const point = [1, 0.2, 0.5];
  for (const orthographic of [false, true]) {
    const lens = cameras.lookAt([1, 2, 5], [0, 0, 0], { nearPlane: 1, farPlane: 50, orthographic });
    const pixel = cameras.project(lens, point);
    for (const convention of [
      { clipSpace: 'webgpu' },
      { clipSpace: 'webgpu', reversedDepth: true },
      { clipSpace: 'direct3d', leftHanded: true },
      { clipSpace: 'vulkan' },
    ]) {
      const { view, projection } = cameras.toMatrices(lens, convention);
      assert.equal(projection[5] < 0, convention.clipSpace === 'vulkan');
      const stated = cameras.fromMatrices(view, projection, 800, 600, convention);
      near([stated.nearPlane, stated.farPlane], [1, 50]);
      const guessed = cameras.fromMatrices(view, projection, 800, 600);
      assert.ok(guessed.nearPlane > 0);
      for (const made of [stated, guessed]) near(picker.pick(made, pixel).position, point);
    }
  }
});

test('cameras', () => {
  const { cameras } = picker;
  const lens = cameras.lookAt([1, 2, 5], [0, 0, 0], { nearPlane: 0.1, farPlane: 50 });
  const { view, projection } = cameras.toMatrices(lens);
  const pixel = cameras.project(lens, [1, 0.2, 0.5]);
  near(
    picker.pick(cameras.fromMatrices(view, projection, 800, 600), pixel).position,
    [1, 0.2, 0.5],
  );
  assert.equal(cameras.project(lens, [2, 4, 10]), null);
  near(cameras.dragOnPlane(lens, pixel, { normal: [0, 0, 1], offset: -0.5 }), [1, 0.2, 0.5]);
  near(
    cameras.dragOnAxis(camera, at(1, 2), { origin: [0, 0, 0], direction: [1, 0, 0] }),
    [1, 0, 0],
  );
  assert.equal(picker.pick(model.camera('front', 100, 100), [50, 50]).name, 'right');
  near(cameras.withPose(lens, model.getTransform('eye')).eye, [1, 0, 4]);
  near(picker.frame().forward, cameras.frame(picker.bounds()).forward);
});

test('a camera that is changed in place is seen', () => {
  const moving = structuredClone(camera);
  assert.equal(picker.pick(moving, at(-1, 0)).name, 'left');
  moving.eye[0] = 2;
  assert.equal(picker.pick(moving, at(-1, 0)).name, 'right');
});

test('prepare builds trees and keeps the answers', () => {
  const before = pick(1.2, 0.1);
  picker.prepare();
  assert.ok(picker.memory.trees > 0);
  assert.deepEqual(pick(1.2, 0.1), before);
});

test('arrays make a model, with ids, lines and points', async () => {
  const { picker, pick } = await emptyPicker();
  picker.create({
    meshes: [
      { name: 'cube', primitives: [{ ...cube, ids: Array(8).fill(42) }] },
      { name: 'wire', primitives: [{ positions: [1, -1, 0, 1, 1, 0], mode: 'lines' }] },
      { name: 'dot', primitives: [{ positions: [2, 0, 0], mode: 'points' }] },
    ],
  });
  assert.equal(pick(0, 0.1).featureId, 42);
  assert.deepEqual([pick(1.03, 0).kind, pick(2.03, 0).kind], ['line', 'point']);
  assert.equal(pick(1.03, 0, { radius: 2 }), null);
  const create = (primitive) => () => picker.create({ meshes: [{ primitives: [primitive] }] });
  assert.throws(create({ ...cube, uvs: [0, 0] }), failure('argument', /uvs/));
  assert.throws(create({ ...cube, indices: [0, 1, 8] }), { name: 'GlpickError' });
  assert.equal(picker.models.length, 1);
});

test('wrong arguments are errors, and the picker goes on', () => {
  for (const call of [
    () => picker.pick(camera, [NaN, 0]),
    () => picker.pick(camera, { x: 1 }),
    () => picker.pick(null, [1, 2]),
    () => picker.pick({}, [1, 2]),
    () => picker.pick(camera, [1, 2], { purpose: 'poke' }),
    () => picker.drill(null, [1, 2]),
    () => picker.pickRay({ origin: [0, 0, 0], direction: [0, 0, 0] }),
    () => picker.face(null),
    () => picker.face({ ...pick(0, 0), element: 99 }),
    () => picker.anchor(null),
    () => picker.map(camera, ['colour']),
    () => picker.cameras.lookAt([0, 0, 0], [0, 0, 0]),
    () => picker.model(9),
    () => model.get('node', 99),
    () => model.setTransform('nobody', model.getTransform(0)),
    () => model.setTransform(0, [1, 2, 3]),
    () => model.setTransform(0, null),
    () => model.setAnimation(5),
  ])
    assert.throws(call, failure('argument'), String(call));
  assert.equal(nameAt(1, 0.1), 'right');
});
