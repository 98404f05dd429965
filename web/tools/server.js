// Serves folders on loopback.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  '.css': 'text/css',
  '.glb': 'model/gltf-binary',
  '.gltf': 'model/gltf+json',
  '.html': 'text/html; charset=utf-8',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.tsx': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
};

/**
 * @typedef {object} ServeOptions
 * @property {number} [port] A free one by default.
 * @property {(request: import('node:http').IncomingMessage, response: import('node:http').ServerResponse) => boolean} [handle]
 *   Asked first; returns true when it answers the request itself.
 */

/**
 * @param {string | Record<string, string>} folders One folder, or folders by URL prefix, such as
 *   `{'/': site, '/models/': models}`.
 * @param {ServeOptions} [options]
 * @returns {Promise<{url: string, close: () => Promise<void>}>} `url` has no slash at its end.
 */
export async function serve(folders, { port = 0, handle } = {}) {
  const mounts = Object.entries(typeof folders === 'string' ? { '/': folders } : folders);
  mounts.sort(([a], [b]) => b.length - a.length);
  const server = createServer((request, response) => {
    if (handle?.(request, response)) return;
    sendFile(mounts, request.url ?? '/', response).catch(() => {
      if (!response.headersSent) response.writeHead(404).end('not found');
    });
  });
  await new Promise((resolve, reject) => {
    server.once('error', reject).listen(port, '127.0.0.1', () => resolve(undefined));
  });
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/**
 * @param {[string, string][]} mounts
 * @param {string} target
 * @param {import('node:http').ServerResponse} response
 */
async function sendFile(mounts, target, response) {
  const path = normalize(decodeURIComponent(target.replace(/\?.*/, '')));
  const mount = mounts.find(([prefix]) => path.startsWith(prefix));
  if (!mount) throw new Error('outside every folder');
  const file = join(mount[1], path.slice(mount[0].length), path.endsWith('/') ? 'index.html' : '');
  const status = await stat(file);
  if (!status.isFile()) throw new Error('not a file');
  response.writeHead(200, {
    'Content-Type': MEDIA_TYPES[extname(file)] ?? 'application/octet-stream',
    'Content-Length': status.size,
    'Cache-Control': 'no-cache',
    // An isolated page gets a fine-grained performance.now().
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'credentialless',
  });
  await pipeline(createReadStream(file), response);
}
