// Whether a ray can touch a box. The ray is held as planes, which go through a matrix with no
// inverse, so that nothing has to be remembered about where an object was.
import type { Raycaster } from 'three';

/** Two planes that meet in the ray, and one across it. Each is x, y, z and an offset, and then the
 * least and the greatest value that a hit may have. */
export type Planes = Float64Array;
export const newPlanes = (): Planes => new Float64Array(18);
export const [ACROSS, UPWARD, ALONG] = [0, 6, 12];

/** A box is its centre and its half sizes. */
export type Boxes = Float64Array;

/** Sixteen numbers, column by column. */
type Elements = readonly number[];

const aimed = newPlanes();
const last = new Float64Array(7).fill(NaN);

function turn({ origin, direction }: Raycaster['ray']): void {
  const length = direction.length();
  const x = direction.x / length;
  const y = direction.y / length;
  const z = direction.z / length;
  // The branchless basis of Duff and others, 2017.
  const sign = z < 0 ? -1 : 1;
  const a = -1 / (sign + z);
  const b = x * y * a;
  aimed[0] = 1 + sign * x * x * a;
  aimed[1] = sign * b;
  aimed[2] = -sign * x;
  aimed[6] = b;
  aimed[7] = sign + y * y * a;
  aimed[8] = -y;
  aimed[12] = x;
  aimed[13] = y;
  aimed[14] = z;
  for (let i = 0; i < 18; i += 6)
    aimed[i + 3] = -(aimed[i] * origin.x + aimed[i + 1] * origin.y + aimed[i + 2] * origin.z);
  origin.toArray(last);
  direction.toArray(last, 3);
  last[6] = 1e-12 * origin.manhattanLength();
}

function follow(ray: Raycaster['ray']): void {
  const { origin, direction } = ray;
  if (
    origin.x !== last[0] ||
    origin.y !== last[1] ||
    origin.z !== last[2] ||
    direction.x !== last[3] ||
    direction.y !== last[4] ||
    direction.z !== last[5]
  )
    turn(ray);
}

/** Whether a ray's line passes a moved box by. Most objects of a large scene get no further. */
export function passesBy(ray: Raycaster['ray'], e: Elements, boxes: Boxes, at: number): boolean {
  follow(ray);
  for (let i = 0; i < 12; i += 6) {
    const x = aimed[i];
    const y = aimed[i + 1];
    const z = aimed[i + 2];
    const a = x * e[0] + y * e[1] + z * e[2];
    const b = x * e[4] + y * e[5] + z * e[6];
    const c = x * e[8] + y * e[9] + z * e[10];
    const offset = x * e[12] + y * e[13] + z * e[14] + aimed[i + 3];
    const extent =
      Math.abs(a) * boxes[at + 3] +
      Math.abs(b) * boxes[at + 4] +
      Math.abs(c) * boxes[at + 5] +
      last[6];
    if (Math.abs(a * boxes[at] + b * boxes[at + 1] + c * boxes[at + 2] + offset) > extent)
      return true;
  }
  return false;
}

/** The planes of a ray in world space, for hits within `reach` of it. They last until the next. */
export function aim({ ray, near, far }: Raycaster, reach: number): Planes {
  follow(ray);
  const slack = reach + last[6];
  aimed[4] = aimed[10] = -slack;
  aimed[5] = aimed[11] = slack;
  aimed[16] = near - slack;
  aimed[17] = far + slack;
  return aimed;
}

/** The same planes in the space that a matrix maps from. */
export function pullBack(planes: Planes, e: Elements, to: Planes, end = 18): Planes {
  for (let i = 0; i < end; i += 6) {
    const x = planes[i];
    const y = planes[i + 1];
    const z = planes[i + 2];
    to[i] = x * e[0] + y * e[1] + z * e[2];
    to[i + 1] = x * e[4] + y * e[5] + z * e[6];
    to[i + 2] = x * e[8] + y * e[9] + z * e[10];
    to[i + 3] = x * e[12] + y * e[13] + z * e[14] + planes[i + 3];
    to[i + 4] = planes[i + 4];
    to[i + 5] = planes[i + 5];
  }
  return to;
}

/** 1 when a moved box is wholly below the range of plane `i`, 2 when above it, and else 0. */
export function sideOf(planes: Planes, i: number, e: Elements, boxes: Boxes, at: number): number {
  const x = planes[i];
  const y = planes[i + 1];
  const z = planes[i + 2];
  const a = x * e[0] + y * e[1] + z * e[2];
  const b = x * e[4] + y * e[5] + z * e[6];
  const c = x * e[8] + y * e[9] + z * e[10];
  const offset = x * e[12] + y * e[13] + z * e[14] + planes[i + 3];
  const middle = a * boxes[at] + b * boxes[at + 1] + c * boxes[at + 2] + offset;
  const extent =
    Math.abs(a) * boxes[at + 3] + Math.abs(b) * boxes[at + 4] + Math.abs(c) * boxes[at + 5];
  return +(middle + extent < planes[i + 4]) + 2 * +(middle - extent > planes[i + 5]);
}

export function misses(planes: Planes, e: Elements, box: Boxes): boolean {
  for (let i = 0; i < 18; i += 6) if (sideOf(planes, i, e, box, 0)) return true;
  return false;
}

/** Turns least and greatest corners into a box, a little grown to cover rounding. */
export function centreBox(boxes: Boxes, at: number): void {
  let reach = 0;
  for (let i = at; i < at + 6; i++) reach = Math.max(reach, Math.abs(boxes[i]));
  for (let i = at; i < at + 3; i++) {
    const [least, most] = [boxes[i], boxes[i + 3]];
    boxes[i] = (least + most) / 2;
    boxes[i + 3] = (most - least) / 2 + 1e-6 * reach;
  }
}

/** The box of some positions. Those that are not numbers are left out. */
export function boxOf(xyz: Float32Array, box: Boxes = new Float64Array(6)): Boxes {
  let x0 = Infinity;
  let y0 = Infinity;
  let z0 = Infinity;
  let x1 = -Infinity;
  let y1 = -Infinity;
  let z1 = -Infinity;
  for (let i = 0; i < xyz.length; i += 3) {
    const x = xyz[i];
    const y = xyz[i + 1];
    const z = xyz[i + 2];
    if (x < x0) x0 = x;
    if (x > x1) x1 = x;
    if (y < y0) y0 = y;
    if (y > y1) y1 = y;
    if (z < z0) z0 = z;
    if (z > z1) z1 = z;
  }
  box.set([x0, y0, z0, x1, y1, z1]);
  centreBox(box, 0);
  return box;
}

/** How far a box reaches from zero, along all three axes together. */
export function reachOf(box: Boxes): number {
  return Math.abs(box[0]) + Math.abs(box[1]) + Math.abs(box[2]) + box[3] + box[4] + box[5];
}
