// Starts Chromium, for tests, benchmarks and comparisons.
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** @returns {string} */
function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  for (const name of ['chromium', 'chromium-browser', 'google-chrome']) {
    for (const folder of (process.env.PATH ?? '').split(delimiter)) {
      try {
        accessSync(join(folder, name), constants.X_OK);
        return join(folder, name);
      } catch {
        continue;
      }
    }
  }
  throw new Error('Chromium is not on PATH: install it, or set CHROMIUM to its program');
}

/** Where WebGL2 comes from. Mesa is the faster, and places edges more exactly. */
const GL_FLAGS = {
  swiftshader: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  mesa: ['--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu'],
};

const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];

/**
 * Headless Chromium with WebGL2.
 * @param {{gl?: keyof typeof GL_FLAGS, args?: string[]}} [options]
 * @returns {Promise<import('playwright-core').Browser>}
 */
export function launch({ gl = 'mesa', args = [] } = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    args: [...GL_FLAGS[gl], ...QUIET, ...args],
  });
}
