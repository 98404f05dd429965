import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { GlpickError } from '../core/error.js';
import { isPng } from '../images/bitmap.js';
import { decodePng } from '../images/png.js';
import { download } from './browser.js';
import type { Host } from './host.js';

/** Files made on Windows and macOS name each other in any letter case. */
async function realPathInAnyCase(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const folder = await realPathInAnyCase(dirname(path));
    const wanted = basename(path).toLowerCase();
    const match = (await readdir(folder)).find((name) => name.toLowerCase() === wanted);
    if (!match) throw error;
    return realpath(join(folder, match));
  }
}

async function confine(path: string, root: URL): Promise<string> {
  const real = await realPathInAnyCase(path);
  if (!real.startsWith(join(await realpath(root), sep)))
    throw new GlpickError('file', 'a link leads out of the folder; the `root` option widens that');
  return real;
}

export const node: Host = {
  locate: (address) =>
    /^[a-z][\w+.-]+:/i.test(address) ? new URL(address) : pathToFileURL(address),

  async read(url, transfer) {
    if (url.protocol !== 'file:') return download(url, transfer);
    const { root, signal, report } = transfer;
    const path = root ? await confine(fileURLToPath(url), root) : url;
    if (!(await stat(path)).isFile()) throw new GlpickError('file', 'it is not a regular file');
    const bytes = await readFile(path, { signal });
    report(bytes.length, bytes.length);
    return [bytes];
  },

  async decodeImage(bytes) {
    if (isPng(bytes)) return decodePng(bytes);
    const { default: sharp } = await import('sharp').catch(() => {
      throw new GlpickError(
        'unsupported',
        'a pick reads this image, and Node decodes all but PNG with sharp: npm install sharp',
      );
    });
    const { data, info } = await sharp(bytes, { ignoreIcc: true, limitInputPixels: false })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data };
  },
};
