// How each kind of C value is read from and written to wasm memory. The generated bindings are
// straight-line calls of these.
import { asBit, asCount, asIndex, asNumber, wrong, type Members } from './checks.js';
import { refuse } from './error.js';
import type { Instance } from './instance.js';
import type { Address, Numbers, Vec2, Vec3, Vec4 } from './values.js';

type TypedArray = Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array;

export interface ArrayType<T extends TypedArray = TypedArray> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export type Reader<T> = (instance: Instance, at: Address, count?: number) => T;

/** Checks the value, which errors call `name`. One that is left out leaves memory as it is. */
export type Writer = (instance: Instance, at: Address, value: unknown, name: string) => unknown;

/** A C type, for code that finds its way through memory itself. */
export interface Codec<T = unknown> {
  size: number;
  read: Reader<T>;
}

export const getF32: Reader<number> = ({ data }, at) => data.getFloat32(at, true);
export const getF64: Reader<number> = ({ data }, at) => data.getFloat64(at, true);
export const getU8: Reader<number> = ({ bytes }, at) => bytes[at];
export const getU16: Reader<number> = ({ data }, at) => data.getUint16(at, true);
export const getU32: Reader<number> = ({ data }, at) => data.getUint32(at, true);
export const getI32: Reader<number> = ({ data }, at) => data.getInt32(at, true);
export const getBool: Reader<boolean> = ({ bytes }, at) => !!bytes[at];
export const orNull = (index: number): number | null => (index === -1 ? null : index);
export const getIndex: Reader<number | null> = ({ data }, at) => orNull(data.getInt32(at, true));

/** Fingerprints, which use all 64 bits, stay big integers. */
export const getU64: Reader<number> = ({ data }, at) => {
  const high = data.getUint32(at + 4, true);
  if (high >= 2 ** 21) return data.getBigUint64(at, true) as never;
  return high * 2 ** 32 + data.getUint32(at, true);
};

export const putF32: Writer = ({ data }, at, value, name) =>
  value == null || data.setFloat32(at, asNumber(value, name), true);
export const putF64: Writer = ({ data }, at, value, name) =>
  value == null || data.setFloat64(at, asNumber(value, name), true);
export const putU8: Writer = ({ data }, at, value, name) =>
  value == null || data.setUint8(at, asCount(value, name, 0xff));
export const putU16: Writer = ({ data }, at, value, name) =>
  value == null || data.setUint16(at, asCount(value, name, 0xffff), true);
export const putU32: Writer = ({ data }, at, value, name) =>
  value == null || data.setUint32(at, asCount(value, name), true);
export const putBool: Writer = ({ data }, at, value, name) =>
  value == null || data.setUint8(at, asBit(value, name));
export const putIndex: Writer = ({ data }, at, value, name) =>
  value === undefined || data.setInt32(at, asIndex(value, name), true);

export const asU64 = (value: unknown, name: string): bigint =>
  typeof value === 'bigint' || (Number.isInteger(value) && (value as number) >= 0)
    ? BigInt(value as number)
    : wrong(name, 'a count', value);
export const putU64: Writer = ({ data }, at, value, name) =>
  value == null || data.setBigUint64(at, asU64(value, name), true);

/** The `has_` flag of a value. */
export function putFlag({ bytes }: Instance, at: Address, value: unknown): void {
  if (value != null) bytes[at] = 1;
}

export const getVec2: Reader<Vec2> = ({ data }, at) => [
  data.getFloat64(at, true),
  data.getFloat64(at + 8, true),
];
export const getVec3: Reader<Vec3> = ({ data }, at) => [
  data.getFloat64(at, true),
  data.getFloat64(at + 8, true),
  data.getFloat64(at + 16, true),
];
export const getVec4: Reader<Vec4> = (instance, at) => getRun(instance, at, 4, 8, getF64) as never;
export const getMat4: Reader<Numbers> = (instance, at) => getRun(instance, at, 16, 8, getF64);

/** An array as it is, or the `x`, `y`, `z` and `w`, or the `elements`, of an object. */
function numbersOf(value: unknown, name: string, count: number): Numbers {
  let numbers = value as Numbers;
  if (typeof numbers.length !== 'number') {
    const { x, y, z, w, elements } = value as Members;
    numbers = (elements ?? [x, y, z, w].slice(0, count)) as Numbers;
  }
  let sound = numbers.length === count;
  for (let i = 0; sound && i < count; i++) sound = typeof numbers[i] === 'number';
  return sound ? numbers : wrong(name, `${count} numbers`, value);
}

const putNumbers =
  (count: number): Writer =>
  ({ data }, at, value, name) => {
    if (value == null) return;
    const numbers = numbersOf(value, name, count);
    for (let i = 0; i < count; i++) data.setFloat64(at + 8 * i, numbers[i], true);
  };

export const putVec4 = putNumbers(4);
export const putMat4 = putNumbers(16);

// Every pick writes these two, so they are unrolled.
export const putVec2: Writer = ({ data }, at, value, name) => {
  if (value == null) return;
  const numbers = Array.isArray(value) && value.length === 2 ? value : numbersOf(value, name, 2);
  data.setFloat64(at, asNumber(numbers[0], name), true);
  data.setFloat64(at + 8, asNumber(numbers[1], name), true);
};

export const putVec3: Writer = ({ data }, at, value, name) => {
  if (value == null) return;
  const numbers = Array.isArray(value) && value.length === 3 ? value : numbersOf(value, name, 3);
  data.setFloat64(at, asNumber(numbers[0], name), true);
  data.setFloat64(at + 8, asNumber(numbers[1], name), true);
  data.setFloat64(at + 16, asNumber(numbers[2], name), true);
};

export interface Enumeration<T> extends Codec<T> {
  lift: (raw: number) => T;
  lower: (value: unknown, name: string) => number;
  write: Writer;
}

export function enumeration<T extends string>(values: Record<T, number>): Enumeration<T> {
  const names = Object.keys(values) as T[];
  const byValue = new Map(names.map((name) => [values[name], name]));
  const lift = (raw: number): T => byValue.get(raw) as T;
  const lower = (value: unknown, name: string): number =>
    names.includes(value as T)
      ? values[value as T]
      : wrong(name, `one of ${names.join(', ')}`, value);
  return {
    size: 4,
    lift,
    lower,
    read: ({ data }, at) => lift(data.getInt32(at, true)),
    write: ({ data }, at, value, name) =>
      value == null || data.setInt32(at, lower(value, name), true),
  };
}

/** The bits of several of an enumeration's flags. */
export function flags<T>(name: string, codec: Enumeration<T>, values: readonly T[] = []): number {
  if (!Array.isArray(values)) wrong(name, 'an array', values);
  return (values as T[]).reduce((bits, value) => bits | codec.lower(value, name), 0);
}

export const textAt = (instance: Instance, address: Address): string | null =>
  address ? instance.text(address) : null;
export const getText: Reader<string | null> = (instance, at) =>
  textAt(instance, getU32(instance, at));

/** A hit's names come on every pointer move, and so are decoded once. */
export const getName: Reader<string | null> = (instance, at) => {
  const address = getI32(instance, at);
  if (!address) return null;
  let name = instance.names.get(address);
  if (name === undefined) instance.names.set(address, (name = instance.text(address)));
  return name;
};

/** Copies text into temporary memory. */
export function copyText(instance: Instance, value: unknown, name: string): Address {
  if (value == null) return 0;
  if (typeof value !== 'string') wrong(name, 'a string', value);
  const encoded = new TextEncoder().encode(value);
  const address = instance.temporary(encoded.length + 1);
  instance.bytes.set(encoded, address);
  return address;
}

/** Allocating renews the instance's views, so an address is made before it is stored. */
export function putAddress(instance: Instance, at: Address, address: Address): void {
  if (address) instance.data.setUint32(at, address, true);
}

export const putText: Writer = (instance, at, value, name) =>
  putAddress(instance, at, copyText(instance, value, name));

/** Copies a value into temporary memory; null gives NULL. */
export function pointer(
  instance: Instance,
  value: unknown,
  name: string,
  size: number,
  write: Writer,
): Address {
  if (value == null) return 0;
  const address = instance.temporary(size);
  write(instance, address, value, name);
  return address;
}

export const missing = (name: string): never => refuse(`\`${name}\` is missing`);

export const follow = <T>(instance: Instance, address: Address, read: Reader<T>): T | null =>
  address ? read(instance, address) : null;

export function getRun<T>(
  instance: Instance,
  address: Address,
  count: number,
  size: number,
  read: Reader<T>,
): T[] {
  const values = [];
  for (let i = 0; address && i < count; i++) values.push(read(instance, address + i * size));
  return values;
}

function lengthOf(values: unknown, name: string): number {
  const { length } = values as ArrayLike<unknown>;
  return typeof values === 'object' && length >= 0 ? length : wrong(name, 'an array', values);
}

/** Fills an array of `most` items, or its start, and returns how many it wrote. */
export function putRun(
  instance: Instance,
  at: Address,
  values: unknown,
  name: string,
  most: number,
  size: number,
  write: Writer,
): number | undefined {
  if (values == null) return;
  const count = lengthOf(values, name);
  if (count > most) wrong(name, `at most ${most} values`, values);
  for (let i = 0; i < count; i++)
    write(instance, at + i * size, (values as unknown[])[i] ?? missing(`${name}[${i}]`), name);
  return count;
}

/** Copies items into temporary memory. With `Flat`, they may come as one array of numbers. */
export function copyList(
  instance: Instance,
  values: unknown,
  name: string,
  size: number,
  write: Writer,
  Flat?: ArrayType,
): [Address, count: number] {
  if (values == null) return [0, 0];
  const length = lengthOf(values, name);
  if (Flat && typeof (values as unknown[])[0] === 'number') {
    const count = (length * Flat.BYTES_PER_ELEMENT) / size;
    if (count % 1) refuse(`the ${length} numbers of \`${name}\` do not make whole items`);
    const address = instance.temporary(count * size, false);
    new Flat(instance.bytes.buffer, address, length).set(values as Numbers);
    return [address, count];
  }
  const address = instance.temporary(length * size);
  putRun(instance, address, values, name, length, size, write);
  return [address, length];
}

/** Stores what `copyList` gave, and returns the count. */
export function putList(
  instance: Instance,
  at: Address,
  [address, count]: [Address, number],
): number | undefined {
  putAddress(instance, at, address);
  return address ? count : undefined;
}

/** For a call that fills an array up to its capacity: the first call counts, and a second fills. */
export function fill(
  instance: Instance,
  size: number,
  call: (address: Address, capacity: number) => number,
): [Address, count: number] {
  const count = call(0, 0);
  const address = instance.temporary((count + 1) * size);
  call(address, count + 1);
  return [address, count];
}

/** A query's filter. An exception must not unwind the library, so it waits on the instance. */
export function putFilter<P, V>(
  instance: Instance,
  at: Address,
  decide: unknown,
  readPart: Reader<P>,
  verdict: Enumeration<V>,
): void {
  if (decide == null) return;
  if (typeof decide !== 'function') wrong('filter', 'a function', decide);
  instance.filter = (part) =>
    verdict.lower((decide as (part: P) => V)(readPart(instance, part)), 'filter()');
  putAddress(instance, at, instance.exports.gp_web_filter());
}

/** Not enumerable, so that a hit still clones, compares and prints as plain data. */
export function withModel<T extends { placement: number }>(instance: Instance, hit: T): T {
  const value = instance.models.get(hit.placement);
  return Object.defineProperty(hit, 'model', { value, writable: true });
}

export const bool: Codec<boolean> = { size: 1, read: getBool };
export const u32: Codec<number> = { size: 4, read: getU32 };
export const f64: Codec<number> = { size: 8, read: getF64 };
export const vec3: Codec<Vec3> = { size: 24, read: getVec3 };

/** A pointer to several items. */
export const list = <T>({ size, read }: Codec<T>): Codec<T[]> => ({
  size: 4,
  read: (instance, at, count = 0) => getRun(instance, getU32(instance, at), count, size, read),
});

/** Has `write` give `length` values, and returns a copy of them. */
export function collect<T extends TypedArray>(
  instance: Instance,
  Type: ArrayType<T>,
  length: number,
  write: (address: Address) => unknown,
): T {
  return instance.scoped(() => {
    const address = instance.temporary(length * Type.BYTES_PER_ELEMENT, false);
    write(address);
    return new Type(instance.bytes.buffer, address, length).slice() as T;
  });
}
