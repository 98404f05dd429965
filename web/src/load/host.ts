import type { Address } from '../core/values.js';
import type { Job } from './job.js';

/** A file's bytes, in the pieces that they arrived in. */
export type Chunks = Uint8Array[];

/** 8-bit RGBA rows from the top. */
export interface Raster {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** An image as WebGL takes it. */
export type Texels = ImageBitmap | ImageData;

export function closeTexels(texels: Texels): void {
  if ('close' in texels) texels.close();
}

export interface Transfer {
  signal: AbortSignal;
  /** The folder that the file must really lie in or below. */
  root?: URL;
  request?: RequestInit;
  /** Says that `loaded` more bytes have come, and that `expected` more are on their way. */
  report: (loaded: number, expected: number) => void;
}

/** What differs between a browser and Node. */
export interface Host {
  locate(address: string): URL;
  read(url: URL, transfer: Transfer): Promise<Chunks>;
  /** As the native decoders would: not premultiplied, and not turned by Exif. */
  decodeImage(bytes: Uint8Array<ArrayBuffer>): Promise<Raster>;
  /** For a host that draws: decodes every image that a texture shows. */
  decodeTextures?(job: Job, model: Address): Promise<Map<number, Texels>>;
}
