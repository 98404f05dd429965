// The bar of the section: its axis, place and caps.
import type { SectionPlace, Vec3 } from 'glpick/viewer';
import { changed, find, findAll, onChange, onClick, viewer } from './dom.js';

const slider = find<HTMLInputElement>('#section-position');
const field = find<HTMLInputElement>('#section-place input');

/** The section's point that is nearest the origin, and the axis that it lies across or else -1. */
function current(): { normal: Vec3; point: Vec3; axis: number } | undefined {
  const plane = viewer.section && viewer.picker.section?.planes?.[0];
  if (!plane) return;
  const { normal, offset } = plane;
  const axis = normal.findIndex((part) => Math.abs(part) > 1 - 1e-9);
  return { normal, point: scaled(normal, -offset), axis };
}

const scaled = ([x, y, z]: Vec3, by: number): Vec3 => [x * by, y * by, z * by];
const along = (axis: number, length: number): Vec3 =>
  scaled([+(axis === 0), +(axis === 1), +(axis === 2)], length);

function refresh(): void {
  const { section, tool, noCaps } = viewer;
  const { point, axis = -1 } = current() ?? {};
  find('#section-options').hidden = tool !== 'section' && !section;
  find('#section-caps').ariaPressed = String(!noCaps);
  for (const button of findAll('[data-axis]'))
    button.ariaPressed = String(Number(button.dataset.axis) === axis);
  for (const control of findAll<HTMLButtonElement>(
    '#section-position, #section-flip, #section-off',
  ))
    control.disabled = !section;
  slider.valueAsNumber = section?.position ?? 0.5;
  const place = point?.[axis];
  field.disabled = place === undefined;
  field.value =
    place === undefined ? '' : String(Number(place.toFixed(Math.abs(place) < 0.1 ? 6 : 3)));
}

function cut(place: SectionPlace | null): void {
  viewer.section = place;
  changed();
}

export function setUpSection(): void {
  for (const button of findAll('[data-axis]'))
    button.addEventListener('click', () => {
      const axis = Number(button.dataset.axis);
      // The side that faces the eye goes.
      const sign = (viewer.camera?.forward[axis] ?? 0) > 0 ? 1 : -1;
      cut({ normal: along(axis, sign), position: slider.valueAsNumber });
    });
  slider.addEventListener('input', () => {
    const now = current();
    if (now) cut({ normal: now.normal, position: slider.valueAsNumber });
  });
  field.addEventListener('change', () => {
    const now = current();
    if (!now || !isFinite(field.valueAsNumber)) return refresh();
    cut({ normal: now.normal, point: along(now.axis, field.valueAsNumber) });
  });
  // The keys then work again.
  field.addEventListener(
    'keydown',
    ({ key }) => key === 'Enter' && setTimeout(() => viewer.focus()),
  );
  onClick('#section-flip', () => {
    const now = current();
    if (now) cut({ normal: scaled(now.normal, -1), point: now.point });
  });
  onClick('#section-off', () => cut(null));
  onClick('#section-caps', () => {
    viewer.noCaps = !viewer.noCaps;
    changed();
  });
  onChange(refresh);
}
