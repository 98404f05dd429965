// Arrays of gp_surface_point, as one typed array for each field.
import { given, wrong } from '../core/checks.js';
import type { ArrayType } from '../core/codec.js';
import type { Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';
import * as g from '../generated/geometry.js';
import { SurfacePointAt as At } from '../generated/geometry.js';
import type { Picker } from '../picker.js';

/** Points on elements. Where there is none, `distance` is Infinity and every index is -1. */
export interface SurfacePoints {
  distance: Float64Array;
  /** 0 for none, then 1 for a point, 2 for a line and 3 for a triangle. */
  kind: Uint8Array;
  placement: Int32Array;
  node: Int32Array;
  instance: Int32Array;
  primitive: Int32Array;
  element: Int32Array;
  /** The weights of the element's second and third vertices. */
  u: Float32Array;
  v: Float32Array;
  backFace: Uint8Array;
  userId: BigUint64Array;
}

/** What more can be looked up about them. A miss has zeros, and no feature is -1. */
export interface SurfaceAttributes {
  /** xyz in world space. */
  positions: Float64Array;
  normals: Float64Array;
  smoothNormals: Float64Array;
  uvs: Float64Array;
  featureIds: BigInt64Array;
}

const COLUMNS = Object.entries({
  distance: [Float64Array, At.distance],
  kind: [Uint8Array, At.kind],
  placement: [Int32Array, At.placement],
  node: [Int32Array, At.node],
  instance: [Int32Array, At.instance],
  primitive: [Int32Array, At.primitive],
  element: [Int32Array, At.element],
  u: [Float32Array, At.u],
  v: [Float32Array, At.v],
  backFace: [Uint8Array, At.backFace],
  userId: [BigUint64Array, At.userId],
}) as [keyof SurfacePoints, [ArrayType, number]][];

const WIDTHS = { positions: 3, normals: 3, smoothNormals: 3, uvs: 2, featureIds: 1 };

/** Room for `count` of them, for the rest of the call. */
export const pointsRoom = (instance: Instance, count: number): Address =>
  instance.temporary(count * At.sizeOf, false);

/** Copies one field of each record out into `column`, or in from it. */
function copyColumn(
  instance: Instance,
  at: Address,
  offset: number,
  column: ArrayLike<number>,
  Type: ArrayType,
  inward: boolean,
): void {
  const { length } = column;
  const step = At.sizeOf / Type.BYTES_PER_ELEMENT;
  const records = new Type(instance.bytes.buffer, at, length * step);
  const values = column as number[];
  const first = offset / Type.BYTES_PER_ELEMENT;
  if (inward) for (let i = 0; i < length; i++) records[first + i * step] = values[i];
  else for (let i = 0; i < length; i++) values[i] = records[first + i * step];
}

export function readPoints(instance: Instance, at: Address, count: number): SurfacePoints {
  const columns = COLUMNS.map(([name, [Type, offset]]) => {
    const column = new Type(new ArrayBuffer(count * Type.BYTES_PER_ELEMENT), 0, count);
    copyColumn(instance, at, offset, column, Type, false);
    return [name, column];
  });
  return Object.fromEntries(columns) as SurfacePoints;
}

/** Copies them into temporary memory. */
export function copyPoints(
  instance: Instance,
  points: SurfacePoints,
  name: string,
  count: number,
): Address {
  const at = instance.temporary(count * At.sizeOf);
  for (const [key, [Type, offset]] of COLUMNS) {
    if (points[key]?.length !== count) wrong(name, `${count} points that a query gave`, points);
    copyColumn(instance, at, offset, points[key] as ArrayLike<number>, Type, true);
  }
  return at;
}

/** Looks up more about points that were found, in the current pose. */
export function describe<K extends keyof SurfaceAttributes>(
  picker: Picker,
  points: SurfacePoints,
  names: readonly K[],
): Pick<SurfaceAttributes, K> {
  const { instance } = picker;
  if (!given(points, 'points')) wrong('points', 'what a query gave', points);
  const count = points.distance?.length ?? 0;
  return instance.scoped(() => {
    const sizeOf = (name: K): number =>
      8 * count * (WIDTHS[name] ?? wrong('names', `among ${Object.keys(WIDTHS).join(', ')}`, name));
    const rooms = names.map((name) => [name, instance.temporary(sizeOf(name), false)] as const);
    const at = copyPoints(instance, points, 'points', count);
    g.surfaceDescribe(instance, picker.handle, at, count, Object.fromEntries(rooms));
    const arrays = rooms.map(([name, room]) => {
      const bytes = instance.bytes.buffer.slice(room, room + sizeOf(name));
      return [name, name === 'featureIds' ? new BigInt64Array(bytes) : new Float64Array(bytes)];
    });
    return Object.fromEntries(arrays) as Pick<SurfaceAttributes, K>;
  });
}
