/// <reference lib="esnext.disposable" preserve="true" />
import { Raycaster, type Intersection, type Mesh, type Object3D } from 'three';
import { checkOptions, wrong, type Kinds } from '../core/checks.js';
import { refuse } from '../core/error.js';
import { compile } from '../load/assets.js';
import type { Host } from '../load/host.js';
import { casterFor, MeshCaster, type Caster } from './caster.js';
import { passesBy } from './culling.js';
import { Engine } from './engine.js';
import { overrideRaycasts, ownRaycast, type Override } from './overrides.js';
import { Picture, type PictureOptions } from './picture.js';
import type { Query } from './query.js';
import { rankOf } from './screen.js';
import { Shapes } from './shape.js';
import type { Tools, ToolsOptions } from './tools.js';

declare module 'three' {
  interface Raycaster {
    /** Each accelerated object or instance gives only its nearest hit. */
    firstHitOnly?: boolean;
  }
}

export interface PickingOptions extends PictureOptions {
  /** As `firstHitOnly` on every raycaster that does not set it. */
  firstHitOnly?: boolean;
  /** Makes `intersectObject` follow the rules of `pick`: it hits only what the picture shows. */
  asDrawn?: boolean;
  /** Told what a raycast would have thrown. The object is then left to three.js, or not hit. */
  onError?: (error: unknown, object: Object3D) => void;
}

export interface AccelerateOptions extends PickingOptions {
  /** Bytes that copies and trees may take, 2 GiB at most. What does not fit is left to three.js. */
  maxMemory?: number;
  /** Where the package's three.wasm is, for a bundler that does not carry it along. */
  wasm?: string | URL;
}

export interface PickOptions extends PictureOptions {
  /** False lets the ray through an object, though not through its children. */
  filter?: (object: Object3D) => boolean;
}

/** @internal */
export const PICTURE_OPTIONS: Kinds<PickOptions> = {
  renderer: 'object',
  size: 'object',
  radius: 'number',
  blendThreshold: 'number',
  filter: 'function',
};

const OPTIONS: Kinds<AccelerateOptions> = {
  renderer: 'object',
  size: 'object',
  radius: 'number',
  blendThreshold: 'number',
  firstHitOnly: 'boolean',
  asDrawn: 'boolean',
  onError: 'function',
  maxMemory: 'number',
  wasm: 'string or object',
};

/** An accelerated subtree. */
export class Picking {
  readonly root: Object3D;
  /** They may be changed at any time. */
  options: PickingOptions;

  readonly #host: Host;
  readonly #shapes: Shapes;
  /** Of the objects that have our `raycast`. */
  readonly #casters = new WeakMap<object, Caster>();
  readonly #query: Query = { raycaster: new Raycaster(), firstHitOnly: false, picture: undefined };
  #restore?: () => void;
  #tools?: Promise<Tools>;

  /** @internal */
  constructor(host: Host, engine: Engine, root: Object3D, options: PickingOptions) {
    this.root = root;
    this.options = { ...options };
    this.#host = host;
    this.#shapes = new Shapes(engine);
    this.#restore = overrideRaycasts(root, this.#overrides());
  }

  /** The nearest thing along the ray that the picture shows. */
  pick(raycaster: Raycaster, options: PickOptions = {}): Intersection | null {
    checkOptions(options, 'options', PICTURE_OPTIONS);
    if (!raycaster?.ray) wrong('raycaster', 'a Raycaster', raycaster);
    if (!this.#restore) refuse('the picking was disposed');
    const { camera = null, layers, far } = raycaster;
    const picture = new Picture(camera, { ...this.options, ...options });
    const shortened = new Raycaster(undefined, undefined, raycaster.near, far);
    Object.assign(shortened, { ray: raycaster.ray, params: raycaster.params, camera });
    const query = { raycaster: shortened, firstHitOnly: true, picture };
    const hits: Intersection[] = [];
    let best: Intersection | null = null;
    const visit = (object: Object3D): void => {
      if (!object.visible) return;
      let descends = true;
      if (
        layers.test(object.layers) &&
        (camera?.layers.test(object.layers) ?? true) &&
        (options.filter?.(object) ?? true)
      ) {
        // A point or a line that is behind the best hit may still count as nearer.
        shortened.far = best && 'isMesh' in object ? Math.max(rankOf(best), 0) : far;
        descends = this.#castDrawn(query, picture, object, hits);
        for (let hit; (hit = hits.pop());) if (!best || rankOf(hit) <= rankOf(best)) best = hit;
      }
      if (descends) for (const child of object.children) visit(child);
    };
    if (this.root.parent && !new Picture(null, {}).sees(this.root)) return null;
    visit(this.root);
    return best;
  }

  /** Selection, snapping, faces, anchors and closest points. The first call downloads them. */
  tools(options?: ToolsOptions): Promise<Tools> {
    if (!this.#restore) refuse('the picking was disposed');
    return (this.#tools ??= import('./tools.js')
      .then(({ startTools }) => startTools(this.#host, this, options))
      .catch((error: unknown) => {
        this.#tools = undefined;
        throw error;
      }));
  }

  /** Bytes that the copies of geometries and their trees take. */
  get memory(): number {
    return this.#shapes.engine.used;
  }

  /** Gives every object its own `raycast` back, and frees all memory. */
  dispose(): void {
    this.#restore?.();
    this.#restore = undefined;
    this.#shapes.engine.close();
    this.#tools?.then(
      (tools) => tools.dispose(),
      () => undefined,
    );
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** All objects share two functions, since one for each would double the time of a large scene. */
  #overrides(): (object: Object3D) => Override | undefined {
    const shapes = this.#shapes;
    const { recent } = shapes;
    const intersect = this.#intersect.bind(this);
    function raycast(this: Object3D, raycaster: Raycaster, hits: Intersection[]): void {
      intersect(this, raycaster, hits);
    }
    function raycastMesh(this: Mesh, raycaster: Raycaster, hits: Intersection[]): void {
      const at = this.geometry && !this.morphTargetInfluences ? recent.find(this.geometry) : -1;
      if (at < 0 || !passesBy(raycaster.ray, this.matrixWorld.elements, recent.boxes, at))
        intersect(this, raycaster, hits);
    }
    return (object) => {
      const caster = casterFor(shapes, object, ownRaycast(object));
      if (!caster) return undefined;
      this.#casters.set(object, caster);
      const free = (): void => {
        this.#casters.delete(object);
        caster.free();
      };
      return { raycast: caster instanceof MeshCaster ? raycastMesh : raycast, free };
    };
  }

  #intersect(object: Object3D, raycaster: Raycaster, hits: Intersection[]): void {
    const caster = this.#casters.get(object);
    // The app may have copied our function to another object, or kept it past `dispose`.
    if (!caster)
      return (Object.getPrototypeOf(object) as Object3D).raycast.call(object, raycaster, hits);
    const query = this.#query;
    const { options } = this;
    query.raycaster = raycaster;
    query.firstHitOnly = raycaster.firstHitOnly ?? options.firstHitOnly ?? false;
    query.picture = undefined;
    if (options.asDrawn) {
      const picture = (query.picture = new Picture(raycaster.camera, options));
      if (!picture.sees(object)) return;
    }
    const from = hits.length;
    try {
      caster.cast(query, hits);
    } catch (error) {
      hits.length = from;
      options.onError?.(error, object);
      this.#castOwn(raycaster, object, hits, query.picture as Picture | undefined);
    }
  }

  /** False when the object keeps the ray from its children. */
  #castDrawn(query: Query, picture: Picture, object: Object3D, hits: Intersection[]): boolean {
    // Its levels are its children, and the one that is drawn is visible.
    if ('isLOD' in object) return true;
    const caster = this.#casters.get(object);
    if (caster && ownRaycast(object) === (Object.getPrototypeOf(object) as Object3D).raycast) {
      try {
        caster.cast(query, hits);
        return true;
      } catch (error) {
        hits.length = 0;
        this.options.onError?.(error, object);
      }
    }
    return this.#castOwn(query.raycaster, object, hits, picture);
  }

  #castOwn(raycaster: Raycaster, object: Object3D, to: Intersection[], picture?: Picture): boolean {
    const hits: Intersection[] = [];
    let descends = true;
    try {
      descends = (ownRaycast(object)?.call(object, raycaster, hits) as unknown) !== false;
      for (const hit of hits) if (!picture || picture.showsForeign(hit)) to.push(hit);
    } catch (error) {
      this.options.onError?.(error, object);
    }
    return descends;
  }
}

/** @internal */
export async function startPicking(
  host: Host,
  root: Object3D,
  options: AccelerateOptions,
): Promise<Picking> {
  if (!root?.isObject3D) wrong('root', 'an Object3D', root);
  checkOptions(options, 'options', OPTIONS);
  const { wasm, maxMemory, ...rest } = options;
  const url = wasm ? host.locate(String(wasm)) : new URL('./three.wasm', import.meta.url);
  return new Picking(
    host,
    await new Engine().start(await compile(host, url), maxMemory),
    root,
    rest,
  );
}
