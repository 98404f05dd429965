// Seeded numbers and a skinned tube, for tests and benchmarks.
import * as THREE from 'three';

/** @param {number} seed */
export function randomOf(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const random = (from = 0, to = 1) => from + (to - from) * next();
  /** @type {(count: number) => number} */
  random.below = (count) => Math.floor(next() * count);
  /** @type {<T>(items: T[]) => T} */
  random.of = (items) => items[random.below(items.length)];
  /** @type {(reach: number) => THREE.Vector3} */
  random.vector = (reach) =>
    new THREE.Vector3(random(-reach, reach), random(-reach, reach), random(-reach, reach));
  return random;
}

/**
 * A tube along y, with weights that sum to `sum`.
 * @type {(radial: number, along: number, boneCount: number, sum?: number) => THREE.BufferGeometry}
 */
export function skinnedTube(radial, along, boneCount, sum = 1) {
  const geometry = new THREE.CylinderGeometry(0.4, 0.4, 4, radial, along, true);
  const { position } = geometry.attributes;
  const [joints, weights] = /** @type {number[][]} */ ([[], []]);
  for (let i = 0; i < position.count; i++) {
    const place = Math.min(((position.getY(i) + 2) / 4) * (boneCount - 1), boneCount - 1.001);
    joints.push(Math.floor(place), Math.floor(place) + 1, 0, 0);
    weights.push(sum * (1 - (place % 1)), sum * (place % 1), 0, 0);
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
  return geometry;
}

/** @type {(geometry: THREE.BufferGeometry, boneCount: number, look?: THREE.Material) => THREE.SkinnedMesh} */
export function rig(geometry, boneCount, look = new THREE.MeshBasicMaterial()) {
  const mesh = new THREE.SkinnedMesh(geometry, look);
  const bones = Array.from({ length: boneCount }, () => new THREE.Bone());
  bones.forEach((bone, i) => {
    bone.position.y = i ? 4 / (boneCount - 1) : -2;
    (bones[i - 1] ?? mesh).add(bone);
  });
  mesh.bind(new THREE.Skeleton(bones));
  return mesh;
}
