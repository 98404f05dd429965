import type { Object3D } from 'three';
import { browser } from './load/browser.js';
import { startPicking, type AccelerateOptions, type Picking } from './three/picking.js';

export * from './three/exports.js';

/** Speeds up three.js's raycasts on an object and all that is below it, now or later. */
export function accelerate(root: Object3D, options: AccelerateOptions = {}): Promise<Picking> {
  return startPicking(browser, root, options);
}
