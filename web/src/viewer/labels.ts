// Keeps the page's labels on their anchors or positions, and measurements' values on theirs.
import type { Vec2, Vec3 } from '../core/values.js';
import type { AnchorState, Camera, PickOptions } from '../generated/api.js';
import type { Measurement } from '../generated/view.js';
import type { Model } from '../model.js';
import { parseNumbers } from './properties.js';
import { dot, toVec3 } from './vectors.js';
import type { View } from './view.js';

/** A label's `data-visibility`. `covered` is in view, and behind something, cut away or not drawn. */
export type Visibility = 'visible' | 'covered' | 'outside' | 'invalid';

/** In percent of the canvas, which holds through a resize until the next frame. */
function placeAt(element: HTMLElement, camera: Camera, [x, y]: Vec2): void {
  element.style.left = `${(100 * x) / camera.width}%`;
  element.style.top = `${(100 * y) / camera.height}%`;
}

/** A typed position is seldom exactly on its surface: it may lie this share of its distance behind. */
const LEEWAY = 0.005;

type Located = Pick<AnchorState, 'pixel' | 'inView' | 'hidden'>;

function locatePosition(
  view: View,
  model: Model,
  { node, position = '', normal }: DOMStringMap,
  camera: Camera,
  options: PickOptions,
): Located {
  const { picker } = view;
  const owner = node ? (/^\d+$/.test(node) ? +node : node) : null;
  const m = model.getTransform(owner, 'world');
  const toWorld = (text: string, w: number): Vec3 => {
    const [x, y, z] = toVec3(parseNumbers(text), 'position');
    return [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i] * w) as never;
  };
  const point = toWorld(position, 1);
  const pixel = picker.cameras.project(camera, point) ?? [-1, -1];
  const inView = pixel.every((at, i) => at >= 0 && at <= (i ? camera.height : camera.width));
  const { origin, direction } = picker.cameras.ray(camera, pixel);
  const distance = dot(point, direction) - dot(origin, direction);
  const leeway = distance * LEEWAY;
  const hit = inView && picker.pick(camera, pixel, { ...options, purpose: 'see' });
  const hidden =
    (!!normal && dot(toWorld(normal, 0), direction) > 0) ||
    (!!hit && hit.distance < distance - leeway) ||
    !!picker.section?.planes?.some((plane) => dot(plane.normal, point) + plane.offset < -leeway) ||
    (owner !== null && view.presenceOf([model.highlight({ node: owner })]) === 'hidden');
  return { pixel, inView, hidden };
}

function follow(
  label: HTMLElement,
  view: View,
  main: Model | null,
  camera: Camera,
  options: PickOptions,
): Visibility {
  const { picker } = view;
  const { anchor, position, placement } = label.dataset;
  // An anchor that names no model is on the first that it fits.
  const models = placement
    ? picker.models.filter((each) => each.placement === Number(placement))
    : main && new Set([main, ...(anchor ? picker.models : [])]);
  let visibility: Visibility = 'outside';
  for (const model of ((anchor || position) && models) || []) {
    try {
      const { pixel, inView, hidden } = anchor
        ? picker.locate(model, anchor, camera, options)
        : locatePosition(view, model, label.dataset, camera, options);
      if (!inView) return 'outside';
      placeAt(label, camera, pixel);
      return hidden ? 'covered' : 'visible';
    } catch {
      visibility = 'invalid';
    }
  }
  return visibility;
}

export function followAnchors(
  labels: HTMLElement[],
  view: View,
  main: Model | null,
  camera: Camera,
  options: PickOptions,
): void {
  for (const label of labels) {
    const visibility = follow(label, view, main, camera, options);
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

export function formatMeasurement({ count, distance, angle, axis }: Measurement): string {
  if (count > 2) return `${((angle * 180) / Math.PI).toFixed(1)}°`;
  return (axis === 'none' ? '' : `${axis.toUpperCase()} `) + formatLength(distance);
}

export function showValues(box: HTMLElement, measurements: Measurement[], camera: Camera): void {
  const shown = measurements.filter(({ label }) => label);
  while (box.children.length > shown.length) box.lastChild?.remove();
  shown.forEach((measurement, index) => {
    const value = (box.children.item(index) ??
      box.appendChild(
        Object.assign(document.createElement('output'), { part: 'measurement' }),
      )) as HTMLElement;
    const text = formatMeasurement(measurement);
    if (value.textContent !== text) value.textContent = text;
    placeAt(value, camera, measurement.label as Vec2);
  });
}
