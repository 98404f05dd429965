// What is known about a geometry: its bounds, and once a ray has entered them, a copy with a tree.
import { Vector3, type BufferGeometry, type SkinnedMesh } from 'three';
import { displacementsOf, floatsOf, isExact, orderOf, Stamp, Stamps } from './attributes.js';
import { boxOf, reachOf, type Boxes } from './culling.js';
import { outOfMemory, Tree, TRIANGLES, type Engine, type Probe } from './engine.js';
import { RecentBoxes } from './recent-boxes.js';
import { Skin } from './skin.js';

/** One of the geometries that a BatchedMesh keeps in its own. */
export interface Range {
  vertexStart: number;
  vertexCount: number;
  start: number;
  count: number;
}

const growth = new Float64Array(6);
const grown = new Float64Array(6);
const point = new Vector3();

export class Shape {
  readonly geometry: BufferGeometry;
  /** Of the positions at rest, as of the last `refresh`. */
  readonly box: Boxes = new Float64Array(6);
  readonly #position = new Stamp();
  readonly #range?: Range;
  readonly #engine: Engine;
  readonly #mode: number;

  readonly #index = new Stamp();
  #order = 0;
  readonly #skinning = [new Stamp(), new Stamp()];
  readonly #targets = new Stamps();
  #relative = false;
  #skin?: Skin;
  #targetBoxes: Boxes[] = [];

  #tree?: Tree;
  /** Its arrays could not be copied, and have not changed since. */
  #refused = false;
  #moved = false;
  #exact = true;
  /** What the tree was made with, and where its arrays lie. */
  #made = { vertices: 0, targets: 0, positions: 0, weights: 0, joints: 0, skinned: false };

  constructor(engine: Engine, geometry: BufferGeometry, mode: number, range?: Range) {
    this.#engine = engine;
    this.geometry = geometry;
    this.#mode = mode;
    this.#range = range && { ...range };
  }

  /** Catches up with the positions. False when there are none. */
  refresh(): boolean {
    const { position } = this.geometry.attributes;
    if (this.#position.renew(position) && position) this.#measure();
    return !!position;
  }

  covers({ vertexStart, vertexCount, start, count }: Range): boolean {
    const own = this.#range;
    return (
      own?.start === start &&
      own.count === count &&
      own.vertexStart === vertexStart &&
      own.vertexCount === vertexCount
    );
  }

  free(): void {
    this.#tree?.free();
    this.#refused = false;
  }

  skin(): Skin | undefined {
    const { skinIndex, skinWeight } = this.geometry.attributes;
    if (+this.#skinning[0].renew(skinIndex) | +this.#skinning[1].renew(skinWeight)) {
      this.#skin = undefined;
      this.free();
    }
    if (skinIndex && skinWeight && !this.#skin) {
      this.#skin = new Skin(this.#floats(), skinIndex, skinWeight);
      this.free();
    }
    return this.#skin;
  }

  /** What morph targets may add to a position, as a box that lasts until the next call. */
  growth(influences?: readonly number[]): Boxes | null {
    const { attributes, morphAttributes, morphTargetsRelative } = this.geometry;
    const targets = morphAttributes.position;
    if (!influences || !targets) return null;
    this.#watchTargets();
    let morphed = false;
    growth.fill(0);
    for (let i = 0; i < targets.length; i++) {
      const weight = influences[i];
      if (!weight) continue;
      morphed = true;
      const box = (this.#targetBoxes[i] ??= boxOf(
        displacementsOf(targets[i], attributes.position, morphTargetsRelative),
      ));
      for (let k = 0; k < 6; k++) growth[k] += box[k] * (k < 3 ? weight : Math.abs(weight));
    }
    return morphed ? growth : null;
  }

  /** The box of the morphed positions. It lasts until the next call. */
  bounds(influences?: readonly number[]): Boxes {
    if (!influences || !this.growth(influences)) return this.box;
    for (let i = 0; i < 6; i++) grown[i] = this.box[i] + growth[i];
    return grown;
  }

  /**
   * Fills `found` with the elements that a probe may touch in a pose. Null means that any may.
   * With `sides`, it may stop short at a triangle that faces that way, and lowers the probe's end.
   */
  find(
    probe: Probe,
    sides: number,
    found: number[],
    influences?: readonly number[],
    skinned?: SkinnedMesh,
  ): number[] | null {
    const tree = this.#update(!!influences, !!skinned);
    if (!tree || (skinned && !this.#made.joints)) return null;
    const morphed = this.#made.targets > 0 && this.#morph(tree, influences);
    if (this.#made.joints) this.#pose(tree, probe, skinned);
    if (morphed || !this.#exact) probe.radius += 2 ** -22 * reachOf(this.bounds(influences));
    return this.#engine.find(tree, probe, morphed || skinned ? 0 : sides, found);
  }

  #floats(): Float32Array {
    const range = this.#range;
    return floatsOf(this.geometry.attributes.position, 3, range?.vertexStart, range?.vertexCount);
  }

  #measure(): void {
    const floats = this.#floats();
    boxOf(floats, this.box);
    this.#exact = isExact(this.geometry.attributes.position);
    this.#skin = undefined;
    this.#targetBoxes = [];
    this.#moved = true;
    const { vertices, targets, joints } = this.#made;
    if (this.#refused || 3 * vertices !== floats.length || joints || (targets && !this.#relative))
      this.free();
  }

  #watchTargets(): void {
    const { morphAttributes, morphTargetsRelative } = this.geometry;
    if (!this.#targets.renew(morphAttributes.position) && this.#relative === morphTargetsRelative)
      return;
    this.#relative = morphTargetsRelative;
    this.#targetBoxes = [];
    this.free();
  }

  #update(morphs: boolean, skins: boolean): Tree | undefined {
    const { index } = this.geometry;
    const order = orderOf(index, this.#range?.start, this.#range?.count);
    if (this.#index.renew(index) || order !== this.#order) this.free();
    this.#order = order;
    if (morphs) this.#watchTargets();
    if (skins) this.skin();
    if (this.#refused) return undefined;
    const { calls, floats } = this.#engine;
    if (!this.#tree?.handle) {
      const tree = (this.#tree = new Tree(this.#engine, this.geometry, this.#mode));
      try {
        this.#copy(tree);
      } finally {
        this.#refused = !tree.handle;
        if (this.#refused) tree.free();
      }
    } else if (this.#moved) {
      const { positions, vertices } = this.#made;
      floats.set(this.#floats(), positions / 4);
      calls.setPositions(this.#tree.handle, positions, vertices);
    }
    this.#moved = false;
    return this.#refused ? undefined : this.#tree;
  }

  #copy(tree: Tree): void {
    const engine = this.#engine;
    const { attributes, morphAttributes, morphTargetsRelative, index } = this.geometry;
    const range = this.#range;
    const copy = (values: Float32Array): number => {
      const block = tree.allocate(values.byteLength);
      engine.floats.set(values, block / 4);
      return block;
    };
    const zeros = (count: number): number => copy(new Float32Array(2 * count));
    const floats = this.#floats();
    const vertices = floats.length / 3;
    const positions = copy(floats);

    const { start = 0, count = index?.count ?? 0 } = range ?? {};
    const size = index?.array instanceof Uint16Array ? 2 : 4;
    const indices = index ? tree.allocate(size * count) : 0;
    if (index) {
      const to = new (size === 2 ? Uint16Array : Uint32Array)(engine.words.buffer, indices, count);
      to.set(index.array.subarray(start, start + count));
      for (let i = 0; range && i < count; i++) to[i] -= range.vertexStart;
    }

    const skin = this.#skin?.usable ? this.#skin : undefined;
    const [joints, weights] = [attributes.skinIndex, attributes.skinWeight].map((attribute) =>
      skin ? copy(floatsOf(attribute, 4, 0, vertices)) : 0,
    );
    const targets = range ? [] : (morphAttributes.position ?? []);
    const displacements = tree.allocate(targets.length * floats.byteLength);
    targets.forEach((target, i) =>
      engine.floats.set(
        displacementsOf(target, attributes.position, morphTargetsRelative),
        displacements / 4 + i * floats.length,
      ),
    );
    this.#made = {
      vertices,
      targets: targets.length,
      positions,
      weights: zeros(targets.length),
      joints: skin ? zeros(16 * skin.count) : 0,
      skinned: false,
    };
    const elements = [tree.mode, positions, vertices, indices, index ? count : 0, size];
    tree.handle = engine.calls.create(...elements, joints, weights, displacements, targets.length);
  }

  /** True when any target has weight. */
  #morph(tree: Tree, influences?: readonly number[]): boolean {
    const { calls, doubles } = this.#engine;
    const { weights, targets } = this.#made;
    let [changed, morphed] = [false, false];
    for (let i = 0, at = weights / 8; i < targets; i++, at++) {
      const weight = influences?.[i] || 0;
      changed ||= weight !== doubles[at];
      morphed ||= weight !== 0;
      doubles[at] = weight;
    }
    if (changed) calls.setWeights(tree.handle, weights, targets);
    return morphed;
  }

  #pose(tree: Tree, probe: Probe, mesh?: SkinnedMesh): void {
    const { calls, doubles } = this.#engine;
    const made = this.#made;
    const skin = mesh && this.#skin;
    if (skin?.writeJoints(mesh!, doubles, made.joints / 8) || made.skinned !== !!skin) {
      made.skinned = !!skin;
      if (calls.setJoints(tree.handle, made.joints, skin?.count ?? 0)) {
        this.free();
        throw outOfMemory();
      }
    }
    if (!skin) return;
    // Weights that do not sum to 1 scale a vertex about the origin of the bones' space.
    point.setFromMatrixPosition(mesh.bindMatrixInverse).sub(probe.ray.origin);
    const away = point.length();
    probe.radius += 2 * skin.error * point.cross(probe.ray.direction).length();
    probe.near -= 2 * skin.error * (away + Math.abs(probe.near));
    probe.far += 2 * skin.error * (away + probe.far);
  }
}

/** The shapes of all geometries, shared by the objects that draw them. */
export class Shapes {
  readonly engine: Engine;
  readonly recent = new RecentBoxes();
  readonly #known = new WeakMap<BufferGeometry, Shape[]>();

  constructor(engine: Engine) {
    this.engine = engine;
  }

  of(geometry: BufferGeometry, mode: number): Shape {
    return (this.#list(geometry)[mode] ??= new Shape(this.engine, geometry, mode));
  }

  inBatch(geometry: BufferGeometry, id: number, range: Range): Shape {
    const list = this.#list(geometry);
    const at = TRIANGLES + 1 + id;
    if (list[at]?.covers(range)) return list[at];
    list[at]?.free();
    return (list[at] = new Shape(this.engine, geometry, TRIANGLES, range));
  }

  #list(geometry: BufferGeometry): Shape[] {
    let list = this.#known.get(geometry);
    if (!list) this.#known.set(geometry, (list = []));
    return list;
  }
}
