// A model whose fringes of colour are strong: a ball and two prisms of glass before stripes.
import { CylinderGeometry, PlaneGeometry, SphereGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @type {(shade: number) => object} */
const paint = (shade) => ({
  pbrMetallicRoughness: { baseColorFactor: [shade, shade, shade, 1] },
  extensions: { KHR_materials_unlit: {} },
});

/** @type {(ior: number, dispersion: number) => object} */
const glass = (ior, dispersion) => ({
  pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0 },
  extensions: {
    KHR_materials_transmission: { transmissionFactor: 1 },
    KHR_materials_volume: { thicknessFactor: 2 },
    KHR_materials_ior: { ior },
    KHR_materials_dispersion: { dispersion },
  },
});

/** @type {(first: number) => import('three').BufferGeometry} Every second one. */
const stripes = (first) =>
  mergeGeometries(
    Array.from({ length: 8 }, (_, i) =>
      new PlaneGeometry(0.5, 5).translate(i + first / 2 - 3.75, 0, -1.2),
    ),
  );

/** @type {(x: number) => import('three').BufferGeometry} */
function prism(x) {
  const geometry = new CylinderGeometry(1, 1, 3, 3).toNonIndexed().translate(x, 0, 0);
  geometry.computeVertexNormals();
  return geometry;
}

/** @returns {string} A .gltf file. */
export function makePrisms() {
  const geometries = [stripes(0), stripes(1), prism(-2), new SphereGeometry(1.1, 64, 32), prism(2)];
  const arrays = geometries
    .map((geometry) => (geometry.index ? geometry.toNonIndexed() : geometry))
    .flatMap(({ attributes }) => [attributes.position, attributes.normal]);
  const data = arrays.map(({ array }) => Buffer.from(array.buffer));
  const boxes = geometries.map((geometry) => (geometry.computeBoundingBox(), geometry.boundingBox));
  return JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['unlit', 'transmission', 'volume', 'ior', 'dispersion'].map(
      (name) => `KHR_materials_${name}`,
    ),
    scenes: [{ nodes: geometries.map((_, i) => i) }],
    nodes: geometries.map((_, mesh) => ({ mesh })),
    meshes: geometries.map((_, i) => ({
      primitives: [{ attributes: { POSITION: 2 * i, NORMAL: 2 * i + 1 }, material: i }],
    })),
    materials: [paint(0), paint(0.8), glass(1.5, 10), glass(1.5, 10), glass(2.4, 5)],
    accessors: arrays.map(({ count }, i) => ({
      bufferView: i,
      componentType: 5126,
      type: 'VEC3',
      count,
      ...(i % 2 ? {} : { min: boxes[i / 2]?.min.toArray(), max: boxes[i / 2]?.max.toArray() }),
    })),
    bufferViews: data.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: data.map((bytes) => ({
      byteLength: bytes.length,
      uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`,
    })),
  });
}
