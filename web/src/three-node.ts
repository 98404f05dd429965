import type { Object3D } from 'three';
import { node } from './load/node.js';
import { startPicking, type AccelerateOptions, type Picking } from './three/picking.js';

export * from './three/exports.js';

/** Speeds up three.js's raycasts on an object and all that is below it, now or later. */
export function accelerate(root: Object3D, options: AccelerateOptions = {}): Promise<Picking> {
  return startPicking(node, root, options);
}
