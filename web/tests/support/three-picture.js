// Draws scenes with three.js, each object in a flat colour, and picks at every pixel's centre.
import { accelerate } from 'glpick/three';
import * as THREE from 'three';
import { rig, skinnedTube } from './three-rigs.js';

const SIZE = 96;

/** An L with a soft edge, so that every flip and wrap shows. */
function stencil(green) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 8, height: 8 });
  const pen = canvas.getContext('2d');
  if (green) pen.fillRect(0, 0, 8, 8);
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, 3, 8);
  pen.fillRect(0, 5, 6, 3);
  return canvas;
}

const mapOf = (image, settings) =>
  Object.assign(new THREE.Texture(image), {
    minFilter: THREE.LinearFilter,
    needsUpdate: true,
    ...settings,
  });

const look = (settings) => new THREE.MeshBasicMaterial(settings);
const card = (settings) =>
  new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 3, 3), look({ alphaTest: 0.5, ...settings }));
const plane = (x, y, constant = 0) =>
  new THREE.Plane(new THREE.Vector3(x, y, 0).normalize(), constant);

async function objects() {
  const mirrored = {
    wrapS: THREE.MirroredRepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    rotation: 0.4,
  };
  const repeated = mapOf(stencil(), mirrored);
  repeated.repeat.set(2, 1.5);
  const secondSet = card({
    map: mapOf(stencil(), { channel: 1, flipY: false }),
    alphaMap: mapOf(stencil(true)),
  });
  const { uv, position } = secondSet.geometry.attributes;
  secondSet.geometry.setAttribute(
    'uv1',
    new THREE.BufferAttribute(
      uv.array.map((u) => 0.9 * u),
      2,
    ),
  );
  const faded = card({ vertexColors: true, opacity: 0.8 });
  const colors = Array.from({ length: position.count }, (_, i) => [
    1,
    1,
    1,
    uv.getX(i) + uv.getY(i) / 3,
  ]);
  faded.geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors.flat(), 4));
  const ball = (settings) => new THREE.Mesh(new THREE.SphereGeometry(1, 16, 8), look(settings));
  const tube = rig(skinnedTube(8, 12, 4), 4, look({ side: THREE.DoubleSide }));
  tube.scale.setScalar(0.6);
  for (const bone of tube.skeleton.bones) bone.rotation.z = 0.4;

  const morphed = new THREE.PlaneGeometry(0.8, 0.8, 2, 2);
  morphed.morphAttributes.position = [morphed.clone().scale(2, 0.5, 1).attributes.position];
  const many = new THREE.InstancedMesh(morphed, look(), 3);
  for (let i = 0; i < 3; i++) {
    many.setMatrixAt(
      i,
      new THREE.Matrix4().makeScale(i === 1 ? -1 : 1, 1, 1).setPosition(0, 0.8 * i - 0.8, 0),
    );
    many.setMorphAt(i, { morphTargetInfluences: [i / 2] });
  }
  many.morphTexture.needsUpdate = true;
  const dots = new THREE.Points(
    new THREE.PlaneGeometry(1.1, 1.1),
    new THREE.PointsMaterial({ size: 2.2, map: mapOf(stencil()), alphaTest: 0.5 }),
  );
  dots.geometry.deleteAttribute('uv');
  const batch = new THREE.BatchedMesh(2, 50, 50, look());
  const cube = batch.addGeometry(new THREE.BoxGeometry());
  for (const x of [-0.5, 0.6])
    batch.setMatrixAt(batch.addInstance(cube), new THREE.Matrix4().makeTranslation(x, x, 0));
  batch.setVisibleAt(0, false);
  // DXT3: four bits of alpha for each texel, and then the colours.
  const data = Uint8Array.of(255, 255, 255, 0, 15, 0, 143, 0, ...Array(8).fill(0));
  const blocks = new THREE.CompressedTexture(
    [{ data, width: 4, height: 4 }],
    4,
    4,
    THREE.RGBA_S3TC_DXT3_Format,
  );
  return {
    canvas: card({ map: mapOf(stencil()) }),
    repeated: card({ map: repeated }),
    bitmap: card({
      map: mapOf(await createImageBitmap(stencil()), { magFilter: THREE.NearestFilter }),
    }),
    alphaMap: card({ alphaMap: mapOf(stencil(true), { colorSpace: THREE.SRGBColorSpace }) }),
    secondSet,
    compressed: card({
      map: Object.assign(blocks, { minFilter: THREE.LinearFilter, needsUpdate: true }),
    }),
    faded,
    clipped: ball({ clippingPlanes: [plane(1, 1), plane(0, -1, 0.6)], side: THREE.BackSide }),
    notched: ball({ clippingPlanes: [plane(1, 0), plane(0, 1)], clipIntersection: true }),
    tube,
    many,
    dots,
    batch,
    sprite: new THREE.Sprite(
      new THREE.SpriteMaterial({ map: mapOf(stencil()), alphaTest: 0.5, transparent: false }),
    ),
    mirror: card().rotateZ(0.5),
    hidden: Object.assign(ball(), { visible: false }),
    unseenLayer: ball(),
  };
}

/** For each object, how many pixels show it, and those where the pick says otherwise. */
export async function compare(orthographic) {
  const all = await objects();
  all.mirror.scale.set(-0.7, 0.7, 1);
  all.sprite.scale.setScalar(2);
  all.unseenLayer.layers.set(2);
  const scene = new THREE.Scene();
  const names = ['nothing', ...Object.keys(all)];
  Object.entries(all).forEach(([name, object], i) => {
    scene.add(Object.assign(object, { name }));
    object.position.set(2.1 * (i % 4) - 3.1, 2.1 * (Math.floor(i / 4) % 4) - 3.2, (i % 3) / 2);
    // A map's colour would darken its edges.
    object.material.onBeforeCompile = (shader) =>
      (shader.fragmentShader = shader.fragmentShader.replace(
        /}\s*$/,
        `gl_FragColor = vec4(${i + 1}.0 / 255.0, 0, 0, 1); }`,
      ));
    object.material.customProgramCacheKey = () => name;
  });
  const camera = orthographic
    ? new THREE.OrthographicCamera(-5, 5, 5, -5, 1, 30)
    : new THREE.PerspectiveCamera(50, 1, 1, 30);
  camera.position.set(1.5, 1, 10);
  camera.lookAt(0, 0, 0);
  if (orthographic) all.dots.material.size = 8;
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIZE, SIZE);
  Object.assign(renderer, { localClippingEnabled: true, clippingPlanes: [plane(-1, 0.1, 3.5)] });
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);

  const picking = await accelerate(scene, { renderer, radius: 0, onError: reportError });
  const raycaster = new THREE.Raycaster();
  raycaster.layers.enableAll();
  const picked = (x, y) => {
    raycaster.setFromCamera({ x: (2 * x) / SIZE - 1, y: (2 * y) / SIZE - 1 }, camera);
    return picking.pick(raycaster)?.object.name ?? 'nothing';
  };
  const counts = Object.fromEntries(names.map((name) => [name, { drawn: 0, wrong: [] }]));
  // A rasteriser rounds vertices to a sixteenth of a pixel, at the worst.
  const nearby = [
    [0, 0],
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ];
  for (let y = 0; y < SIZE; y++)
    for (let x = 0; x < SIZE; x++) {
      const name = names[pixels[4 * (y * SIZE + x)]];
      counts[name].drawn++;
      if (!nearby.some(([dx, dy]) => picked(x + 0.5 + dx / 16, y + 0.5 + dy / 16) === name))
        counts[name].wrong.push([x, y, picked(x + 0.5, y + 0.5)].join());
    }
  picking.dispose();
  renderer.dispose();
  return counts;
}
