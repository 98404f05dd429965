import type { ArrayType } from './core/codec.js';
import { refuse } from './core/error.js';
import type { Instance } from './core/instance.js';
import type { Address } from './core/values.js';
import * as c from './generated/api.js';

/** Rows from the top. Where nothing is hit, integers are -1 and the others 0. */
export interface MapLayers {
  /** An index into `Picker.objects`. */
  object: Int32Array;
  placement: Int32Array;
  node: Int32Array;
  instance: Int32Array;
  primitive: Int32Array;
  element: Int32Array;
  material: Int32Array;
  /** Along the view axis. */
  depth: Float32Array;
  /** xyz in world space. */
  position: Float64Array;
  /** xyz in world space. */
  normal: Float32Array;
  uv: Float32Array;
}

const INDICES = [Int32Array, 1] as const;
const SHAPES: Record<keyof MapLayers & keyof c.MapLayers, readonly [ArrayType, number]> = {
  object: INDICES,
  placement: INDICES,
  node: INDICES,
  instance: INDICES,
  primitive: INDICES,
  element: INDICES,
  material: INDICES,
  depth: [Float32Array, 1],
  position: [Float64Array, 3],
  normal: [Float32Array, 3],
  uv: [Float32Array, 2],
};

/** @internal How many pixels a camera has, for sizing what the library will fill. */
export function pixelCount({ width, height }: c.Camera): number {
  if (width % 1 || height % 1 || !(width > 0 && height > 0))
    refuse(`a picture of ${width} x ${height} pixels is not possible`);
  return width * height;
}

/** @internal */
export function map<K extends keyof MapLayers>(
  instance: Instance,
  picker: Address,
  camera: c.Camera,
  names: readonly K[],
  options?: c.MapOptions,
): Pick<MapLayers, K> {
  return instance.scoped(() => {
    const layers = names.map((name) => {
      const [Type, width] = SHAPES[name] ?? refuse(`there is no layer "${name}"`);
      const length = pixelCount(camera) * width;
      return { name, Type, length, at: instance.temporary(length * Type.BYTES_PER_ELEMENT, false) };
    });
    c.map(
      instance,
      picker,
      camera,
      options,
      Object.fromEntries(layers.map(({ name, at }) => [name, at])),
    );
    const copies = layers.map(({ name, Type, length, at }) => [
      name,
      new Type(instance.bytes.buffer, at, length).slice(),
    ]);
    return Object.fromEntries(copies) as Pick<MapLayers, K>;
  });
}
