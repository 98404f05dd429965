// three.js, set up as its own glTF examples are, under glpick's camera and tone mapping.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { orbit, repeat } from './orbit.js';

/** @import {Shot} from '../shot.js' */

const LIBRARIES = '/three/examples/jsm/libs';

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.toneMapping = THREE.NeutralToneMapping;
document.body.append(renderer.domElement);

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath(`${LIBRARIES}/draco/gltf/`))
  .setKTX2Loader(new KTX2Loader().setTranscoderPath(`${LIBRARIES}/basis/`).detectSupport(renderer));
const sky = await new HDRLoader().loadAsync('/out/sky.hdr');
sky.mapping = THREE.EquirectangularReflectionMapping;

/** @type {(shot: Shot) => THREE.Camera} */
function cameraFor({ width, height, focalLength, pose, near, far }) {
  const fov = THREE.MathUtils.radToDeg(2 * Math.atan(height / 2 / focalLength));
  const camera = new THREE.PerspectiveCamera(fov, width / height, near, far);
  camera.applyMatrix4(new THREE.Matrix4().fromArray(pose.flat()).transpose());
  return camera;
}

/** @param {Shot} shot */
async function stage(shot) {
  const gltf = await loader.loadAsync(shot.url);
  const scene = new THREE.Scene().add(gltf.scene);
  scene.environment = sky;
  scene.background = new THREE.Color(shot.background);
  renderer.setSize(shot.width, shot.height);
  return { scene, camera: cameraFor(shot), clips: gltf.animations };
}

/** @type {(scene: THREE.Scene) => void} */
function release(scene) {
  scene.traverse((object) => {
    const { geometry, material } = /** @type {Partial<THREE.Mesh>} */ (object);
    geometry?.dispose();
    for (const value of Object.values(material ?? {}))
      if (value instanceof THREE.Texture) value.dispose();
  });
}

/** @type {(shot: Shot) => Promise<string>} A PNG, as a data URL. */
export async function picture(shot) {
  const { scene, camera } = await stage(shot);
  renderer.render(scene, camera);
  const png = renderer.domElement.toDataURL();
  release(scene);
  return png;
}

/** @type {(shot: Shot, plays: boolean) => Promise<import('../frames.js').Player>} */
export async function player(shot, plays) {
  const { scene, camera, clips } = await stage(shot);
  const mixer = new THREE.AnimationMixer(scene);
  if (plays) mixer.clipAction(clips[0]).play();
  // Its fastest setting for a model that keeps still.
  scene.updateMatrixWorld();
  scene.matrixWorldAutoUpdate = plays;
  let frame = 0;
  const draw = () => {
    const { eye, target } = orbit(shot, frame++);
    camera.position.set(...eye);
    camera.lookAt(...target);
    mixer.update(1 / 60);
    renderer.render(scene, camera);
  };
  return (length) => repeat(() => requestAnimationFrame(draw), length);
}
