// What an element has while it is in a page: a canvas that follows its size, and the frames.
import { u32 } from '../core/codec.js';
import type { Vec2 } from '../core/values.js';
import * as c from '../generated/api.js';
import * as v from '../generated/view.js';
import { ViewNeedsValue, ViewStateAt } from '../generated/view.js';
import type { Model } from '../model.js';
import { forwardInput } from './input.js';
import { followAnchors, showValues } from './labels.js';
import type { Properties } from './properties.js';
import type { Renderer } from './renderer.js';
import { View } from './view.js';

export interface StageParts {
  host: HTMLElement & Properties & { readonly model: Model | null };
  canvas: HTMLCanvasElement;
  labels: HTMLSlotElement;
  readouts: HTMLElement;
  /** What the user did, or that a frame was drawn. */
  notify(event: v.ViewEvent | 'draw'): void;
  fail(error: unknown): void;
}

export class Stage extends View {
  readonly canvas: HTMLCanvasElement;
  readonly #parts: StageParts;
  readonly #signal: AbortSignal;
  readonly #repeatPointer: () => void;
  readonly #sight = new IntersectionObserver((entries) => {
    this.#inSight = entries[entries.length - 1].isIntersecting;
    this.wake();
  });
  #size: Vec2;
  #ratio = 0;
  #fitted = '';
  #awake = false;
  #blank = true;
  #running = false;
  #inSight = true;
  #labelsMoved = false;
  #labelsAsked = false;
  #failure = '';

  constructor(renderer: Renderer, parts: StageParts, signal: AbortSignal) {
    super(renderer);
    const { host, canvas } = (this.#parts = parts);
    this.canvas = canvas;
    this.#signal = signal;
    this.#size = [canvas.clientWidth, canvas.clientHeight];
    this.#repeatPointer = forwardInput(canvas, host, this, signal, () => this.afterInput());
    this.picker.onEdit = () => this.wake();
    renderer.onRestore = () => {
      this.#fitted = '';
      this.wake();
    };
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.#size = [contentRect.width, contentRect.height];
      // Resizing clears the canvas, so it is drawn before the browser paints.
      if (this.#fit()) this.update();
    });
    sizes.observe(canvas);
    const labels = new MutationObserver(() => this.#labelsChanged());
    labels.observe(host, {
      childList: true,
      subtree: true,
      attributeFilter: [
        'slot',
        ...['anchor', 'placement', 'position', 'normal', 'node'].map((name) => `data-${name}`),
      ],
    });
    signal.addEventListener('abort', () => {
      for (const observer of [sizes, this.#sight, labels]) observer.disconnect();
      renderer.dispose();
    });
    this.#fit();
    this.#watchRatio();
  }

  get camera(): c.Camera {
    return this.read(c.gp_camera, ViewStateAt.camera);
  }

  get measurement(): v.Measurement {
    return this.read(v.gp_measurement, ViewStateAt.measurement);
  }

  get measurements(): v.Measurement[] {
    const all = [];
    this.call(v.viewGetState);
    for (let one; (one = this.call(v.viewMeasurement, all.length));) all.push(one);
    return all;
  }

  /** The view's own, with distances in the canvas's pixels. */
  pickOptions(options?: c.PickOptions): c.PickOptions {
    const given = { ...this.settings.pick, ...options };
    return { ...given, radius: (given.radius || 4) * this.#ratio };
  }

  afterInput(): void {
    this.#notify();
    this.wake();
  }

  /** A page that poses the scene in each of its own frames must get each pose drawn in that frame.
   * So ours is asked for after the page's next, and once more after every one that drew. */
  wake(): void {
    if (this.#awake) return;
    this.#awake = true;
    queueMicrotask(() =>
      requestAnimationFrame((now) => {
        this.#awake = false;
        if (!this.#signal.aborted && this.update(now) && !this.#running) this.wake();
      }),
    );
  }

  /** For a model that takes another's place. */
  reset(): void {
    this.call(v.viewHome);
    if (this.read(u32, ViewStateAt.presenceCount)) this.call(v.viewShowAll);
    this.picker.section = null;
  }

  /** Draws only if something changed, unless `force` says otherwise. Returns whether it did. */
  update(now = performance.now(), force = false): boolean {
    if (this.renderer.contextLost || !this.#size[0] || !this.#size[1]) return false;
    try {
      this.#fit();
      const needs = this.call(v.viewUpdate, now / 1000);
      const draws = force || this.#blank || !!(needs & ViewNeedsValue.draw);
      this.#keepRunning(!!(needs & ViewNeedsValue.update));
      if (draws) this.call(v.viewDraw);
      if (draws || this.#labelsMoved) this.#moveLabels();
      this.#blank = this.#labelsMoved = false;
      this.#failure = '';
      this.#notify();
      if (draws && !this.#signal.aborted) this.#parts.notify('draw');
      return draws;
    } catch (error) {
      if (!this.renderer.contextLost && String(error) !== this.#failure) this.#parts.fail(error);
      this.#failure = String(error);
      return false;
    }
  }

  /** Out of sight it rests. Watching for that costs every frame, so it is done only while running. */
  #keepRunning(running: boolean): void {
    if (running && !this.#running) this.#sight.observe(this.canvas);
    if (!running && this.#running) this.#sight.disconnect();
    this.#running = running;
    this.#inSight ||= !running;
    if (running && this.#inSight) this.wake();
  }

  /** A listener may remove the element, and the stage with it. */
  #notify(): void {
    for (let event; !this.#signal.aborted && (event = this.call(v.viewPoll)) !== 'none';)
      this.#parts.notify(event);
  }

  #moveLabels(): void {
    const { host, labels, readouts } = this.#parts;
    showValues(readouts, this.measurements, this.camera);
    const elements = labels.assignedElements() as HTMLElement[];
    if (!elements.length) return;
    if (this.renderer.hasTools)
      return followAnchors(elements, this, host.model, this.camera, this.pickOptions());
    // Labels wait for the code that finds them, so that the first frame does not hold up the page.
    if (this.#labelsAsked) return;
    this.#labelsAsked = true;
    this.renderer.loadTools().then(
      () => this.#labelsChanged(),
      (error: unknown) => this.#parts.fail(error),
    );
  }

  #labelsChanged(): void {
    this.#labelsMoved = true;
    this.wake();
  }

  #fit(): boolean {
    const wanted = [this.#size, devicePixelRatio].join();
    if (wanted === this.#fitted) return false;
    this.#fitted = wanted;
    this.#ratio = this.renderer.resize(...this.#size, devicePixelRatio);
    this.#blank = true;
    this.call(v.viewResize, this.canvas.width, this.canvas.height, this.#ratio);
    this.#repeatPointer();
    return true;
  }

  #watchRatio(): void {
    const changed = (): void => {
      this.#watchRatio();
      this.wake();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, {
      once: true,
      signal: this.#signal,
    });
  }
}
