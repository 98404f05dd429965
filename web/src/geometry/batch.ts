// What the queries over batches of rays and of points share.
import { collect, type ArrayType } from '../core/codec.js';
import { refuse } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';
import type * as g from '../generated/geometry.js';
import type { Picker } from '../picker.js';
import { copyStream, type Stream } from './streams.js';

/** By default a query sees every part that is not hidden, from both sides and whatever its alpha. */
export type QueryOptions = g.QueryOptions;

/** Copies streams of one length, each with its name and width, and returns them with that length. */
export function copyBatch(
  instance: Instance,
  columns: [Stream | number | undefined, string, number][],
): [count: number, ...(g.Stream | undefined)[]] {
  const copies = columns.map(([values, name, width]) =>
    values == null && width === 1
      ? undefined
      : copyStream(
          instance,
          typeof values === 'number' ? [values] : (values as Stream),
          name,
          width,
        ),
  );
  const count = copies.find((copy) => copy && copy[1] !== 1)?.[1] ?? 1;
  const streams = copies.map((copy, index) => {
    if (copy && copy[1] !== count && copy[1] !== 1)
      refuse(`\`${columns[index][1]}\` must have ${count} items or one, not ${copy[1]}`);
    return copy && { ...copy[0], repeat: copy[1] === 1 };
  });
  return [count, ...streams];
}

export type Batch<T> = T & { count: number };

/** A query that gives one number for each ray or point. */
export function eachGives<Input, Copy, Result extends Uint8Array | Uint32Array | Float64Array>(
  Type: ArrayType<Result>,
  copy: (instance: Instance, input: Input) => Batch<Copy>,
  call: (
    instance: Instance,
    picker: Address,
    batch: Copy,
    options: QueryOptions | undefined,
    to: Address,
  ) => void,
): (picker: Picker, batch: Input, options?: QueryOptions) => Result {
  return ({ instance, handle }, input, options) =>
    instance.scoped(() => {
      const batch = copy(instance, input);
      return collect(instance, Type, batch.count, (to) =>
        call(instance, handle, batch, options, to),
      );
    });
}
