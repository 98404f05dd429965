/// <reference lib="esnext.disposable" preserve="true" />
import { Cameras } from './cameras.js';
import type { Catalog } from './catalog.js';
import { checkOptions, given, type Kinds } from './core/checks.js';
import { collect, flags } from './core/codec.js';
import { GlpickError, refuse } from './core/error.js';
import type { Instance } from './core/instance.js';
import type { Address, Like, Mat4Like, Vec2Like, Vec3Like } from './core/values.js';
import * as c from './generated/api.js';
import type { Hit, HitData } from './hits.js';
import { createModel, type ModelArrays } from './load/arrays.js';
import { closeTexels, type Host } from './load/host.js';
import { LOAD_OPTIONS, startJob, type LoadOptions } from './load/job.js';
import { open, type Source } from './load/source.js';
import { loadStages } from './load/stages.js';
import { map, type MapLayers, type MapOptions } from './map.js';
import { Model, orEmpty, resolve, type Asset, type Ref } from './model.js';

export interface PickerOptions {
  /** Bytes that the picker may grow to, 2 GiB at most. Past them a call fails with `memory`. */
  maxMemory?: number;
  /** Lower it to save memory. Every tier gives the same answers. */
  maxTier?: c.Tier;
  /** Where the package's .wasm file is, for a bundler that does not carry it along. */
  wasm?: string | URL;
}

export interface PlaceOptions {
  /** One of the file's scenes; else its default. */
  scene?: Ref;
  /** Model to world. */
  transform?: Mat4Like;
}

export interface SectionLike extends Omit<c.Section, 'planes'> {
  planes?: readonly Like<c.Plane>[];
}

export interface SnapOptions extends Omit<c.SnapOptions, 'kinds'> {
  /** All by default. */
  kinds?: readonly Exclude<c.SnapKind, 'none'>[];
}

/** @internal */
export const PICKER_OPTIONS: Kinds<PickerOptions> = {
  maxMemory: 'number',
  maxTier: 'string',
  wasm: 'string or object',
};

const PLACE_OPTIONS: Kinds<PlaceOptions> = { scene: 'number or string', transform: 'object' };

/** A scene of placed models, and everything that can be asked about it. It needs no canvas. */
export class Picker {
  readonly cameras: Cameras;
  /** @internal */
  readonly instance: Instance;
  /** @internal */
  readonly scene: Address;
  /** @internal */
  readonly handle: Address;
  /** @internal */
  onEdit?: () => void;

  readonly #host: Host;
  readonly #models = new Map<number, Model>();
  readonly #loads = new Set<AbortController>();

  /** @internal */
  constructor(instance: Instance, host: Host, { maxTier }: PickerOptions) {
    this.instance = instance;
    this.#host = host;
    this.scene = c.sceneCreate(instance, null);
    this.handle = c.pickerCreate(instance, this.scene, { maxTier });
    instance.models = this.#models;
    this.cameras = new Cameras(instance);
  }

  /** Loads a .gltf or .glb and places it, once every image that bears on a pick is ready. */
  async load(source: Source, options: LoadOptions & PlaceOptions = {}): Promise<Model> {
    checkOptions(options, 'options', { ...LOAD_OPTIONS, ...PLACE_OPTIONS });
    const { instance } = this;
    const controller = new AbortController();
    const job = startJob(instance, this.#host, options, controller);
    this.#loads.add(controller);
    let asset: Asset | undefined;
    try {
      const handle = await loadStages(job, await open(job, source), (error) =>
        controller.abort(error),
      );
      asset = { handle, warnings: job.warnings };
      for (let warning; (warning = c.modelWarning(instance, handle, job.warnings.length));)
        job.warnings.push({ where: warning.where ?? '', message: warning.message ?? '' });
      asset.images = await this.#host.decodeTextures?.(job, handle);
      job.signal.throwIfAborted();
      return this.#place(asset, options);
    } finally {
      this.#loads.delete(controller);
      if (asset) this.#letGo(asset, true);
    }
  }

  /** Makes a model of the caller's arrays, and places it. */
  create(arrays: ModelArrays, options: PlaceOptions = {}): Model {
    checkOptions(options, 'options', PLACE_OPTIONS);
    const asset = { handle: createModel(this.instance, arrays), warnings: [] };
    try {
      return this.#place(asset, options);
    } finally {
      this.#letGo(asset, true);
    }
  }

  /** Places a model once more, with its own pose and the same data. */
  place(model: Model, options: PlaceOptions = {}): Model {
    checkOptions(options, 'options', PLACE_OPTIONS);
    if (this.#models.get(model.placement) !== model) refuse('the model is not in this picker');
    if ('geometry' in model) refuse('a Geometry is placed by its own `place`');
    return this.#place(model.asset, options);
  }

  remove(model: Model): void {
    if (this.#models.get(model.placement) !== model) return;
    c.sceneRemove(this.instance, this.scene, model.placement);
    this.#models.delete(model.placement);
    this.#letGo(model.asset, false);
    this.onEdit?.();
  }

  get models(): Model[] {
    return [...this.#models.values()];
  }

  /** The model that a hit or a selection is in. */
  model(placement: number): Model {
    return this.#models.get(placement) ?? refuse(`there is no placement ${placement}`);
  }

  /** Reads every model's properties, to search and group by. `dispose` it when you are done. */
  async createCatalog(): Promise<Catalog> {
    return new (await import('./catalog.js')).Catalog(this.instance, this.scene);
  }

  /** Every node with a mesh, or each of its instances. */
  get objects(): c.Object[] {
    return c.sceneObjects(this.instance, this.scene);
  }

  /** Grows with every edit. While it stands still, so does every answer. */
  get revision(): number {
    return c.sceneRevision(this.instance, this.scene);
  }

  /** Up to six planes that cut the picture and the pick alike. */
  get section(): c.Section | null {
    const section = c.sceneGetSection(this.instance, this.scene);
    return section.planes?.length ? section : null;
  }

  set section(section: SectionLike | null) {
    c.sceneSetSection(this.instance, this.scene, section as c.Section | null);
    this.onEdit?.();
  }

  /** Every material is taken as double-sided, for exports that are wound both ways. */
  get doubleSided(): boolean {
    return c.sceneGetDoubleSided(this.instance, this.scene);
  }

  set doubleSided(doubleSided: boolean) {
    c.sceneSetDoubleSided(this.instance, this.scene, doubleSided);
    this.onEdit?.();
  }

  /** Of all that is drawn, in world space; null when that is nothing. */
  bounds(): c.Box | null {
    return orEmpty(c.sceneBounds(this.instance, this.scene, -1, null));
  }

  /** The standard view of the whole scene. */
  frame(options?: c.CameraOptions): c.Camera {
    return c.sceneFrame(this.instance, this.scene, options);
  }

  /** What the picture shows at a pixel. */
  pick(camera: c.Camera, pixel: Vec2Like, options?: c.PickOptions): Hit | null {
    return c.pick(this.instance, this.handle, camera, pixel, options) as Hit | null;
  }

  /** A world-space ray has no pixels, so it hits triangles only. */
  pickRay(ray: Like<c.Ray>, options?: c.PickOptions): Hit | null {
    return c.pickRay(this.instance, this.handle, ray, options) as Hit | null;
  }

  /** Every surface under a pixel, nearest first. */
  drill(camera: c.Camera, pixel: Vec2Like, options?: c.PickOptions): Hit[] {
    return this.#ask(c.drill, camera, pixel, options).items as Hit[];
  }

  drillRay(ray: Like<c.Ray>, options?: c.PickOptions): Hit[] {
    return this.#ask(c.drillRay, ray, options).items as Hit[];
  }

  selectRect(
    camera: c.Camera,
    corner: Vec2Like,
    opposite: Vec2Like,
    options?: c.RegionOptions,
  ): c.Selected[] {
    return this.#ask(c.selectRect, camera, corner, opposite, options).items as c.Selected[];
  }

  selectLasso(
    camera: c.Camera,
    points: readonly Vec2Like[],
    options?: c.RegionOptions,
  ): c.Selected[] {
    return this.#ask(c.selectLasso, camera, points, options).items as c.Selected[];
  }

  /** The nearest visible vertex in reach, else edge midpoint, else point on an edge or surface. */
  snap(camera: c.Camera, pixel: Vec2Like, options: SnapOptions = {}): c.Snapped | null {
    given(options, 'options');
    const kinds = flags('kinds', c.gp_snap_kind, options?.kinds);
    const snapped = this.#ask(c.snap, camera, pixel, { ...options, kinds });
    return snapped.kind === 'none' ? null : snapped;
  }

  /** The triangles that share the hit's feature id, or else meet it within an angle. */
  face(hit: HitData, options?: c.FaceOptions): c.Face {
    return this.#ask(c.faceFind, hit as Hit, options);
  }

  /** All that is connected to the hit's triangle. */
  piece(hit: HitData): c.Face {
    return this.#ask(c.pieceFind, hit as Hit);
  }

  distance(from: Vec3Like, to: Vec3Like): number {
    return c.measureDistance(this.instance, from, to);
  }

  /** At `corner`, in radians. */
  angle(from: Vec3Like, corner: Vec3Like, to: Vec3Like): number {
    return c.measureAngle(this.instance, from, corner, to);
  }

  /** The hit's spot on its surface, as text to keep: `locate` finds it in any pose, in any release. */
  anchor(hit: HitData): string {
    const anchor = this.#ask(c.anchorFromHit, hit as Hit);
    const text = collect(this.instance, Uint8Array, c.ANCHOR_TEXT_SIZE, (to) =>
      c.anchorToText(this.instance, anchor, to),
    );
    return String.fromCharCode(...text.subarray(0, text.indexOf(0)));
  }

  /** Where an anchor is now, and with a camera its pixel and whether it is hidden. */
  locate(model: Model, anchor: string, camera?: c.Camera, options?: c.PickOptions): c.AnchorState {
    return this.#ask(
      c.anchorLocate,
      model.placement,
      c.anchorFromText(this.instance, anchor),
      camera,
      options,
    );
  }

  /** The pick at the centre of every pixel. */
  map<K extends keyof MapLayers>(
    camera: c.Camera,
    layers: readonly K[],
    options?: MapOptions,
  ): Pick<MapLayers, K> {
    return map(this.instance, this.handle, camera, layers, options);
  }

  /** Never needed for a right answer: builds now what picks would otherwise build as they come. */
  prepare(tier: c.Tier = 'default'): void {
    this.#ask(c.pickerPrepare, tier);
  }

  /** In bytes: what the picker's trees take, and the whole wasm memory. */
  get memory(): { trees: number; total: number } {
    return { trees: this.#ask(c.pickerGetStats).memory, total: this.instance.bytes.length };
  }

  /** Cancels its loads and gives back all its memory. Any later call throws. */
  dispose(): void {
    for (const load of this.#loads)
      load.abort(new GlpickError('cancelled', 'the picker was disposed'));
    this.instance.close();
    const { models } = this;
    this.#models.clear();
    for (const { asset } of models) this.#letGo(asset, false);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal For a model that has just been placed. */
  adopt<M extends Model>(model: M): M {
    this.#models.set(model.placement, model);
    this.onEdit?.();
    return model;
  }

  #place(asset: Asset, { scene, transform }: PlaceOptions): Model {
    const index =
      scene === undefined ? scene : resolve(this.instance, asset.handle, 'scene', scene);
    const placement = c.sceneAdd(this.instance, this.scene, asset.handle, {
      scene: index,
      transform,
    });
    return this.adopt(new Model(this, placement, asset, index));
  }

  /** `held` says that there is a reference to release, beside those of placements. */
  #letGo(asset: Asset, held: boolean): void {
    if (held && !this.instance.closed) c.modelRelease(this.instance, asset.handle);
    this.instance.names.clear();
    if (asset.images && !this.models.some((model) => model.asset === asset))
      asset.images.forEach(closeTexels);
  }

  #ask<A extends unknown[], R>(
    call: (instance: Instance, picker: Address, ...inputs: A) => R,
    ...inputs: A
  ): R {
    return call(this.instance, this.handle, ...inputs);
  }
}
