// The toolbars and the view's settings. The element holds their state, and keys change it too.
import type { Model, Tool, Vec3 } from 'glpick/viewer';
import {
  changed,
  chosen,
  find,
  findAll,
  download,
  offer,
  onChange,
  onClick,
  viewer,
} from './dom.js';
import { takePicture } from './picture.js';

const HINTS: Record<Tool, string> = {
  select: '',
  box: 'Drag a box. Shift adds.',
  lasso: 'Draw around what you want. Shift adds.',
  distance: 'Click two points. They snap to corners and edges. Shift locks an axis.',
  angle: 'Click three points. The second is the corner.',
  section: 'Click a surface to cut along it. Drag to slide.',
};
const CAPS_HINT = 'Turn Caps off to see into solids, such as the rooms of a building.';
const ORTHOGRAPHIC = 'orthographic';
/** The direction of each view, and the axis that runs up its picture. */
const SIDES: Record<string, [Vec3, 1 | 2]> = {
  front: [[0, 0, -1], 1],
  right: [[-1, 0, 0], 1],
  above: [[0, -1, 0], 2],
};

const controls = findAll<HTMLInputElement>('[data-property]');
const variant = find<HTMLSelectElement>('#variant');
const camera = find<HTMLSelectElement>('#camera');

function showCamera(): void {
  camera.value = String(
    viewer.followedCamera?.camera ?? (viewer.camera?.orthographic ? ORTHOGRAPHIC : ''),
  );
}

/** One that no node of the scene holds has no place to look from. */
function hasPlace(model: Model, index: number): boolean {
  try {
    return !!model.camera(index, 1, 1);
  } catch {
    return false;
  }
}

/** Once a tool has been used, its hint would only cover the model. */
function hint(): string {
  const { tool, section, measurements } = viewer;
  if (tool === 'section' && section) return viewer.noCaps || viewer.hasHidden ? '' : CAPS_HINT;
  const used = /distance|angle/.test(tool) && measurements.some(({ complete }) => complete);
  return used ? '' : HINTS[tool];
}

function refresh(): void {
  const { tool, measurements } = viewer;
  for (const button of findAll('[data-toggle]'))
    button.ariaPressed = String(Reflect.get(viewer, button.dataset.toggle ?? ''));
  variant.value = String(viewer.model?.getVariant() ?? '');
  showCamera();
  for (const button of findAll('button[data-tool]'))
    button.ariaPressed = String(button.dataset.tool === tool);
  for (const control of controls)
    Reflect.set(
      control,
      control.type === 'checkbox' ? 'checked' : 'value',
      Reflect.get(viewer, control.dataset.property ?? ''),
    );
  find('main').dataset.tool = tool;
  find('#hint').textContent = hint();
  find('#region-options').hidden = tool !== 'box' && tool !== 'lasso';
  find('#measure-options').hidden = tool !== 'distance' && !measurements.length;
  find('#measure-options select').hidden = tool !== 'distance';
  for (const button of findAll<HTMLButtonElement>('#measure-options button'))
    button.disabled = !measurements.length;
}

export function showChoices(model: Model): void {
  offer(variant, 'Default', model.variants, 'Variant');
  find('#variant-row').hidden = !model.variants.length;
  offer(camera, 'Perspective', model.names('camera'), 'Camera');
  for (const option of [...camera.options])
    if (option.value && !hasPlace(model, Number(option.value))) option.remove();
  camera.add(new Option('Orthographic', ORTHOGRAPHIC), 1);
}

/** The bars lie over the picture, so the model is framed as if it were taller by their share. */
function lookAlong(direction: Vec3, upward: 1 | 2): void {
  const box = viewer.picker.bounds();
  if (!box || !viewer.camera) return;
  const { width, height, orthographic } = viewer.camera;
  const stage = viewer.getBoundingClientRect();
  const covered = (find('.bars').getBoundingClientRect().bottom - stage.top) / stage.height;
  const share = Math.min(covered, 0.25);
  const room = ((box.max[upward] - box.min[upward]) * share) / (1 - 2 * share);
  const raised = ([x, y, z]: Vec3, by: number): Vec3 =>
    upward === 1 ? [x, y + by, z] : [x, y, z + by];
  const taller = { min: raised(box.min, -room), max: raised(box.max, room) };
  viewer.camera = viewer.picker.cameras.frame(taller, { width, height, orthographic }, direction);
  showCamera();
  changed();
}

export function setUpTools(): void {
  for (const button of findAll('button[data-tool]'))
    button.addEventListener('click', () => {
      viewer.tool = button.dataset.tool as Tool;
      viewer.focus();
      changed();
    });
  for (const button of findAll('[data-toggle]'))
    button.addEventListener('click', () => {
      Reflect.set(viewer, button.dataset.toggle ?? '', button.ariaPressed !== 'true');
      changed();
    });
  for (const control of controls)
    control.addEventListener('input', () => {
      Reflect.set(
        viewer,
        control.dataset.property ?? '',
        control.type === 'checkbox' ? control.checked : control.value,
      );
      changed();
    });
  variant.addEventListener('change', () => {
    viewer.model?.setVariant(chosen(variant));
    changed();
  });
  camera.addEventListener('change', () => {
    if (/^\d/.test(camera.value)) return viewer.followCamera(Number(camera.value));
    // A file's camera takes its lens with it.
    viewer.setLens({ fov: Math.PI / 4, orthographic: camera.value === ORTHOGRAPHIC });
  });
  for (const [side, view] of Object.entries(SIDES)) onClick(`#${side}`, () => lookAlong(...view));
  viewer.addEventListener('camerachange', showCamera);
  onChange(refresh);
  for (const [selector, action] of Object.entries({
    '#measure-undo': () => viewer.clearMeasurement(viewer.measurements.length - 1),
    '#measure-clear': () => viewer.clearMeasurement(),
    '#frame': () => viewer.frame(),
    '#home': () => viewer.home(),
  }))
    onClick(selector, () => {
      action();
      changed();
    });
  onClick('#snapshot', async () => download(await takePicture(), '.png'));
}
