// The hits on Points and lines, by three.js's thresholds. As for triangles, a stand-in tests them.
import {
  BufferGeometry,
  LineSegments,
  Points,
  Sphere,
  Uint32BufferAttribute,
  type Intersection,
  type Line,
  type LineLoop,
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

const borrowed = new BufferGeometry();
borrowed.boundingSphere = new Sphere(undefined, Infinity);
const [points, line] = [new Points(borrowed), new LineSegments(borrowed)];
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
  const [vertices, places]: number[][] = [[], []];
  eachElement(object, listed, (at, next) => {
    vertices.push(index ? index.getX(at) : at);
    if (standIn === points) return;
    vertices.push(index ? index.getX(next) : next);
    places.push(at);
  });
  if (!vertices.length) return;
  borrowed.index = new Uint32BufferAttribute(vertices, 1);
  borrowed.attributes = geometry.attributes;
  standIn.matrixWorld = matrixWorld;
  const found: Intersection[] = [];
  standIn.raycast(raycaster, found);
  borrowed.attributes = {};
  for (const hit of found) {
    hit.object = object;
    if (standIn === line) hit.index = places[hit.index! / 2];
    if (hit.distance >= 0) hits.push(hit);
  }
}
