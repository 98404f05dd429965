// Keeps the page's labels on their anchors.
import type { Vec2 } from '../core/values.js';
import type { Camera, PickOptions } from '../generated/api.js';
import type { Model } from '../model.js';
import type { Picker } from '../picker.js';

/** A label's `data-visibility`. `covered` is in view, and behind something, cut away or not drawn. */
export type Visibility = 'visible' | 'covered' | 'outside' | 'invalid';

/** In percent of the canvas, which holds through a resize until the next frame. */
export function placeAt(element: HTMLElement, camera: Camera, [x, y]: Vec2): void {
  element.style.left = `${(100 * x) / camera.width}%`;
  element.style.top = `${(100 * y) / camera.height}%`;
}

function follow(
  label: HTMLElement,
  picker: Picker,
  main: Model | null,
  camera: Camera,
  options: PickOptions,
): Visibility {
  const { anchor, placement } = label.dataset;
  const model = placement
    ? picker.models.find((each) => each.placement === Number(placement))
    : main;
  if (!model || !anchor) return 'outside';
  try {
    const { pixel, inView, hidden } = picker.locate(model, anchor, camera, options);
    if (!inView) return 'outside';
    placeAt(label, camera, pixel);
    return hidden ? 'covered' : 'visible';
  } catch {
    return 'invalid';
  }
}

export function followAnchors(
  labels: HTMLElement[],
  picker: Picker,
  main: Model | null,
  camera: Camera,
  options: PickOptions,
): void {
  for (const label of labels) {
    const visibility = follow(label, picker, main, camera, options);
    if (label.dataset.visibility === visibility) continue;
    label.dataset.visibility = visibility;
    label.dispatchEvent(new CustomEvent('visibility', { detail: visibility }));
  }
}

const UNITS: [factor: number, name: string][] = [
  [1e3, 'km'],
  [1, 'm'],
  [1e-3, 'mm'],
  [1e-6, 'µm'],
];

export function formatLength(metres: number): string {
  const [factor, name] = UNITS.find(([least]) => metres >= least) ?? [1, 'm'];
  return `${Number((metres / factor).toPrecision(4))} ${name}`;
}
