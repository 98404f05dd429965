// A run of a BufferGeometry's elements as a glpick geometry, for the tools.
import { Vector2, type BufferGeometry, type Texture } from 'three';
import type { Mode } from '../generated/api.js';
import { Geometry, type GeometryStreams } from '../geometry/geometry.js';
import type { Picker } from '../picker.js';
import { displacementsOf, floatsOf, orderOf, type Attribute } from './attributes.js';
import { uvNameOf } from './picture.js';

export interface Run {
  geometry: BufferGeometry;
  mode: Mode;
  /** Places in the index. */
  start: number;
  end: number;
  /** The texture whose coordinates it needs. */
  map?: Texture;
  colors: boolean;
  skinned: boolean;
}

const ids = new WeakMap<Attribute, number>();
let lastId = 0;

function describeAttribute(attribute?: Attribute | null): string {
  if (!attribute) return '';
  if (!ids.has(attribute)) ids.set(attribute, ++lastId);
  return `${ids.get(attribute)}:${('data' in attribute ? attribute.data : attribute).version}`;
}

/** Changes whenever the glpick geometry would. */
export function describeRun({ geometry, mode, start, end, map, colors, skinned }: Run): string {
  const { attributes, index, morphAttributes, morphTargetsRelative } = geometry;
  const used = [
    index,
    attributes.position,
    map && attributes[uvNameOf(map)],
    colors ? attributes.color : null,
    ...(skinned ? [attributes.skinIndex, attributes.skinWeight] : []),
    ...(morphAttributes.position ?? []),
  ];
  const transform = map?.matrix.elements;
  const elements = [mode, start, end, orderOf(index, start, end - start)];
  return [elements, morphTargetsRelative, transform, used.map(describeAttribute)].join();
}

export function makeGeometry(picker: Picker, run: Run): Geometry {
  const { geometry, mode, start, end, map, colors, skinned } = run;
  const { attributes, index, morphAttributes, morphTargetsRelative } = geometry;
  // Only the vertices that it uses are copied, since groups and batches share theirs.
  const listed = index && Uint32Array.from(index.array.subarray(start, end));
  const first = listed?.reduce((a, b) => Math.min(a, b)) ?? start;
  const count = (listed ? listed.reduce((a, b) => Math.max(a, b)) + 1 : end) - first;
  const read = (name: string, width: number): Float32Array =>
    floatsOf(attributes[name], width, first, count);
  const streams: GeometryStreams = {
    indices: listed?.map((vertex) => vertex - first),
    targets: morphAttributes.position?.map((target) => ({
      positions: displacementsOf(target, attributes.position, morphTargetsRelative).subarray(
        3 * first,
        3 * (first + count),
      ),
    })),
  };
  if (map) {
    const uvs = attributes[uvNameOf(map)]
      ? read(uvNameOf(map), 2).slice()
      : new Float32Array(2 * count);
    const uv = new Vector2();
    for (let i = 0; i < uvs.length; i += 2)
      uv.fromArray(uvs, i).applyMatrix3(map.matrix).toArray(uvs, i);
    streams.uvs = uvs;
  }
  if (colors) streams.colors = read('color', 4);
  if (skinned) {
    streams.joints = Uint16Array.from(read('skinIndex', 4));
    streams.weights = read('skinWeight', 4);
  }
  return new Geometry(picker, { ...streams, positions: read('position', 3) }, { mode });
}
