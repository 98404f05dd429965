// Refuses a caller's value of the wrong type, and names it.
import { refuse } from './error.js';

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 50));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  return Array.isArray(value) ? `an array of ${value.length}` : 'an object';
}

export function wrong(name: string, wanted: string, value: unknown): never {
  return refuse(`\`${name}\` must be ${wanted}, not ${describe(value)}`);
}

export const asNumber = (value: unknown, name: string): number =>
  typeof value === 'number' ? value : wrong(name, 'a number', value);

export const asCount = (value: unknown, name: string, most = Infinity): number =>
  typeof value === 'number' && value === value >>> 0 && value <= most
    ? value
    : wrong(name, 'a count', value);

/** Null is GP_NONE. */
export function asIndex(value: unknown, name: string): number {
  if (value == null) return -1;
  return typeof value === 'number' && value === (value | 0)
    ? value
    : wrong(name, 'an index', value);
}

export const asBit = (value: unknown, name: string): number =>
  value == null || typeof value === 'boolean' ? +!!value : wrong(name, 'true or false', value);

export type Members = Record<string, unknown>;

/** Whether an object was given. With `keys`, it may have no others. */
export function given(value: unknown, name: string, keys?: readonly string[]): value is Members {
  if (value == null) return false;
  if (typeof value !== 'object' || Array.isArray(value)) wrong(name, 'an object', value);
  if (keys)
    for (const key in value)
      if (!keys.includes(key) && (value as Members)[key] !== undefined)
        refuse(`\`${name}\` has an unknown key, \`${key}\`: it takes ${keys.join(', ')}`);
  return true;
}

/** For each key, the `typeof` of what it takes, or several joined by ` or `. */
export type Kinds<T> = Record<keyof T, string>;

/** For options that JavaScript reads itself. Those that go to C are checked on the way. */
export function checkOptions<T>(options: T, name: string, kinds: Kinds<T>): void {
  if (!given(options, name, Object.keys(kinds))) return;
  for (const [key, kind] of Object.entries<string>(kinds)) {
    const value = options[key];
    if (value != null && !kind.includes(typeof value)) wrong(key, `of type ${kind}`, value);
  }
}
