// Seeded three.js scenes that keep changing, and three.js's own answers for them.
import * as THREE from 'three';
import { rig, skinnedTube } from './three-rigs.js';

const SIDES = [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide];
const material = (random) => new THREE.MeshBasicMaterial({ side: random.of(SIDES) });

function scatter(random, object, reach = 3) {
  object.position.copy(random.vector(reach));
  object.rotation.setFromVector3(random.vector(3));
  object.scale.set(random(0.5, 1.5), random(0.5, 1.5), random(0.5, 1.5) * random.of([1, 1, -1]));
  object.updateMatrix();
  return object;
}

const matrix = (random, reach) => scatter(random, new THREE.Object3D(), reach).matrix;

const solid = (random) =>
  random.of([
    () => new THREE.TorusKnotGeometry(0.6, 0.25, 24, 6),
    () => new THREE.SphereGeometry(1, 12, 8),
    () => new THREE.BoxGeometry(1.5, 1.5, 1.5, 2, 2, 2),
    () => new THREE.PlaneGeometry(2, 2),
  ])();

/** The same positions, stored in another way. */
function restore(random, geometry) {
  const { array, count } = geometry.attributes.position;
  const padded = Float32Array.from({ length: 5 * count }, (_, i) =>
    i % 5 > 1 ? array[3 * Math.floor(i / 5) + (i % 5) - 2] : 9,
  );
  const attribute = random.of([
    () => new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(padded, 5), 3, 2),
    () =>
      new THREE.Int16BufferAttribute(
        array.map((value) => value * 20000),
        3,
        true,
      ),
    () => new THREE.Float16BufferAttribute(array.map(THREE.DataUtils.toHalfFloat), 3),
    () =>
      new THREE.BufferAttribute(
        Float64Array.from(array, (value) => value * 1.01),
        3,
      ),
  ])();
  return geometry.setAttribute('position', attribute);
}

function addTargets(random, geometry) {
  geometry.morphTargetsRelative = random() < 0.5;
  for (const name of ['position', 'normal']) {
    const { array } = geometry.attributes[name];
    geometry.morphAttributes[name] = [0.6, 1.1].map((pace) => {
      const moved = array.map(
        (value, i) =>
          (geometry.morphTargetsRelative ? 0 : value) + Math.sin(3 * pace * value + (i % 3)),
      );
      return new THREE.BufferAttribute(moved, 3);
    });
  }
  return geometry;
}

function cloud(random, count) {
  const points = Array.from({ length: count }, () => random.vector(1.5));
  const geometry = new THREE.BufferGeometry().setFromPoints(points);
  return random() < 0.5 ? geometry : geometry.setIndex(points.map(() => random.below(count)));
}

export const KINDS = {
  mesh: (random) => new THREE.Mesh(solid(random), material(random)),
  unindexed: (random) => new THREE.Mesh(solid(random).toNonIndexed(), material(random)),
  restored: (random) => new THREE.Mesh(restore(random, solid(random)), material(random)),
  groups(random) {
    const geometry = new THREE.SphereGeometry(1, 12, 8);
    for (let i = 0; i < 4; i++)
      geometry.addGroup(
        3 * random.below(120) + random.of([0, 0, 0, 1]),
        3 * random.below(90),
        i % 3,
      );
    return new THREE.Mesh(
      geometry,
      SIDES.map((side) => new THREE.MeshBasicMaterial({ side })),
    );
  },
  morphed: (random) => new THREE.Mesh(addTargets(random, solid(random)), material(random)),
  skinned(random) {
    const geometry = skinnedTube(8, 16, 5, random.of([1, 1, 0.99, 0.7]));
    const mesh = rig(random() < 0.5 ? addTargets(random, geometry) : geometry, 5, material(random));
    mesh.bindMode = random.of([THREE.AttachedBindMode, THREE.DetachedBindMode]);
    return mesh;
  },
  instanced(random) {
    const mesh = new THREE.InstancedMesh(
      solid(random).scale(0.4, 0.4, 0.4),
      material(random),
      random.of([6, 80]),
    );
    for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, matrix(random, 2));
    return mesh;
  },
  batched(random) {
    const mesh = new THREE.BatchedMesh(40, 2000, 8000, material(random));
    const ids = [0, 1, 2].map(() => mesh.addGeometry(solid(random).scale(0.5, 0.5, 0.5), 300, 900));
    for (let i = 0; i < 12; i++) mesh.setMatrixAt(mesh.addInstance(ids[i % 3]), matrix(random, 2));
    return mesh;
  },
  points: (random) => new THREE.Points(cloud(random, 300)),
  line: (random) => new THREE.Line(cloud(random, 60)),
  loop: (random) => new THREE.LineLoop(cloud(random, 5)),
  segments: (random) => new THREE.LineSegments(cloud(random, 90)),
};

export const makeObject = (random, kind = random.of(Object.keys(KINDS))) =>
  scatter(random, Object.assign(KINDS[kind](random), { name: kind }));

function changeBatch(random, batch) {
  const live = batch._instanceInfo.flatMap(({ active }, id) => (active ? id : []));
  const id = random.of(live);
  const part = batch.getGeometryIdAt(id);
  random.of([
    () => batch.setVisibleAt(id, !batch.getVisibleAt(id)),
    () => batch.setMatrixAt(id, matrix(random, 2)),
    () => batch.setGeometryIdAt(id, batch.getGeometryIdAt(random.of(live))),
    () => batch.setGeometryAt(part, solid(random)),
    () => live.length > 6 && batch.deleteInstance(id),
    () =>
      live.some((other) => batch.getGeometryIdAt(other) !== part) &&
      batch.deleteGeometry(part).optimize(),
  ])();
}

/** Makes one change, of the kinds that an app makes without telling a picker. */
export function change(random, scene) {
  const objects = [];
  scene.traverse((object) => object.geometry && objects.push(object));
  const object = random.of(objects);
  const { geometry } = object;
  const { position } = geometry.attributes;
  const changes = [
    () => scatter(random, object),
    () => random.of([scene, object]).add(makeObject(random)),
    () => object.parent === scene && scene.children.length > 8 && object.removeFromParent(),
    () => object.layers.set(random.of([0, 0, 1])),
    () => (object.visible = !object.visible),
    () => (object.material.side = random.of(SIDES)),
    () => geometry.dispose(),
  ];
  if (object.isBatchedMesh) changes.push(...Array(8).fill(() => changeBatch(random, object)));
  else
    changes.push(
      () =>
        geometry.setDrawRange(
          ...random.of([
            [0, Infinity],
            [6, Infinity],
            [0, 100],
            [7, 301],
          ]),
        ),
      () =>
        geometry.setAttribute(
          'position',
          position.isInterleavedBufferAttribute
            ? position
            : position.clone().applyMatrix4(new THREE.Matrix4().makeRotationX(0.3)),
        ),
      () => {
        for (let i = 0; i < position.count; i += 3)
          position.setY(i, position.getY(i) * random(0.6, 1.2));
        position.needsUpdate = true;
      },
      () => {
        geometry.index?.array.reverse();
        if (geometry.index) geometry.index.needsUpdate = true;
      },
    );
  if (object.name === 'mesh' || object.isInstancedMesh)
    changes.push(() => (object.geometry = solid(random)));
  if (object.isInstancedMesh)
    changes.push(
      () => (object.count = random.below(object.instanceMatrix.count + 1)),
      () => {
        object.setMatrixAt(random.below(object.instanceMatrix.count), matrix(random, 5));
        object.instanceMatrix.needsUpdate = true;
      },
    );
  random.of(changes)();
  for (const { morphTargetInfluences, skeleton } of objects) {
    if (random() < 0.5) continue;
    morphTargetInfluences?.forEach((_, i, all) => (all[i] = random.of([0, random(-1, 1.5)])));
    for (const bone of skeleton?.bones ?? []) bone.rotation.setFromVector3(random.vector(0.7));
  }
  scene.updateMatrixWorld();
}

/**
 * What three.js's own `raycast` finds where no bounding sphere is stale. It leaves out what three.js
 * gives, with no distance, for a triangle that runs past the end of the index.
 */
export function plainHits(raycaster, root, eachObject = (hits) => hits) {
  const hits = [];
  const everywhere = new THREE.Sphere(undefined, 1e9);
  root.traverse((object) => {
    if (!object.layers.test(raycaster.layers)) return;
    const holders = [object, object.geometry, ...(object._geometryInfo ?? [])].filter(
      (holder) => holder && 'boundingSphere' in holder,
    );
    const before = holders.map(({ boundingBox, boundingSphere }) => ({
      boundingBox,
      boundingSphere,
    }));
    for (const holder of holders)
      Object.assign(holder, { boundingBox: null, boundingSphere: everywhere });
    const own = [];
    Object.getPrototypeOf(object).raycast.call(object, raycaster, own);
    holders.forEach((holder, i) => Object.assign(holder, before[i]));
    hits.push(...eachObject(own.filter(({ distance }) => distance >= 0)));
  });
  return hits.sort((a, b) => a.distance - b.distance);
}

/** The nearest of each instance. */
export const firstOfEach = (hits) =>
  hits.filter((hit, i) =>
    hits.every(
      (other, k) =>
        other.instanceId !== hit.instanceId ||
        other.batchId !== hit.batchId ||
        other.distance > hit.distance ||
        (other.distance === hit.distance && k >= i),
    ),
  );
