/// <reference lib="esnext.disposable" preserve="true" />
import { given, wrong } from './core/checks.js';
import { collect, flags, getIndex } from './core/codec.js';
import { toColor, type ColorLike } from './core/color.js';
import { refuse } from './core/error.js';
import type { Instance } from './core/instance.js';
import { parseJson, toJson } from './core/json.js';
import type { Address, Mat4Like, Numbers, Vec3 } from './core/values.js';
import type { Feature, FeatureQuery, Item, PropertyValues } from './features.js';
import * as c from './generated/api.js';
import type { HitData } from './hits.js';
import type { Texels } from './load/host.js';
import type { Warning } from './load/job.js';
import {
  fromNative,
  toNative,
  withoutAddresses,
  type Override,
  type OverrideChange,
} from './override.js';
import type { Picker } from './picker.js';

/** An index in the file, or a name that only one thing of its kind has. */
export type Ref = number | string;

/** Some of a model: all of it when empty; or what uses one material; or a node with its subtree,
 * which an instance, a primitive or `withoutSubtree` narrows. */
export interface Target {
  material?: Ref | null;
  node?: Ref | null;
  instance?: number | null;
  primitive?: number | null;
  withoutSubtree?: boolean;
}

const TARGET_KEYS = [
  'node',
  'instance',
  'primitive',
  'material',
  'withoutSubtree',
  'placement',
  'elements',
  'featureSet',
];

export interface Clip {
  name: string | null;
  /** The times of its first and last keys, in seconds. */
  start: number;
  end: number;
}

/** What `Model.get` returns for each kind. */
export interface Contents {
  scene: c.FileScene;
  node: c.Node;
  mesh: c.Mesh;
  material: c.Material;
  texture: c.Texture;
  image: c.Image;
  sampler: c.Sampler;
  skin: c.Skin;
  camera: c.FileCamera;
  light: c.Light;
  animation: c.Animation;
}

const READERS: {
  [K in keyof Contents]: (instance: Instance, model: Address, index: number) => Contents[K] | null;
} = {
  scene: c.modelScene,
  node: c.modelNode,
  mesh: c.modelMesh,
  material: c.modelMaterial,
  texture: c.modelTexture,
  image: c.modelImage,
  sampler: c.modelSampler,
  skin: c.modelSkin,
  camera: c.modelCamera,
  light: c.modelLight,
  animation: c.modelAnimation,
};

/** @internal What the placements of one file share. */
export interface Asset {
  handle: Address;
  warnings: Warning[];
  images?: Map<number, Texels>;
}

/** @internal */
export function resolve(instance: Instance, model: Address, kind: c.Kind, ref: Ref): number {
  if (typeof ref !== 'string') return ref;
  const found = c.modelFind(instance, model, kind, ref);
  if (found.length === 1) return found[0];
  return refuse(
    found.length
      ? `"${ref}" names more than one ${kind}: ${found.join(', ')}`
      : `no ${kind} is named "${ref}"`,
  );
}

/** A model placed in a picker's scene, with a pose of its own. An edit takes effect at the next
 * query or frame. Where a node may be null, that means the model as a whole. */
export class Model {
  /** The number that hits and selections know it by. */
  readonly placement: number;
  /** The file's scene that was placed; null when it has none, and every root node is shown. */
  readonly scene: number | null;
  /** What was repaired or left out. */
  readonly warnings: readonly Warning[];
  /** @internal */
  readonly asset: Asset;
  readonly #picker: Picker;
  readonly #instance: Instance;

  /** @internal */
  constructor(picker: Picker, placement: number, asset: Asset, scene?: number) {
    this.#picker = picker;
    this.#instance = picker.instance;
    this.placement = placement;
    this.asset = asset;
    this.scene = scene ?? c.modelDefaultScene(this.#instance, asset.handle);
    this.warnings = asset.warnings;
  }

  /** @internal */
  get handle(): Address {
    return this.#ask(c.sceneModel) || refuse('the model was removed');
  }

  /** A number of the caller's, which its hits carry. It starts at 0. */
  get userId(): number {
    return this.#ask(c.sceneGetUserId);
  }

  set userId(id: number) {
    this.#edit(c.sceneSetUserId, id);
  }

  /** A bit for each layer that it is in, for a query's `layers`. It starts at 1. */
  get layers(): number {
    return this.#ask(c.sceneGetLayers) >>> 0;
  }

  set layers(layers: number) {
    this.#edit(c.sceneSetLayers, layers);
  }

  count(kind: c.Kind): number {
    return c.modelCount(this.#instance, this.handle, kind);
  }

  name(kind: c.Kind, index: number): string | null {
    return c.modelName(this.#instance, this.handle, kind, index);
  }

  names(kind: c.Kind): (string | null)[] {
    return Array.from({ length: this.count(kind) }, (_, index) => this.name(kind, index));
  }

  /** The indices of the things of a kind that have exactly this name. */
  find(kind: c.Kind, name: string): number[] {
    return c.modelFind(this.#instance, this.handle, kind, name);
  }

  /** One of the file's objects, validated and with its defaults filled in. */
  get<K extends keyof Contents>(kind: K, ref: Ref): Contents[K] {
    return (
      READERS[kind](this.#instance, this.handle, this.#index(kind, ref)) ??
      refuse(`there is no ${kind} ${ref}`)
    );
  }

  /** The file's value at a JSON pointer, such as `/nodes/3/extras`; undefined when there is none.
   * An integer past 2^53 comes as a bigint. */
  json(pointer: string): unknown {
    const text = c.modelJson(this.#instance, this.handle, pointer);
    return text ? parseJson(text) : undefined;
  }

  /** An accessor's values: integers as they are, unless they are normalized. */
  readAccessor(index: number): Float32Array | Uint32Array {
    const instance = this.#instance;
    const at =
      c.modelAccessor(instance, this.handle, index) || refuse(`there is no accessor ${index}`);
    const { count, width, component, normalized } = c.gp_accessor.read(instance, at);
    return component.startsWith('u') && !normalized
      ? collect(instance, Uint32Array, count * width, (to) =>
          c.accessorReadUints(instance, at, 0, count, to),
        )
      : collect(instance, Float32Array, count * width, (to) =>
          c.accessorReadFloats(instance, at, 0, count, to),
        );
  }

  /** The vertices of a hit's triangle, line or point, in the order of its `barycentric`. */
  elementVertices({
    mesh,
    primitive,
    element,
  }: Pick<c.Hit, 'mesh' | 'primitive' | 'element'>): number[] {
    let count = 0;
    const vertices = collect(this.#instance, Uint32Array, 3, (to) => {
      count = c.modelElementVertices(this.#instance, this.handle, mesh, primitive, element, to);
    });
    return [...vertices].slice(0, count);
  }

  /** The nodes from the root down to `node`, itself included. */
  path(node: Ref): number[] {
    return c.modelNodePath(this.#instance, this.handle, this.#index('node', node));
  }

  /** Whether a node belongs to the file's scene that was placed. */
  hasNode(node: Ref): boolean {
    return this.#ask(c.sceneHasNode, this.#index('node', node));
  }

  get clips(): Clip[] {
    const instance = this.#instance;
    return this.names('animation').map((name, index) => {
      // Not through `get`, because a clip may have tens of thousands of channels.
      const at = instance.exports.gp_model_animation(this.handle, index);
      const time = (offset: number): number => instance.data.getFloat64(at + offset, true);
      return { name, start: time(c.AnimationAt.start), end: time(c.AnimationAt.end) };
    });
  }

  /** The names of KHR_materials_variants. */
  get variants(): (string | null)[] {
    return this.names('variant');
  }

  /** Null means the rest pose. Time is clamped to the keys. */
  setAnimation(clip: Ref | null, time = 0): void {
    this.#edit(c.sceneSetAnimation, this.#optional('animation', clip), time);
  }

  getAnimation(): { clip: number | null; time: number } {
    const [clip, time] = this.#ask(c.sceneGetAnimation);
    return { clip, time };
  }

  /** Null means the default materials. */
  setVariant(variant: Ref | null): void {
    this.#edit(c.sceneSetVariant, this.#optional('variant', variant));
  }

  getVariant(): number | null {
    return this.#ask(c.sceneGetVariant);
  }

  /** The file's material of each of a mesh's primitives, under the variant. */
  materialsOf(mesh: Ref): (number | null)[] {
    const variant = this.getVariant();
    return this.get('mesh', mesh).primitives.map(({ material, variantMaterials }) => {
      if (variant === null || !variantMaterials) return material;
      return getIndex(this.#instance, variantMaterials + 4 * variant) ?? material;
    });
  }

  /** It stays in force over a clip until it is reset. */
  setTransform(node: Ref | null, matrix: Mat4Like, space: c.Space = 'local'): void {
    this.#edit(c.sceneSetTransform, this.#optional('node', node), space, matrix);
  }

  /** Sixteen numbers for each of `nodes`; null means the nodes from 0 on. */
  setTransforms(nodes: Numbers | null, matrices: Numbers, space: c.Space = 'local'): void {
    if (nodes && 16 * nodes.length !== matrices.length)
      refuse(`${nodes.length} nodes need ${16 * nodes.length} numbers, not ${matrices.length}`);
    this.#edit(c.sceneSetTransforms, nodes, space, matrices);
  }

  getTransform(node: Ref | null, space: c.Space = 'local'): number[] {
    return this.#ask(c.sceneGetTransform, this.#optional('node', node), space) as number[];
  }

  /** One for each morph target of the node's mesh. */
  setWeights(node: Ref, weights: Numbers): void {
    this.#edit(c.sceneSetWeights, this.#index('node', node), weights);
  }

  getWeights(node: Ref): number[] {
    const { mesh } = this.get('node', node);
    const count = mesh === null ? 0 : this.get('mesh', mesh).weights.length;
    const read = (to: Address): void =>
      this.#ask(c.sceneGetWeights, this.#index('node', node), to, count);
    return [...collect(this.#instance, Float64Array, count, read)];
  }

  /** A false flag holds for the node's whole subtree. */
  setFlag(node: Ref | null, flag: c.NodeFlag, value: boolean): void {
    this.#edit(c.sceneSetFlag, this.#optional('node', node), flag, value);
  }

  /** The node's own flag, or in world space with its ancestors'. */
  getFlag(node: Ref | null, flag: c.NodeFlag, space: c.Space = 'local'): boolean {
    return this.#ask(c.sceneGetFlag, this.#optional('node', node), space, flag);
  }

  /** Hands a node, or every node, back to the file and its clip. */
  reset(node: Ref | null = null, what: readonly c.Reset[] = ['all']): void {
    this.#edit(c.sceneReset, this.#optional('node', node), flags('what', c.gp_reset, what));
  }

  /** Changes the fields that it names, in the pick as in the picture; null clears them all. A
   * face, a piece or a feature takes only a `color`. */
  setOverride(target: Item, change: OverrideChange | null): void {
    if (target?.elements?.length && (change == null || Object.keys(change).join() === 'color'))
      this.setColor([target], change?.color ?? null);
    else this.changeOverride(target, withoutAddresses(change as OverrideChange));
  }

  /** The override set on exactly this target. */
  getOverride(target: Target): Override {
    return withoutAddresses(this.readOverride(target));
  }

  /** @internal */
  changeOverride(target: Item, change: OverrideChange | null): void {
    if (target?.elements?.length) refuse('an item with `elements` takes only a `color`');
    const override = change == null ? null : toNative(this.readOverride(target), change);
    c.sceneSetOverride(this.#instance, this.#picker.scene, this.target(target), override);
    this.#picker.onEdit?.();
  }

  /** @internal */
  readOverride(target: Target): Override {
    return fromNative(c.sceneGetOverride(this.#instance, this.#picker.scene, this.target(target)));
  }

  /** A hit's id in each set that has one there, with its row of the set's property table. */
  features(hit: HitData): Feature[] {
    return c.hitFeatures(this.#instance, this.#picker.scene, hit as c.Hit).map((feature) => ({
      ...feature,
      properties: this.row(feature.table, feature.id),
    }));
  }

  /** What the primitive's property attributes and property textures hold at a hit. */
  surfaceProperties(hit: HitData): PropertyValues | null {
    const text = c.hitSurfaceProperties(this.#instance, this.#picker.scene, hit as c.Hit);
    return text ? (parseJson(text) as PropertyValues) : null;
  }

  /** The label of each set of features that there is to choose from. */
  get featureSets(): (string | null)[] {
    return Array.from({ length: c.modelFeatureSetCount(this.#instance, this.handle) }, (_, set) =>
      c.modelFeatureSetLabel(this.#instance, this.handle, set),
    );
  }

  /** Those of EXT_structural_metadata. */
  get propertyTables(): c.PropertyTable[] {
    const tables: c.PropertyTable[] = [];
    for (let table; (table = c.modelPropertyTable(this.#instance, this.handle, tables.length));)
      tables.push(table);
    return tables;
  }

  /** Empty where the table has no such row. */
  row(table: number | null, id: number): PropertyValues {
    return parseJson(c.modelProperties(this.#instance, this.handle, table, id)) as PropertyValues;
  }

  /** What a hit's feature in one set is made of. */
  featureAt(hit: HitData, set = 0): Item[] {
    return toItems(c.featureFind(this.#instance, this.#picker.scene, hit as c.Hit, set));
  }

  /** What the features with some ids are made of. */
  findFeatures(query: FeatureQuery): Item[] {
    const options = { ...query, target: this.target(query?.target ?? {}) } as c.FeatureOptions;
    return toItems(c.featuresFind(this.#instance, this.#picker.scene, options));
  }

  /** Takes an object, or its JSON, with an object for each node's name; null removes them. Returns
   * how many nodes are named. */
  setProperties(byName: object | string | null): number {
    const json = typeof byName === 'string' || byName === null ? byName : toJson(byName);
    return this.#ask(c.sceneSetProperties, json, new TextEncoder().encode(json ?? '').length);
  }

  /** Those that a node was given, or else its nearest ancestor that has any. */
  getProperties(node: Ref): PropertyValues | null {
    const text = this.#ask(c.sceneProperties, this.#index('node', node));
    return text ? (parseJson(text) as PropertyValues) : null;
  }

  /** The `Name` or `name` that `setProperties` gave to this very node. */
  getLabel(node: Ref): string | null {
    return this.#ask(c.sceneNodeLabel, this.#index('node', node));
  }

  /** Replaces the base colour factor of features, faces, pieces or nodes; null gives it back. */
  setColor(items: readonly Item[], color: ColorLike | null): void {
    const highlights = asItems(items).map((item) => this.highlight(item));
    c.sceneSetColor(
      this.#instance,
      this.#picker.scene,
      highlights,
      toColor<Vec3>(color, 'color', 3),
    );
    this.#picker.onEdit?.();
  }

  /** Multiplies their alpha; 1 gives it back. */
  setOpacity(items: readonly Item[], opacity: number): void {
    const highlights = asItems(items).map((item) => this.highlight(item));
    c.sceneSetOpacity(this.#instance, this.#picker.scene, highlights, opacity);
    this.#picker.onEdit?.();
  }

  /** Hides, ghosts or shows them, and `inherit` undoes that. A viewer has its own `hide`. */
  setVisibility(items: readonly Item[], presence: c.Presence): void {
    const highlights = asItems(items).map((item) => this.highlight(item));
    c.sceneSetVisibility(this.#instance, this.#picker.scene, highlights, presence);
    this.#picker.onEdit?.();
  }

  /** @internal */
  highlight(item: Item): c.Highlight & { target: c.Target } {
    const target = this.target(item);
    return { target, elements: item.elements, featureSet: item.featureSet ?? undefined };
  }

  clearOverrides(): void {
    this.#edit(c.sceneClearOverrides);
  }

  /** In world space, in the current pose; null when nothing of the subtree is drawn. */
  bounds(node: Ref | null = null): c.Box | null {
    return orEmpty(this.#ask(c.sceneBounds, this.#optional('node', node)));
  }

  /** One of the file's cameras, in the current pose. */
  camera(camera: Ref, width: number, height: number): c.Camera {
    return this.#ask(c.sceneCamera, this.#index('camera', camera), width, height);
  }

  /** Takes it out of the scene, and frees its data unless another placement shares that. */
  remove(): void {
    this.#picker.remove(this);
  }

  [Symbol.dispose](): void {
    this.remove();
  }

  /** @internal */
  target(target: Item): c.Target {
    // A target with none of its members means the whole model, so no slip may pass for one.
    if (Object.prototype.toString.call(target) !== '[object Object]')
      wrong('target', 'a plain object, such as { node: 0 }', target);
    const isResult = 'placement' in target && ('mesh' in target || 'element' in target);
    if (!isResult) given(target, 'target', TARGET_KEYS);
    const { placement = this.placement, node, instance, primitive, withoutSubtree } = target;
    // As a hit has it for a primitive with no material. The selection has a null `node` too.
    const material = target.material === null && !('node' in target) ? -1 : target.material;
    const keys = Object.keys(target).filter((key) => key !== 'placement');
    const isSelected = 'placement' in target && 'elements' in target;
    if (keys.length && node == null && material == null && !isSelected)
      refuse(`a target with \`${keys[0]}\` needs a node or a material; {} is the whole model`);
    if (!isResult && node != null && material != null)
      refuse('a target names a `material` or a `node`, not both');
    // Its numbers would mean other parts here.
    const isForeign = (model: Model): boolean =>
      model.placement === placement && model.asset !== this.asset;
    if (placement !== this.placement && this.#picker.models.some(isForeign))
      refuse(`the target is in another model: ask \`picker.model(${placement})\``);
    return {
      placement: this.placement,
      // A hit has both, and then means its node.
      material: node == null ? (this.#optional('material', material) ?? undefined) : undefined,
      node: this.#optional('node', node) ?? undefined,
      instance: instance ?? undefined,
      primitive: primitive ?? undefined,
      withoutSubtree,
    };
  }

  #index(kind: c.Kind, ref: Ref): number {
    return typeof ref === 'string' ? resolve(this.#instance, this.handle, kind, ref) : ref;
  }

  #optional(kind: c.Kind, ref?: Ref | null): number | null {
    return ref == null ? null : this.#index(kind, ref);
  }

  #ask<A extends unknown[], R>(call: PlacementCall<A, R>, ...inputs: A): R {
    return call(this.#instance, this.#picker.scene, this.placement, ...inputs);
  }

  #edit<A extends unknown[]>(call: PlacementCall<A, void>, ...inputs: A): void {
    this.#ask(call, ...inputs);
    this.#picker.onEdit?.();
  }
}

/** @internal */
export const toItems = ({ items }: c.Highlights): Item[] =>
  items.map(({ target, ...rest }) => ({ ...target, ...rest }));

type PlacementCall<A extends unknown[], R> = (
  instance: Instance,
  scene: Address,
  placement: number,
  ...inputs: A
) => R;

/** @internal */
export const orEmpty = (box: c.Box): c.Box | null => (box.min[0] > box.max[0] ? null : box);

/** @internal */
export const asItems = (items: readonly Item[]): Item[] =>
  Array.isArray(items)
    ? (items as Item[])
    : wrong('items', 'an array, such as [{ node: 0 }]', items);
