import { given, wrong } from '../core/checks.js';
import { f64, getIndex, getVec2, u32, vec3 } from '../core/codec.js';
import { GlpickError } from '../core/error.js';
import type { Vec2, Vec3, Vec3Like } from '../core/values.js';
import * as c from '../generated/api.js';
import * as v from '../generated/view.js';
import { ViewStateAt } from '../generated/view.js';
import { orMiss, type Hit } from '../hits.js';
import { orEmpty, resolve, type Model, type Ref } from '../model.js';
import type { Picker } from '../picker.js';
import { ViewerBase } from './base.js';
import type { SectionPlace, SectionPlane, ViewerEventMap } from './events.js';
import { toHighlight, toHighlights, type Item } from './highlight.js';
import { toClient, toPixel } from './input.js';
import { pressKey } from './keys.js';
import type { GpuPickOptions, Renderer } from './renderer.js';
import type { TextureOptions, TextureSource } from './retexture.js';
import type { Stage } from './stage.js';
import { dot, toVec3 } from './vectors.js';
import type { Selected } from './view.js';
import type { Viewpoint } from './viewpoint.js';

const TOUCH_HELP =
  'Tap, one finger\tSelect; orbit\nLong press\tAdd to the selection\nTwo fingers\tPan and zoom\n';

type Listener<K extends keyof ViewerEventMap> = (
  this: GlpickViewer,
  event: ViewerEventMap[K],
) => unknown;

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- it only types inherited methods */
export interface GlpickViewer {
  addEventListener<K extends keyof ViewerEventMap>(
    type: K,
    listener: Listener<K>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget['addEventListener']>): void;
  removeEventListener<K extends keyof ViewerEventMap>(
    type: K,
    listener: Listener<K>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...parameters: Parameters<EventTarget['removeEventListener']>): void;
}

/** `<glpick-viewer>`. Properties may be set at any time; methods need `ready`. */
export class GlpickViewer extends ViewerBase {
  /** The scene, and every query. Its pixels are those of `camera`: see `toPixel`. */
  get picker(): Picker {
    return this.stage.picker;
  }

  get renderer(): Renderer {
    return this.stage.renderer;
  }

  /** What is under the pointer. */
  get hovered(): Hit | null {
    return this.#hit(ViewStateAt.hover);
  }

  get selection(): Selected[] {
    return this.stageIfReady?.selection ?? [];
  }

  set selection(items: readonly Item[] | null) {
    this.whenSettled('selection', () => this.select(items ?? []));
  }

  /** The click that made the selection, with the position and material that its spot has now. */
  get selectedHit(): Hit | null {
    return this.#hit(ViewStateAt.click);
  }

  /** Of exactly what is selected, in the current pose. */
  get selectionBounds(): c.Box | null {
    return this.stageIfReady ? orEmpty(this.stage.call(v.viewSelectionBounds)) : null;
  }

  /** The file's camera that is followed. */
  get followedCamera(): { placement: number; camera: number } | null {
    const [placement, camera] = [ViewStateAt.cameraPlacement, ViewStateAt.fileCamera].map((at) =>
      this.stageIfReady?.read({ size: 4, read: getIndex }, at),
    );
    return placement == null || camera == null ? null : { placement, camera };
  }

  /** In the canvas's own pixels. One that is set is resized to them. */
  get camera(): c.Camera | null {
    return this.stageIfReady?.camera ?? null;
  }

  /** Null means the standard view. */
  set camera(camera: c.Camera | null) {
    this.whenSettled('camera', (stage) =>
      camera ? stage.call(v.viewSetCamera, camera) : this.home(),
    );
  }

  /** The point that the camera looks at. */
  get target(): Vec3 | null {
    return this.stageIfReady?.read(vec3, ViewStateAt.target) ?? null;
  }

  get section(): SectionPlane | null {
    const normal = this.stageIfReady?.read(vec3, ViewStateAt.sectionNormal);
    return normal?.some(Boolean)
      ? { normal, position: this.stage.read(f64, ViewStateAt.sectionPosition) }
      : null;
  }

  set section(place: SectionPlace | null) {
    given(place, 'section', ['normal', 'position', 'point']);
    this.whenSettled('section', (stage) => {
      if (!place) return stage.call(v.viewSetSection, [0, 0, 0], 0);
      const { normal, position, point } = place;
      if (!point) return stage.call(v.viewSetSection, normal, position ?? 0);
      const offset = -dot(toVec3(normal, 'normal'), toVec3(point, 'point'));
      const { picker } = stage;
      picker.section = { ...picker.section, planes: [{ normal, offset }], cap: !this.noCaps };
    });
  }

  /** The one that is being made, or was just made. Its points follow the pose. */
  get measurement(): v.Measurement | null {
    const measurement = this.stageIfReady?.measurement;
    return measurement?.count ? measurement : null;
  }

  /** All of them, from the oldest. */
  get measurements(): v.Measurement[] {
    return this.stageIfReady?.measurements ?? [];
  }

  /** Whether `showAll` has anything to undo. */
  get hasHidden(): boolean {
    return !!this.stageIfReady?.read(u32, ViewStateAt.presenceCount);
  }

  /** The mouse, touch and keyboard controls, for a help screen. */
  get help(): [input: string, effect: string][] {
    const lines = (TOUCH_HELP + v.viewHelp(this.picker.instance)).trim().split('\n');
    return lines.map((line) => line.split('\t') as [string, string]);
  }

  /** From client coordinates, as in a mouse event, to the camera's pixels. */
  toPixel(clientX: number, clientY: number): Vec2 {
    return toPixel(this.stage.canvas, clientX, clientY);
  }

  /** The client coordinates of a point; null when it is behind the eye. */
  project(point: Vec3Like): Vec2 | null {
    const { canvas, camera, picker } = this.stage;
    const pixel = picker.cameras.project(camera, point);
    return pixel && toClient(canvas, pixel);
  }

  /** What is at client coordinates, by the CPU's ray, or with a `pass` by the GPU's id buffer. */
  pick(clientX: number, clientY: number, options?: GpuPickOptions): Hit | null {
    const { stage } = this;
    const source = options?.pass ? stage.renderer : stage.picker;
    return source.pick(stage.camera, this.toPixel(clientX, clientY), stage.pickOptions(options));
  }

  select(items: readonly Item[], mode: v.SelectMode = 'replace'): void {
    this.#do(v.viewSelect, toHighlights(this.picker, items, this.model), mode);
  }

  /** Highlights one item or several as if they were hovered, as for a row of a list. Null ends that. */
  pointOut(items: Item | readonly Item[] | null): void {
    this.#do(v.viewPointOutItems, toHighlights(this.picker, [items ?? []].flat(), this.model));
  }

  /** These act on the selection when they are given nothing. */
  hide(items?: readonly Item[]): void {
    this.#setPresence(items, 'hidden', false);
  }

  /** Brings back what is hidden, ghosted or left out by an isolation. */
  unhide(items?: readonly Item[]): void {
    this.#setPresence(items, 'shown', false);
  }

  /** Draws it faintly, and lets the ray through. */
  ghost(items?: readonly Item[]): void {
    this.#setPresence(items, 'ghost', false);
  }

  /** Hides, or ghosts, everything else. */
  isolate(items?: readonly Item[], others: 'hidden' | 'ghost' = 'hidden'): void {
    if (others !== 'hidden' && others !== 'ghost') wrong('others', '"hidden" or "ghost"', others);
    this.#setPresence(items, others, true);
  }

  showAll(): void {
    this.#do(v.viewShowAll);
  }

  /** What all the parts of one item or of several are, overrides counted; null when there are none. */
  presenceOf(items: Item | readonly Item[]): c.Presence | 'mixed' | null {
    return this.stage.presenceOf(toHighlights(this.picker, [items].flat(), this.model));
  }

  /** Gives a material, or any other item, a new texture as part of its override. Null brings back the
   * file's. Of several calls for one item, the last holds. */
  async setTexture(
    item: Item,
    source: TextureSource | null,
    options: TextureOptions = {},
  ): Promise<void> {
    const { picker } = this;
    const model = picker.model(toHighlight(picker, item, this.model).target.placement ?? 0);
    return (await import('./retexture.js')).retexture(picker, model, item, source, options);
  }

  /** Takes a key that was pressed elsewhere in the page, if `keys` has a use for it. */
  press(event: KeyboardEvent): boolean {
    const stage = this.stageIfReady;
    if (!stage || !pressKey(stage, event, this.keys)) return false;
    event.preventDefault();
    stage.afterInput();
    return true;
  }

  /** The camera, sections, poses, measurements and what is hidden and selected, as JSON to keep. */
  async saveViewpoint(): Promise<Viewpoint> {
    return (await import('./viewpoint.js')).save(this, await this.settled());
  }

  /** It waits for a load in progress. One that does not fit the models changes nothing. */
  async restoreViewpoint(viewpoint: Viewpoint | string): Promise<void> {
    await (await import('./viewpoint.js')).restore(this, await this.settled(), viewpoint);
  }

  /** The standard view of the whole scene. */
  home(): void {
    this.#do(v.viewHome);
  }

  /** Keeps the direction, and fits the selection, or everything when there is none. */
  frame(what: 'selection' | 'all' = 'selection'): void {
    if (what !== 'selection' && what !== 'all') wrong('what', '"selection" or "all"', what);
    this.#do(v.viewFrame, what === 'all');
  }

  lookAt(eye: Vec3Like, target: Vec3Like): void {
    this.#do(v.viewLookAt, eye, target);
  }

  /** `fov` is vertical, in radians; what is left out stays. */
  setLens(lens: { fov?: number; orthographic?: boolean }): void {
    given(lens, 'lens', ['fov', 'orthographic']);
    const { fov = 0, orthographic = this.stage.camera.orthographic } = { ...lens };
    this.#do(v.viewSetLens, fov, orthographic);
  }

  /** Follows one of a file's cameras through its clip, until something else moves the view. */
  followCamera(camera: Ref, model: Model | null = this.model): void {
    const { placement, handle } = model ?? this.picker.model(0);
    this.#do(
      v.viewFollowCamera,
      placement,
      resolve(this.picker.instance, handle, 'camera', camera),
    );
  }

  /** Removes one of `measurements`, or all. */
  clearMeasurement(index?: number): void {
    if (index === undefined) this.#do(v.viewClearMeasurement);
    else this.#do(v.viewRemoveMeasurement, index);
  }

  /** The picture as it is now, with its highlights and without the page's labels. */
  snapshot(type = 'image/png', quality?: number): Promise<Blob> {
    return new Promise((resolve, reject) => {
      const { stage } = this;
      const fail = (): void => reject(new GlpickError('device', 'there is no picture to take'));
      if (!stage.update(undefined, true)) return fail();
      stage.canvas.toBlob((blob) => (blob ? resolve(blob) : fail()), type, quality);
    });
  }

  /** @internal */
  protected notify(event: v.ViewEvent | 'draw'): void {
    if (event === 'hover') this.emit(event, { hit: this.hovered });
    else if (event === 'click') this.emit('pick', { hit: this.#frontOfClick() });
    else if (event === 'select')
      this.emit(event, { selection: this.selection, hit: this.selectedHit });
    else if (event === 'measure') this.emit(event, this.stage.measurement);
    else if (event === 'draw') this.emit(event, null);
    else if (event !== 'none') this.emit(`${event}change`, null);
  }

  #frontOfClick(): Hit | null {
    const { stage } = this;
    if (!stage.read(u32, ViewStateAt.depth)) return this.selectedHit;
    const pixel = stage.read({ size: 16, read: getVec2 }, ViewStateAt.clickPixel);
    return stage.picker.pick(stage.camera, pixel, stage.pickOptions({ purpose: 'select' }));
  }

  #hit(offset: number): Hit | null {
    return this.stageIfReady ? orMiss(this.stage.read(c.gp_hit, offset)) : null;
  }

  #setPresence(items: readonly Item[] | undefined, presence: c.Presence, others: boolean): void {
    const named = items == null ? null : toHighlights(this.picker, items, this.model);
    this.#do(v.viewSetVisibility, named, presence, others);
  }

  #do<A extends unknown[]>(...parameters: Parameters<typeof Stage.prototype.call<A, void>>): void {
    this.stage.call(...parameters);
    this.stage.wake();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'glpick-viewer': GlpickViewer;
  }
}
