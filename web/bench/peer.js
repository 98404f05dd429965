// three.js and three-mesh-bvh, in each of the ways that they can be set up for a figure.
import * as THREE from 'three';
import { acceleratedRaycast, CENTER, MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @import {Vec2} from 'glpick' */
/** @import {BVHOptions} from 'three-mesh-bvh' */
/** @import {GLTF} from 'three/addons/loaders/GLTFLoader.js' */
/** @typedef {(pixel: Vec2) => number | undefined} Ask Gives the distance of a hit. */

export const VIEW = { width: 800, height: 600 };

const camera = new THREE.PerspectiveCamera(45, VIEW.width / VIEW.height);
camera.position.z = 2;
camera.updateMatrixWorld();
const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
const spot = new THREE.Vector2();

/** @type {(pixel: Vec2) => THREE.Raycaster} */
function aim([x, y]) {
  raycaster.setFromCamera(spot.set((2 * x) / VIEW.width - 1, 1 - (2 * y) / VIEW.height), camera);
  return raycaster;
}

/** @type {(bytes: ArrayBuffer) => Promise<GLTF>} */
export const parse = (bytes) => new GLTFLoader().parseAsync(bytes, '');

/** @type {(gltf: GLTF, pixel: Vec2) => number | undefined} Plain three.js, with no tree. */
export function raycast({ scene }, pixel) {
  scene.updateMatrixWorld();
  return aim(pixel).intersectObject(scene)[0]?.distance;
}

/** @type {(gltf: GLTF) => THREE.Mesh[]} */
function meshesOf({ scene }) {
  scene.updateMatrixWorld();
  return /** @type {THREE.Mesh[]} */ (scene.getObjectsByProperty('isMesh', true));
}

/**
 * Skins in one loop over the arrays, which is several times as fast as three.js's own way.
 * @type {(mesh: THREE.SkinnedMesh, posed: THREE.BufferGeometry) => void}
 */
function skin({ skeleton, geometry: { attributes } }, posed) {
  skeleton.update();
  const m = /** @type {Float32Array} */ (skeleton.boneMatrices);
  const [rest, joints, weights, out] = [
    attributes.position,
    attributes.skinIndex,
    attributes.skinWeight,
    posed.attributes.position,
  ].map(({ array }) => array);
  for (let vertex = 0, at = 0; at < rest.length; vertex += 4, at += 3) {
    const x = rest[at];
    const y = rest[at + 1];
    const z = rest[at + 2];
    let u = 0;
    let v = 0;
    let w = 0;
    for (let k = vertex; k < vertex + 4; k++) {
      const j = 16 * joints[k];
      u += weights[k] * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]);
      v += weights[k] * (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13]);
      w += weights[k] * (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14]);
    }
    out[at] = u;
    out[at + 1] = v;
    out[at + 2] = w;
  }
}

/** @type {(geometry: THREE.BufferGeometry) => THREE.BufferGeometry} A build sorts the indices. */
const copyOf = ({ index, attributes }) =>
  new THREE.BufferGeometry()
    .setIndex(index && index.clone())
    .setAttribute('position', attributes.position.clone());

/** @type {(tree: MeshBVH) => Ask} */
const askTree = (tree) => (pixel) => tree.raycastFirst(aim(pixel).ray, THREE.FrontSide)?.distance;

/** @type {Record<string, BVHOptions>} */
const QUICK_BUILDS = {
  'leaves of 10': {},
  'leaves of 100': { targetLeafSize: 100 },
  'leaves of 100, indirect': { targetLeafSize: 100, indirect: true },
};

/** @type {<A, B>(table: Record<string, A>, change: (value: A) => B) => Record<string, B>} */
const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]));

/**
 * For a scene of one mesh. Each setting makes fresh arrays, and then its `Ask` builds and picks.
 * @type {(gltf: GLTF) => Record<string, () => Ask>}
 */
export function firstPicks(gltf) {
  const [mesh] = meshesOf(gltf);
  return mapValues(QUICK_BUILDS, (options) => () => {
    const geometry = copyOf(mesh.geometry);
    return (pixel) => {
      if (mesh instanceof THREE.SkinnedMesh) skin(mesh, geometry);
      return askTree(new MeshBVH(geometry, options))(pixel);
    };
  });
}

/** @type {(gltf: GLTF) => Record<string, () => (time: number, pixel: Vec2) => number | undefined>} */
export function movingPicks(gltf) {
  const meshes = meshesOf(gltf);
  const [first] = meshes;
  const mixer = new THREE.AnimationMixer(gltf.scene);
  // Binding a track searches the whole scene, which takes minutes for the crowd and is not timed.
  const nodes = new Map();
  gltf.scene.traverse((node) => nodes.set(node.name || node.uuid, node));
  THREE.PropertyBinding.findNode = (_root, name) => nodes.get(name);
  mixer.clipAction(gltf.animations[0]).play();
  /** @type {(ask: Ask) => (time: number, pixel: Vec2) => number | undefined} */
  const posed = (ask) => (time, pixel) => {
    mixer.setTime(time);
    gltf.scene.updateMatrixWorld();
    return ask(pixel);
  };
  if (first instanceof THREE.SkinnedMesh)
    return mapValues(QUICK_BUILDS, (options) => () => {
      const tree = new MeshBVH(copyOf(first.geometry), options);
      return posed((pixel) => {
        skin(first, tree.geometry);
        tree.refit();
        return askTree(tree)(pixel);
      });
    });
  for (const mesh of meshes) {
    mesh.geometry.boundsTree ??= new MeshBVH(mesh.geometry);
    mesh.raycast = acceleratedRaycast;
  }
  return {
    'a tree for each mesh': () =>
      posed((pixel) => aim(pixel).intersectObjects(meshes, false)[0]?.distance),
    'ObjectBVH, refitted'() {
      const tree = new ObjectBVH(meshes);
      return posed((pixel) => {
        tree.refit();
        return tree.raycast(aim(pixel))[0]?.distance;
      });
    },
  };
}

/** @type {(gltf: GLTF) => Record<string, () => Ask>} The whole scene as one mesh, at rest. */
export function warmPicks(gltf) {
  const flat = mergeGeometries(
    meshesOf(gltf).map((mesh) => {
      const geometry = copyOf(mesh.geometry);
      if (!(mesh instanceof THREE.SkinnedMesh)) return geometry.applyMatrix4(mesh.matrixWorld);
      skin(mesh, geometry);
      return geometry;
    }),
  );
  /** @type {Record<string, BVHOptions>} */
  const builds = {
    'flat, CENTER': { strategy: CENTER, targetLeafSize: 4 },
    'flat, SAH': { strategy: SAH, targetLeafSize: 4 },
  };
  return mapValues(builds, (options) => () => askTree(new MeshBVH(copyOf(flat), options)));
}
