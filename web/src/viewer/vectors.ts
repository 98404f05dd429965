import { wrong } from '../core/checks.js';
import type { Vec3 } from '../core/values.js';

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** From an array, or an object such as three.js's Vector3. */
export function toVec3(value: unknown, name: string): Vec3 {
  const members = Object(value) as Record<string, number> & ArrayLike<number>;
  const parts = 'x' in members ? [members.x, members.y, members.z] : Array.from(members);
  if (parts.length !== 3 || !parts.every(Number.isFinite)) wrong(name, '3 numbers', value);
  return parts as unknown as Vec3;
}
