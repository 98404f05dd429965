// For each C type, its TypeScript type and the code that reads and writes it. In that code `i` is
// the instance, `k` is src/core/codec.ts, and `q` is src/core/checks.ts.
import { ADDRESSES, INPUTS, LIKE, NEVER_NONE } from './rules.js';

/**
 * @import {Api} from './headers.js'
 *
 * @typedef {object} Mapping
 * @property {string} type
 * @property {string} [input] The type that is taken, where that is wider.
 * @property {number} size
 * @property {(at: string, count?: string) => string} read
 * @property {(at: string, value: string, name: string) => string} write
 * @property {string} [reader] A function that does `read`, where there is one.
 * @property {string} [writer]
 * @property {(raw: string) => string} [lift] From a wasm result.
 * @property {(value: string, name: string) => string} [lower] To a wasm parameter.
 * @property {string} [flat] The typed array that a run of these is copied through.
 */

/** @type {(name: string) => string} */
export const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @type {(name: string) => string} */
export const typeName = (name) => camel(name.slice(2));
/** @type {(type: string) => string} */
export const pointee = (type) => type.replace(/^const | \*$/g, '');
/** @type {(item: Mapping) => string} */
export const readerOf = (item) => item.reader ?? `(i, at) => ${item.read('at')}`;
/** @type {(item: Mapping) => string} */
const writerOf = (item) => item.writer ?? `(i, at, v, name) => ${item.write('at', 'v', 'name')}`;

/** @type {(reader: string, writer: string, size: number, type: string, more?: Partial<Mapping>) => Mapping} */
const byFunctions = (reader, writer, size, type, more) => ({
  type,
  size,
  reader,
  writer,
  read: (at) => `${reader}(i, ${at})`,
  write: (at, value, name) => `${writer}(i, ${at}, ${value}, ${name})`,
  ...more,
});

/** @type {(kind: string, size: number, type: string, more?: Partial<Mapping>) => Mapping} */
const basic = (kind, ...rest) => byFunctions(`k.get${kind}`, `k.put${kind}`, ...rest);
/** @type {(check: string) => Mapping['lower']} */
const by = (check) => (value, name) => `${check}(${value}, ${name})`;
/** @type {(kind: string, count: number, input?: string) => Mapping} */
const doubles = (kind, count, input) =>
  basic(kind, 8 * count, kind, { input, flat: 'Float64Array' });

const BOOL = basic('Bool', 1, 'boolean', { lower: by('q.asBit'), lift: (raw) => `!!${raw}` });
const U32 = basic('U32', 4, 'number', { lower: by('q.asCount'), flat: 'Uint32Array' });
const I32 = byFunctions('k.getI32', 'k.putIndex', 4, 'number', {
  lower: by('q.asIndex'),
  flat: 'Int32Array',
});
const ADDRESS = { ...U32, type: 'Address', lower: (/** @type {string} */ value) => value };

/** @type {Record<string, Mapping>} */
export const BASICS = {
  bool: BOOL,
  _Bool: BOOL,
  int32_t: basic('Index', 4, 'number | null', {
    lower: I32.lower,
    flat: I32.flat,
    lift: (raw) => `k.orNull(${raw})`,
  }),
  gp_placement: { ...basic('Index', 4, 'number'), lower: I32.lower, flat: I32.flat },
  uint8_t: basic('U8', 1, 'number', { lower: by('q.asCount'), flat: 'Uint8Array' }),
  uint16_t: basic('U16', 2, 'number', { lower: by('q.asCount') }),
  uint32_t: U32,
  size_t: U32,
  uint64_t: basic('U64', 8, 'number', {
    lower: (value, name) => `k.asU64(${value}, ${name}) as never`,
    lift: (raw) => `Number(${raw})`,
  }),
  float: basic('F32', 4, 'number', { lower: by('q.asNumber'), flat: 'Float32Array' }),
  double: basic('F64', 8, 'number', { lower: by('q.asNumber'), flat: 'Float64Array' }),
  gp_vec2: doubles('Vec2', 2, 'Vec2Like'),
  gp_vec3: doubles('Vec3', 3, 'Vec3Like'),
  gp_quat: doubles('Vec4', 4),
  gp_mat4: doubles('Mat4', 16, 'Mat4Like'),
};

/** @type {(api: Api, type: string) => boolean} Whether it points at something that can be read. */
export function isData(api, type) {
  const target = pointee(type);
  return (
    type.endsWith(' *') && (target in BASICS || api.structs.has(target) || api.enums.has(target))
  );
}

/** @type {(item: Mapping, value: string, name: string) => string} Gives the address and the count. */
export const copyList = (item, value, name) =>
  `k.copyList(i, ${value}, ${name}, ${item.size}, ${writerOf(item)}${item.flat ? `, ${item.flat}` : ''})`;

/** @type {(item: Mapping) => Mapping} A pointer to several. */
export const listOf = (item) => ({
  type: item.type === 'number' ? 'Numbers' : `readonly (${item.type})[]`,
  input: item.input && `readonly (${item.input})[]`,
  size: 4,
  read: (at, count = '0') =>
    `k.getRun(i, k.getU32(i, ${at}), ${count}, ${item.size}, ${readerOf(item)})`,
  write: (at, value, name) => `k.putList(i, ${at}, ${copyList(item, value, name)})`,
  lower: (value, name) => `${copyList(item, value, name)}[0]`,
});

/** @type {(item: Mapping, length: number) => Mapping} */
export const arrayOf = (item, length) => ({
  type: `readonly (${item.type})[]`,
  size: item.size * length,
  read: (at, count = `${length}`) =>
    `k.getRun(i, ${at}, ${count}, ${item.size}, ${readerOf(item)})`,
  write: (at, value, name) =>
    `k.putRun(i, ${at}, ${value}, ${name}, ${length}, ${item.size}, ${writerOf(item)})`,
});

/** @type {(item: Mapping) => Mapping} A pointer to one, or NULL. */
function pointerTo(item) {
  /** @type {Mapping['lower'] & {}} */
  const lower = (value, name) => `k.pointer(i, ${value}, ${name}, ${item.size}, ${writerOf(item)})`;
  /** @type {Mapping['lift'] & {}} */
  const lift = (raw) => `k.follow(i, ${raw}, ${readerOf(item)})`;
  return {
    type: `${item.type} | null`,
    input: item.input && `${item.input} | null`,
    size: 4,
    lower,
    lift,
    read: (at) => lift(`k.getU32(i, ${at})`),
    write: (at, value, name) => `k.putAddress(i, ${at}, ${lower(value, name)})`,
  };
}

/**
 * @param {Api} api
 * @param {string} type
 * @param {string} place
 * @returns {Mapping}
 */
export function map(api, type, place) {
  if (type.endsWith('*') && ADDRESSES.test(place)) return ADDRESS;
  if (type === 'int32_t' && (NEVER_NONE.test(place) || INPUTS.test(place.split('.')[0])))
    return I32;
  if (type in BASICS) return BASICS[type];
  const name = typeName(type);
  if (api.enums.has(type))
    return byFunctions(`${type}.read`, `${type}.write`, 4, name, {
      lower: by(`${type}.lower`),
      lift: (raw) => `${type}.lift(${raw})`,
    });
  const struct = api.structs.get(type);
  if (struct) {
    const input = LIKE.test(type) ? `Like<${name}>` : undefined;
    return byFunctions(`read${name}`, `write${name}`, struct.size, name, { input });
  }
  if (type === 'const char *' && place.startsWith('gp_hit.'))
    return { ...basic('Name', 4, 'string | null'), write: () => '' };
  if (type === 'const char *')
    return basic('Text', 4, 'string | null', {
      lower: (value, key) => `k.copyText(i, ${value}, ${key})`,
      lift: (raw) => `k.textAt(i, ${raw})`,
    });
  if (/^char ?\[/.test(type))
    return { type: 'string', size: 0, read: (at) => `i.text(${at})`, write: () => '' };
  const [, element, length] = /^(\w+) ?\[(\d+)\]$/.exec(type) ?? [];
  if (element === 'double' && /^[234]$/.test(length))
    return doubles(`Vec${length}`, Number(length));
  if (element) return arrayOf(map(api, element, place), Number(length));
  if (/^u?int\d+_t$/.test(type)) throw new Error(`${place}: the bindings do not know ${type}`);
  if (!isData(api, type)) return ADDRESS;
  const item = map(api, pointee(type), place);
  return /^(u?int|float|double|gp_placement$)/.test(pointee(type)) ? listOf(item) : pointerTo(item);
}

/** @type {(item: Mapping, value: string, name: string) => string} Wasm passes a struct by address. */
export const byValue = (item, value, name) =>
  `k.pointer(i, ${value} ?? k.missing(${name}), ${name}, ${item.size}, ${writerOf(item)})`;
