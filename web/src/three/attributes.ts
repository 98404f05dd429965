// Reads three.js's attributes, and notices when they change.
import type { BufferAttribute, InterleavedBufferAttribute } from 'three';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** What `needsUpdate` marks. */
const bufferOf = (attribute?: Attribute | null): { version: number } | null | undefined =>
  (attribute as InterleavedBufferAttribute | undefined)?.data ?? (attribute as BufferAttribute);

/** An attribute as it was last seen. One that replaces it may well have the same version. */
export class Stamp {
  #attribute?: Attribute | null = undefined;
  #buffer?: { version: number } | null = undefined;
  #version = 0;
  #count = 0;

  /** Whether it has changed since the last call. */
  renew(attribute?: Attribute | null): boolean {
    if (
      attribute === this.#attribute &&
      (!attribute || (this.#buffer!.version === this.#version && attribute.count === this.#count))
    )
      return false;
    this.#attribute = attribute;
    this.#buffer = bufferOf(attribute);
    this.#version = this.#buffer?.version ?? 0;
    this.#count = attribute?.count ?? 0;
    return true;
  }
}

/** The same for a list of any length. */
export class Stamps {
  readonly #stamps: Stamp[] = [];

  renew(attributes: readonly (Attribute | null | undefined)[] = []): boolean {
    let changed = false;
    for (let i = 0; i < attributes.length || i < this.#stamps.length; i++)
      if ((this.#stamps[i] ??= new Stamp()).renew(attributes[i])) changed = true;
    return changed;
  }
}

/** A hash of a few indices. three-mesh-bvh reorders triangles in place, with no `needsUpdate`. */
export function orderOf(index: Attribute | null, start = 0, count = index?.count ?? 0): number {
  let hash = 0;
  for (let i = 0; index && i < 8; i++)
    hash = (Math.imul(hash, 31) + index.array[start + i * (count >>> 3)]) & 0x3fffffff;
  return hash;
}

/** Whether floats hold its numbers exactly. */
export const isExact = ({ array, normalized }: Attribute): boolean =>
  array instanceof Float32Array || (!normalized && array.BYTES_PER_ELEMENT < 4);

/** Items as tightly packed floats. It may be a view of the attribute's own array. */
export function floatsOf(
  attribute: Attribute,
  width: number,
  first = 0,
  count = attribute.count,
): Float32Array {
  const { array } = attribute;
  if (array instanceof Float32Array && attribute.itemSize === width && !('data' in attribute))
    return array.subarray(width * first, width * (first + count));
  const floats = new Float32Array(width * count);
  for (let i = first, at = 0; i < first + count; i++) {
    floats[at++] = attribute.getX(i);
    floats[at++] = attribute.getY(i);
    if (width > 2) floats[at++] = attribute.getZ(i);
    if (width > 3) floats[at++] = attribute.getW(i);
  }
  return floats;
}

/** What a morph target adds to each position. */
export function displacementsOf(
  target: Attribute,
  position: Attribute,
  relative: boolean,
): Float32Array {
  const values = floatsOf(target, 3, 0, position.count);
  if (relative) return values;
  const base = floatsOf(position, 3);
  return values.map((value, i) => value - base[i]);
}
