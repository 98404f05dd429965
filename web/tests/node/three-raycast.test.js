// intersectObject on an accelerated scene, against three.js's own answers. For a longer run,
// GLPICK_SEEDS counts the random scenes, and GLPICK_MODELS names a folder of .glb files.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { accelerate } from 'glpick/three';
import * as THREE from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { buildFolder, inWeb } from '../../tools/site.js';
import { change, firstOfEach, KINDS, makeObject, plainHits } from '../support/three-scenes.js';
import { randomOf, rig, skinnedTube } from '../support/three-rigs.js';

const SEEDS = Number(process.env.GLPICK_SEEDS ?? 3);

/** An error would otherwise be hidden by three.js's own answer. */
async function start(t, root, options) {
  const picking = await accelerate(root, { onError: assert.ifError, ...options });
  t.after(() => picking.dispose());
  root.updateMatrixWorld();
  return picking;
}

/** Every field, to the last bit. */
function assertSameHits(actual, expected, where = '') {
  const brief = (hits) =>
    hits.map((hit) => ({ ...hit, object: `${hit.object.name} ${hit.object.id}` }));
  assert.deepEqual({ where, hits: brief(actual) }, { where, hits: brief(expected) });
}

const down = (x = 0, y = 0) =>
  new THREE.Raycaster(new THREE.Vector3(x, y, 5), new THREE.Vector3(0, 0, -1));
const ball = (look) => new THREE.Mesh(new THREE.SphereGeometry(1, 32, 16), look);

function randomRay(random, scene) {
  const origin = random.vector(random.of([2, 9])).add(scene.position);
  const target = random.vector(3).add(scene.position);
  const raycaster = new THREE.Raycaster(origin, target.sub(origin).normalize());
  if (random() < 0.3) Object.assign(raycaster, { near: random(0, 5), far: random(4, 12) });
  if (random() < 0.3) raycaster.layers.enable(1);
  raycaster.params.Points.threshold = random(0, 0.3);
  raycaster.params.Line.threshold = random(0, 0.1);
  raycaster.firstHitOnly = random() < 0.4;
  return raycaster;
}

test('a changing scene gives the same hits, to the last bit and in the same order', async (t) => {
  const counts = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, 0]));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = randomOf(seed);
    const scene = new THREE.Scene().add(
      ...Object.keys(KINDS).map((kind) => makeObject(random, kind)),
    );
    if (seed % 3 === 0) scene.position.set(4e6, -3e5, 2e6);
    await start(t, scene);
    for (let step = 0; step < 60; step++) {
      for (let i = random.below(4); i > 0; i--) change(random, scene);
      for (let i = random.of([1, 2, 8]); i > 0; i--) {
        const raycaster = randomRay(random, scene);
        const expected = plainHits(
          raycaster,
          scene,
          raycaster.firstHitOnly ? firstOfEach : undefined,
        );
        assertSameHits(raycaster.intersectObject(scene), expected, `seed ${seed}, step ${step}`);
        for (const { object } of expected) counts[object.name]++;
      }
    }
  }
  t.diagnostic(JSON.stringify(counts));
  assert.ok(Object.values(counts).every((count) => count > 0));
});

test('large meshes give the same hits at every stage of their trees', async (t) => {
  const random = randomOf(7);
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(2, 0.7, 200, 12));
  const tube = rig(skinnedTube(24, 100, 8), 8);
  const scene = new THREE.Scene().add(knot, tube);
  await start(t, scene);
  for (let ray = 0; ray < 3000; ray++) {
    if (ray % 1000 === 0)
      for (const bone of tube.skeleton.bones) bone.rotation.z = random(-0.4, 0.4);
    scene.updateMatrixWorld();
    const raycaster = randomRay(random, scene);
    const hits = raycaster.intersectObject(scene);
    if (ray < 12 || ray % 60 === 0)
      assertSameHits(
        hits,
        plainHits(raycaster, scene, raycaster.firstHitOnly ? firstOfEach : undefined),
      );
  }
});

test('files from GLTFLoader give the same hits, with their clips blended', async (t) => {
  const folder = process.env.GLPICK_MODELS ?? inWeb('../examples');
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'no images', loadTexture: async () => new THREE.Texture() }));
  const counts = { files: 0, hits: 0 };
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.glb'))) {
    const gltf = await loader
      .parseAsync(new Uint8Array(readFileSync(join(folder, name))).buffer, '')
      .catch(({ message }) => t.diagnostic(`${name}: ${message}`));
    if (!gltf) continue;
    const { scene, animations } = gltf;
    const random = randomOf(5);
    const mixer = new THREE.AnimationMixer(scene);
    for (const clip of animations.slice(0, 3))
      mixer.clipAction(clip).setEffectiveWeight(random(0.2, 0.8)).play();
    const picking = await start(t, scene);
    const meshes = scene.getObjectsByProperty('isMesh', true);
    for (let step = 0; step < (animations.length ? 40 : 8) && meshes.length; step++) {
      if (step % 2) mixer.update(0.13);
      scene.updateMatrixWorld();
      const mesh = random.of(meshes);
      const [target, other] = [0, 1].map(() => {
        const vertex = random.below(mesh.geometry.attributes.position.count);
        return mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3()));
      });
      const away = random.vector(1).setLength(5 * target.distanceTo(other) + 1);
      const origin = target.lerp(other, random.of([0, 0.02])).add(away);
      const raycaster = new THREE.Raycaster(origin, away.negate().normalize());
      const expected = plainHits(raycaster, scene);
      assertSameHits(raycaster.intersectObject(scene), expected, `${name}, step ${step}`);
      counts.hits += expected.length;
    }
    counts.files++;
    picking.dispose();
  }
  t.diagnostic(JSON.stringify(counts));
  assert.ok(counts.hits > 20);
});

test('a ray through an edge or a vertex hits each triangle that three.js does', async (t) => {
  const grid = new THREE.Mesh(new THREE.PlaneGeometry(4, 4, 16, 16));
  await start(t, grid);
  for (const [x, y, count] of [
    [0, 0, 6],
    [0.125, 0, 2],
    [0.125, 0.125, 2],
  ]) {
    assert.equal(down(x, y).intersectObject(grid).length, count);
    assertSameHits(down(x, y).intersectObject(grid), plainHits(down(x, y), grid));
  }
  const limited = Object.assign(down(0.1, 0.03), { near: 5, far: 5 });
  assert.equal(limited.intersectObject(grid).length, 1);
});

test('stale bounding spheres cause no miss', async (t) => {
  const tube = rig(skinnedTube(8, 16, 3), 3);
  const many = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 50);
  const edited = ball();
  const scene = new THREE.Scene().add(tube, many, edited);
  scene.updateMatrixWorld();
  down().intersectObject(scene);
  tube.skeleton.bones[0].position.x = 20;
  many.setMatrixAt(7, new THREE.Matrix4().makeTranslation(20, 0, 0));
  many.instanceMatrix.needsUpdate = true;
  edited.geometry.attributes.position.applyMatrix4(new THREE.Matrix4().makeTranslation(20, 0, 0));
  edited.geometry.attributes.position.needsUpdate = true;
  scene.updateMatrixWorld();
  assert.equal(down(20.01, 0.03).intersectObject(scene).length, 0);
  await start(t, scene);
  const ids = down(20.01, 0.03)
    .intersectObject(scene)
    .map(({ object }) => object.id);
  assert.deepEqual(ids, [edited.id, many.id, tube.id]);
});

test('other objects keep their own raycast, and LOD its choice of level', async (t) => {
  class Shifted extends THREE.Mesh {
    getVertexAttribute(name, index, target) {
      return super.getVertexAttribute(name, index, target).multiplyScalar(0.5);
    }
  }
  const custom = Object.assign(ball(), { raycast: () => false }).add(ball());
  const shifted = new Shifted(new THREE.SphereGeometry());
  const lod = new THREE.LOD().addLevel(ball(), 0).addLevel(ball(), 3);
  const scene = new THREE.Scene().add(custom, shifted, lod, new THREE.Sprite());
  const raycaster = Object.assign(down(0.1, 0.2), { camera: new THREE.OrthographicCamera() });
  const expected = raycaster.intersectObject(scene);
  const picking = await start(t, scene);
  assert.ok(!Object.hasOwn(shifted, 'raycast'));
  assertSameHits(raycaster.intersectObject(scene), expected);
  assertSameHits(raycaster.intersectObject(scene, false), []);
  picking.dispose();
  assert.equal(custom.raycast(), false);
});

test('nothing of a geometry is altered, and dispose leaves no trace', async (t) => {
  const random = randomOf(3);
  const scene = new THREE.Scene().add(
    ...Object.keys(KINDS).map((kind) => makeObject(random, kind)),
  );
  const state = () =>
    JSON.stringify(scene.children.map(({ geometry }) => [geometry.toJSON(), geometry.drawRange]));
  const before = state();
  const picking = await start(t, scene);
  for (let i = 0; i < 200; i++) randomRay(random, scene).intersectObject(scene);
  assert.equal(state(), before);
  picking.dispose();
  scene.traverse((object) => {
    assert.ok(!Object.hasOwn(object, 'raycast'));
    for (const { _listeners = {} } of [object, object.geometry ?? {}])
      assert.deepEqual(Object.values(_listeners).flat(), []);
  });
  assert.equal(picking.memory, 0);
  assert.throws(() => picking.pick(down()), /disposed/);
});

test('objects are accelerated while any subtree that holds them is', async (t) => {
  const mesh = ball();
  const inner = new THREE.Group();
  const scene = new THREE.Scene().add(inner);
  const [first, second] = [await start(t, scene), await start(t, inner)];
  inner.add(mesh);
  first.dispose();
  assert.equal(down(0.1, 0.2).intersectObject(scene).length, 1);
  assert.ok(second.memory > 10000);
  mesh.removeFromParent();
  assert.ok(!Object.hasOwn(mesh, 'raycast'));
});

test('a copy is freed when its geometry is disposed or collected', async (t) => {
  const scene = new THREE.Scene().add(ball());
  const picking = await start(t, scene);
  const hitCount = () => down(0.1, 0.2).intersectObject(scene).length;
  assert.equal(picking.memory, 0);
  for (let round = 0; round < 2; round++) {
    assert.equal(hitCount(), 1);
    assert.ok(picking.memory > 10000);
    scene.children[0].geometry.dispose();
    assert.ok(picking.memory < 500);
  }
  hitCount();
  scene.clear();
  setFlagsFromString('--expose-gc');
  for (let tries = 0; tries < 50 && picking.memory >= 500; tries++) {
    await new Promise((resolve) => setTimeout(resolve));
    runInNewContext('gc')();
  }
  assert.ok(picking.memory < 500);
});

test('a hover never throws', async (t) => {
  const spoilers = [
    (mesh) => mesh.matrixWorld.elements.fill(0),
    (mesh) => mesh.matrixWorld.elements.fill(NaN),
    (mesh) => mesh.matrixWorld.makeScale(0, 0, 0),
    (mesh) => (mesh.material = undefined),
    (mesh) => (mesh.geometry.addGroup(0, Infinity, 4), (mesh.material = [])),
    (mesh) => (mesh.geometry = null),
    (mesh) => mesh.geometry.deleteAttribute('position'),
    (mesh) => (mesh.geometry.attributes.position.array = null),
    (mesh) => mesh.geometry.attributes.position.array.fill(NaN),
    (mesh) => mesh.geometry.index.array.fill(60000),
  ];
  const sound = ball();
  const scene = new THREE.Scene().add(sound, ...spoilers.map(() => ball()));
  const unposed = rig(skinnedTube(8, 8, 3), 3);
  const errors = new Set();
  const picking = await start(t, scene.add(unposed), {
    onError: (_, object) => errors.add(object),
  });
  unposed.skeleton.bones.length = 1;
  spoilers.forEach((spoil, i) => spoil(scene.children[i + 1]));
  const isSound = ({ object }) => object === sound;
  assert.deepEqual(down(0.1, 0.2).intersectObject(scene).map(isSound), [true]);
  assert.ok(isSound(picking.pick(down(0.1, 0.2))));
  assert.ok(errors.has(unposed) && !errors.has(sound));
  assert.deepEqual(down(NaN).intersectObject(sound), []);
});

test('triangles that three-mesh-bvh reorders later are still found', async (t) => {
  const mesh = ball();
  const tools = await (await start(t, mesh)).tools();
  const raycaster = down(0.1, 0.2);
  const [before] = raycaster.intersectObject(mesh);
  assert.equal(tools.closestPoint(before.point).faceIndex, before.faceIndex);
  mesh.geometry.boundsTree = new MeshBVH(mesh.geometry);
  const expected = plainHits(raycaster, mesh);
  assert.notEqual(expected[0].faceIndex, before.faceIndex);
  assertSameHits(raycaster.intersectObject(mesh), expected);
  assert.equal(tools.closestPoint(before.point).faceIndex, expected[0].faceIndex);
});

test('a pick passes through a shadow catcher, which a raycast still hits', async (t) => {
  const catcher = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.ShadowMaterial());
  const scene = new THREE.Scene().add(catcher.translateZ(2), ball());
  const picking = await start(t, scene);
  assert.equal(down(0.1, 0.2).intersectObject(scene)[0].object, catcher);
  assert.equal(picking.pick(down(0.1, 0.2)).object, scene.children[1]);
});

test('what does not fit in memory is left to three.js', async (t) => {
  const mesh = new THREE.Mesh(new THREE.SphereGeometry(1, 400, 200));
  const errors = [];
  await start(t, mesh, { maxMemory: 2 ** 20, onError: ({ status }) => errors.push(status) });
  for (let i = 0; i < 2; i++)
    assertSameHits(down(0.1, 0.2).intersectObject(mesh), plainHits(down(0.1, 0.2), mesh));
  assert.deepEqual(errors, ['memory']);
});

test('wrong arguments are named', async () => {
  await assert.rejects(accelerate({}), /`root` must be an Object3D/);
  await assert.rejects(accelerate(ball(), { firstHit: true }), /unknown key, `firstHit`/);
});

const wasm = new WebAssembly.Module(readFileSync(inWeb('dist/three.wasm')));
const isRelease = !WebAssembly.Module.customSections(wasm, 'name').length;

test(
  'the first download is at most 60 KB gzipped',
  { skip: !isRelease && 'this build is not a release' },
  () => {
    const { three } = JSON.parse(readFileSync(join(buildFolder, 'downloads.json'), 'utf8'));
    const sizes = [...three, 'dist/three.wasm'].map(
      (name) => gzipSync(readFileSync(inWeb(name)), { level: 9 }).length,
    );
    assert.ok(sizes.reduce((a, b) => a + b) <= 60000, sizes.join(' + '));
  },
);
