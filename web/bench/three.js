// glpick/three beside plain three.js and three-mesh-bvh, through `intersectObject`.
//   node --expose-gc bench/three.js [WORD]      only the rows whose names hold the word
import { accelerate } from 'glpick/three';
import * as THREE from 'three';
import { acceleratedRaycast, MeshBVH, ObjectBVH, SkinnedMeshBVH } from 'three-mesh-bvh';
import { randomOf, rig, skinnedTube } from '../tests/support/three-rigs.js';
import { formatTime, quickest, timeOnce } from './timing.js';

/**
 * @typedef {(raycaster: THREE.Raycaster) => THREE.Intersection[]} Cast
 * @typedef {{cast: Cast, update?: () => void}} Side `update` is what it needs after a change.
 * @typedef {object} Row
 * @property {() => THREE.Object3D} make
 * @property {number} reach Rays pass through a cube of twice this size.
 * @property {(root: any, step: number) => void} [change] Before each ray, and not timed.
 * @property {boolean} [first] Each ray meets a new side, whose start is timed too.
 * @property {Record<string, [start: (root: any) => Side | Promise<Side>, rays: number]>} sides
 */

/** @type {(root: THREE.Object3D) => Side} */
const plain = (root) => ({ cast: (raycaster) => raycaster.intersectObject(root) });

/** @type {(root: THREE.Object3D) => Promise<Side>} */
const glpick = async (root) => (await accelerate(root), plain(root));

/** @type {(mesh: any, tree?: any) => Side} */
function meshBvh(mesh, tree = new MeshBVH(mesh.geometry)) {
  mesh.geometry.boundsTree = tree;
  mesh.raycast = acceleratedRaycast;
  return { ...plain(mesh), update: () => tree.refit() };
}

/** @type {(mesh: THREE.SkinnedMesh) => Side} The vertices are posed into a copy, which is refitted. */
function posedCopy(mesh) {
  const copy = new THREE.Mesh(mesh.geometry.clone(), mesh.material);
  const { position } = copy.geometry.attributes;
  const { cast, update: refit } = meshBvh(copy);
  const vertex = new THREE.Vector3();
  const update = () => {
    for (let i = 0; i < position.count; i++)
      mesh.getVertexPosition(i, vertex).toArray(position.array, 3 * i);
    refit?.();
  };
  return { cast, update };
}

/** @type {(root: THREE.Object3D) => Side} It is asked directly, as it has to be. */
function objectBvh(root) {
  const tree = new ObjectBVH(root);
  return {
    cast: (raycaster) => tree.raycast(raycaster, []).sort((a, b) => a.distance - b.distance),
    update: () => tree.refit(),
  };
}

const knot = new THREE.TorusKnotGeometry(1, 0.35, 2500, 100);
const dense = () => new THREE.Mesh(knot.clone());
const small = () => new THREE.SphereGeometry(0.5, 8, 6);

/** @type {(count: number, reach: number, shape?: () => THREE.BufferGeometry) => THREE.Object3D} */
function meshes(count, reach, shape = small) {
  const random = randomOf(1);
  const [scene, look, shapes] = [
    new THREE.Scene(),
    new THREE.MeshBasicMaterial(),
    Array.from({ length: 10 }, shape),
  ];
  for (let i = 0; i < count; i++)
    scene.add(new THREE.Mesh(shapes[i % 10], look)).children[i].position.copy(random.vector(reach));
  return scene;
}

function instances() {
  const random = randomOf(1);
  const mesh = new THREE.InstancedMesh(small(), new THREE.MeshBasicMaterial(), 100000);
  for (let i = 0; i < mesh.count; i++)
    mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(random.vector(100)));
  return new THREE.Scene().add(mesh);
}

/** @type {Record<string, Row>} */
const ROWS = {
  'A skinned mesh of 160,000 triangles, in a new pose': {
    make: () =>
      Object.assign(rig(skinnedTube(160, 500, 32), 32), {
        boundingSphere: new THREE.Sphere(undefined, 9),
      }),
    reach: 0.4,
    change(mesh, step) {
      for (const [i, bone] of mesh.skeleton.bones.entries())
        bone.rotation.z = 0.05 * Math.sin(step + i / 2);
    },
    sides: {
      glpick: [glpick, 400],
      'three.js': [plain, 1],
      'MeshBVH, refitted': [posedCopy, 2],
      SkinnedMeshBVH: [(mesh) => meshBvh(mesh, new SkinnedMeshBVH(mesh)), 1],
    },
  },
  'The first ray at 500,000 triangles': {
    make: dense,
    reach: 1,
    first: true,
    sides: { glpick: [glpick, 1], 'three.js': [plain, 1], MeshBVH: [meshBvh, 1] },
  },
  'The same after a vertex edit': {
    make: dense,
    reach: 1,
    change({ geometry: { attributes } }, step) {
      attributes.position.setX(step, attributes.position.getX(step) + 0.001);
      attributes.position.needsUpdate = true;
    },
    sides: { glpick: [glpick, 12], 'three.js': [plain, 2], 'MeshBVH, refitted': [meshBvh, 3] },
  },
  'The same when still, nearest hit': {
    make: dense,
    reach: 1,
    sides: { glpick: [glpick, 30000], 'three.js': [plain, 2], MeshBVH: [meshBvh, 30000] },
  },
  '5,000 meshes, still': {
    make: () => meshes(5000, 25),
    reach: 25,
    sides: { glpick: [glpick, 200], 'three.js': [plain, 200], ObjectBVH: [objectBvh, 2000] },
  },
  '5,000 meshes, all moving': {
    make: () => meshes(5000, 25),
    reach: 25,
    change(scene, step) {
      for (const [i, { position }] of scene.children.entries())
        position.x += 0.1 * Math.sin(step + i);
    },
    sides: {
      glpick: [glpick, 150],
      'three.js': [plain, 150],
      'ObjectBVH, refitted': [objectBvh, 10],
    },
  },
  '100,000 instances, still': {
    make: instances,
    reach: 100,
    sides: { glpick: [glpick, 3000], 'three.js': [plain, 4], ObjectBVH: [objectBvh, 3000] },
  },
  '100,000 instances, all moving': {
    make: instances,
    reach: 100,
    change({ children: [{ instanceMatrix, boundingSphere }] }, step) {
      for (let i = 12; i < instanceMatrix.array.length; i += 16)
        instanceMatrix.array[i] += 0.1 * Math.sin(step + i);
      instanceMatrix.needsUpdate = true;
      if (boundingSphere) boundingSphere.radius += 0.1;
    },
    sides: { glpick: [glpick, 10], 'three.js': [plain, 4], 'ObjectBVH, refitted': [objectBvh, 3] },
  },
  'Ten small meshes': {
    make: () => meshes(10, 1.5, () => new THREE.BoxGeometry()),
    reach: 1.5,
    sides: { glpick: [glpick, 20000], 'three.js': [plain, 20000] },
  },
};

/** @type {(row: Row, name: string, [start, count]: Row['sides'][string]) => Promise<() => Promise<import('./timing.js').Timing>>} */
async function prepare({ make, reach, change, first }, name, [start, count]) {
  const random = randomOf(2);
  const raycaster = new THREE.Raycaster();
  raycaster.firstHitOnly = /nearest/.test(name);
  const rays = Array.from({ length: count }, () => {
    const origin = random.vector(1).setLength(5 * reach + 3);
    return new THREE.Ray(origin, random.vector(reach).sub(origin).normalize());
  });
  /** @type {(side: Side, i: number) => number | undefined} */
  const ask = ({ cast }, i) => (raycaster.ray.copy(rays[i]), cast(raycaster)[0]?.distance);
  const root = make();
  root.updateMatrixWorld();
  if (first)
    return () =>
      timeOnce(() => {
        const fresh = make();
        return async () => [ask(await start(fresh), 0)];
      });
  const side = await start(root);
  if (!change)
    return async () => {
      const { time, answers } = await timeOnce(() => () => rays.map((_, i) => ask(side, i)));
      return { time: time / count, answers };
    };
  let step = 0;
  return async () => {
    /** @type {number[]} */
    const times = [];
    const answers = rays.map((_, i) => {
      change(root, step++);
      root.updateMatrixWorld();
      const [usage, begun] = [process.cpuUsage(), performance.now()];
      side.update?.();
      const answer = ask(side, i);
      const wall = (performance.now() - begun) / 1e3;
      const { user, system } = process.cpuUsage(usage);
      times.push(Math.min(wall, (user + system) / 1e6));
      return answer;
    });
    return { time: times.reduce((a, b) => a + b) / count, answers };
  };
}

console.log('| For each ray | glpick | Peer | Its time | Ratio |\n|---|--:|---|--:|--:|');
for (const [name, row] of Object.entries(ROWS)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const sides = [];
  for (const side of Object.values(row.sides)) sides.push(await prepare(row, name, side));
  /** @type {import('./timing.js').Timing[][]} */
  const timings = sides.map(() => []);
  for (let round = 0; round < 4; round++)
    for (const [i, run] of sides.entries()) timings[i].push(await run());
  const ours = quickest(timings[0]).time;
  for (const [i, peer] of Object.keys(row.sides).entries()) {
    // In the first round every side has the same rays and changes.
    timings[i][0].answers.slice(0, timings[0][0].answers.length).forEach((distance, ray) => {
      if (!(Math.abs((distance ?? -1) - (timings[0][0].answers[ray] ?? -1)) < 1e-4))
        throw new Error(`${name}: ${peer} has another answer for ray ${ray}`);
    });
    const { time } = quickest(timings[i]);
    const ratio = `${Number((time / ours).toPrecision(3))}x`;
    const start = i === 1 ? [name, formatTime(ours)] : ['', ''];
    if (i) console.log(`| ${[...start, peer, formatTime(time), ratio].join(' | ')} |`);
  }
}
