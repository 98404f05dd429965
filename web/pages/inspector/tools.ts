// The toolbars and the view's settings. The element holds their state, and keys change it too.
import type { Model, Tool, Vec3 } from 'glpick/viewer';
import { chosen, find, findAll, make, offer, onClick, viewer } from './dom.js';

const HINTS: Record<Tool, string> = {
  select: '',
  box: 'Drag a box. Shift adds.',
  lasso: 'Draw around what you want. Shift adds.',
  distance: 'Click two points. They snap to corners and edges.',
  angle: 'Click three points. The second is the corner.',
  section: 'Click a surface to cut along it. Drag to slide.',
};
const ORTHOGRAPHIC = 'orthographic';

const controls = findAll<HTMLInputElement>('[data-property]');
const position = find<HTMLInputElement>('#section-position');
const variant = find<HTMLSelectElement>('#variant');
const camera = find<HTMLSelectElement>('#camera');

function refresh(): void {
  const { tool, section } = viewer;
  for (const button of findAll('button[data-tool]'))
    button.ariaPressed = String(button.dataset.tool === tool);
  for (const control of controls)
    Reflect.set(
      control,
      control.type === 'checkbox' ? 'checked' : 'value',
      Reflect.get(viewer, control.dataset.property ?? ''),
    );
  find('main').dataset.tool = tool;
  find('#hint').textContent = HINTS[tool];
  find('#region-options').hidden = tool !== 'box' && tool !== 'lasso';
  find('#measure-options').hidden = !viewer.measurement?.complete;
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
  camera.add(new Option('Orthographic', ORTHOGRAPHIC), 1);
  refresh();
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

async function saveSnapshot(): Promise<void> {
  const href = URL.createObjectURL(await viewer.snapshot());
  Object.assign(make('a'), {
    href,
    download: `${find('#file-name').textContent.replace(/\.\w+$/, '')}.png`,
  }).click();
  URL.revokeObjectURL(href);
}

function setUpSection(): void {
  for (const button of findAll('[data-axis]'))
    button.addEventListener('click', () => cutAlong(Number(button.dataset.axis)));
  position.addEventListener('input', () => cut(viewer.section?.normal, position.valueAsNumber));
  onClick('#section-off', () => cut(undefined, 0));
  onClick('#section-flip', () => {
    const [x, y, z] = viewer.section?.normal ?? [0, 0, 0];
    cut([-x, -y, -z], 1 - position.valueAsNumber);
  });
}

export function setUpTools(): void {
  for (const button of findAll('button[data-tool]'))
    button.addEventListener('click', () => {
      viewer.tool = button.dataset.tool as Tool;
      viewer.focus();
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
    if (/^\d/.test(camera.value)) viewer.followCamera(Number(camera.value));
    else viewer.setLens({ orthographic: camera.value === ORTHOGRAPHIC });
  });
  viewer.addEventListener(
    'camerachange',
    () => (camera.value = viewer.camera?.orthographic ? ORTHOGRAPHIC : ''),
  );
  viewer.addEventListener('settingschange', refresh);
  viewer.addEventListener('sectionchange', refresh);
  viewer.addEventListener('measure', refresh);
  onClick('#measure-clear', () => {
    viewer.clearMeasurement();
    refresh();
  });
  onClick('#frame', () => viewer.frame());
  onClick('#home', () => viewer.home());
  onClick('#snapshot', saveSnapshot);
  setUpSection();
  refresh();
}
