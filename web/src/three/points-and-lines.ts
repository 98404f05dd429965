// The hits on Points and lines, by three.js's thresholds. As for triangles, a stand-in tests them.
import {
  BufferAttribute,
  BufferGeometry,
  Line,
  Points,
  Sphere,
  type Intersection,
  type LineLoop,
  type LineSegments,
  type Raycaster,
} from 'three';
import { aim, misses } from './culling.js';
import { LocalRay } from './query.js';
import type { Shape } from './shape.js';

export type Thin = Points | Line;

export const isPoints = (object: Thin): object is Points => (object as Points).isPoints;

/** `at` is the place in the index where an element starts, and `next` where a segment ends. */
export type Visit = (at: number, next: number) => void;

/** Visits those of the listed elements, or of all, that are drawn, in three.js's order. */
export function eachElement(object: Thin, listed: number[] | null, visit: Visit): void {
  const { index, attributes, drawRange } = object.geometry;
  const start = Math.max(0, drawRange.start);
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const step = (object as LineSegments).isLineSegments ? 2 : 1;
  const last = isPoints(object) ? end : end - 1;
  if (!listed || start % step) for (let at = start; at < last; at += step) visit(at, at + 1);
  else
    for (const element of listed) {
      const at = step * element;
      if (at >= start && at < last) visit(at, at + 1);
    }
  if ((object as LineLoop).isLineLoop && end > start) visit(end - 1, start);
}

const ends = new BufferAttribute(new Uint32Array(2), 1);
const borrowed = new BufferGeometry().setIndex(ends);
borrowed.boundingSphere = new Sphere(undefined, Infinity);
const [points, line] = [new Points(borrowed), new Line(borrowed)];
const local = new LocalRay();

export function castThin(
  raycaster: Raycaster,
  object: Thin,
  shape: Shape,
  hits: Intersection[],
): void {
  const { matrixWorld, geometry } = object;
  const standIn = isPoints(object) ? points : line;
  const { threshold } = raycaster.params[standIn === points ? 'Points' : 'Line'];
  // three.js divides it by the longest axis, and a sheared matrix stretches by up to root 3 more.
  const reach = 1.75 * Math.abs(threshold);
  if (misses(aim(raycaster, reach), matrixWorld.elements, shape.box)) return;
  if (!local.set(raycaster, matrixWorld)) return;
  local.radius = (Math.abs(threshold) / matrixWorld.getMaxScaleOnAxis()) * (1 + 1e-6);
  local.near -= local.radius;
  local.far += local.radius;
  const listed = local.radius < Infinity ? shape.find(local, 0, []) : null;
  const { index } = geometry;
  standIn.matrixWorld = matrixWorld;
  borrowed.attributes = geometry.attributes;
  borrowed.setDrawRange(0, standIn === points ? 1 : 2);
  eachElement(object, listed, (at, next) => {
    ends.setXY(0, index ? index.getX(at) : at, index ? index.getX(next) : next);
    const count = hits.length;
    standIn.raycast(raycaster, hits);
    if (hits.length === count) return;
    hits[count].object = object;
    if (standIn === line) hits[count].index = at;
    if (!(hits[count].distance >= 0)) hits.pop();
  });
  borrowed.attributes = {};
}
