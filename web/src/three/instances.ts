// A tree over the boxes of an InstancedMesh's instances.
import type { InstancedMesh } from 'three';
import { Stamp } from './attributes.js';
import type { Boxes } from './culling.js';
import { outOfMemory, Tree, TRIANGLES, type Engine, type Probe } from './engine.js';

/** A box's triangles. A corner's bits say on which side it is along x, y and z. */
const CORNERS = Array.from('013032457476015054237276026064137175', Number);

export class InstanceTree {
  readonly #engine: Engine;
  readonly #matrices = new Stamp();
  readonly #box = new Float64Array(6);
  #tree?: Tree;
  #corners = 0;
  #copy = 0;
  #capacity = 0;
  #count = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  free(): void {
    this.#tree?.free();
  }

  /** Those of the first `count` instances whose box a probe may enter, ascending. */
  find(mesh: InstancedMesh, count: number, box: Boxes, probe: Probe): number[] {
    const engine = this.#engine;
    const { instanceMatrix } = mesh;
    const fresh = !this.#tree?.handle || count > this.#capacity;
    const tree = fresh ? this.#make(mesh) : this.#tree!;
    let reshaped = fresh;
    for (let i = 0; i < 6; i++) reshaped ||= box[i] !== this.#box[i];
    if (reshaped) {
      this.#box.set(box);
      const side = (corner: number, axis: number): number =>
        box[axis] + box[axis + 3] * ((corner >> axis) & 1 ? 1 : -1);
      const xyz = CORNERS.flatMap((corner) => [0, 1, 2].map((axis) => side(corner, axis)));
      engine.floats.set(xyz, this.#corners / 4);
      engine.calls.setPositions(tree.handle, this.#corners, CORNERS.length);
    }
    if (this.#matrices.renew(instanceMatrix) || fresh || count !== this.#count) {
      this.#count = count;
      engine.floats.set(instanceMatrix.array.subarray(0, 16 * count), this.#copy / 4);
      if (engine.calls.setInstances(tree.handle, this.#copy, count)) this.#fail();
    }
    // A box that the ray ends in is met only where the ray would leave it.
    probe.far = Infinity;
    return engine.find(tree, probe, 0, []);
  }

  #make(mesh: InstancedMesh): Tree {
    this.free();
    const tree = (this.#tree = new Tree(this.#engine, mesh, TRIANGLES));
    this.#capacity = mesh.instanceMatrix.count;
    this.#corners = tree.allocate(12 * CORNERS.length);
    this.#copy = tree.allocate(64 * this.#capacity);
    tree.handle = this.#engine.calls.create(TRIANGLES, this.#corners, CORNERS.length);
    return tree.handle ? tree : this.#fail();
  }

  #fail(): never {
    this.free();
    throw outOfMemory();
  }
}
