// For each kind of object, what takes the place of its `raycast`.
import {
  BatchedMesh,
  InstancedMesh,
  Line,
  Matrix4,
  Mesh,
  Points,
  SkinnedMesh,
  type Intersection,
  type LineSegments,
  type Object3D,
} from 'three';
import { aim, misses, newPlanes, pullBack } from './culling.js';
import { POINTS, SEGMENTS, STRIP, TRIANGLES } from './engine.js';
import { InstanceTree } from './instances.js';
import { castThin, isPoints, type Thin } from './points-and-lines.js';
import { keepNearest, LocalRay, type Query } from './query.js';
import type { Range, Shape, Shapes } from './shape.js';
import { castTriangles, type Drawing } from './triangles.js';

/** What three.js offers no quick way to read. */
export interface BatchInternals {
  _instanceInfo: { visible: boolean; active: boolean; geometryIndex: number }[];
  _geometryInfo: Range[];
  _colorsTexture: object | null;
}

/** Up to this many instances are culled one by one. */
const FEW_INSTANCES = 32;

const inObject = newPlanes();
const instance = new Matrix4();
const instanceWorld = new Matrix4();
const local = new LocalRay();

export abstract class Caster<T extends Mesh | Thin = Mesh | Thin> {
  readonly object: T;
  protected readonly shapes: Shapes;
  readonly #mode: number;

  constructor(shapes: Shapes, object: T, mode = TRIANGLES) {
    this.object = object;
    this.shapes = shapes;
    this.#mode = mode;
  }

  /** Up to date, and undefined when there is nothing to hit. */
  shape(): Shape | undefined {
    const shape = this.shapes.of(this.object.geometry, this.#mode);
    return shape.refresh() ? shape : undefined;
  }

  abstract cast(query: Query, hits: Intersection[]): void;

  /** Gives back what it holds for this object alone. */
  free(): void {}
}

function drawingOf(mesh: Mesh, shape: Shape, matrixWorld: Matrix4, id = -1): Drawing {
  return {
    mesh,
    shape,
    matrixWorld,
    influences: id < 0 ? mesh.morphTargetInfluences : undefined,
    skinned: undefined,
    range: undefined,
    id,
    insideOut: false,
  };
}

/** Of the instance whose own matrix is in `instance`. */
function instanceDrawing(query: Query, mesh: Mesh, shape: Shape, id: number): Drawing {
  instanceWorld.multiplyMatrices(mesh.matrixWorld, instance);
  const drawing = drawingOf(mesh, shape, instanceWorld, id);
  drawing.insideOut = !!query.picture && instance.determinant() < 0;
  return drawing;
}

export class MeshCaster extends Caster<Mesh> {
  cast(query: Query, hits: Intersection[]): void {
    const mesh = this.object;
    const shape = this.shape();
    if (!shape) return;
    this.shapes.recent.keep(mesh.geometry, shape.box);
    const box = shape.bounds(mesh.morphTargetInfluences);
    if (misses(aim(query.raycaster, 0), mesh.matrixWorld.elements, box) || !mesh.material) return;
    castTriangles(query, drawingOf(mesh, shape, mesh.matrixWorld), hits);
  }
}

class SkinnedCaster extends Caster<SkinnedMesh> {
  cast(query: Query, hits: Intersection[]): void {
    const mesh = this.object;
    const shape = this.shape();
    const skin = shape?.skin();
    if (!shape || !skin || !mesh.skeleton || !mesh.material) return;
    const growth = shape.growth(mesh.morphTargetInfluences);
    if (skin.usable && skin.misses(aim(query.raycaster, 0), mesh, growth)) return;
    const drawing = drawingOf(mesh, shape, mesh.matrixWorld);
    drawing.skinned = mesh;
    castTriangles(query, drawing, hits);
  }
}

class InstancedCaster extends Caster<InstancedMesh> {
  #tree?: InstanceTree;

  cast(query: Query, hits: Intersection[]): void {
    const mesh = this.object;
    const shape = this.shape();
    if (!shape || !mesh.material || !local.set(query.raycaster, mesh.matrixWorld)) return;
    const count = Math.min(mesh.count, mesh.instanceMatrix.count);
    // Instances are drawn with their morph targets, which three.js's raycast leaves out.
    const morphs = query.picture && mesh.geometry.morphAttributes.position?.map(() => 0);
    const listed =
      count > FEW_INSTANCES && !morphs && mesh.instanceMatrix.array instanceof Float32Array
        ? (this.#tree ??= new InstanceTree(this.shapes.engine)).find(mesh, count, shape.box, local)
        : undefined;
    pullBack(aim(query.raycaster, 0), mesh.matrixWorld.elements, inObject);
    for (let i = 0; i < (listed?.length ?? count); i++) {
      const id = listed?.[i] ?? i;
      const influences = morphs && instanceInfluences(mesh, id, morphs);
      mesh.getMatrixAt(id, instance);
      if (misses(inObject, instance.elements, shape.bounds(influences))) continue;
      const drawing = instanceDrawing(query, mesh, shape, id);
      drawing.influences = influences;
      castTriangles(query, drawing, hits);
    }
  }

  override free(): void {
    this.#tree?.free();
  }
}

function instanceInfluences(
  mesh: InstancedMesh,
  id: number,
  morphTargetInfluences: number[],
): number[] | undefined {
  if (!mesh.morphTexture) return mesh.morphTargetInfluences;
  mesh.getMorphAt(id, { morphTargetInfluences } as Mesh);
  return morphTargetInfluences;
}

class BatchedCaster extends Caster<BatchedMesh> {
  cast(query: Query, hits: Intersection[]): void {
    const mesh = this.object;
    const { _instanceInfo: infos, _geometryInfo: ranges } = mesh as unknown as BatchInternals;
    if (!mesh.material) return;
    const shapes: Shape[] = [];
    pullBack(aim(query.raycaster, 0), mesh.matrixWorld.elements, inObject);
    for (let id = 0; id < infos.length; id++) {
      const { visible, active, geometryIndex: part } = infos[id];
      if (!visible || !active) continue;
      if (!shapes[part])
        (shapes[part] = this.shapes.inBatch(mesh.geometry, part, ranges[part])).refresh();
      if (misses(inObject, mesh.getMatrixAt(id, instance).elements, shapes[part].box)) continue;
      const drawing = instanceDrawing(query, mesh, shapes[part], id);
      drawing.range = ranges[part];
      castTriangles(query, drawing, hits);
    }
  }
}

class ThinCaster extends Caster<Thin> {
  constructor(shapes: Shapes, object: Thin) {
    const lines = (object as LineSegments).isLineSegments ? SEGMENTS : STRIP;
    super(shapes, object, isPoints(object) ? POINTS : lines);
  }

  cast(query: Query, hits: Intersection[]): void {
    const shape = this.shape();
    if (!shape) return;
    const from = hits.length;
    if (query.picture) query.picture.castThin(query.raycaster, this.object, shape, hits);
    else castThin(query.raycaster, this.object, shape, hits);
    if (query.firstHitOnly && !query.picture) keepNearest(hits, from);
  }
}

const KINDS = [
  [BatchedMesh, BatchedCaster],
  [InstancedMesh, InstancedCaster],
  [SkinnedMesh, SkinnedCaster],
  [Mesh, MeshCaster],
  [Points, ThinCaster],
  [Line, ThinCaster],
] as const;

/** What decides where three.js's own raycast hits, beside `raycast` itself. */
const METHODS = [
  '_computeIntersections',
  'getVertexPosition',
  'getVertexAttribute',
  'applyBoneTransform',
  'getMatrixAt',
];

/** Undefined for an object that has its own idea of what is hit. */
export function casterFor(shapes: Shapes, object: Object3D, raycast: unknown): Caster | undefined {
  const [{ prototype }, Kind] = KINDS.find(([kind]) => object instanceof kind) ?? [Object];
  const stock = prototype as Object3D;
  if (!Kind || raycast !== stock.raycast) return;
  if (Kind === BatchedCaster && !('_instanceInfo' in object)) return;
  if (METHODS.every((name) => Reflect.get(object, name) === Reflect.get(stock, name)))
    return new Kind(shapes, object as never);
}
