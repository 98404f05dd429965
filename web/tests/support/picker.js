import { createPicker } from 'glpick';
import { room } from './models.js';

/** A picker, and a parallel view of it with 100 pixels to the unit and the origin in the middle. */
export async function emptyPicker(options) {
  const picker = await createPicker(options);
  const camera = picker.cameras.lookAt([0, 0, 5], [0, 0, 0], {
    orthographic: true,
    orthoHeight: 6,
  });
  const at = (x, y) => [400 + 100 * x, 300 - 100 * y];
  const pick = (x, y, rule) => picker.pick(camera, at(x, y), rule);
  return { picker, camera, at, pick, nameAt: (x, y, rule) => pick(x, y, rule)?.name ?? null };
}

export async function roomPicker(options) {
  const rig = await emptyPicker(options);
  return { ...rig, model: await rig.picker.load(room().glb()) };
}

export const failure = (status, message = /./) => ({ name: 'GlpickError', status, message });
