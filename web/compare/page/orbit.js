// The camera's path, and the count of frames, for both renderers.
/** @import {Shot} from '../shot.js' */

/** @typedef {[number, number, number]} Vec3 */

/** @type {(shot: Shot, frame: number) => {eye: Vec3, target: Vec3}} Half a degree a frame. */
export function orbit({ pose, near, far }, frame) {
  const [x, y, z] = pose.map((row) => (row[2] * (near + far)) / 2);
  /** @type {Vec3} */
  const target = [pose[0][3] - x, pose[1][3] - y, pose[2][3] - z];
  const [c, s] = [Math.cos, Math.sin].map((wave) => wave((frame * Math.PI) / 360));
  return { eye: [target[0] + c * x + s * z, target[1] + y, target[2] + c * z - s * x], target };
}

/**
 * A run ends after its frames, or after its seconds and a few frames. In a dry one the draw calls
 * are empty, so that a software renderer gets through enough of them to warm the scripts up.
 * @typedef {{frames: number, seconds: number, isDry: boolean}} Length
 */

let share = 1;
const gl = WebGL2RenderingContext.prototype;
const { drawElements, drawElementsInstanced, drawArraysInstanced } = gl;
/** @type {typeof drawElements} */
gl.drawElements = function (mode, count, type, offset) {
  drawElements.call(this, mode, share * count, type, offset);
};
/** @type {typeof drawElementsInstanced} */
gl.drawElementsInstanced = function (mode, count, type, offset, instances) {
  drawElementsInstanced.call(this, mode, share * count, type, offset, instances);
};
/** @type {typeof drawArraysInstanced} */
gl.drawArraysInstanced = function (mode, first, count, instances) {
  drawArraysInstanced.call(this, mode, first, share * count, instances);
};

/** @type {(drawFrame: () => Promise<unknown>, length: Length) => Promise<number>} The count. */
export async function repeat(drawFrame, { frames, seconds, isDry }) {
  const end = performance.now() + 1e3 * seconds;
  let count = 0;
  share = isDry ? 0 : 1;
  for (; count < frames && (count < 3 || performance.now() < end); count++) await drawFrame();
  return count;
}
