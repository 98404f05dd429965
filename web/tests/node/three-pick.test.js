// pick and the tools, on scenes whose answers are plain to see.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { accelerate } from 'glpick/three';
import * as THREE from 'three';
import { ClippingGroup } from 'three/webgpu';
import { rig, skinnedTube } from '../support/three-rigs.js';

const size = { width: 200, height: 200 };
const look = (settings) => new THREE.MeshBasicMaterial(settings);
const near = (actual, expected) =>
  assert.ok(
    [actual].flat().every((value, i) => Math.abs(value - [expected].flat()[i]) < 1e-5),
    `${actual} is not ${expected}`,
  );

function put(name, object, x = 0, y = 0, z = 0) {
  object.position.set(x, y, z);
  return Object.assign(object, { name });
}

const sheet = (name, z, settings) =>
  put(name, new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 4, 4), look(settings)), 0, 0, z);

/** Clear on the left and solid on the right. */
const halfClear = () =>
  Object.assign(new THREE.DataTexture(Uint8Array.of(0, 0, 0, 0, 255, 255, 255, 255), 2, 1), {
    needsUpdate: true,
  });

/** World x and y are the pointer's, and a pixel is 0.01. */
async function stage(t, objects, coordinateSystem = THREE.WebGLCoordinateSystem) {
  const scene = new THREE.Scene().add(...objects);
  const camera = Object.assign(new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 20), {
    coordinateSystem,
  });
  camera.updateProjectionMatrix();
  camera.position.z = 10;
  camera.updateMatrixWorld();
  const picking = await accelerate(scene, { size, onError: assert.ifError });
  t.after(() => picking.dispose());
  scene.updateMatrixWorld();
  const aim = (x, y) => {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera({ x, y }, camera);
    scene.updateMatrixWorld();
    return raycaster;
  };
  const pick = (x = 0.3, y = 0.1, options) => picking.pick(aim(x, y), options);
  return { scene, camera, picking, aim, pick, name: (...at) => pick(...at)?.object.name };
}

test('pick passes through what is not drawn', async (t) => {
  const front = sheet('front', 1);
  const group = new THREE.Group().add(front);
  const { name, aim, picking, scene } = await stage(t, [group, sheet('back', 0)]);
  const hidings = [
    [group, { visible: false }],
    [front.material, { visible: false }],
    [front.material, { colorWrite: false }],
    [front.material, { transparent: true, opacity: 0.01 }],
    [front.material, { alphaTest: 0.5, opacity: 0.4 }],
    [front.material, { clippingPlanes: [new THREE.Plane(new THREE.Vector3(-1, 0, 0))] }],
    [front.position, { z: 9.5 }],
  ];
  for (const [target, settings] of hidings) {
    const before = Object.fromEntries(Object.keys(settings).map((key) => [key, target[key]]));
    assert.equal(name(), 'front');
    Object.assign(target, settings);
    assert.equal(name(), 'back', Object.keys(settings).join());
    for (const asDrawn of [true, false]) {
      picking.options.asDrawn = asDrawn;
      assert.equal(aim(0.3, 0.1).intersectObject(scene).length, asDrawn ? 1 : 2);
    }
    Object.assign(target, before);
  }
  front.material.opacity = 0;
  assert.equal(name(), 'front');
  assert.equal(name(0.3, 0.1, { filter: (object) => object !== front }), 'back');
});

test('pick reads alpha from textures, and again after needsUpdate', async (t) => {
  for (const slot of ['map', 'alphaMap']) {
    const texture = halfClear();
    const { name } = await stage(t, [
      sheet('leaf', 1, { [slot]: texture, alphaTest: 0.5 }),
      sheet('back', 0),
    ]);
    assert.deepEqual([name(-0.5), name(0.5)], ['back', 'leaf']);
    texture.image.data.reverse();
    texture.needsUpdate = true;
    assert.deepEqual([name(-0.5), name(0.5)], ['leaf', 'back']);
  }
});

test('pick heeds the clipping of a renderer and of a ClippingGroup', async (t) => {
  const planes = [
    new THREE.Plane(new THREE.Vector3(1, 0, 0)),
    new THREE.Plane(new THREE.Vector3(0, 1, 0)),
  ];
  const group = Object.assign(new ClippingGroup(), {
    clippingPlanes: planes,
    clipIntersection: true,
  });
  const wall = sheet('wall', 0, { clippingPlanes: [planes[0]] });
  const { name } = await stage(t, [group.add(wall)], THREE.WebGPUCoordinateSystem);
  const renderer = { localClippingEnabled: false };
  assert.deepEqual(
    [name(-0.5, 0.4, { renderer }), name(-0.5, -0.4, { renderer })],
    ['wall', undefined],
  );
  assert.equal(name(0.5, -0.4, { renderer: { clippingPlanes: [planes[1]] } }), undefined);
});

test('lines and points are picked within a radius in pixels, over the surface they lie on', async (t) => {
  const ends = [
    new THREE.Vector3(-1, 0.5, 0),
    new THREE.Vector3(0, 0.5, 0),
    new THREE.Vector3(1, 0.5, 0),
  ];
  const line = put('line', new THREE.Line(new THREE.BufferGeometry().setFromPoints(ends)));
  const dots = put('dots', new THREE.Points(line.geometry), 0, -1);
  const { name, pick } = await stage(t, [line, dots, sheet('wall', 0)]);
  assert.deepEqual([name(0.3, 0.539), name(0.3, 0.541)], ['line', 'wall']);
  assert.equal(name(0.3, 0.59, { radius: 10 }), 'line');
  near(pick(0.3, 0.53).point.toArray(), [0.3, 0.5, 0]);
  assert.equal(pick(0.3, 0.53).index, 1);
  assert.deepEqual([name(0.02, -0.52), name(0.03, -0.53)], ['dots', 'wall']);
  dots.material.size = 20;
  assert.deepEqual([name(0.09, -0.59), name(0.11, -0.5)], ['dots', 'wall']);
});

test('a box or a lasso selects what is seen, as the scene changes', async (t) => {
  const cube = new THREE.BoxGeometry(0.2, 0.2, 0.2);
  const many = put('many', new THREE.InstancedMesh(cube, look(), 3));
  const batch = put('batch', new THREE.BatchedMesh(3, 100, 100, look()), 0, -0.5);
  batch.addGeometry(new THREE.PlaneGeometry());
  const part = batch.addGeometry(cube);
  for (let i = 0; i < 3; i++) {
    const matrix = new THREE.Matrix4().makeTranslation(0.5 * i - 0.5, 0, 0);
    many.setMatrixAt(i, matrix);
    batch.setMatrixAt(batch.addInstance(part), matrix);
  }
  const leaf = sheet('leaf', 1, { map: halfClear(), alphaTest: 0.5 });
  const { picking, camera, scene, pick } = await stage(
    t,
    [many, batch, leaf],
    THREE.WebGPUCoordinateSystem,
  );
  const tools = await picking.tools();
  const brief = (items) =>
    items
      .map(({ object, instanceId, batchId }) => object.name + (instanceId ?? batchId ?? ''))
      .sort();
  const select = (options) =>
    tools.selectRect(camera, { x: -0.9, y: 0.3 }, { x: 0.9, y: -0.9 }, options);
  assert.deepEqual(brief(select()), ['batch0', 'batch1', 'leaf', 'many0', 'many1']);
  assert.equal(select({ through: true }).length, 7);
  assert.deepEqual(brief(select({ inside: true })), ['batch0', 'batch1', 'many0', 'many1']);
  leaf.visible = false;
  many.count = 1;
  batch.setVisibleAt(1, false);
  assert.deepEqual(brief(select()), ['batch0', 'batch2', 'many0']);
  const { elements } = select({ elements: true }).find(({ batchId }) => batchId === 2);
  assert.deepEqual(elements, [pick(0.45, -0.43).faceIndex, pick(0.55, -0.57).faceIndex]);
  scene.remove(many);
  const corners = [
    [-0.9, 0.9],
    [-0.9, -0.9],
    [0.2, -0.9],
  ].map((xy) => new THREE.Vector2(...xy));
  assert.deepEqual(brief(tools.selectLasso(camera, corners)), ['batch0']);
  batch.material.clippingPlanes = [new THREE.Plane(new THREE.Vector3(1, 0, 0))];
  assert.deepEqual(brief(select()), ['batch2']);
});

test('snaps, faces and pieces come in three.js’s types', async (t) => {
  const materials = Array.from({ length: 6 }, () => look());
  const box = put('box', new THREE.Mesh(new THREE.BoxGeometry(1, 1, 1, 2, 2, 2), materials), 0.2);
  const { picking, camera, pick } = await stage(t, [box]);
  const tools = await picking.tools();
  const corner = tools.snap(camera, { x: 0.67, y: 0.46 });
  assert.deepEqual([corner.kind, corner.object.name], ['vertex', 'box']);
  near(corner.point.toArray(), [0.7, 0.5, 0.5]);
  near(tools.snap(camera, { x: 0.35, y: 0.47 }, { kinds: ['edge'] }).edge.start.y, 0.5);
  assert.equal(tools.snap(camera, { x: -0.9, y: 0.9 }), null);
  const { faceIndices, area, outline } = tools.face(pick());
  assert.deepEqual(faceIndices, [32, 33, 34, 35, 36, 37, 38, 39]);
  near(area, 1);
  assert.equal(outline.attributes.position.count, 16);
  box.material = materials[0];
  near(tools.piece(pick()).area, 6);
});

test('an anchor follows a skinned mesh, and knows when it is hidden', async (t) => {
  const tube = rig(skinnedTube(8, 16, 3), 3);
  const { picking, camera, scene, pick } = await stage(t, [tube]);
  const tools = await picking.tools();
  const hit = pick(0.1, 0.6);
  const anchor = tools.anchor(hit);
  near(tools.locate(anchor).point.toArray(), hit.point.toArray());
  tube.skeleton.bones[1].rotation.z = 0.5;
  scene.updateMatrixWorld();
  const { point, pointer, hidden } = tools.locate(anchor, camera);
  const again = pick(pointer.x, pointer.y);
  assert.deepEqual([again.faceIndex, hidden], [hit.faceIndex, false]);
  near(again.point.toArray(), point.toArray());
  assert.ok(point.distanceTo(hit.point) > 0.1);
  scene.add(sheet('wall', 3)).updateMatrixWorld();
  assert.equal(tools.locate(anchor, camera).hidden, true);
  tube.removeFromParent();
  assert.throws(() => tools.locate(anchor), /not in the scene/);
  picking.dispose();
  assert.throws(() => picking.tools(), /disposed/);
});

test('the closest point is on what is visible, in its pose', async (t) => {
  const many = put('many', new THREE.InstancedMesh(new THREE.BoxGeometry(), look(), 2), 0, 0, 2);
  many.setMatrixAt(1, new THREE.Matrix4().makeTranslation(3, 0, 0));
  const { picking } = await stage(t, [many, sheet('wall', 0)]);
  const tools = await picking.tools();
  const from = new THREE.Vector3(3.1, 0.2, 4);
  const { object, instanceId, point, distance, faceIndex } = tools.closestPoint(from);
  assert.deepEqual([object.name, instanceId, faceIndex >> 1], ['many', 1, 4]);
  near([...point, distance], [3.1, 0.2, 2.5, 1.5]);
  assert.equal(tools.closestPoint(from, { maxDistance: 1 }), null);
  many.visible = false;
  near(tools.closestPoint(from).point.toArray(), [1, 0.2, 0]);
});
