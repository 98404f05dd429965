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

let [share, calls] = [1, 0];
const gl = WebGL2RenderingContext.prototype;
const { drawArrays, drawArraysInstanced, drawElements, drawElementsInstanced } = gl;

/** @type {(vertices: number) => number} */
const counted = (vertices) => (calls++, share * vertices);

/** @type {typeof drawArrays} */
gl.drawArrays = function (mode, first, count) {
  drawArrays.call(this, mode, first, counted(count));
};
/** @type {typeof drawArraysInstanced} */
gl.drawArraysInstanced = function (mode, first, count, instances) {
  drawArraysInstanced.call(this, mode, first, counted(count), instances);
};
/** @type {typeof drawElements} */
gl.drawElements = function (mode, count, type, offset) {
  drawElements.call(this, mode, counted(count), type, offset);
};
/** @type {typeof drawElementsInstanced} */
gl.drawElementsInstanced = function (mode, count, type, offset, instances) {
  drawElementsInstanced.call(this, mode, counted(count), type, offset, instances);
};

/** @type {(askForFrame: () => void, length: Length) => ReturnType<import('../frames.js').Player>} */
export async function repeat(askForFrame, length) {
  const end = performance.now() + 1e3 * length.seconds;
  let frames = 0;
  share = length.isDry ? 0 : 1;
  for (; frames < length.frames && (frames < 2 || performance.now() < end); frames++) {
    calls = 0;
    askForFrame();
    await new Promise(requestAnimationFrame);
    if (!calls) throw new Error('a frame drew nothing');
  }
  return { frames, calls };
}
