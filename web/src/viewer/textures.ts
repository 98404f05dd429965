// Images go from the browser's decoders straight to the GPU, and never through wasm memory.
import { messageOf } from '../core/error.js';
import type { Address } from '../core/values.js';
import * as c from '../generated/api.js';
import { EXACT } from '../load/browser.js';
import type { Job } from '../load/job.js';
import { forEachConcurrently, KTX2, transcode } from '../load/stages.js';

async function decode(
  job: Job,
  image: c.Image,
  warn: (message: string) => void,
  most: number,
): Promise<ImageBitmap> {
  const bytes = job.instance.bytes.slice(image.data, image.data + image.size);
  let source: ImageBitmapSource = new Blob([bytes]);
  if (image.mediaType === KTX2) {
    const { data, width } = await transcode(job, bytes);
    source = new ImageData(new Uint8ClampedArray(data.buffer as ArrayBuffer), width);
  }
  const bitmap = await createImageBitmap(source, EXACT);
  const { width, height } = bitmap;
  if (width <= most && height <= most) return bitmap;
  warn(`it is scaled down to the ${most} pixels that this GPU allows`);
  const size = { resizeWidth: Math.min(width, most), resizeHeight: Math.min(height, most) };
  return createImageBitmap(bitmap, { ...EXACT, ...size, resizeQuality: 'high' }).finally(() =>
    bitmap.close(),
  );
}

/** The bitmaps are kept, for variants that are chosen later and for a context that is lost. */
export async function decodeTextures(
  job: Job,
  model: Address,
  maxSize: number,
): Promise<Map<number, ImageBitmap>> {
  const { instance, signal, warnings } = job;
  const used = new Set<number | null>();
  for (let index = 0, texture; (texture = c.modelTexture(instance, model, index)); index++)
    used.add(texture.image);
  const indices = [...used].filter((index) => index !== null);
  const bitmaps = new Map<number, ImageBitmap>();
  await forEachConcurrently(indices.length, signal, async (position) => {
    const index = indices[position];
    const image = c.modelImage(instance, model, index);
    if (!image?.data) return;
    const where = `/images/${index}`;
    const warn = (message: string): void => {
      if (!warnings.some((warning) => warning.where === where)) warnings.push({ where, message });
    };
    try {
      bitmaps.set(index, await decode(job, image, warn, maxSize));
    } catch (error) {
      warn(messageOf(error));
    }
  });
  return bitmaps;
}
