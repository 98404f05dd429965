// Closest points, inside tests and overlaps: proximity.h.
import { given } from '../core/checks.js';
import { collect } from '../core/codec.js';
import type { Instance } from '../core/instance.js';
import type { Vec3Like, Vec4 } from '../core/values.js';
import type * as c from '../generated/api.js';
import * as g from '../generated/geometry.js';
import type { Picker } from '../picker.js';
import { copyBatch, eachGives, type Batch, type QueryOptions } from './batch.js';
import type { Stream } from './streams.js';
import { pointsRoom, readPoints, type SurfacePoints } from './surface-points.js';

/** xyz for each; or that with how far to look round each. */
export type Points = Stream | { positions: Stream; radii?: Stream | number };

export type Shape =
  | { kind: 'sphere'; center: Vec3Like; radius: number }
  | { kind: 'capsule'; center: Vec3Like; end: Vec3Like; radius: number }
  | { kind: 'box'; center: Vec3Like; halfSizes: Vec3Like; rotation?: Vec4 };

function copyPositions(instance: Instance, points: Points): Batch<g.Points> {
  const both =
    typeof points === 'object' && points && 'positions' in points
      ? points
      : { positions: points, radii: undefined };
  given(both, 'points', ['positions', 'radii']);
  const [count, positions, radii] = copyBatch(instance, [
    [both.positions, 'positions', 3],
    [both.radii, 'radii', 1],
  ]);
  return { count, positions, radii };
}

/** The closest point on any triangle, line or point, with its xyz in `positions`. */
export function closestPoint(
  picker: Picker,
  points: Points,
  options?: QueryOptions,
): SurfacePoints & { positions: Float64Array } {
  const { instance, handle } = picker;
  return instance.scoped(() => {
    const batch = copyPositions(instance, points);
    const closest = pointsRoom(instance, batch.count);
    const positions = collect(instance, Float64Array, 3 * batch.count, (to) =>
      g.closestPoint(instance, handle, batch, options, closest, to),
    );
    return { ...readPoints(instance, closest, batch.count), positions };
  });
}

/** 1 inside a closed mesh, 0 outside it, and in between near the holes of an open one. */
export const windingNumber = eachGives<Points, g.Points, Float64Array>(
  Float64Array,
  copyPositions,
  g.windingNumber,
);

/** 1 where the winding number is further than a half from zero. */
export const contains = eachGives<Points, g.Points, Uint8Array>(
  Uint8Array,
  copyPositions,
  g.contains,
);

/** To the closest triangle, and negative inside. Infinite where there is none within the radius. */
export const signedDistance = eachGives<Points, g.Points, Float64Array>(
  Float64Array,
  copyPositions,
  g.signedDistance,
);

/** The objects that a shape touches, or with `elements` their triangles, lines and points. */
export function overlap(
  picker: Picker,
  shape: Shape,
  options: QueryOptions & { elements?: boolean } = {},
): c.Selected[] {
  given(options, 'options');
  const { elements = false, ...query } = options;
  return g.overlap(picker.instance, picker.handle, shape as g.Shape, elements, query)
    .items as c.Selected[];
}
