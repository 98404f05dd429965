// One channel of a texture, as three.js uploads and samples its first level.
import {
  ClampToEdgeWrapping,
  DataUtils,
  HalfFloatType,
  MirroredRepeatWrapping,
  NearestFilter,
  SRGBColorSpace,
  Vector2,
  type Texture,
  type TypedArray,
} from 'three';
import { decompress } from './decompress.js';

export const [GREEN, ALPHA] = [1, 3];

/** Rows in the image's own order, from 0 to 255. */
export interface Channel {
  width: number;
  height: number;
  values: Uint8ClampedArray;
}

interface Image {
  width: number;
  height: number;
  naturalWidth?: number;
  naturalHeight?: number;
  videoWidth?: number;
  videoHeight?: number;
  data?: TypedArray | null;
}

const known = new WeakMap<object, { version: number; channels: (Channel | null)[] }>();
const point = new Vector2();

function drawnPixels(image: Image, width: number, height: number): TypedArray | undefined {
  try {
    const context = new OffscreenCanvas(width, height).getContext('2d', {
      willReadFrequently: true,
    })!;
    context.drawImage(image as CanvasImageSource, 0, 0);
    return context.getImageData(0, 0, width, height).data;
  } catch {
    // It is only on the GPU, or closed, or from another origin.
    return undefined;
  }
}

function read(texture: Texture, channel: number, renderer?: object): Channel | null {
  const image = texture.image as Image;
  const width = image.videoWidth || image.naturalWidth || image.width;
  const height = image.videoHeight || image.naturalHeight || image.height;
  const data =
    'isCompressedTexture' in texture
      ? decompress(texture, renderer)
      : (image.data ?? drawnPixels(image, width, height));
  const size = data ? Math.floor(data.length / (width * height)) : 0;
  if (!data || !(size > 0)) return null;
  const values = new Uint8ClampedArray(width * height);
  if (channel >= size) return { width, height, values: values.fill(channel === ALPHA ? 255 : 0) };
  const half = !!image.data && texture.type === HalfFloatType;
  const scale = data.BYTES_PER_ELEMENT === 1 ? 1 : 255;
  for (let i = 0; i < values.length; i++) {
    const value = data[size * i + channel];
    values[i] = scale * (half ? DataUtils.fromHalfFloat(value) : value);
  }
  return { width, height, values };
}

/** Null when it cannot be read. It is read again after `needsUpdate`. */
export function channelOf(texture: Texture, channel: number, renderer?: object): Channel | null {
  const { source } = texture;
  if (!texture.image) return null;
  let entry = known.get(source);
  if (entry?.version !== source.version)
    known.set(source, (entry = { version: source.version, channels: [] }));
  if (entry.channels[channel] === undefined || (renderer && 'isCompressedTexture' in texture))
    entry.channels[channel] ??= read(texture, channel, renderer);
  return entry.channels[channel];
}

/** Whether v = 0 is the image's last row. WebGL does not turn an ImageBitmap over. */
export const isFlipped = ({ flipY, image }: Texture): boolean =>
  flipY && !(globalThis.ImageBitmap && image instanceof ImageBitmap);

/** A value from 0 to 255 as the shader gets it. */
export function decode({ colorSpace }: Texture, channel: number, byte: number): number {
  const value = byte / 255;
  if (channel === ALPHA || colorSpace !== SRGBColorSpace) return value;
  return value < 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

function wrap(texel: number, size: number, mode: number): number {
  if (mode === ClampToEdgeWrapping) return Math.min(Math.max(texel, 0), size - 1);
  const period = mode === MirroredRepeatWrapping ? 2 * size : size;
  const at = texel - period * Math.floor(texel / period);
  return at < size ? at : period - 1 - at;
}

/** At a point before the texture's own transform. One that cannot be read gives 1. */
export function sample(texture: Texture, channel: number, uv: Vector2, renderer?: object): number {
  const image = channelOf(texture, channel, renderer);
  if (!image) return 1;
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  point.copy(uv).applyMatrix3(texture.matrix);
  const { width, height, values } = image;
  const texel = (x: number, y: number): number => {
    const row = wrap(y, height, texture.wrapT);
    const start = width * (isFlipped(texture) ? height - 1 - row : row);
    return decode(texture, channel, values[start + wrap(x, width, texture.wrapS)]);
  };
  const [x, y] = [point.x * width, point.y * height];
  if (texture.magFilter === NearestFilter) return texel(Math.floor(x), Math.floor(y));
  const [left, low] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  const mix = (a: number, b: number, share: number): number => a + (b - a) * share;
  const row = (y: number): number => mix(texel(left, y), texel(left + 1, y), x - 0.5 - left);
  return mix(row(low), row(low + 1), y - 0.5 - low);
}
