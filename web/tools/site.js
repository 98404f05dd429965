// The pages, with the package and all else that they load.
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';
import { resolve } from 'node:path';
import { serve } from './server.js';

/** @type {(path: string) => string} */
export const inWeb = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const buildFolder = resolve(process.env.GLPICK_WEB_BUILD ?? inWeb('../build/web'));

/**
 * @param {Record<string, string>} [more] Folders by URL prefix.
 * @param {import('./server.js').ServeOptions} [options]
 */
export async function serveSite(more, options) {
  const scripts = `${buildFolder}/pages`;
  await build({
    entryPoints: {
      inspector: inWeb('pages/inspector/main.ts'),
      react: inWeb('pages/examples/react.tsx'),
    },
    jsx: 'automatic',
    bundle: true,
    format: 'esm',
    sourcemap: true,
    external: ['glpick/viewer', 'glpick/three', 'three'],
    outdir: scripts,
  });
  const folders = {
    '/': inWeb('pages'),
    '/scripts/': scripts,
    '/glpick/': inWeb('dist'),
    '/three/': inWeb('node_modules/three'),
    '/models/': inWeb('../examples'),
  };
  return serve({ ...folders, ...more }, options);
}
