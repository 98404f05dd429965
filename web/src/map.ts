import { given } from './core/checks.js';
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
  /** The id in the set `featureSet`. */
  feature: BigInt64Array;
  /** The `id` of what `Picker.face` and `Picker.piece` give. */
  face: Int32Array;
  piece: Int32Array;
}

export interface MapOptions extends c.MapOptions {
  featureSet?: number;
  face?: c.FaceOptions;
}

const INDICES = [Int32Array, 1] as const;
const DERIVED = ['feature', 'face', 'piece'];
const TRACKED = ['placement', 'node', 'instance', 'primitive', 'element', 'barycentric'] as const;
const SHAPES: Record<keyof MapLayers | 'barycentric', readonly [ArrayType, number]> = {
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
  barycentric: [Float64Array, 3],
  feature: [BigInt64Array as unknown as ArrayType, 1],
  face: INDICES,
  piece: INDICES,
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
  options?: MapOptions,
): Pick<MapLayers, K> {
  return instance.scoped(() => {
    const derives = names.some((name) => DERIVED.includes(name));
    const layers = [...new Set([...names, ...(derives ? TRACKED : [])])].map((name) => {
      const [Type, width] = SHAPES[name] ?? refuse(`there is no layer "${name}"`);
      const length = pixelCount(camera) * width;
      return { name, Type, length, at: instance.temporary(length * Type.BYTES_PER_ELEMENT, false) };
    });
    const addresses = (derived: boolean): Record<string, Address> =>
      Object.fromEntries(
        layers
          .filter(({ name }) => DERIVED.includes(name) === derived)
          .map(({ name, at }) => [name, at]),
      );
    given(options, 'options');
    const { featureSet, face, ...rest } = options ?? {};
    c.map(instance, picker, camera, rest, addresses(false));
    if (derives)
      c.mapFeatures(
        instance,
        picker,
        addresses(false),
        camera.width,
        camera.height,
        { set: featureSet, face },
        addresses(true),
      );
    const copies = layers
      .filter(({ name }) => names.includes(name as K))
      .map(({ name, Type, length, at }) => [
        name,
        new Type(instance.bytes.buffer, at, length).slice(),
      ]);
    return Object.fromEntries(copies) as Pick<MapLayers, K>;
  });
}
