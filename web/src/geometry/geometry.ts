/// <reference lib="esnext.disposable" preserve="true" />
import { given, wrong } from '../core/checks.js';
import { refuse } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Address, Mat4Like } from '../core/values.js';
import * as c from '../generated/api.js';
import * as g from '../generated/geometry.js';
import { Model } from '../model.js';
import type { Picker } from '../picker.js';
import { Appearance } from './appearance.js';
import { copyMatrices, copyStream, type Stream } from './streams.js';

/** Every array is copied. */
export interface GeometryStreams {
  /** xyz. Doubles are measured from their own centre, so map coordinates keep their detail. */
  positions?: Stream;
  /** Without them, vertices are taken in their order. */
  indices?: Stream;
  normals?: Stream;
  /** Linear RGBA, or RGB with a width of 3. */
  colors?: Stream;
  /** (0, 0) is a texture's top left corner. */
  uvs?: Stream;
  /** One of these gives a hit's `featureId`: an id for each vertex, or for each element. */
  vertexIds?: Stream;
  elementIds?: Stream;
  /** Four of each for a vertex, or any other width. */
  joints?: Stream;
  weights?: Stream;
  /** What each morph target adds to a vertex at a weight of 1. */
  targets?: readonly { positions?: Stream; normals?: Stream }[];
}

export type GeometryOptions = Pick<g.GeometryOptions, 'mode' | 'clockwise'>;

export interface GeometryPlaceOptions {
  /** Geometry to world. */
  transform?: Mat4Like;
  /** By default glTF's default material. */
  appearance?: Appearance | null;
  /** By default those of the material. */
  sides?: g.Sides;
  /** What its hits carry as `userId`. */
  userId?: number;
}

const WIDTHS = {
  positions: 3,
  indices: 1,
  normals: 3,
  colors: 4,
  uvs: 2,
  vertexIds: 1,
  elementIds: 1,
  joints: 4,
  weights: 4,
};
const INTEGERS = /indices|Ids|joints/;

/** Of `count` vertices or indices. */
function elementCount(mode: c.Mode, count: number): number {
  const each = { points: 1, lines: 2, triangles: 3 }[mode as string];
  if (each) return Math.floor(count / each);
  if (mode === 'lineLoop') return count > 1 ? count : 0;
  return Math.max(count - (mode === 'lineStrip' ? 1 : 2), 0);
}

/** Triangles, lines or points of the caller's, which may change at any time. */
export class Geometry {
  readonly #picker: Picker;
  readonly #mode: c.Mode;
  #handle: Address = 0;
  #counts: { vertexCount: number; indexCount?: number } = { vertexCount: 0 };

  constructor(
    picker: Picker,
    streams: GeometryStreams & { positions: Stream },
    options: GeometryOptions = {},
  ) {
    given(options, 'options', ['mode', 'clockwise']);
    this.#picker = picker;
    this.#mode = options.mode ?? 'triangles';
    this.#send(
      streams,
      (copies) => (this.#handle = g.geometryCreate(picker.instance, copies, options)),
    );
  }

  /** Replaces the streams that are given, in every placement. Another number of vertices needs all
   * the vertices' streams anew. Placements keep their overrides and anchors. */
  update(streams: GeometryStreams): void {
    this.#send(streams, (copies) => g.geometryUpdate(this.#picker.instance, this.#live, copies));
    this.#picker.onEdit?.();
  }

  /** Shows only some elements, which keep their numbers. With no arguments it shows all. */
  setRange(first = 0, count = Infinity): void {
    g.geometrySetRange(this.#picker.instance, this.#live, first, Math.min(count, 2 ** 32 - 1));
    this.#picker.onEdit?.();
  }

  /** Puts it in the picker's scene, any number of times. */
  place(options: GeometryPlaceOptions = {}): PlacedGeometry {
    given(options, 'options');
    const picker = this.#picker;
    const appearance = Appearance.handleIn(picker, options.appearance);
    const placement = g.sceneAddGeometry(picker.instance, picker.scene, this.#live, {
      ...options,
      appearance,
    });
    return picker.adopt(new PlacedGeometry(picker, placement, this));
  }

  /** Its placements stay, and its memory goes with the last of them. */
  dispose(): void {
    const { instance } = this.#picker;
    if (!instance.closed) g.geometryRelease(instance, this.#handle);
    this.#handle = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get #live(): Address {
    return this.#handle || refuse('the geometry was disposed');
  }

  /** The library takes each array to be as long as its count says, so that is checked here. */
  #send(streams: GeometryStreams, call: (copies: g.GeometryStreams) => void): void {
    const { instance } = this.#picker;
    const counts = { ...this.#counts };
    const copy = (from: GeometryStreams, keys: string[]): g.GeometryStreams => {
      const copies: Record<string, g.Stream> = {};
      for (const name of keys as (keyof typeof WIDTHS)[]) {
        if (from[name] == null) continue;
        const [stream, count] = copyStream(
          instance,
          from[name],
          name,
          WIDTHS[name],
          INTEGERS.test(name),
        );
        if (name === 'positions' && from === streams) counts.vertexCount = count;
        if (name === 'indices') counts.indexCount = count;
        const { vertexCount, indexCount = vertexCount } = counts;
        const wanted = name === 'elementIds' ? elementCount(this.#mode, indexCount) : vertexCount;
        if (name !== 'indices' && count !== wanted)
          refuse(`\`${name}\` must have ${wanted} items, not ${count}`);
        copies[name] = stream;
      }
      return copies;
    };
    instance.scoped(() => {
      const names = Object.keys(WIDTHS);
      if (!given(streams, 'streams', [...names, 'targets'])) wrong('streams', 'an object', streams);
      const copies = copy(streams, names);
      const targets = (streams as GeometryStreams).targets?.map((target) => {
        given(target, 'targets', ['positions', 'normals']);
        return copy(target, ['positions', 'normals']);
      });
      call({ ...copies, ...counts, targets });
    });
    this.#counts = counts;
  }
}

/** A model of one node, mesh and primitive, each numbered 0. */
export class PlacedGeometry extends Model {
  readonly geometry: Geometry;
  readonly #picker: Picker;

  /** @internal */
  constructor(picker: Picker, placement: number, geometry: Geometry) {
    super(picker, placement, {
      handle: c.sceneModel(picker.instance, picker.scene, placement),
      warnings: [],
    });
    this.#picker = picker;
    this.geometry = geometry;
  }

  /** Shows it once for each matrix, which applies before its transform. Null shows it once. */
  setInstances(matrices: Stream | null): void {
    this.#setMatrices(g.sceneSetInstances, matrices);
  }

  /** Skins it. Each matrix is a joint's pose times its inverse bind matrix. Null is the rest pose. */
  setJoints(matrices: Stream | null): void {
    this.#setMatrices(g.sceneSetJoints, matrices);
  }

  setAppearance(appearance: Appearance | null): void {
    this.#change(g.sceneSetAppearance, Appearance.handleIn(this.#picker, appearance));
  }

  setSides(sides: g.Sides): void {
    this.#change(g.sceneSetSides, sides);
  }

  #setMatrices(call: Change<g.Matrices | null>, matrices: Stream | null): void {
    const { instance } = this.#picker;
    instance.scoped(() =>
      this.#change(call, matrices && copyMatrices(instance, matrices, 'matrices')),
    );
  }

  #change<T>(call: Change<T>, value: T): void {
    call(this.#picker.instance, this.#picker.scene, this.placement, value);
    this.#picker.onEdit?.();
  }
}

type Change<T> = (instance: Instance, scene: Address, placement: number, value: T) => void;

/** Sets the transforms of many models or geometries, given by their `placement` numbers. */
export function movePlacements(
  picker: Picker,
  placements: ArrayLike<number> & Iterable<number>,
  transforms: Stream,
): void {
  const { instance } = picker;
  instance.scoped(() => {
    const matrices = copyMatrices(instance, transforms, 'transforms');
    if (matrices.count !== placements.length)
      refuse(`${placements.length} placements need as many transforms, not ${matrices.count}`);
    g.sceneMovePlacements(instance, picker.scene, placements, matrices);
  });
  picker.onEdit?.();
}
