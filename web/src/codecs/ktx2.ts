import { GlpickError } from '../core/error.js';
import { once } from '../load/assets.js';
import type { Host, Raster } from '../load/host.js';
import { put, take, withCodecs } from './module.js';

/** As parseKtx2 in wasm/codecs.c lists them. */
async function parse(host: Host, file: Uint8Array): Promise<Uint32Array> {
  return withCodecs(host, (codecs) => {
    const at = put(codecs, file);
    try {
      const facts = take(codecs, 5 * Uint32Array.BYTES_PER_ELEMENT, (output) =>
        codecs.exports.parseKtx2(at, file.length, output, codecs.error),
      );
      return new Uint32Array(facts.buffer);
    } catch (error) {
      // A kind of KTX2 that is not supported is the image's own fault, and costs only the image.
      if (!(error instanceof GlpickError) || error.status !== 'unsupported') throw error;
      throw new GlpickError('format', error.message);
    }
  });
}

async function decompress(level: Uint8Array, size: number): Promise<Uint8Array> {
  const zstd = await once('the Zstandard decoder', () => import('./zstd.js'));
  const output = new Uint8Array(size);
  try {
    zstd.decompress(level, output);
  } catch {
    throw new GlpickError('format', 'the KTX2 image is damaged or truncated');
  }
  return output;
}

/** The loader has already held the image's size against the limits. */
export async function decode(host: Host, file: Uint8Array): Promise<Raster> {
  const [width, height, offset, size, plainSize] = await parse(host, file);
  const level = plainSize && (await decompress(file.subarray(offset, offset + size), plainSize));
  return withCodecs(host, (codecs) => {
    const parameters = [put(codecs, file), file.length, level && put(codecs, level)];
    const data = take(codecs, 4 * width * height, (output) =>
      codecs.exports.decodeKtx2(...parameters, output, codecs.error),
    );
    return { width, height, data };
  });
}
