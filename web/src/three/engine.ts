// three.wasm, and the copies of arrays that it searches. wasm/three.c is the other side.
import type { EventDispatcher, Ray } from 'three';
import { GlpickError } from '../core/error.js';
import type { Address } from '../core/values.js';

type Call =
  | 'malloc'
  | 'free'
  | '_initialize'
  | 'exchange'
  | 'used'
  | 'create'
  | 'destroy'
  | 'find'
  | `set${'Positions' | 'Weights' | 'Joints' | 'Instances'}`;
type Exports = Record<Call, (...parameters: number[]) => number> & { memory: WebAssembly.Memory };

/** The gp_mode values that three.js's objects need. */
export const POINTS = 0;
export const SEGMENTS = 1;
export const STRIP = 3;
export const TRIANGLES = 4;

const PAGE = 65536;
const MOST_MEMORY = 2 ** 31 - PAGE;
const NOTHING = new ArrayBuffer(0);

export const outOfMemory = (): GlpickError => new GlpickError('memory', 'out of memory');

/** A search in an object's own space. */
export interface Probe {
  /** With a unit direction. */
  ray: Ray;
  near: number;
  /** A search for the nearest lowers it. */
  far: number;
  /** How far from the ray an element may be. */
  radius: number;
}

export class Engine {
  // Renewed whenever memory grows, so never hold one across a call or an allocation.
  floats = new Float32Array(NOTHING);
  doubles = new Float64Array(NOTHING);
  words = new Uint32Array(NOTHING);
  calls!: Exports;
  readonly trees = new Set<Tree>();
  /** For what is dropped without being disposed. */
  readonly forgotten = new FinalizationRegistry<Tree>((tree) => tree.free());
  #exchange = 0;

  async start(module: WebAssembly.Module, maxMemory = MOST_MEMORY): Promise<this> {
    // Failures are told by their status alone, so nothing is formatted.
    const env: WebAssembly.ModuleImports = { format: () => 0 };
    env.grow = (size: number) => this.#grow(size >>> 0, Math.min(maxMemory, MOST_MEMORY));
    for (const name of Object.getOwnPropertyNames(Math))
      env[name] = (Math as unknown as typeof env)[name];
    this.calls = (await WebAssembly.instantiate(module, { env })).exports as Exports;
    this.#look(this.calls.memory.buffer);
    this.calls._initialize();
    this.#exchange = this.calls.exchange() / 8;
    return this;
  }

  get used(): number {
    return [...this.trees].reduce((sum, tree) => sum + tree.size, this.calls?.used() ?? 0);
  }

  close(): void {
    for (const tree of this.trees) tree.free();
    this.calls = undefined as never;
    this.#look(NOTHING);
  }

  /** Fills `found` with what a probe may touch, ascending. `sides` is as in wasm/three.c. */
  find(tree: Tree, probe: Probe, sides: number, found: number[]): number[] {
    const { origin, direction } = probe.ray;
    const { doubles } = this;
    const at = this.#exchange;
    doubles[at] = origin.x;
    doubles[at + 1] = origin.y;
    doubles[at + 2] = origin.z;
    doubles[at + 3] = direction.x;
    doubles[at + 4] = direction.y;
    doubles[at + 5] = direction.z;
    doubles[at + 6] = probe.near;
    doubles[at + 7] = probe.far;
    doubles[at + 8] = probe.radius;
    const count = this.calls.find(tree.handle, +(tree.mode === TRIANGLES), sides);
    if (count < 0) throw outOfMemory();
    probe.far = this.doubles[at + 7];
    const { words } = this;
    const first = words[2 * at + 18] / 4;
    if (count > 16) words.subarray(first, first + count).sort();
    for (let i = 0; i < count; i++) {
      const item = words[first + i];
      let to = i;
      for (; to > 0 && found[to - 1] > item; to--) found[to] = found[to - 1];
      found[to] = item;
    }
    while (found.length > count) found.pop();
    return found;
  }

  #look(buffer: ArrayBuffer): void {
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.words = new Uint32Array(buffer);
  }

  /** Takes half as much again, because each growth is slow. */
  #grow(needed: number, limit: number): boolean {
    const size = this.words.byteLength;
    const { memory } = this.calls;
    if (needed > limit) return false;
    try {
      memory.grow(Math.ceil((Math.min(Math.max(needed, size * 1.5), limit) - size) / PAGE));
    } catch {
      return false;
    }
    this.#look(memory.buffer);
    return true;
  }
}

export type Owner = EventDispatcher<{ dispose: object }>;

/** Copies of arrays, and the tree over them. They last until their owner is disposed or collected. */
export class Tree {
  /** 0 until it is made, and once it is freed. */
  handle: Address = 0;
  /** Bytes in the copies. */
  size = 0;
  readonly mode: number;
  readonly #engine: Engine;
  readonly #owner: WeakRef<Owner>;
  readonly #blocks: Address[] = [];

  constructor(engine: Engine, owner: Owner, mode: number) {
    this.mode = mode;
    this.#engine = engine;
    this.#owner = new WeakRef(owner);
    owner.addEventListener('dispose', this.free);
    engine.trees.add(this);
    engine.forgotten.register(owner, this, this);
  }

  allocate(size: number): Address {
    const block = size < MOST_MEMORY ? this.#engine.calls.malloc(size + 16) : 0;
    if (!block) throw outOfMemory();
    this.#blocks.push(block);
    this.size += size;
    return block;
  }

  readonly free = (): void => {
    const engine = this.#engine;
    if (!engine.trees.delete(this)) return;
    engine.forgotten.unregister(this);
    this.#owner.deref()?.removeEventListener('dispose', this.free);
    if (this.handle) engine.calls.destroy(this.handle);
    for (const block of this.#blocks) engine.calls.free(block);
    this.handle = 0;
  };
}
