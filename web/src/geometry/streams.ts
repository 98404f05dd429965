// The caller's arrays, copied into temporary memory for one call.
import { given, wrong } from '../core/checks.js';
import { refuse } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Numbers } from '../core/values.js';
import type * as g from '../generated/geometry.js';

/** An array that is not tightly packed, or that needs more said about it. */
export interface StreamLayout {
  array: Numbers;
  /** Numbers in an item, where that is not the usual count. */
  width?: number;
  /** Numbers from one item to the next, and before the first. */
  stride?: number;
  offset?: number;
  /** Its 8 or 16-bit integers stand for -1 to 1, or 0 to 1. */
  normalized?: boolean;
}

/** A typed array is read in its own format, and a plain one as doubles. */
export type Stream = Numbers | StreamLayout;

const LAYOUT = ['array', 'width', 'stride', 'offset', 'normalized'];

/** `integers` says how to read a plain array. */
function formatOf(
  array: Numbers,
  name: string,
  normalized: boolean,
  integers: boolean,
): [g.Format, ArrayBufferView] {
  if (Array.isArray(array)) {
    if (!array.every((value) => (integers ? value === value >>> 0 : typeof value === 'number')))
      wrong(name, integers ? 'counts' : 'numbers', array);
    array = (integers ? Uint32Array : Float64Array).from(array as number[]);
  }
  // The tag holds across realms, as `instanceof` does not.
  const tag = Object.prototype.toString.call(array).toLowerCase();
  const [, kind, bits] =
    /(uint|int|float)(\d+)/.exec(tag) ?? wrong(name, 'an array of numbers', array);
  if (normalized && (kind === 'float' || Number(bits) > 16))
    refuse(`\`${name}\` is normalized, and so must hold 8 or 16-bit integers`);
  const format = (normalized ? (kind === 'int' ? 'snorm' : 'unorm') : kind) + bits;
  return [format as g.Format, array as unknown as ArrayBufferView];
}

/** Returns the stream and how many items it holds. `usual` is its width unless it names another. */
export function copyStream(
  instance: Instance,
  stream: Stream,
  name: string,
  usual: number,
  integers = false,
): [g.Stream, count: number] {
  const layout =
    stream && typeof stream === 'object' && 'array' in stream ? stream : { array: stream };
  given(layout, name, LAYOUT);
  const { array, width = usual, stride = width, offset = 0, normalized = false } = layout;
  const [format, view] = formatOf(array, name, normalized, integers);
  const { length } = array;
  if (![width - 1, stride - width, offset].every((value) => value === value >>> 0))
    refuse(
      `\`${name}\` cannot have a width of ${width}, a stride of ${stride} and an offset of ${offset}`,
    );
  if (stride === width && (length - offset) % width)
    refuse(`the ${length} numbers of \`${name}\` do not make whole items of ${width}`);
  const count = Math.max(Math.floor((length - offset - width) / stride) + 1, 0);
  const size = (view as Uint8Array).BYTES_PER_ELEMENT;
  const at = instance.temporary(view.byteLength, false);
  instance.bytes.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), at);
  return [{ data: at + offset * size, stride: stride * size, format, width }, count];
}

/** Sixteen numbers each, column-major; or with a width of 12, three rows of four. */
export function copyMatrices(instance: Instance, matrices: Stream, name: string): g.Matrices {
  const [stream, count] = copyStream(instance, matrices, name, 16);
  return { stream, count };
}
