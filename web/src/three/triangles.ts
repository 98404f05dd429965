// The hits on one mesh or instance. three.js itself tests each triangle that the tree finds, on a
// stand-in whose draw range is that triangle, so every field is the installed release's own.
import {
  BackSide,
  BufferGeometry,
  FrontSide,
  Mesh,
  SkinnedMesh,
  type Intersection,
  type Material,
  type Matrix4,
  type Ray,
  type Raycaster,
  type Side,
} from 'three';
import { keepNearest, LocalRay, type Query } from './query.js';
import type { Range, Shape } from './shape.js';

/** One drawing of a mesh's geometry. */
export interface Drawing {
  mesh: Mesh;
  shape: Shape;
  matrixWorld: Matrix4;
  influences: number[] | undefined;
  skinned: SkinnedMesh | undefined;
  /** Of a BatchedMesh. */
  range: Range | undefined;
  /** Of the instance, or -1. */
  id: number;
  /** Drawn with its sides swapped, as a mirrored instance is. */
  insideOut: boolean;
}

type StandIn = Mesh & {
  _computeIntersections(raycaster: Raycaster, hits: Intersection[], ray: Ray): void;
};

/** three.js tests this many sooner than the tree is asked. */
const FEW_TRIANGLES = 4;

const borrowed = new BufferGeometry();
const empty = new BufferGeometry();
const rigid = new Mesh(borrowed) as StandIn;
const skinnedStandIn = new SkinnedMesh(borrowed);
const sided = { side: FrontSide } as Material;
const local = new LocalRay();
const found: number[] = [];

function borrow(geometry: BufferGeometry, morphs = geometry.morphAttributes): void {
  borrowed.index = geometry.index;
  borrowed.attributes = geometry.attributes;
  borrowed.morphAttributes = morphs;
  borrowed.morphTargetsRelative = geometry.morphTargetsRelative;
}

function dress({ mesh, matrixWorld, influences, skinned }: Drawing): StandIn {
  const standIn = skinned ? (skinnedStandIn as Mesh as StandIn) : rigid;
  borrow(mesh.geometry);
  standIn.matrixWorld = matrixWorld;
  standIn.morphTargetInfluences = influences;
  standIn.material = sided;
  if (skinned) {
    skinnedStandIn.skeleton = skinned.skeleton;
    skinnedStandIn.bindMatrix = skinned.bindMatrix;
    skinnedStandIn.bindMatrixInverse = skinned.bindMatrixInverse;
  }
  return standIn;
}

/** So that a scene that is dropped is not kept alive from here. */
function undress(): void {
  borrow(empty);
  skinnedStandIn.skeleton = undefined as never;
}

function sideOf({ side }: Material, { insideOut }: Drawing): Side {
  if (!insideOut) return side;
  return side === FrontSide ? BackSide : side === BackSide ? FrontSide : side;
}

/** Tests the listed triangles, or else all, of those that start from `start` up to `end`. */
function testRun(
  { raycaster, picture }: Query,
  drawing: Drawing,
  standIn: StandIn,
  material: Material | undefined,
  group: BufferGeometry['groups'][number] | undefined,
  triangles: number[] | null,
  hits: Intersection[],
): void {
  if (!material || (picture && !picture.draws(material))) return;
  const { mesh, range, id } = drawing;
  const { index, attributes, drawRange } = mesh.geometry;
  const shown = range ?? drawRange;
  const start = Math.max(shown.start, group?.start ?? 0);
  const end = Math.min(
    (index ?? attributes.position).count - 2,
    shown.start + shown.count,
    group ? group.start + group.count : Infinity,
  );
  const first = range?.start ?? 0;
  const from = hits.length;
  sided.side = sideOf(material, drawing);
  // A run that starts within a triangle has other triangles than the tree.
  if (!triangles || (start - first) % 3) {
    borrowed.setDrawRange(start, end - start);
    standIn._computeIntersections(raycaster, hits, local.ray);
  } else {
    for (let i = 0; i < triangles.length; i++) {
      const at = first + 3 * triangles[i];
      if (at < start || at >= end) continue;
      borrowed.setDrawRange(at, 3);
      standIn._computeIntersections(raycaster, hits, local.ray);
    }
  }
  let kept = from;
  for (let i = from; i < hits.length; i++) {
    const hit = hits[i];
    hit.object = mesh;
    if (group) hit.face!.materialIndex = group.materialIndex!;
    if (range) hit.batchId = id;
    else if (id >= 0) hit.instanceId = id;
    if (hit.distance >= 0 && (!picture || picture.shows(hit, material))) hits[kept++] = hit;
  }
  while (hits.length > kept) hits.pop();
}

function search(query: Query, drawing: Drawing, sides: number, hits: Intersection[]): void {
  const { mesh, shape, range, influences, skinned } = drawing;
  const { material, geometry } = mesh;
  const count = (range ?? geometry.index ?? geometry.attributes.position).count;
  const triangles =
    count > 3 * FEW_TRIANGLES ? shape.find(local, sides, found, influences, skinned) : null;
  const standIn = dress(drawing);
  if (!Array.isArray(material))
    testRun(query, drawing, standIn, material, undefined, triangles, hits);
  else if (!range)
    for (const group of geometry.groups)
      testRun(query, drawing, standIn, material[group.materialIndex!], group, triangles, hits);
  undress();
}

export function castTriangles(query: Query, drawing: Drawing, hits: Intersection[]): void {
  const { raycaster, firstHitOnly } = query;
  if (!local.set(raycaster, drawing.matrixWorld)) return;
  const from = hits.length;
  if (!firstHitOnly) return search(query, drawing, 0, hits);
  const { material } = drawing.mesh;
  const side = Array.isArray(material) ? undefined : sideOf(material, drawing);
  const { far } = local;
  search(query, drawing, side === FrontSide ? 1 : side === BackSide ? 2 : 3, hits);
  keepNearest(hits, from);
  // The tree stops at the first triangle in the way, which a range or a hole may then rule out.
  if (local.far >= far || (hits.length > from && hits[from].distance <= local.far * local.scale))
    return;
  hits.length = from;
  local.open(raycaster);
  search(query, drawing, 0, hits);
  keepNearest(hits, from);
}
