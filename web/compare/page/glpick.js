// <glpick-viewer>, with its defaults.
import 'glpick/viewer';
import { orbit, repeat } from './orbit.js';

/** @import {Shot} from '../shot.js' */

const viewer = document.body.appendChild(document.createElement('glpick-viewer'));
await viewer.ready;
viewer.renderer.setEnvironment(await (await fetch('/out/sky.hdr')).arrayBuffer());

/** @type {(shot: Shot) => Promise<unknown>} */
function stage({ url, width, height }) {
  viewer.style.cssText = `width: ${width}px; height: ${height}px`;
  return viewer.load(url);
}

/** @type {(color: string, at: number) => number} One channel of a #rrggbb that is not very dark. */
const toLinear = (color, at) =>
  ((Number.parseInt(color.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4;

/** @type {(shot: Shot) => Promise<string>} A PNG, as a data URL. */
export async function picture(shot) {
  await stage(shot);
  const { width, height, background: color } = shot;
  const { eye, target } = orbit(shot, 0);
  const camera = viewer.picker.cameras.lookAt(eye, target, { width, height });
  const pixels = viewer.renderer.drawPixels(camera, {
    background: [toLinear(color, 1), toLinear(color, 3), toLinear(color, 5), 1],
    pointSize: 1,
    physicalLights: true,
  });
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

/** @type {(shot: Shot, plays: boolean) => Promise<import('../frames.js').Player>} */
export async function player(shot, plays) {
  await stage(shot);
  if (plays) viewer.animation = 0;
  let frame = 0;
  const askForFrame = () => {
    const { eye, target } = orbit(shot, frame++);
    viewer.lookAt(eye, target);
    if (plays) viewer.time = frame / 60;
  };
  return (length) => repeat(askForFrame, length);
}
