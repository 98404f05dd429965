// PNG to exact RGBA. No call of the platform's gives that everywhere: canvases premultiply, and
// some browsers hand out no pixels at all.
import type { Raster } from '../load/host.js';
import { pngChunks } from './bitmap.js';

type Bytes = Uint8Array<ArrayBuffer>;

interface Png {
  width: number;
  height: number;
  /** Bits in a sample. */
  depth: number;
  channels: number;
  interlaced: boolean;
  /** The RGBA of each sample, for a palette or for grey of up to 8 bits. */
  palette?: Uint8Array;
  /** The samples that mean a clear pixel. */
  clear?: number[];
  compressed: Bytes[];
}

/** By colour type: grey, RGB, palette, grey and alpha, RGBA. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4];
const PALETTE = 3;
/** The first column and row of each of Adam7's passes, and its steps. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

function damaged(): never {
  throw new Error('the PNG image is damaged or truncated');
}

function parse(bytes: Bytes): Png {
  const chunks = [...pngChunks(bytes)];
  const all = (wanted: string): Bytes[] =>
    chunks.filter(([type]) => type === wanted).map(([, chunk]) => chunk.subarray(8, -4));
  if (chunks[0]?.[0] !== 'IHDR' || chunks[0][1].length !== 25) damaged();
  const [header] = all('IHDR');
  const data = new DataView(header.buffer, header.byteOffset);
  const [depth, type, , , interlace] = header.subarray(8);
  const channels = CHANNELS[type];
  const depths = channels > 1 ? [8, 16] : [1, 2, 4, 8, type ? 8 : 16];
  if (!channels || !depths.includes(depth)) damaged();
  const [width, height] = [data.getUint32(0), data.getUint32(4)];
  const png: Png = {
    width,
    height,
    depth,
    channels,
    interlaced: !!interlace,
    compressed: all('IDAT'),
  };
  const [[colors], [alphas]] = [all('PLTE'), all('tRNS')];
  if (type === PALETTE) {
    if (!colors) damaged();
    png.palette = Uint8Array.from({ length: 1024 }, (_, i) =>
      i % 4 < 3 ? colors[i - (i >> 2)] : (alphas?.[i >> 2] ?? 255),
    );
  } else if (channels % 2 && alphas) {
    png.clear = [0, 2, 4].slice(0, channels).map((at) => (alphas[at] << 8) | alphas[at + 1]);
  }
  return png;
}

/** Stops at `size` bytes, whatever follows them. */
async function inflate(compressed: Bytes[], size: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(size);
  const stream = new Blob(compressed).stream().pipeThrough(new DecompressionStream('deflate'));
  const reader = stream.getReader();
  for (let filled = 0; filled < size;) {
    const chunk = (await reader.read().catch(damaged)).value ?? damaged();
    bytes.set(chunk.subarray(0, size - filled), filled);
    filled += chunk.length;
  }
  reader.cancel().catch(() => 0);
  return bytes;
}

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** `step` is the bytes of a pixel, and at least 1. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter > 4) damaged();
  if (filter > 1) for (let i = 0; i < step; i++) row[i] += above[i] >> +(filter === 3);
  if (filter === 1) for (let i = step; i < length; i++) row[i] += row[i - step];
  if (filter === 2) for (let i = step; i < length; i++) row[i] += above[i];
  if (filter === 3) for (let i = step; i < length; i++) row[i] += (row[i - step] + above[i]) >> 1;
  if (filter === 4)
    for (let i = step; i < length; i++) row[i] += paeth(row[i - step], above[i], above[i - step]);
}

/** Writes `count` pixels of a row as RGBA, `stride` bytes apart. Of 16 bits the high 8 are kept. */
function expand(png: Png, row: Uint8Array, count: number, rgba: Uint8Array, stride: number): void {
  const { depth, channels, palette, clear } = png;
  if (depth === 8 && channels === 4 && stride === 4) return rgba.set(row);
  const most = (1 << depth) - 1;
  const scale = depth === 16 ? 1 / 256 : 255 / most;
  const sample = (index: number): number =>
    depth === 16
      ? (row[2 * index] << 8) | row[2 * index + 1]
      : (row[(index * depth) >> 3] >> (8 - depth - ((index * depth) & 7))) & most;
  const next = channels > 2 ? 1 : 0;
  for (let x = 0, first = 0, to = 0; x < count; x++, first += channels, to += stride) {
    let isClear = !!clear;
    for (let i = 0; i < 3; i++) {
      const value = sample(first + i * next);
      rgba[to + i] = palette ? palette[4 * value + i] : value * scale;
      isClear &&= value === clear?.[i * next];
    }
    const last = sample(first + channels - 1);
    if (palette) rgba[to + 3] = palette[4 * last + 3];
    else rgba[to + 3] = channels % 2 ? (isClear ? 0 : 255) : last * scale;
  }
}

/** The library has held the size in its header to the limits. */
export async function decodePng(bytes: Bytes): Promise<Raster> {
  const png = parse(bytes);
  const { width, height } = png;
  const bits = png.depth * png.channels;
  const passes = (png.interlaced ? ADAM7 : [[0, 0, 1, 1]]).map(([left, top, across, down]) => {
    const count = Math.ceil((width - left) / across);
    const rows = count > 0 ? Math.ceil((height - top) / down) : 0;
    return { left, top, across, down, count, rows, size: Math.ceil((count * bits) / 8) };
  });
  const total = passes.reduce((sum, { rows, size }) => sum + rows * (1 + size), 0);
  const filtered = await inflate(png.compressed, total || damaged());
  const data = new Uint8Array(4 * width * height);
  let at = 0;
  for (const { left, top, across, down, count, rows, size } of passes) {
    let above: Uint8Array = new Uint8Array(size);
    for (let y = 0; y < rows; y++) {
      const filter = filtered[at++];
      const row = filtered.subarray(at, (at += size));
      unfilter(filter, row, above, Math.ceil(bits / 8));
      expand(png, row, count, data.subarray(4 * ((top + y * down) * width + left)), 4 * across);
      above = row;
    }
  }
  return { width, height, data };
}
