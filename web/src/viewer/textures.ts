// Images go from the browser's decoders straight to the GPU, and never through wasm memory.
import { messageOf } from '../core/error.js';
import type { Address } from '../core/values.js';
import * as c from '../generated/api.js';
import { decodeBitmap, EXACT, isClearPng } from '../images/bitmap.js';
import { pixelDecoder } from '../load/browser.js';
import { closeTexels, type Raster, type Texels } from '../load/host.js';
import type { Job } from '../load/job.js';
import { forEachConcurrently, KTX2, transcode } from '../load/stages.js';

async function decode(
  job: Job,
  gl: WebGL2RenderingContext,
  image: c.Image,
  warn: (message: string) => void,
  most: number,
): Promise<Texels> {
  const bytes = job.instance.bytes.slice(image.data, image.data + image.size);
  let raster: Raster | undefined;
  if (image.mediaType === KTX2) raster = await transcode(job, bytes);
  else if (isClearPng(bytes)) raster = await (await pixelDecoder()).rescueColors(gl, bytes);
  const texels = raster
    ? new ImageData(new Uint8ClampedArray(raster.data.buffer as ArrayBuffer), raster.width)
    : await decodeBitmap(bytes);
  const { width, height } = texels;
  if (width <= most && height <= most) return texels;
  warn(`it is scaled down to the ${most} pixels that this GPU allows`);
  const size = { resizeWidth: Math.min(width, most), resizeHeight: Math.min(height, most) };
  return createImageBitmap(texels, { ...EXACT, ...size, resizeQuality: 'high' }).finally(() =>
    closeTexels(texels),
  );
}

/** The bitmaps are kept, for variants that are chosen later and for a context that is lost. */
export async function decodeTextures(
  job: Job,
  model: Address,
  gl: WebGL2RenderingContext,
  maxSize: number,
): Promise<Map<number, Texels>> {
  const { instance, signal, warnings } = job;
  const used = new Set<number | null>();
  for (let index = 0, texture; (texture = c.modelTexture(instance, model, index)); index++)
    used.add(texture.image);
  const indices = [...used].filter((index) => index !== null);
  const bitmaps = new Map<number, Texels>();
  // By their bytes' place, since any number of images may name the same ones.
  const decoded = new Map<string, Promise<Texels>>();
  const add = async (index: number): Promise<void> => {
    const image = c.modelImage(instance, model, index);
    if (!image?.data) return;
    const where = `/images/${index}`;
    const warn = (message: string): void => {
      if (!warnings.some((warning) => warning.where === where)) warnings.push({ where, message });
    };
    try {
      const place = [image.data, image.size].join();
      const texels = decoded.get(place) ?? decode(job, gl, image, warn, maxSize);
      decoded.set(place, texels);
      bitmaps.set(index, await texels);
    } catch (error) {
      warn(messageOf(error));
      if (image.fallback !== null) await add(image.fallback);
    }
  };
  await forEachConcurrently(indices.length, signal, (position) => add(indices[position]));
  return bitmaps;
}
