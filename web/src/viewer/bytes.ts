import { GlpickError, messageOf } from '../core/error.js';
import { browser } from '../load/browser.js';

export const unreadable = (name: string, error: unknown): GlpickError =>
  new GlpickError('file', `cannot read ${name.slice(0, 200)}: ${messageOf(error)}`);

/** A file that is no part of a model, such as an environment or a new texture. */
export async function readBytes(
  address: string,
  signal = new AbortController().signal,
): Promise<ArrayBuffer> {
  try {
    const chunks = await browser.read(browser.locate(address), { signal, report: () => 0 });
    return await new Blob(chunks as BlobPart[]).arrayBuffer();
  } catch (error) {
    signal.throwIfAborted();
    throw unreadable(address, error);
  }
}
