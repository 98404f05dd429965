// The tests' scenes. All are meant to be seen from +Z.
import draco3d from 'draco3d';
import { MeshoptEncoder } from 'meshoptimizer';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { cube } from '../../pages/examples/shapes.js';
import { Gltf } from './gltf.js';

export { cube };

/** Triangle 0 is the lower right half. */
export const square = {
  positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0],
  indices: [0, 1, 2, 0, 2, 3],
  uvs: [0, 1, 1, 1, 1, 0, 0, 0],
};

export const matte = (name, ...baseColorFactor) => ({
  name,
  pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 },
});

/**
 * Unit cubes at x = -1 and 1 before a wall at z = -2. The clip lifts `left` by 1.5 in a second,
 * the morph target moves `right` by 1 toward the eye, and the variant makes `right` invisible.
 */
export function room(names = ['wall', 'left', 'right']) {
  const file = new Gltf();
  file.json.materials = [
    matte('grey', 0.5, 0.5, 0.5, 1),
    matte('green', 0, 0.8, 0, 1),
    matte('blue', 0, 0, 0.8, 1),
    { ...matte('air', 1, 1, 1, 0), alphaMode: 'MASK' },
  ];
  const forward = cube.positions.map((_, i) => Number(i % 3 === 2));
  file.mesh(square, { material: 0 });
  file.mesh(cube, { material: 1 });
  file.mesh(cube, {
    material: 2,
    targets: [{ POSITION: file.accessor('VEC3', forward) }],
    extensions: { KHR_materials_variants: { mappings: [{ material: 3, variants: [0] }] } },
  });
  const slide = {
    input: file.accessor('SCALAR', [0, 1]),
    output: file.accessor('VEC3', [-1, 0, 0, -1, 1.5, 0]),
  };
  Object.assign(file.json, {
    nodes: [
      { name: names[0], mesh: 0, translation: [0, 0, -2], scale: [5, 5, 1] },
      { name: names[1], mesh: 1, translation: [-1, 0, 0], extras: { price: 7 } },
      { name: names[2], mesh: 2, translation: [1, 0, 0] },
      { name: 'cubes', children: [1, 2] },
      { name: 'eye', camera: 0, translation: [1, 0, 4] },
    ],
    scenes: [{ nodes: [0, 3, 4] }, { name: 'bare', nodes: [0] }],
    cameras: [{ name: 'front', type: 'perspective', perspective: { yfov: 0.8, znear: 0.1 } }],
    animations: [
      {
        name: 'lift',
        samplers: [slide],
        channels: [{ sampler: 0, target: { node: 1, path: 'translation' } }],
      },
    ],
    extensionsUsed: ['KHR_materials_variants'],
    extensions: { KHR_materials_variants: { variants: [{ name: 'open' }] } },
  });
  return file;
}

/** Two texels: the left is clear, and the right is red. */
export const halfClear = (format = 'png') =>
  sharp(Buffer.from([255, 0, 0, 0, 255, 0, 0, 255]), { raw: { width: 2, height: 1, channels: 4 } })
    .toFormat(format, { lossless: true })
    .toBuffer();

/** A cut-out square of side 2 before a wall. The image is bytes or a URI. */
export function cutOut(image) {
  const file = new Gltf();
  file.add('images', typeof image === 'string' ? { uri: image } : { bufferView: file.view(image) });
  file.add('textures', { source: 0, sampler: file.add('samplers', { magFilter: 9728 }) });
  const material = file.add('materials', {
    alphaMode: 'MASK',
    pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 },
  });
  file.json.nodes = [
    { name: 'leaf', mesh: file.mesh(square, { material }), scale: [2, 2, 1] },
    { name: 'wall', mesh: file.mesh(square), translation: [0, 0, -2], scale: [5, 5, 1] },
  ];
  return file;
}

/** A file of the native tests. */
export const fixture = (name) =>
  readFileSync(new URL(`../../../tests/native/data/${name}`, import.meta.url));

/** The cut-out with a KTX2 source, and perhaps another image to fall back on. */
export function ktx2CutOut(image, fallback) {
  const file = cutOut(image);
  Object.assign(file.json.textures[0], {
    source: fallback && file.add('images', { bufferView: file.view(fallback) }),
    extensions: { KHR_texture_basisu: { source: 0 } },
  });
  return file;
}

function cubeWithoutData(extension) {
  const file = new Gltf();
  Object.assign(file.json, {
    extensionsUsed: [extension],
    extensionsRequired: [extension],
    accessors: [
      { componentType: 5126, count: 8, type: 'VEC3' },
      { componentType: 5125, count: 36, type: 'SCALAR' },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    nodes: [{ name: extension, mesh: 0 }],
  });
  return file;
}

export async function meshoptCube(version = 0) {
  await MeshoptEncoder.ready;
  const name = `${version ? 'KHR' : 'EXT'}_meshopt_compression`;
  const file = cubeWithoutData(name);
  let byteOffset = 0;
  for (const [accessor, array, byteStride, mode] of [
    [file.json.accessors[0], Float32Array.from(cube.positions), 12, 'ATTRIBUTES'],
    [file.json.accessors[1], Uint32Array.from(cube.indices), 4, 'TRIANGLES'],
  ]) {
    const { count } = accessor;
    const bytes = new Uint8Array(array.buffer);
    const stream = file.store(
      MeshoptEncoder.encodeGltfBuffer(bytes, count, byteStride, mode, version),
    );
    const extensions = { [name]: { ...stream, count, byteStride, mode } };
    const byteLength = bytes.length;
    accessor.bufferView = file.add('bufferViews', {
      buffer: 1,
      byteOffset,
      byteLength,
      extensions,
    });
    byteOffset += byteLength;
  }
  file.json.buffers = [{}, { byteLength: byteOffset, extensions: { [name]: { fallback: true } } }];
  return file;
}

export async function dracoCube() {
  const draco = await draco3d.createEncoderModule();
  const [builder, mesh, stream] = [
    new draco.MeshBuilder(),
    new draco.Mesh(),
    new draco.DracoInt8Array(),
  ];
  builder.AddFacesToMesh(mesh, 12, Uint32Array.from(cube.indices));
  const id = builder.AddFloatAttribute(
    mesh,
    draco.POSITION,
    8,
    3,
    Float32Array.from(cube.positions),
  );
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, stream);
  const name = 'KHR_draco_mesh_compression';
  const file = cubeWithoutData(name);
  const bufferView = file.view(Int8Array.from({ length }, (_, i) => stream.GetValue(i)));
  file.json.meshes[0].primitives[0].extensions = {
    [name]: { bufferView, attributes: { POSITION: id } },
  };
  return file;
}

/** The cube's corners. */
export async function dracoPoints() {
  const draco = await draco3d.createEncoderModule();
  const [cloud, stream] = [new draco.PointCloud(), new draco.DracoInt8Array()];
  const positions = Float32Array.from(cube.positions);
  const id = new draco.PointCloudBuilder().AddFloatAttribute(
    cloud,
    draco.POSITION,
    8,
    3,
    positions,
  );
  const length = new draco.Encoder().EncodePointCloudToDracoBuffer(cloud, false, stream);
  const name = 'KHR_draco_mesh_compression';
  const file = cubeWithoutData(name);
  const bufferView = file.view(Int8Array.from({ length }, (_, i) => stream.GetValue(i)));
  const extensions = { [name]: { bufferView, attributes: { POSITION: id } } };
  file.json.meshes[0].primitives[0] = { mode: 0, attributes: { POSITION: 0 }, extensions };
  file.json.accessors.pop();
  return file;
}
