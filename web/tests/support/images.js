// Images that browsers read otherwise than the native decoders do, and the scenes that show it.
import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { Gltf } from './gltf.js';
import { cutOut, square } from './models.js';

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();

export function chunk(type, ...parts) {
  const body = Buffer.concat([Buffer.from(type), ...parts.map((part) => Buffer.from(part))]);
  return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
}

/** `rows` are the filtered bytes; `before` and `after` are chunks around them. */
export function png({
  width,
  height,
  depth = 8,
  type = 6,
  interlace = 0,
  rows,
  before = [],
  after = [],
}) {
  const data = deflateSync(Buffer.from(rows));
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', words(width, height), [depth, type, 0, 0, interlace]),
    ...before,
    chunk('IDAT', data.subarray(0, 5)),
    chunk('IDAT', data.subarray(5)),
    ...after,
    chunk('IEND'),
  ]);
}

const [RED, BLUE] = [
  [255, 0, 0],
  [0, 0, 255],
];
/** The left is a clear blue, and the right is red. */
const PAIR = { width: 2, height: 1, rows: [0, ...BLUE, 0, ...RED, 255] };
const HALF_TURN = Buffer.from('4d4d002a00000008000101120003000000010003000000000000', 'hex');

/** The same picture with room for a lossy codec, and Exif that asks for half a turn. */
function turned(format, options) {
  const raw = { width: 2, height: 1, channels: 4 };
  const pixels = [...BLUE, format === 'jpeg' ? 255 : 0, ...RED, 255];
  return sharp(Buffer.from(pixels), { raw })
    .resize(32, 16, { kernel: 'nearest' })
    .withMetadata({ orientation: 3 })
    .toFormat(format, options)
    .toBuffer();
}

function unlit(image, alphaMode) {
  const file = cutOut(image);
  Object.assign(file.json.materials[0], { alphaMode, extensions: { KHR_materials_unlit: {} } });
  file.json.nodes.pop();
  return file.glb();
}

export function features(image, channels = [0, 1]) {
  const file = new Gltf();
  file.add('images', { bufferView: file.view(image) });
  file.add('textures', { source: 0, sampler: file.add('samplers', { magFilter: 9728 }) });
  const featureIds = [{ featureCount: 1, texture: { index: 0, channels } }];
  const mesh = file.mesh(square, { extensions: { EXT_mesh_features: { featureIds } } });
  file.json.nodes = [{ mesh, scale: [2, 2, 1] }];
  return file.glb();
}

const frame = [
  chunk('fcTL', words(0, 2, 1, 0, 0, 1, 0).subarray(0, 26)),
  chunk('fdAT', words(1), deflateSync(Buffer.from([0, ...RED, 255, ...BLUE, 0]))),
];
const ids = png({ width: 2, height: 1, rows: [0, 201, 77, 3, 0, 201, 77, 3, 9] });
const CUT = { hits: ['miss', 'hit'], colors: ['none', 'red'] };

/** A square from -1 to 1: what the picks and the picture give in its left and right halves. */
export const IMAGE_CASES = {
  'feature-ids-under-alpha': { file: features(ids), hits: [19913, 19913] },
  'exif-png': { file: unlit(png({ ...PAIR, before: [chunk('eXIf', HALF_TURN)] }), 'MASK'), ...CUT },
  'animated-png': {
    file: unlit(png({ ...PAIR, before: [chunk('acTL', words(1, 0))], after: frame }), 'MASK'),
    ...CUT,
  },
  'exif-webp': { file: unlit(await turned('webp', { lossless: true }), 'MASK'), ...CUT },
  'exif-jpeg': {
    file: unlit(await turned('jpeg'), 'OPAQUE'),
    hits: ['hit', 'hit'],
    colors: ['blue', 'red'],
  },
  'colour-under-alpha': {
    file: unlit(png(PAIR), 'OPAQUE'),
    hits: ['hit', 'hit'],
    colors: ['blue', 'red'],
  },
};

/** It may run in a page or a worker. */
export const pickHalves = (picker) =>
  [-0.5, 0.5].map((x) => {
    const hit = picker.pickRay({ origin: [x, 0.1, 5], direction: [0, 0, -1] });
    return hit ? (hit.featureId ?? 'hit') : 'miss';
  });
