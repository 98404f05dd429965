// glpick's tools on a three.js scene, in three.js's types. They load with the full picker.
import {
  BufferGeometry,
  Float32BufferAttribute,
  Line3,
  Vector2,
  Vector3,
  WebGPUCoordinateSystem,
  type BatchedMesh,
  type Camera,
  type Intersection,
  type Layers,
  type Object3D,
  type Vector2Like,
  type Vector3Like,
} from 'three';
import { checkOptions, wrong } from '../core/checks.js';
import { refuse } from '../core/error.js';
import type { Vec2 } from '../core/values.js';
import type * as c from '../generated/api.js';
import { closestPoint } from '../geometry/proximity.js';
import type { HitData } from '../hits.js';
import type { Host } from '../load/host.js';
import type { Picker, PickerOptions, SnapOptions as CoreSnapOptions } from '../picker.js';
import { startPicker } from '../start.js';
import { Mirror, SHOWN, type Part } from './mirror.js';
import { PICTURE_OPTIONS, type Picking, type PickOptions } from './picking.js';
import { Picture } from './picture.js';

/** `wasm` is where the package's picker.wasm is. */
export type ToolsOptions = Pick<PickerOptions, 'maxMemory' | 'wasm'>;

export interface ToolOptions extends PickOptions {
  /** Only objects on these layers, as a raycaster's `layers` does. */
  layers?: Layers;
}

export interface SelectOptions extends ToolOptions {
  /** Also what is behind other things or faces away. */
  through?: boolean;
  /** Only what lies wholly inside. */
  inside?: boolean;
  /** List each object's triangles, segments or points. */
  elements?: boolean;
}

export interface SnapOptions extends ToolOptions, Pick<CoreSnapOptions, 'kinds' | 'angle'> {
  /** In pixels, and 10 by default. */
  radius?: number;
}

/** An object, or one instance of it. */
export type Item = Pick<Intersection, 'object' | 'instanceId' | 'batchId'>;

export interface Selected extends Item {
  /** With `elements`: what hits on them have as `faceIndex`, or on points and lines as `index`. */
  elements?: number[];
}

/** A spot on an object. */
export type Spot = Item & Pick<Intersection, 'point' | 'distance' | 'faceIndex' | 'index'>;

export interface Snapped extends Spot {
  kind: Exclude<c.SnapKind, 'none'>;
  /** For a midpoint or an edge. */
  edge?: Line3;
}

export interface Face {
  /** Ascending. */
  faceIndices: number[];
  /** In world space and the current pose, as `outline` is. */
  area: number;
  /** For a LineSegments. */
  outline: BufferGeometry;
}

/** A spot on a mesh that follows it through any pose. All but `object` is plain data. */
export interface Anchor extends Item {
  /** Its `faceIndex`, which in a BatchedMesh counts within the instance's geometry. */
  triangle: number;
  weights: [number, number, number];
}

export interface Located {
  point: Vector3;
  /** Of the triangle's front, in world space. */
  normal: Vector3;
  /** With a camera: where it is seen, from -1 to 1. */
  pointer?: Vector2;
  /** With a camera: whether it is out of view, not drawn, or behind something. */
  hidden?: boolean;
}

const TOOL_OPTIONS = { ...PICTURE_OPTIONS, layers: 'object' };
const SELECT_OPTIONS = {
  ...TOOL_OPTIONS,
  through: 'boolean',
  inside: 'boolean',
  elements: 'boolean',
};
const SNAP_OPTIONS = { ...TOOL_OPTIONS, kinds: 'object', angle: 'number' };

const vector = (xyz: ArrayLike<number>): Vector3 => new Vector3().fromArray(xyz);

const pixelOf = ({ width, height }: c.Camera, { x, y }: Vector2Like): Vec2 => [
  ((1 + x) * width) / 2,
  ((1 - y) * height) / 2,
];

function itemOf({ object, batchId }: Part, instance: number | null): Item {
  if (batchId !== undefined) return { object, batchId };
  return instance === null || instance < 0 ? { object } : { object, instanceId: instance };
}

/** As three.js numbers it in a hit. */
function numberOf({ object, mode, start }: Part, element: number): number {
  if (mode === 'triangles') return Math.floor(start / 3) + element;
  if (mode === 'points') return object.geometry.index?.getX(start + element) ?? start + element;
  return start + (mode === 'lines' ? 2 : 1) * element;
}

function spotOf(
  part: Part,
  instance: number | null,
  element: number,
): Omit<Spot, 'point' | 'distance'> {
  const name = part.mode === 'triangles' ? 'faceIndex' : 'index';
  return { ...itemOf(part, instance), [name]: numberOf(part, element) };
}

/** Where the triangles of a hit's instance start. */
function firstTriangle({ object, batchId }: Item): number {
  if (batchId === undefined) return 0;
  const batch = object as BatchedMesh;
  return Math.floor(batch.getGeometryRangeAt(batch.getGeometryIdAt(batchId)).start / 3);
}

/** Each call sees the scene as it is then. Pointers run from -1 to 1, as for `setFromCamera`. */
export class Tools {
  readonly #picking: Picking;
  readonly #picker: Picker;
  readonly #mirror: Mirror;

  /** @internal */
  constructor(picking: Picking, picker: Picker) {
    this.#picking = picking;
    this.#picker = picker;
    this.#mirror = new Mirror(picker, (error, object) => picking.options.onError?.(error, object));
  }

  /** What the picture shows between two opposite corners. */
  selectRect(
    camera: Camera,
    corner: Vector2Like,
    opposite: Vector2Like,
    options: SelectOptions = {},
  ): Selected[] {
    return this.#select(camera, options, (view, region) =>
      this.#picker.selectRect(view, pixelOf(view, corner), pixelOf(view, opposite), region),
    );
  }

  selectLasso(
    camera: Camera,
    points: readonly Vector2Like[],
    options: SelectOptions = {},
  ): Selected[] {
    return this.#select(camera, options, (view, region) =>
      this.#picker.selectLasso(
        view,
        points.map((point) => pixelOf(view, point)),
        region,
      ),
    );
  }

  /** The nearest visible vertex in reach, else edge midpoint, else point on an edge or surface. */
  snap(camera: Camera, pointer: Vector2Like, options: SnapOptions = {}): Snapped | null {
    checkOptions(options, 'options', SNAP_OPTIONS);
    const { radius, kinds, angle } = options;
    const view = this.#view(camera, options);
    const settings = { radius, kinds, angle, pick: { layers: SHOWN } };
    const snapped = this.#picker.snap(view, pixelOf(view, pointer), settings);
    if (!snapped) return null;
    const { kind, hit, edge } = snapped as c.Snapped & Pick<Snapped, 'kind'>;
    return {
      ...spotOf(this.#mirror.parts.get(hit.placement)!, hit.instance, hit.element),
      kind,
      point: vector(hit.position),
      distance: hit.distance,
      ...((kind === 'edge' || kind === 'midpoint') && {
        edge: new Line3(vector(edge[0]), vector(edge[1])),
      }),
    };
  }

  /** The triangles that meet the one that was hit within an angle, 30 degrees by default. */
  face(hit: Intersection, options: Pick<c.FaceOptions, 'angle'> = {}): Face {
    return this.#grow(hit, (found) => this.#picker.face(found, options));
  }

  /** All that is connected to the triangle that was hit, and has its material. */
  piece(hit: Intersection): Face {
    return this.#grow(hit, (found) => this.#picker.piece(found));
  }

  anchor(hit: Intersection): Anchor {
    if (hit?.faceIndex == null || !hit.barycoord) wrong('hit', 'a hit on a mesh', hit);
    const { object, instanceId, batchId, faceIndex, barycoord } = hit;
    const triangle = faceIndex - firstTriangle(hit);
    return { object, instanceId, batchId, triangle, weights: barycoord.toArray() };
  }

  /** Where an anchor is now. It throws when its triangle is no longer in the scene. */
  locate(anchor: Anchor, camera?: Camera, options: ToolOptions = {}): Located {
    checkOptions(options, 'options', TOOL_OPTIONS);
    const view = camera ? this.#view(camera, options) : void this.#sync(null, options);
    const [part, hit] = this.#find(anchor);
    const text = this.#picker.anchor(hit);
    const state = this.#picker.locate(part.placed, text, view, { layers: SHOWN });
    const located = { point: vector(state.position), normal: vector(state.normal) };
    if (!view) return located;
    const [x, y] = state.pixel;
    const pointer = new Vector2((2 * x) / view.width - 1, 1 - (2 * y) / view.height);
    return { ...located, pointer, hidden: state.hidden || !part.shown };
  }

  /** The closest point on anything that is visible, whatever its holes or clipping planes. */
  closestPoint(
    point: Vector3Like,
    options: ToolOptions & { maxDistance?: number } = {},
  ): Spot | null {
    checkOptions(options, 'options', { ...TOOL_OPTIONS, maxDistance: 'number' });
    this.#sync(null, options);
    const points = { positions: [point.x, point.y, point.z], radii: options.maxDistance };
    const found = closestPoint(this.#picker, points, { pick: { layers: SHOWN } });
    const part = this.#mirror.parts.get(found.placement[0]);
    if (!part) return null;
    const spot = spotOf(part, found.instance[0], found.element[0]);
    return { ...spot, point: vector(found.positions), distance: found.distance[0] };
  }

  /** @internal */
  dispose(): void {
    this.#picker.dispose();
  }

  #sync(camera: Camera | null, options: ToolOptions): Picture {
    const { root, options: defaults } = this.#picking;
    if (this.#picker.instance.closed) refuse('the picking was disposed');
    const picture = new Picture(camera, { ...defaults, ...options });
    const wanted = (object: Object3D): boolean =>
      (options.layers?.test(object.layers) ?? true) && (options.filter?.(object) ?? true);
    this.#mirror.sync(root, picture, wanted);
    return picture;
  }

  #view(camera: Camera, options: ToolOptions): c.Camera {
    if (!camera?.isCamera) wrong('camera', 'a Camera', camera);
    const { width, height } = this.#sync(camera, options).size;
    const { matrixWorldInverse, projectionMatrix, coordinateSystem, reversedDepth } = camera;
    const fromZero = reversedDepth || coordinateSystem === WebGPUCoordinateSystem;
    return this.#picker.cameras.fromMatrices(
      matrixWorldInverse.elements,
      projectionMatrix.elements,
      width,
      height,
      { clipSpace: fromZero ? 'webgpu' : 'opengl', reversedDepth },
    );
  }

  #select(
    camera: Camera,
    options: SelectOptions,
    ask: (view: c.Camera, region: c.RegionOptions) => c.Selected[],
  ): Selected[] {
    checkOptions(options, 'options', SELECT_OPTIONS);
    const { through, inside, elements } = options;
    const view = this.#view(camera, options);
    const { parts } = this.#mirror;
    // An object with groups is several parts.
    const partCounts = new Map<Object3D, number>();
    for (const { object, shown, batchId } of parts.values())
      if (shown)
        partCounts.set(object, batchId === undefined ? 1 + (partCounts.get(object) ?? 0) : 1);
    const merged = new Map<string, [Selected, parts: number]>();
    for (const found of ask(view, { through, inside, elements, pick: { layers: SHOWN } })) {
      const part = parts.get(found.placement)!;
      const key = [part.object.id, part.batchId, found.instance].join();
      const [item, count]: [Selected, number] = merged.get(key) ?? [
        itemOf(part, found.instance),
        0,
      ];
      if (elements)
        item.elements = (item.elements ?? [])
          .concat(Array.from(found.elements ?? [], (element) => numberOf(part, element)))
          .sort((a, b) => a - b);
      merged.set(key, [item, count + 1]);
    }
    return [...merged.values()]
      .filter(([{ object }, count]) => !inside || elements || count === partCounts.get(object))
      .map(([item]) => item);
  }

  #find(anchor: Anchor): [Part, HitData] {
    const triangle = anchor.triangle + firstTriangle(anchor);
    for (const [placement, part] of this.#mirror.parts) {
      const element = triangle - Math.floor(part.start / 3);
      if (part.object !== anchor.object || part.batchId !== anchor.batchId) continue;
      if (element < 0 || part.start + 3 * element + 3 > part.end) continue;
      const zero = [0, 0, 0];
      const unread = { distance: 0, position: zero, normal: zero, smoothNormal: zero, userId: 0 };
      const instance = anchor.instanceId ?? null;
      const identity = { kind: 'triangle', placement, node: 0, instance, mesh: 0, primitive: 0 };
      return [
        part,
        { ...unread, ...identity, element, barycentric: anchor.weights } as unknown as HitData,
      ];
    }
    return refuse('that triangle is not in the scene');
  }

  #grow(hit: Intersection, ask: (hit: HitData) => c.Face): Face {
    const anchor = this.anchor(hit);
    this.#sync(null, {});
    const [part, found] = this.#find(anchor);
    const { elements, area, outline } = ask(found);
    const positions = new Float32BufferAttribute(outline.flat(2), 3);
    return {
      faceIndices: Array.from(elements ?? [], (element) => numberOf(part, element)),
      area,
      outline: new BufferGeometry().setAttribute('position', positions),
    };
  }
}

/** @internal */
export async function startTools(
  host: Host,
  picking: Picking,
  options: ToolsOptions = {},
): Promise<Tools> {
  return new Tools(picking, await startPicker(host, options));
}
