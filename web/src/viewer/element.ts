import { f64, u32, vec3 } from '../core/codec.js';
import { GlpickError } from '../core/error.js';
import type { Vec2, Vec3 } from '../core/values.js';
import * as c from '../generated/api.js';
import * as v from '../generated/view.js';
import { ViewStateAt } from '../generated/view.js';
import { orMiss, type Hit } from '../hits.js';
import { resolve, type Model, type Ref } from '../model.js';
import type { Picker } from '../picker.js';
import { ViewerBase } from './base.js';
import type { SectionPlane, ViewerEventMap } from './events.js';
import { toHighlight, type Item } from './highlight.js';
import { toClient, toPixel } from './input.js';
import type { GpuPickOptions, Renderer } from './renderer.js';
import type { Stage } from './stage.js';
import type { Selected } from './view.js';

const TOUCH_HELP = 'Tap, one finger\tSelect; orbit\nTwo fingers\tPan and zoom\n';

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
    return (this.stageIfReady?.read(vec3, ViewStateAt.target) as Vec3 | undefined) ?? null;
  }

  get section(): SectionPlane | null {
    const normal = this.stageIfReady?.read(vec3, ViewStateAt.sectionNormal) as Vec3 | undefined;
    return normal?.some(Boolean)
      ? { normal, position: this.stage.read(f64, ViewStateAt.sectionPosition) }
      : null;
  }

  set section(plane: SectionPlane | null) {
    this.whenSettled('section', (stage) =>
      stage.call(v.viewSetSection, plane?.normal ?? [0, 0, 0], plane?.position ?? 0),
    );
  }

  /** Its points follow the pose. */
  get measurement(): v.Measurement | null {
    const measurement = this.stageIfReady?.measurement;
    return measurement?.count ? measurement : null;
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
  project(point: Vec3): Vec2 | null {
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
    this.#do(
      v.viewSelect,
      items.map((item) => toHighlight(this.picker, item, this.model)),
      mode,
    );
  }

  /** Highlights something as if it were hovered, as for a row of a list. Null ends that. */
  pointOut(item: Item | null): void {
    this.#do(v.viewPointOut, item && toHighlight(this.picker, item, this.model).target);
  }

  /** These four act on the selection when they are given nothing. */
  hide(items?: readonly Item[]): void {
    this.#setPresence(items, 'hidden', false);
  }

  /** Draws it faintly, and lets the ray through. */
  ghost(items?: readonly Item[]): void {
    this.#setPresence(items, 'ghost', false);
  }

  /** Hides, or ghosts, everything else. */
  isolate(items?: readonly Item[], others: 'hidden' | 'ghost' = 'hidden'): void {
    this.#setPresence(items, others, true);
  }

  showAll(): void {
    this.#do(v.viewShowAll);
  }

  /** The standard view of the whole scene. */
  home(): void {
    this.#do(v.viewHome);
  }

  /** Keeps the direction, and fits the selection, or everything when there is none. */
  frame(what: 'selection' | 'all' = 'selection'): void {
    this.#do(v.viewFrame, what === 'all');
  }

  lookAt(eye: Vec3, target: Vec3): void {
    this.#do(v.viewLookAt, eye, target);
  }

  /** `fov` is vertical, in radians; what is left out stays. */
  setLens({
    fov = 0,
    orthographic = this.stage.camera.orthographic,
  }: {
    fov?: number;
    orthographic?: boolean;
  }): void {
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

  clearMeasurement(): void {
    this.#do(v.viewClearMeasurement);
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
    else if (event === 'click') this.emit('pick', { hit: this.#hit(ViewStateAt.click) });
    else if (event === 'select')
      this.emit(event, { selection: this.selection, hit: this.#hit(ViewStateAt.click) });
    else if (event === 'measure') this.emit(event, this.stage.measurement);
    else if (event === 'draw') this.emit(event, null);
    else if (event !== 'none') this.emit(`${event}change`, null);
  }

  #hit(offset: number): Hit | null {
    return this.stageIfReady ? orMiss(this.stage.read(c.gp_hit, offset)) : null;
  }

  #setPresence(items: readonly Item[] | undefined, presence: c.Presence, others: boolean): void {
    const targets = items?.map((item) => toHighlight(this.picker, item, this.model).target);
    this.#do(v.viewSetPresence, targets ?? null, presence, others);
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
