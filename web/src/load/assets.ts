// The package's own files and the decoders', each fetched and compiled once.
import { GlpickError, messageOf } from '../core/error.js';
import type { Host } from './host.js';

const loaded = new Map<string, Promise<unknown>>();

/** Keeps what `make` gives for a key, but not a failure, which the next call tries again. */
export function once<T>(key: string | URL, make: () => Promise<T>): Promise<T> {
  const name = String(key);
  const result =
    loaded.get(name) ??
    make().catch((error: unknown) => {
      loaded.delete(name);
      throw new GlpickError('unsupported', `cannot load ${name}: ${messageOf(error)}`);
    });
  loaded.set(name, result);
  return result as Promise<T>;
}

/** Before version 8, Vite's dev server moves a package's scripts and leaves its other files. */
export const assetAddress = (url: URL): URL =>
  new URL(url.href.replace('/.vite/deps/', '/glpick/dist/'));

export async function readAsset(host: Host, url: URL): Promise<ArrayBuffer> {
  const chunks = await host.read(assetAddress(url), {
    signal: new AbortController().signal,
    report: () => 0,
  });
  return new Blob(chunks as Uint8Array<ArrayBuffer>[]).arrayBuffer();
}

export function compile(host: Host, url: URL): Promise<WebAssembly.Module> {
  return once(url, async () => WebAssembly.compile(await readAsset(host, url)));
}
