// Rays in batches: raycast.h.
import { given, wrong } from '../core/checks.js';
import { getU32 } from '../core/codec.js';
import type { Instance } from '../core/instance.js';
import * as g from '../generated/geometry.js';
import { RayHitsAt } from '../generated/geometry.js';
import type { Picker } from '../picker.js';
import { copyBatch, eachGives, type Batch, type QueryOptions } from './batch.js';
import type { Stream } from './streams.js';
import { copyPoints, pointsRoom, readPoints, type SurfacePoints } from './surface-points.js';

/** Floats or doubles. A stream of one item, or a number, stands for all. */
export interface Rays {
  origins: Stream;
  /** They need not have unit length. */
  directions: Stream;
  /** Distances from the origin, both included. By default 0 and no limit. */
  near?: Stream | number;
  far?: Stream | number;
  /** The points that they leave. A ray then hits no surface that its origin lies on. */
  from?: SurfacePoints;
}

function copyRays(instance: Instance, rays: Rays): Batch<g.Rays> {
  if (!given(rays, 'rays', ['origins', 'directions', 'near', 'far', 'from']))
    wrong('rays', 'an object', rays);
  const [count, origins, directions, nearLimits, farLimits] = copyBatch(instance, [
    [rays.origins, 'origins', 3],
    [rays.directions, 'directions', 3],
    [rays.near, 'near', 1],
    [rays.far, 'far', 1],
  ]);
  const from = rays.from && copyPoints(instance, rays.from, 'from', count);
  return { count, origins, directions, nearLimits, farLimits, from };
}

/** The nearest hit of each ray. */
export function raycast(picker: Picker, rays: Rays, options?: QueryOptions): SurfacePoints {
  const { instance, handle } = picker;
  return instance.scoped(() => {
    const batch = copyRays(instance, rays);
    const hits = pointsRoom(instance, batch.count);
    g.raycast(instance, handle, batch, options, hits);
    return readPoints(instance, hits, batch.count);
  });
}

/** 1 for each ray that hits anything, which is quicker to find. */
export const raycastAny = eachGives<Rays, g.Rays, Uint8Array>(Uint8Array, copyRays, g.raycastAny);

/** How many hits `raycastAll` would list. */
export const raycastCount = eachGives<Rays, g.Rays, Uint32Array>(
  Uint32Array,
  copyRays,
  g.raycastCount,
);

/** Every hit, nearest first. Those of ray i are from `offsets[i]` up to `offsets[i + 1]`. */
export function raycastAll(
  picker: Picker,
  rays: Rays,
  options?: QueryOptions,
): SurfacePoints & { offsets: Uint32Array } {
  const { instance, handle } = picker;
  return instance.scoped(() => {
    const batch = copyRays(instance, rays);
    const hits = instance.temporary(RayHitsAt.sizeOf);
    try {
      g.raycastAll(instance, handle, batch, options, hits);
      const field = (offset: number): number => getU32(instance, hits + offset);
      const offsets = batch.count
        ? new Uint32Array(instance.bytes.buffer, field(RayHitsAt.offsets), batch.count + 1).slice()
        : Uint32Array.of(0);
      return { ...readPoints(instance, field(RayHitsAt.items), field(RayHitsAt.count)), offsets };
    } finally {
      if (!instance.closed) g.rayHitsFree(instance, hits);
    }
  });
}
