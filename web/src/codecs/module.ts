// codecs.wasm, which holds the library's KTX2 and meshopt decoders.
import { Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';
import { compile } from '../load/assets.js';
import type { Host } from '../load/host.js';

/** A wasm memory never shrinks, so an instance that grows past this is not kept. */
const MOST_KEPT = 16 << 20;

let kept: Promise<Instance> | undefined;

/** Runs `work` as one call, whose temporary memory is then freed. */
export async function withCodecs<T>(host: Host, work: (codecs: Instance) => T): Promise<T> {
  const module = await compile(host, new URL('./codecs.wasm', import.meta.url));
  const starting = (kept ??= new Instance().start(module));
  let codecs: Instance | undefined;
  try {
    const started = (codecs = await starting);
    return started.scoped(() => work(started));
  } finally {
    if (kept === starting && (!codecs || codecs.bytes.length > MOST_KEPT)) kept = undefined;
  }
}

/** Copies bytes in, for the rest of the call. */
export function put(codecs: Instance, bytes: Uint8Array): Address {
  const address = codecs.temporary(bytes.length, false);
  codecs.bytes.set(bytes, address);
  return address;
}

/** The `size` bytes that a C function writes at the address that it is given. */
export function take(
  codecs: Instance,
  size: number,
  call: (output: Address) => unknown,
): Uint8Array<ArrayBuffer> {
  const address = codecs.temporary(size, false);
  call(address);
  codecs.check();
  return codecs.bytes.slice(address, address + size);
}
