import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPicker } from 'glpick';
import sharp from 'sharp';
import { chunk, features, IMAGE_CASES, pickHalves, png } from '../support/images.js';
import { cutOut } from '../support/models.js';
import { failure } from '../support/picker.js';

const picker = await createPicker();

test('ids and alpha are exact, and Exif and animation are ignored', async () => {
  for (const [name, { file, hits }] of Object.entries(IMAGE_CASES)) {
    const model = await picker.load(file);
    assert.deepEqual([pickHalves(picker), model.warnings], [hits, []], name);
    model.remove();
  }
});

let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const noise = (length) => Array.from({ length }, () => random(256));

/** Any bytes are a picture, once each row has a filter before it. */
function randomPng(type, depth, interlace) {
  const [width, height] = [1 + random(12), 1 + random(12)];
  const channels = [1, 0, 3, 1, 2, 0, 4][type];
  const passes = interlace ? ['0088', '4088', '0448', '2044', '0224', '1022', '0112'] : ['0011'];
  const rows = [];
  for (const [left, top, across, down] of passes.map((pass) => [...pass].map(Number)))
    for (let y = top; y < height && left < width; y += down) {
      const size = Math.ceil((Math.ceil((width - left) / across) * channels * depth) / 8);
      // The first pixel is zero, which the clear colour names.
      rows.push(
        random(5),
        ...noise(size).fill(0, 0, y + left ? 0 : Math.ceil((channels * depth) / 8)),
      );
    }
  const before = [];
  if (type === 3)
    before.push(chunk('PLTE', noise(3 << depth)), chunk('tRNS', noise(1 << (depth - 1))));
  else if (type < 3 && random(2)) before.push(chunk('tRNS', Array(2 * channels).fill(0)));
  return png({ width, height, depth, type, interlace, rows, before });
}

test('every kind of PNG gives the bytes that libvips does', async () => {
  const kinds = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
  for (const [type, depths] of Object.entries(kinds))
    for (const depth of depths)
      for (const interlace of [0, 1, 0, 1]) {
        const image = randomPng(Number(type), depth, interlace);
        const { data, info } = await sharp(image)
          .toColourspace(depth === 16 ? 'rgb16' : 'srgb')
          .ensureAlpha()
          .raw({ depth: depth === 16 ? 'ushort' : 'uchar' })
          .toBuffer({ resolveWithObject: true });
        const wanted = depth === 16 ? data.filter((_, i) => i % 2) : data;
        const { width, height } = info;
        const model = await picker.load(features(image, [0, 1, 2, 3]));
        for (let i = 0; i < width * height; i++) {
          const [x, y] = [((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height];
          const { featureId } = picker.pickRay({
            origin: [2 * x - 1, 1 - 2 * y, 5],
            direction: [0, 0, -1],
          });
          assert.equal(
            featureId,
            wanted.readUInt32LE(4 * i),
            `type ${type}, ${depth} bits, pixel ${i}`,
          );
        }
        model.remove();
      }
});

test('a PNG that is cut short anywhere in its pixels is a warning', async () => {
  const image = randomPng(6, 8, 1);
  for (let size = 33; size < image.length - 24; size += 7) {
    const model = await picker.load(cutOut(image.subarray(0, size)).glb());
    assert.match(model.warnings[0].where, /^\/images\/0/, `${size} bytes`);
    model.remove();
  }
});

test('the size limit holds for every format, also of an image that no pick reads', async () => {
  const create = { width: 64, height: 64, channels: 3, background: 'red' };
  for (const format of ['png', 'jpeg', 'webp', 'avif']) {
    const file = cutOut(await sharp({ create }).toFormat(format).toBuffer());
    file.json.materials[0].alphaMode = 'OPAQUE';
    await assert.rejects(
      picker.load(file.glb(), { limits: { imageSize: 8 } }),
      failure('limit'),
      format,
    );
  }
});
