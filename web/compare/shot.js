// What both renderers are given: a model, and the camera that frames it.
import { execFile } from 'node:child_process';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';

/**
 * @typedef {object} Shot
 * @property {string} url
 * @property {number} width
 * @property {number} height
 * @property {number} focalLength In pixels.
 * @property {number[][]} pose The camera's, by rows.
 * @property {number} near
 * @property {number} far
 * @property {string} background
 * @property {boolean} animated
 */

const BACKGROUND = '#6b7280';

/** @type {(program: string, ...parameters: string[]) => Promise<string>} */
export const run = async (program, ...parameters) =>
  (await promisify(execFile)(program, parameters, { maxBuffer: Infinity })).stdout;

/**
 * Frames a model as every command of `program`, the native glpick, does.
 * @type {(program: string, folder: string, path: string, size: string) => Promise<Shot>}
 */
export async function frame(program, folder, path, size) {
  const info = await run(program, 'info', join(folder, path), '--json', '--size', size);
  /** @type {{view: Shot & {fy: number}, bounds: {min: number[], max: number[]} | null, animations: unknown[]}} */
  const { view, bounds, animations } = JSON.parse(info);
  if (!bounds) throw new Error('it has nothing to draw');
  const { min, max } = bounds;
  const radius = Math.hypot(...min.map((low, i) => max[i] - low)) / 2 || 1;
  const distance = Math.hypot(...min.map((low, i) => (low + max[i]) / 2 - view.pose[i][3]));
  return {
    url: `/models/${path.split(sep).map(encodeURIComponent).join('/')}`,
    width: view.width,
    height: view.height,
    focalLength: view.fy,
    pose: view.pose,
    near: Math.max(distance - 1.1 * radius, distance / 100),
    far: distance + 1.1 * radius,
    background: BACKGROUND,
    animated: animations.length > 0,
  };
}
