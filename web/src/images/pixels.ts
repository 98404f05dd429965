// The pixels that a pick reads, in a page or a worker. A 2D canvas would premultiply them.
import type { Raster } from '../load/host.js';
import { decodeBitmap, isPng } from './bitmap.js';
import { decodePng } from './png.js';
import { readsBack, readTexture } from './readback.js';

/** A page's canvas has WebGL in more browsers than an offscreen one. */
function throughGl(bitmap: ImageBitmap): Uint8Array | undefined {
  const { width, height } = bitmap;
  const canvas = globalThis.document?.createElement('canvas') ?? new OffscreenCanvas(1, 1);
  const gl = canvas.getContext('webgl2');
  if (!gl) return;
  const fits = Math.max(width, height) <= gl.getParameter(gl.MAX_TEXTURE_SIZE);
  const data = fits && readsBack(gl) ? readTexture(gl, width, height, bitmap) : undefined;
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return data;
}

async function throughFrame(bitmap: ImageBitmap): Promise<Uint8Array | undefined> {
  if (!globalThis.VideoFrame) return;
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    const format = frame.format ?? '';
    if (!/RGB|BGR/.test(format)) return;
    const data = new Uint8Array(4 * bitmap.width * bitmap.height);
    await frame.copyTo(data, { layout: [{ offset: 0, stride: 4 * bitmap.width }] });
    const [swapped, opaque] = [format[0] === 'B', format[3] === 'X'];
    for (let at = 0; at < data.length; at += 4) {
      if (swapped) [data[at], data[at + 2]] = [data[at + 2], data[at]];
      if (opaque) data[at + 3] = 255;
    }
    return data;
  } finally {
    frame.close();
  }
}

export async function decodePixels(bytes: Uint8Array<ArrayBuffer>): Promise<Raster> {
  if (isPng(bytes)) return decodePng(bytes);
  const bitmap = await decodeBitmap(bytes);
  try {
    // A frame is first, since one more context can cost the page its oldest.
    const data = (await throughFrame(bitmap)) ?? throughGl(bitmap);
    if (!data) throw new Error('this browser lets no script read its pixels, which a PNG avoids');
    return { width: bitmap.width, height: bitmap.height, data };
  } finally {
    bitmap.close();
  }
}

/** One red pixel whose alpha is 0. */
const CLEAR_RED =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DAAAAEAQEARwbK3gAAAABJRU5ErkJggg==';
let keepsColors: boolean | undefined;

/** For a PNG texture: its exact pixels in a browser whose bitmaps lose the colour of clear ones,
 * as WebKitGTK's do. An opaque material shows that colour. */
export async function rescueColors(
  gl: WebGL2RenderingContext,
  bytes: Uint8Array<ArrayBuffer>,
): Promise<Raster | undefined> {
  if (keepsColors === undefined) {
    const bitmap = await decodeBitmap(
      Uint8Array.from(atob(CLEAR_RED), (byte) => byte.charCodeAt(0)),
    );
    keepsColors ??= readTexture(gl, 1, 1, bitmap).join() === '255,0,0,0';
  }
  return keepsColors ? undefined : decodePng(bytes);
}
