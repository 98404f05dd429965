// How each kind of C value is read from and written to wasm memory.
import { refuse } from './error.js';
import type { Instance } from './instance.js';
import type { Address, Numbers } from './values.js';

type TypedArray = Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array;

export interface ArrayType<T extends TypedArray = TypedArray> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export interface Codec<T = unknown> {
  size: number;
  read(instance: Instance, address: Address, count?: number): T;
  /** Returns how many items it wrote, when that varies. Memory starts zeroed. */
  write(instance: Instance, address: Address, value: T): unknown;
  /** The typed array that a run of these is copied through. */
  flat?: ArrayType;
}

/** One that fits a wasm parameter or result. */
export interface Scalar<T = unknown> extends Codec<T> {
  lift(instance: Instance, raw: number, count?: number): T;
  lower(instance: Instance, value: T): number;
}

type Storage = 'Uint8' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';

function scalar<T>(
  storage: Storage,
  lift: Scalar<T>['lift'],
  lower: Scalar<T>['lower'],
): Scalar<T> {
  const get = `get${storage}` as const;
  const set = `set${storage}` as const;
  return {
    size: globalThis[`${storage}Array`].BYTES_PER_ELEMENT,
    lift,
    lower,
    read: (instance, address, count) => lift(instance, instance.data[get](address, true), count),
    write(instance, address, value) {
      const raw = lower(instance, value);
      instance.data[set](address, raw, true);
    },
  };
}

function number(storage: Storage, fits: (value: number) => boolean, kind: string): Scalar<number> {
  const lower = (_: Instance, value: number): number =>
    fits(value) ? value : refuse(`${String(value)} is not ${kind}`);
  return { ...scalar(storage, (_, raw) => raw, lower), flat: globalThis[`${storage}Array`] };
}

const isNumber = (value: unknown): boolean => typeof value === 'number';
export const f32 = number('Float32', isNumber, 'a number');
export const f64 = number('Float64', isNumber, 'a number');
export const u32 = number('Uint32', (value) => value === value >>> 0, 'a count');
const i32 = number('Int32', (value) => value === (value | 0), 'an index');

export const bool = scalar<boolean>(
  'Uint8',
  (_, raw) => !!raw,
  (_, value) => (value ? 1 : 0),
);

export const index: Scalar<number | null> = {
  ...scalar<number | null>(
    'Int32',
    (_, raw) => (raw === -1 ? null : raw),
    (instance, value) => i32.lower(instance, value ?? -1),
  ),
  flat: Int32Array,
};

/** Fingerprints, which use all 64 bits, stay big integers. */
export const u64: Codec<number | bigint> & Pick<Scalar, 'lift'> = {
  size: 8,
  lift: (_, raw: number | bigint) => Number(raw),
  read(instance, address) {
    const value = instance.data.getBigUint64(address, true);
    return value < 2 ** 53 ? Number(value) : value;
  },
  write: (instance, address, value) => instance.data.setBigUint64(address, BigInt(value), true),
};

export function enumeration<T extends string>(values: Record<T, number>): Scalar<T> {
  const names = Object.keys(values) as T[];
  const byValue = new Map(names.map((name) => [values[name], name]));
  return scalar(
    'Int32',
    (_, raw) => byValue.get(raw) as T,
    (_, name) =>
      names.includes(name) ? values[name] : refuse(`"${name}" is not one of ${names.join(', ')}`),
  );
}

/** The bits of several of an enumeration's flags. */
export function flags<T>(instance: Instance, codec: Scalar<T>, names: readonly T[] = []): number {
  return names.reduce((bits, name) => bits | codec.lower(instance, name), 0);
}

export const inlineText: Codec<string> = {
  size: 0,
  read: (instance, address) => instance.text(address),
  write: () => 0,
};

export const text = scalar<string | null>(
  'Uint32',
  (instance, address) => (address ? instance.text(address) : null),
  (instance, value) => {
    if (value == null) return 0;
    const encoded = new TextEncoder().encode(value);
    const address = instance.temporary(encoded.length + 1);
    instance.bytes.set(encoded, address);
    return address;
  },
);

function readRun(instance: Instance, item: Codec, address: Address, count: number): unknown[] {
  const values = [];
  for (let i = 0; i < count; i++) values.push(item.read(instance, address + i * item.size));
  return values;
}

function writeRun(
  instance: Instance,
  item: Codec,
  address: Address,
  values: ArrayLike<unknown>,
): void {
  for (let i = 0; i < values.length; i++) item.write(instance, address + i * item.size, values[i]);
}

/** Of a fixed length; only one of structs may be filled in part. */
export function array(item: Codec, length: number): Codec<ArrayLike<unknown>> {
  return {
    size: item.size * length,
    flat: item.flat,
    read: (instance, address, count = length) => readRun(instance, item, address, count),
    write(instance, address, values) {
      if (item.flat ? values.length !== length : values.length > length)
        refuse(`expected ${item.flat ? '' : 'at most '}${length} values, not ${values.length}`);
      writeRun(instance, item, address, values);
      return values.length;
    },
  };
}

export const vec2 = array(f64, 2);
export const vec3 = array(f64, 3);
export const vec4 = array(f64, 4);
export const mat4 = array(f64, 16);

/** Copies items into temporary memory. Numbers, vectors and matrices may come as one flat array. */
export function putList(
  instance: Instance,
  item: Codec,
  values: ArrayLike<unknown>,
): [Address, number] {
  const { flat: Flat, size } = item;
  if (Flat && typeof values[0] === 'number') {
    const count = (values.length * Flat.BYTES_PER_ELEMENT) / size;
    if (count % 1) refuse(`${values.length} numbers do not make whole items`);
    const address = instance.temporary(count * size, false);
    new Flat(instance.bytes.buffer, address, values.length).set(values as Numbers);
    return [address, count];
  }
  const address = instance.temporary(values.length * size);
  writeRun(instance, item, address, values);
  return [address, values.length];
}

/** A pointer to several items. */
export function list(item: Codec): Scalar<ArrayLike<unknown> | null> {
  return {
    ...scalar<ArrayLike<unknown> | null>(
      'Uint32',
      (instance, address, count = 0) => readRun(instance, item, address, address && count),
      (instance, values) => (values ? putList(instance, item, values)[0] : 0),
    ),
    write(instance, address, values) {
      const [items, count] = putList(instance, item, values ?? []);
      u32.write(instance, address, items);
      return count;
    },
  };
}

/** A pointer to one item, or null. */
export function pointer<T>(item: Codec<T>): Scalar<T | null | undefined> {
  return scalar<T | null | undefined>(
    'Uint32',
    (instance, address) => (address ? item.read(instance, address) : null),
    (instance, value) => {
      if (value == null) return 0;
      const address = instance.temporary(item.size);
      item.write(instance, address, value);
      return address;
    },
  );
}

/** Offsets: the field's own, and those of its count and its `has_` flag. */
type Field = [codec: Codec, offset: number, count?: number, flag?: number];

export function struct<T extends object>(size: number, table: Record<keyof T, Field>): Codec<T> {
  const fields = Object.entries<Field>(table);
  return {
    size,
    read(instance, address) {
      const value: Record<string, unknown> = {};
      for (const [key, [codec, offset, count, flag]] of fields) {
        const length = count === undefined ? count : u32.read(instance, address + count);
        const absent = flag !== undefined && !instance.bytes[address + flag];
        value[key] = absent ? null : codec.read(instance, address + offset, length);
      }
      return value as T;
    },
    write(instance, address, value) {
      for (const [key, [codec, offset, count, flag]] of fields) {
        const member = value[key as keyof T];
        // A null index is GP_NONE, unless a flag says that there is none.
        if (member === undefined || (member === null && (codec !== index || flag !== undefined)))
          continue;
        const length = codec.write(instance, address + offset, member);
        if (count !== undefined) u32.write(instance, address + count, length as number);
        if (flag !== undefined) instance.bytes[address + flag] = 1;
      }
    },
  };
}

/** A query's filter. An exception must not unwind the library, so it waits on the instance. */
export function filter<P, V>(part: Codec<P>, verdict: Scalar<V>): Codec<(part: P) => V> {
  return scalar<(part: P) => V>(
    'Uint32',
    () => undefined as never,
    (instance, decide) => {
      instance.filter = (address) => {
        try {
          return verdict.lower(instance, decide(part.read(instance, address)));
        } catch (error) {
          instance.thrown ??= error;
          return 0;
        }
      };
      return instance.exports.gp_web_filter();
    },
  );
}

/** Has `fill` write `length` values, and returns a copy of them. */
export function collect<T extends TypedArray>(
  instance: Instance,
  Type: ArrayType<T>,
  length: number,
  fill: (address: Address) => unknown,
): T {
  return instance.scoped(() => {
    const address = instance.temporary(length * Type.BYTES_PER_ELEMENT, false);
    fill(address);
    return new Type(instance.bytes.buffer, address, length).slice() as T;
  });
}
