import { wrong } from './checks.js';
import type { Vec3, Vec3Like, Vec4 } from './values.js';

/** Linear numbers, an object such as three.js's Color, or sRGB as in CSS: `#f80`, `#ff880080`. */
export type ColorLike = Vec3Like | Vec4 | { r: number; g: number; b: number } | `#${string}`;

const toLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

/** With `size` 4 it has an alpha. What is no colour at all is left for the bindings to refuse. */
export function toColor<T extends Vec3 | Vec4>(value: unknown, name: string, size: T['length']): T {
  let numbers = value as number[];
  if (typeof value === 'string') {
    if (!/^#(\p{AHex}{3,4}|\p{AHex}{6}|\p{AHex}{8})$/u.test(value))
      wrong(name, 'numbers or a colour such as "#ff0000"', value);
    numbers = [...value.slice(1).matchAll(value.length < 6 ? /./g : /../g)].map(([digits], i) => {
      const part = parseInt(digits.padEnd(2, digits), 16) / 255;
      return i < 3 ? toLinear(part) : part;
    });
  } else if (value && typeof value === 'object' && 'r' in value) {
    numbers = [...'rgb'].map((key) => Reflect.get(value, key) as number);
  } else if (numbers?.length !== 3) {
    return value as T;
  }
  return [...numbers, 1].slice(0, size) as unknown as T;
}
