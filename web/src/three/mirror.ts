// Keeps a glpick scene in step with a three.js one, for the tools.
import {
  BackSide,
  FrontSide,
  Matrix4,
  type BatchedMesh,
  type InstancedMesh,
  type Material,
  type Mesh,
  type Object3D,
  type Plane,
  type SkinnedMesh,
} from 'three';
import type { Mode } from '../generated/api.js';
import type { PlacedGeometry } from '../geometry/geometry.js';
import type { Picker } from '../picker.js';
import type { BatchInternals } from './caster.js';
import { describeRun, makeGeometry, type Run } from './mirror-geometry.js';
import { cuttingMaps, describeMaps, makeAppearance } from './mirror-materials.js';
import type { Picture } from './picture.js';

/** What an object draws with one material: all of it, a group, or one instance of a batch. */
export interface Part {
  object: Mesh;
  batchId?: number;
  /** Its first place in the index, and the one past its last. */
  start: number;
  end: number;
  mode: Mode;
  shown: boolean;
  material: Material;
  placed: PlacedGeometry;
  /** What was last sent, by name. */
  sent: Record<string, unknown>;
}

/** The layer of the parts that a query sees. */
export const SHOWN = 1;
const MOST_PLANES = 6;

const MODES: [flag: string, Mode][] = [
  ['isPoints', 'points'],
  ['isLineSegments', 'lines'],
  ['isLineLoop', 'lineLoop'],
  ['isLine', 'lineStrip'],
  ['isMesh', 'triangles'],
];

/** Keeps what each pass asks for, and ends what a pass no longer did. */
class Cache<T> {
  #now = new Map<string, T>();
  #before = new Map<string, T>();

  get(key: string, make: () => T): T {
    const item = this.#now.get(key) ?? this.#before.get(key) ?? make();
    this.#now.set(key, item);
    return item;
  }

  sweep(end: (item: T) => void): void {
    for (const [key, item] of this.#before) if (!this.#now.has(key)) end(item);
    [this.#before, this.#now] = [this.#now, new Map<string, T>()];
  }
}

type Span = Pick<Part, 'start' | 'end' | 'batchId'> & { material?: Material };

function spansOf(object: Mesh): Span[] {
  const { geometry, material } = object;
  if ('isBatchedMesh' in object) {
    const { _instanceInfo: infos, _geometryInfo: ranges } = object as unknown as BatchInternals;
    return infos.flatMap(({ active, geometryIndex }, batchId) => {
      if (!active || Array.isArray(material)) return [];
      const { start, count } = ranges[geometryIndex];
      return { start, end: start + count, material, batchId };
    });
  }
  const { index, attributes, drawRange, groups } = geometry;
  const start = Math.max(drawRange.start, 0);
  const end = Math.min(drawRange.start + drawRange.count, (index ?? attributes.position).count);
  if (!Array.isArray(material)) return [{ start, end, material }];
  return groups.map((group) => ({
    start: Math.max(start, group.start),
    end: Math.min(end, group.start + group.count),
    material: material[group.materialIndex ?? 0],
  }));
}

function jointsOf({ skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh): number[] {
  const joint = new Matrix4();
  return skeleton.bones.flatMap(({ matrixWorld }, i) => {
    joint.multiplyMatrices(bindMatrixInverse, matrixWorld).multiply(skeleton.boneInverses[i]);
    return joint.multiply(bindMatrix).elements;
  });
}

export class Mirror {
  readonly picker: Picker;
  /** By placement, as of the last `sync`. */
  readonly parts = new Map<number, Part>();
  readonly #parts = new Cache<Part>();
  readonly #geometries = new Cache<ReturnType<typeof makeGeometry>>();
  readonly #appearances = new Cache<ReturnType<typeof makeAppearance>>();
  readonly #onError: (error: unknown, object: Object3D) => void;

  constructor(picker: Picker, onError: (error: unknown, object: Object3D) => void) {
    this.picker = picker;
    this.#onError = onError;
  }

  sync(root: Object3D, picture: Picture, wanted: (object: Object3D) => boolean): void {
    this.parts.clear();
    root.traverse((object) => {
      const [, mode] = MODES.find(([flag]) => flag in object) ?? [];
      const { geometry } = object as Mesh;
      // A shader places the instances of an InstancedBufferGeometry, such as Line2's.
      if (!mode || !geometry?.attributes.position || 'isInstancedBufferGeometry' in geometry)
        return;
      try {
        const shown = picture.sees(object) && wanted(object);
        spansOf(object as Mesh).forEach((span, number) => {
          if (span.material && span.end > span.start)
            this.#place(object as Mesh, mode, span as Required<Span>, number, picture, shown);
        });
      } catch (error) {
        this.#onError(error, object);
      }
    });
    this.#parts.sweep(({ placed }) => this.picker.remove(placed));
    this.#geometries.sweep((geometry) => geometry.dispose());
    this.#appearances.sweep((appearance) => appearance.dispose());
    this.#cut(picture);
  }

  #place(
    object: Mesh,
    mode: Mode,
    span: Required<Span>,
    number: number,
    picture: Picture,
    shown: boolean,
  ): void {
    const { picker } = this;
    const { material, batchId } = span;
    const { geometry, morphTargetInfluences } = object;
    const cutoff = picture.draws(material) ? picture.cutoff(material) : 0;
    const maps =
      cutoff && mode === 'triangles' ? cuttingMaps(material, picture.options.renderer) : [];
    const run: Run = {
      ...span,
      geometry,
      mode,
      map: maps[0]?.[0],
      colors: !!cutoff && material.vertexColors && geometry.attributes.color?.itemSize === 4,
      skinned: 'isSkinnedMesh' in object,
    };
    const key = describeRun(run);
    const shared = this.#geometries.get(key, () => makeGeometry(picker, run));
    const part = this.#parts.get(`${object.id} ${number} ${key}`, () => ({
      ...span,
      object,
      mode,
      shown,
      placed: shared.place(),
      sent: {},
    }));
    const { placed, sent } = Object.assign(part, span);
    const send = <T>(name: string, value: T, call: (value: T) => void): void => {
      const old = sent[name] as T;
      const same = Array.isArray(value) && Array.isArray(old) && value.length === old.length;
      if (same ? value.every((item, i) => item === old[i]) : value === old) return;
      call(value);
      sent[name] = Array.isArray(value) ? [...(value as unknown[])] : value;
    };
    const show = (layers: number): void => send('layers', layers, () => (placed.layers = layers));
    const matrix = object.matrixWorld.clone();
    try {
      if (batchId !== undefined) {
        matrix.multiply((object as BatchedMesh).getMatrixAt(batchId, new Matrix4()));
        shown &&= (object as BatchedMesh).getVisibleAt(batchId);
      }
      // The last row is rounded where a matrix comes from an inverse.
      const affine = matrix.elements.map((value, i) => (i % 4 < 3 ? value : +(i === 15)));
      send('matrix', affine, (elements) => placed.setTransform(null, elements));
      const side =
        material.side === FrontSide ? 'front' : material.side === BackSide ? 'back' : 'both';
      send('side', side, () => placed.setSides(side));
      const least = cutoff / material.opacity;
      const appearance =
        maps.length || run.colors
          ? this.#appearances.get(`${least} ${describeMaps(maps)}`, () =>
              makeAppearance(picker, maps, least),
            )
          : null;
      send('appearance', appearance, () => placed.setAppearance(appearance));
      const weights = geometry.morphAttributes.position?.map(
        (_, i) => morphTargetInfluences?.[i] ?? 0,
      );
      if (weights?.length) send('weights', weights, () => placed.setWeights(0, weights));
      if (run.skinned)
        send('joints', jointsOf(object as SkinnedMesh), (all) => placed.setJoints(all));
      if ('isInstancedMesh' in object) {
        const { instanceMatrix, count } = object as InstancedMesh;
        send('instances', [instanceMatrix, instanceMatrix.version, count], () =>
          placed.setInstances(instanceMatrix.array.subarray(0, 16 * count)),
        );
      }
    } catch (error) {
      show(2 * SHOWN);
      throw error;
    }
    part.shown = shown && picture.draws(material);
    show(part.shown ? SHOWN : 2 * SHOWN);
    this.parts.set(placed.placement, part);
  }

  /** A scene has one section: the planes that cut all that is shown. */
  #cut(picture: Picture): void {
    let common: Plane[] | undefined;
    for (const { object, material, shown } of this.parts.values()) {
      if (!shown || common?.length === 0) continue;
      const own = picture
        .clippings(object, material)
        .flatMap(
          ({ clippingPlanes: planes, clipIntersection }) => (!clipIntersection && planes) || [],
        );
      common = (common ?? own).filter((plane) => own.some((other) => other.equals(plane)));
    }
    const planes = (common ?? [])
      .slice(0, MOST_PLANES)
      .map(({ normal, constant }) => ({ normal, offset: constant }));
    if (planes.length || this.picker.section)
      this.picker.section = planes.length ? { planes } : null;
  }
}
