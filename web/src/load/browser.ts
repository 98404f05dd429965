import { GlpickError } from '../core/error.js';
import { once } from './assets.js';
import type { Chunks, Host, Transfer } from './host.js';

export async function download(url: URL, { signal, request, report }: Transfer): Promise<Chunks> {
  const response = await fetch(url, { ...request, signal });
  if (!response.ok) throw new GlpickError('file', `the server answered ${response.status}`);
  // The length of a compressed body says nothing about the bytes that come out of it.
  const { headers, body } = response;
  let owed = headers.has('Content-Encoding') ? 0 : Number(headers.get('Content-Length'));
  report(0, owed);
  const chunks: Chunks = [];
  for (const reader = body?.getReader(); ;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return chunks;
    chunks.push(chunk);
    report(chunk.length, Math.max(chunk.length - owed, 0));
    owed = Math.max(owed - chunk.length, 0);
  }
}

export const pixelDecoder = (): Promise<typeof import('../images/pixels.js')> =>
  once('the image decoder', () => import('../images/pixels.js'));

export const browser: Host = {
  locate: (address) => new URL(address, globalThis.document?.baseURI ?? location.href),
  read: download,
  decodeImage: async (bytes) => (await pixelDecoder()).decodePixels(bytes),
};
