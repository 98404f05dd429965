// The staged load of load.h: the library says what it needs, and this fetches and decodes it.
import { collect } from '../core/codec.js';
import { GlpickError, messageOf } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';
import * as c from '../generated/api.js';
import { once } from './assets.js';
import type { Raster } from './host.js';
import type { Job } from './job.js';
import type { Opened } from './source.js';

/** Moves bytes into wasm memory, for a call that takes them over. */
function handOver<T>(instance: Instance, chunks: Raster['data'][], call: (bytes: c.Bytes) => T): T {
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  return instance.lend(size, (data) => {
    let end = data;
    for (const chunk of chunks) {
      instance.bytes.set(chunk, end);
      end += chunk.length;
    }
    return call({ data, size, release: c.webReleaseBytes(instance), user: data });
  });
}

export const KTX2 = 'image/ktx2';

export async function transcode(job: Job, bytes: Uint8Array): Promise<Raster> {
  const { decode } = await once('the KTX2 decoder', () => import('../codecs/ktx2.js'));
  return decode(job.host, bytes);
}

type Supply = (loader: Address, need: Address) => void;

/** Does the slow part of a need, and returns the call that hands the result over. */
async function prepare(job: Job, opened: Opened, need: c.Need): Promise<Supply> {
  const { instance, host } = job;
  const input = instance.bytes.slice(need.input, need.input + need.inputSize);
  if (need.kind === 'imageAlpha') {
    const { width, height, data } = await (need.mediaType === KTX2
      ? transcode(job, input)
      : host.decodeImage(input));
    return (loader, at) =>
      handOver(instance, [data], (rgba) =>
        c.loaderSupplyPixels(instance, loader, at, { width, height, rgba }),
      );
  }
  if (need.kind === 'draco') {
    const { decode } = await once('the Draco decoder', () => import('../codecs/draco.js'));
    const { indexCount, vertexCount, chunks } = await decode(host, input, need.draco);
    return (loader, at) =>
      handOver(instance, chunks, (bytes) =>
        c.loaderSupplyDraco(instance, loader, at, indexCount, vertexCount, bytes),
      );
  }
  const chunks = await (need.kind === 'meshopt'
    ? (await once('the meshopt decoder', () => import('../codecs/meshopt.js'))).decode(
        host,
        input,
        need.meshopt,
      )
    : opened.sibling(need.uri ?? ''));
  return (loader, at) =>
    handOver(instance, chunks, (bytes) => c.loaderSupply(instance, loader, at, bytes));
}

async function answer(job: Job, opened: Opened, loader: Address, at: Address): Promise<void> {
  const { instance, signal } = job;
  const need = c.gp_need.read(instance, at);
  const supply = await prepare(job, opened, need).catch((error: unknown): Supply => {
    const status = error instanceof GlpickError ? error.status : need.input ? 'format' : 'file';
    // An image is only declined for its own fault: picks without a sound one would be wrong.
    if (need.kind === 'imageAlpha' && status !== 'format')
      throw new GlpickError(status, messageOf(error), `/images/${need.index}`);
    const file = need.input ? '' : `cannot read "${need.uri?.slice(0, 100)}": `;
    return () => c.loaderDecline(instance, loader, at, status, file + messageOf(error));
  });
  signal.throwIfAborted();
  supply(loader, at);
}

/** Browsers fail requests when thousands wait at once. */
const AT_ONCE = 8;

/** Rejects as soon as the signal aborts, without waiting for work that cannot be cancelled. */
export async function forEachConcurrently(
  count: number,
  signal: AbortSignal,
  work: (index: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count && !signal.aborted) await work(next++);
  };
  await new Promise((resolve, reject) => {
    signal.addEventListener('abort', resolve);
    Promise.all(Array.from({ length: AT_ONCE }, lane))
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', resolve));
  });
  signal.throwIfAborted();
}

/** Returns a gp_model to release. `stop` must abort the job's signal. */
export async function loadStages(
  job: Job,
  opened: Opened,
  stop: (error: unknown) => void,
): Promise<Address> {
  const { instance, signal, options } = job;
  signal.throwIfAborted();
  const imageDecoder = { accepts: c.webAcceptsImage(instance) };
  const settings = { limits: options.limits, imageDecoder };
  const loader = handOver(instance, opened.chunks.splice(0), (bytes) =>
    c.loaderCreate(instance, bytes, settings),
  );
  try {
    for (;;) {
      let count = 0;
      const [needs] = collect(
        instance,
        Uint32Array,
        1,
        (at) => (count = c.loaderNeeds(instance, loader, at)),
      );
      if (!count) return c.loaderFinish(instance, loader);
      await forEachConcurrently(count, signal, (index) =>
        answer(job, opened, loader, needs + index * c.gp_need.size),
      );
      signal.throwIfAborted();
    }
  } catch (error) {
    stop(error);
    throw error;
  } finally {
    if (!instance.closed) c.loaderDestroy(instance, loader);
  }
}
