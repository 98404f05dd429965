// Asks one case's picks of a picker or a renderer. It runs in a page and in Node.

/** @import {Camera, Hit, Model, Picker, Vec2, Vec3, Vec4} from 'glpick' */
/** @import {Renderer} from 'glpick/viewer' */

/**
 * The view options of `glpick pick`.
 * @typedef {object} Options
 * @property {Vec2} size
 * @property {Vec3} eye
 * @property {Vec3} target
 * @property {number} [fov]
 * @property {number} [ortho]
 * @property {number} [near]
 * @property {number} [far]
 * @property {number} [camera]
 * @property {number} [scene]
 * @property {number} [animation]
 * @property {number} [time]
 * @property {Vec4} [clip]
 * @property {number} [radius]
 * @property {boolean} [all]
 * @property {boolean} [hover]
 * @property {boolean} [hidden]
 *
 * @typedef {{options: Options, pixels: Vec2[]}} Question
 */

/** @type {(picker: Picker, model: Model, options: Options) => Camera} */
function cameraOf(picker, model, { size: [width, height], ...options }) {
  if (options.camera !== undefined) return model.camera(options.camera, width, height);
  return picker.cameras.lookAt(options.eye, options.target, {
    width,
    height,
    fov: ((options.fov ?? 45) * Math.PI) / 180,
    orthographic: !!options.ortho,
    orthoHeight: options.ortho,
    nearPlane: options.near,
    farPlane: options.far,
  });
}

/**
 * @param {Picker} picker
 * @param {Picker | Renderer} method
 * @param {string} file
 * @param {Question[]} questions
 * @returns {Promise<Hit[][][]>} For each question and pixel, the hits.
 */
export async function answer(picker, method, file, questions) {
  let model = await picker.load(file);
  try {
    return questions.map(({ options, pixels }) => {
      const previous = model;
      model = picker.place(previous, { scene: options.scene });
      previous.remove();
      model.setAnimation(options.animation ?? null, options.time);
      const { clip } = options;
      picker.section = clip
        ? { planes: [{ normal: [clip[0], clip[1], clip[2]], offset: clip[3] }] }
        : null;
      const camera = cameraOf(picker, model, options);
      /** @type {import('glpick').PickOptions} */
      const rule = {
        radius: options.radius,
        includeHidden: options.hidden,
        purpose: options.hover ? 'hover' : 'select',
      };
      return pixels.map((pixel) =>
        options.all
          ? picker.drill(camera, pixel, rule)
          : [method.pick(camera, pixel, rule)].filter((hit) => hit !== null),
      );
    });
  } finally {
    model.remove();
  }
}
