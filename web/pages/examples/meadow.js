// A crowd of skinned figures among cut-out ferns, made of plain three.js objects.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @type {[name: string, parent: number, ...at: number[]][]} */
const BONES = [
  ['hips', -1, 0, 0.9, 0],
  ['chest', 0, 0, 1.3, 0],
  ['left arm', 1, 0.27, 1.45, 0],
  ['left forearm', 2, 0.27, 1.15, 0],
  ['right arm', 1, -0.27, 1.45, 0],
  ['right forearm', 4, -0.27, 1.15, 0],
  ['left thigh', 0, 0.11, 0.85, 0],
  ['left shin', 6, 0.11, 0.45, 0],
  ['right thigh', 0, -0.11, 0.85, 0],
  ['right shin', 8, -0.11, 0.45, 0],
];

/**
 * An upright capsule that follows one bone above a height and another below it.
 * @type {(radius: number, length: number, x: number, y: number, upper: number, lower: number) => THREE.BufferGeometry}
 */
function limb(radius, length, x, y, upper, lower) {
  const geometry = new THREE.CapsuleGeometry(radius, length, 5, 14, 8).translate(x, y, 0);
  const { position } = geometry.attributes;
  const [joints, weights] = /** @type {number[][]} */ ([[], []]);
  for (let i = 0; i < position.count; i++) {
    const share = THREE.MathUtils.smoothstep(position.getY(i), y - 0.1, y + 0.1);
    joints.push(upper, lower, 0, 0);
    weights.push(share, 1 - share, 0, 0);
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  return geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
}

const body = mergeGeometries([
  limb(0.2, 0.4, 0, 1.17, 1, 0),
  limb(0.15, 0.04, 0, 1.73, 1, 1),
  limb(0.065, 0.6, 0.27, 1.15, 2, 3),
  limb(0.065, 0.6, -0.27, 1.15, 4, 5),
  limb(0.085, 0.74, 0.11, 0.45, 6, 7),
  limb(0.085, 0.74, -0.11, 0.45, 8, 9),
]);

/** @type {(number: number) => THREE.SkinnedMesh} */
function figure(number) {
  const color = new THREE.Color().setHSL(0.55 + ((number * 0.618) % 1) * 0.4, 0.5, 0.55);
  const mesh = new THREE.SkinnedMesh(body, new THREE.MeshLambertMaterial({ color }));
  const bones = BONES.map(() => new THREE.Bone());
  BONES.forEach(([, parent, ...at], i) => {
    bones[i].position.fromArray(at);
    (bones[parent] ?? mesh).attach(bones[i]);
  });
  mesh.bind(new THREE.Skeleton(bones));
  return Object.assign(mesh, { name: `Figure ${number}` });
}

/** @type {() => THREE.Texture} */
function frond() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.fillStyle = 'white';
  pen.fillRect(125, 20, 6, 236);
  for (let row = 0; row < 7; row++)
    for (const side of [-1, 1]) {
      const length = 16 + 7 * row;
      pen.beginPath();
      pen.ellipse(128 + side * length * 0.9, 20 + 25 * row, length, 7, -side * 0.45, 0, 7);
      pen.fill();
    }
  return new THREE.CanvasTexture(canvas);
}

/** @type {(count: number) => THREE.InstancedMesh} */
function ferns(count) {
  const look = { map: frond(), alphaTest: 0.5, side: THREE.DoubleSide };
  const card = new THREE.PlaneGeometry(1.5, 1.7).translate(0, 0.85, 0).rotateX(0.45);
  const mesh = new THREE.InstancedMesh(card, new THREE.MeshLambertMaterial(look), count);
  const place = new THREE.Object3D();
  for (let i = 0; i < count; i++) {
    const plant = Math.floor(i / 4);
    place.position.setFromCylindricalCoords(plant % 3 ? 6.2 : 0.3 * plant ** 0.3, plant * 2.4, 0);
    place.rotation.y = plant + (i * Math.PI) / 2;
    place.updateMatrix();
    mesh.setMatrixAt(i, place.matrix);
    mesh.setColorAt(i, new THREE.Color().setHSL(0.27 + ((i * 0.618) % 1) * 0.1, 0.55, 0.25));
  }
  return Object.assign(mesh, { name: 'Frond' });
}

/** @type {() => {scene: THREE.Scene, animate: (time: number) => void}} */
export function createMeadow() {
  const crowd = Array.from({ length: 40 }, (_, number) => figure(number));
  const ground = new THREE.Mesh(
    new THREE.CircleGeometry(7.5, 48).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 0x4a5160 }),
  );
  const sun = new THREE.DirectionalLight(0xffffff, 1.8);
  sun.position.set(2, 4, 3);
  const sky = new THREE.HemisphereLight(0xffffff, 0x667788, 1.6);
  const scene = new THREE.Scene().add(
    ...crowd,
    ferns(96),
    Object.assign(ground, { name: 'Ground' }),
    sun,
    sky,
  );

  /** @type {(time: number) => void} */
  const animate = (time) =>
    crowd.forEach((mesh, number) => {
      const ring = number % 3;
      const way = ring === 1 ? -1 : 1;
      const angle = (2 * Math.PI * number) / crowd.length + (way * time * 0.5) / (2.6 + ring);
      mesh.position.setFromCylindricalCoords(2.6 + ring, angle, 0);
      mesh.rotation.y = angle + (way * Math.PI) / 2;
      const { bones } = mesh.skeleton;
      for (const side of [0, 1]) {
        const phase = 3 * time + number + side * Math.PI;
        const waves = side && number % 4 === 0;
        bones[2 + 2 * side].rotation.set(waves ? 0 : -0.6 * Math.sin(phase), 0, waves ? -2.4 : 0);
        bones[3 + 2 * side].rotation.set(waves ? 0 : -0.5, 0, waves ? 0.6 * Math.sin(phase) : 0);
        bones[6 + 2 * side].rotation.x = 0.5 * Math.sin(phase) - 0.1;
        bones[7 + 2 * side].rotation.x = 0.4 - 0.4 * Math.cos(phase);
      }
    });
  return { scene, animate };
}
