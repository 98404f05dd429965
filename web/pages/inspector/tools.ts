// The toolbars and the view's settings. The element holds their state, and keys change it too.
import { formatLength, type Model, type Tool, type Vec3 } from 'glpick/viewer';
import { chosen, find, findAll, download, offer, onChange, onClick, viewer } from './dom.js';

const HINTS: Record<Tool, string> = {
  select: '',
  box: 'Drag a box. Shift adds.',
  lasso: 'Draw around what you want. Shift adds.',
  distance: 'Click two points. They snap to corners and edges. Shift locks an axis.',
  angle: 'Click three points. The second is the corner.',
  section: 'Click a surface to cut along it. Drag to slide.',
};
const ORTHOGRAPHIC = 'orthographic';

const controls = findAll<HTMLInputElement>('[data-property]');
const position = find<HTMLInputElement>('#section-position');
const variant = find<HTMLSelectElement>('#variant');
const camera = find<HTMLSelectElement>('#camera');

function showCamera(): void {
  camera.value = String(
    viewer.followedCamera?.camera ?? (viewer.camera?.orthographic ? ORTHOGRAPHIC : ''),
  );
}

/** Such as "Y = 1.2 m", for a cut across an axis. */
function placeOfSection(): string {
  const plane = viewer.section && viewer.picker.section?.planes?.[0];
  const axis = plane?.normal.findIndex((part) => Math.abs(part) > 1 - 1e-9) ?? -1;
  if (!plane || axis < 0) return '';
  const place = Number((-plane.offset * plane.normal[axis]).toFixed(9));
  return `${'XYZ'[axis]} = ${place < 0 ? '−' : ''}${formatLength(Math.abs(place))}`;
}

/** One that no node of the scene holds has no place to look from. */
function hasPlace(model: Model, index: number): boolean {
  try {
    return !!model.camera(index, 1, 1);
  } catch {
    return false;
  }
}

function refresh(): void {
  const { tool, section, measurements } = viewer;
  for (const button of findAll('[data-toggle]'))
    button.ariaPressed = String(Reflect.get(viewer, button.dataset.toggle ?? ''));
  find('#section-caps').ariaPressed = String(!viewer.noCaps);
  find('#section-place').textContent = placeOfSection();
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
  // Once a tool has been used, its hint would only cover the model.
  const used =
    tool === 'section'
      ? section
      : /distance|angle/.test(tool) && measurements.some(({ complete }) => complete);
  find('#hint').textContent = used ? '' : HINTS[tool];
  find('#region-options').hidden = tool !== 'box' && tool !== 'lasso';
  find('#measure-options').hidden = tool !== 'distance' && !measurements.length;
  find('#measure-options select').hidden = tool !== 'distance';
  for (const button of findAll<HTMLButtonElement>('#measure-options button'))
    button.disabled = !measurements.length;
  find('#section-options').hidden = tool !== 'section' && !section;
  for (const control of findAll<HTMLButtonElement>(
    '#section-position, #section-flip, #section-off',
  ))
    control.disabled = !section;
  position.valueAsNumber = section?.position ?? 0.5;
}

export function showChoices(model: Model): void {
  offer(variant, 'Default', model.variants, 'Variant');
  find('#variant-row').hidden = !model.variants.length;
  offer(camera, 'Perspective', model.names('camera'), 'Camera');
  for (const option of [...camera.options])
    if (option.value && !hasPlace(model, Number(option.value))) option.remove();
  camera.add(new Option('Orthographic', ORTHOGRAPHIC), 1);
}

function cut(normal: Vec3 | undefined, at: number): void {
  viewer.section = normal ? { normal, position: at } : null;
  refresh();
}

/** Takes away the side that faces the eye. */
function cutAlong(axis: number): void {
  const sign = (viewer.camera?.forward[axis] ?? 0) > 0 ? 1 : -1;
  cut(
    [axis === 0 ? sign : 0, axis === 1 ? sign : 0, axis === 2 ? sign : 0],
    position.valueAsNumber,
  );
}

function setUpSection(): void {
  for (const button of findAll('[data-axis]'))
    button.addEventListener('click', () => cutAlong(Number(button.dataset.axis)));
  position.addEventListener('input', () => cut(viewer.section?.normal, position.valueAsNumber));
  onClick('#section-caps', () => {
    viewer.noCaps = !viewer.noCaps;
    refresh();
  });
  onClick('#section-off', () => cut(undefined, 0));
  onClick('#section-flip', () => {
    const [x, y, z] = viewer.section?.normal ?? [0, 0, 0];
    cut([-x, -y, -z], 1 - (viewer.section?.position ?? 0));
  });
}

export function setUpTools(): void {
  for (const button of findAll('button[data-tool]'))
    button.addEventListener('click', () => {
      viewer.tool = button.dataset.tool as Tool;
      viewer.focus();
      refresh();
    });
  for (const button of findAll('[data-toggle]'))
    button.addEventListener('click', () => {
      Reflect.set(viewer, button.dataset.toggle ?? '', button.ariaPressed !== 'true');
      refresh();
    });
  for (const control of controls)
    control.addEventListener('input', () => {
      Reflect.set(
        viewer,
        control.dataset.property ?? '',
        control.type === 'checkbox' ? control.checked : control.value,
      );
    });
  variant.addEventListener('change', () => viewer.model?.setVariant(chosen(variant)));
  camera.addEventListener('change', () => {
    if (/^\d/.test(camera.value)) return viewer.followCamera(Number(camera.value));
    // A file's camera takes its lens with it.
    viewer.setLens({ fov: Math.PI / 4, orthographic: camera.value === ORTHOGRAPHIC });
  });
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
      refresh();
    });
  onClick('#snapshot', async () => download(await viewer.snapshot(), '.png'));
  setUpSection();
}
