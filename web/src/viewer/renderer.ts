/// <reference lib="esnext.disposable" preserve="true" />
import { checkOptions, given } from '../core/checks.js';
import { collect } from '../core/codec.js';
import { GlpickError, refuse } from '../core/error.js';
import { Instance, type Imports } from '../core/instance.js';
import type { Address, Vec2, Vec2Like } from '../core/values.js';
import * as c from '../generated/api.js';
import * as v from '../generated/view.js';
import { orMiss, type Hit } from '../hits.js';
import { readsBack } from '../images/readback.js';
import { compile } from '../load/assets.js';
import { browser } from '../load/browser.js';
import type { Host } from '../load/host.js';
import { pixelCount } from '../map.js';
import { Picker, PICKER_OPTIONS, type PickerOptions } from '../picker.js';
import { glImports } from './gl.js';
import { toHighlights, type Item } from './highlight.js';
import { fetchRest, hasRest, placeholders } from './rest.js';
import { decodeTextures } from './textures.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type DrawOptions = Omit<v.DrawOptions, 'framebuffer' | 'compose'>;

export interface GpuPickOptions extends c.PickOptions {
  /** `pixel` by default. */
  pass?: v.IdPass;
}

function gpuOptions(options: GpuPickOptions): v.GpuPickOptions {
  given(options, 'options');
  const { pass, ...pick } = options;
  return { pass, pick };
}

/** Pixels on a side. A device may allow more, but its memory would not hold the targets. */
const MOST_PIXELS = 8192;

/** Draws a picker's scene into a canvas, and picks through the GPU's id buffer. It handles no
 * input: `<glpick-viewer>` adds that. */
export class Renderer {
  /** Loads, poses and picks the models that are drawn. */
  readonly picker: Picker;
  /** @internal */
  readonly handle: Address;
  /** Called when a lost context is back, and the picture must be drawn again. */
  onRestore?: () => void;

  readonly #gl: WebGL2RenderingContext;
  readonly #instance: Instance;
  readonly #isSplit: boolean;
  readonly #mostPixels: number;
  readonly #listeners = new AbortController();
  #readsBack = false;

  /** @internal */
  constructor(
    picker: Picker,
    gl: WebGL2RenderingContext,
    resetImports: () => void,
    isSplit: boolean,
  ) {
    const instance = (this.#instance = picker.instance);
    this.picker = picker;
    this.#gl = gl;
    this.#isSplit = isSplit;
    const limits = [gl.MAX_RENDERBUFFER_SIZE, gl.MAX_TEXTURE_SIZE];
    this.#mostPixels = Math.min(
      ...limits.map((name) => (gl.getParameter(name) as number) || Infinity),
      MOST_PIXELS,
    );
    const options = {
      uploadImage: v.webRendererUploadImage(instance),
      warn: v.webRendererWarn(instance),
      ownsContext: true,
    };
    this.handle = v.rendererCreate(instance, picker.scene, options);
    const { signal } = this.#listeners;
    gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault(), { signal });
    // Whoever is at the page may soon point at a model. A failure is reported if they do.
    for (const type of ['pointermove', 'pointerdown', 'keydown'])
      globalThis.addEventListener(type, () => void this.loadTools().catch(() => 0), {
        signal,
        capture: true,
        once: true,
      });
    const restore = (): void => {
      resetImports();
      this.#ask(v.rendererContextLost);
      this.onRestore?.();
    };
    gl.canvas.addEventListener('webglcontextrestored', restore, { signal });
  }

  /** @internal */
  get hasTools(): boolean {
    return !this.#isSplit || hasRest();
  }

  /** Fetches the code for picks and tools, as the page's first pointer or key event does. Without
   * this, a script's first pick holds up the page to fetch it. */
  async loadTools(): Promise<void> {
    if (this.#isSplit) await fetchRest();
  }

  /** While it is, `draw` does nothing and the GPU's picks throw. */
  get contextLost(): boolean {
    return this.#gl.isContextLost();
  }

  /** False in a browser that resists fingerprinting, and gives scripts noise for pixels. The ray
   * then answers `pick` and `pickAsync`, and `drawPixels` and `readIds` throw. */
  get readsBack(): boolean {
    return this.contextLost || (this.#readsBack ||= readsBack(this.#gl));
  }

  /** Of the last draw or pick, and the bytes held on the GPU. */
  get stats(): v.RendererStats {
    return this.#ask(v.rendererGetStats);
  }

  /** Gives the canvas `ratio` pixels for each unit of this size, or as many as the device's drawing
   * buffer really has, and returns that ratio. The canvas then has the size for a camera. */
  resize(width: number, height: number, ratio = 1): number {
    const gl = this.#gl;
    const { canvas } = gl;
    ratio = Math.min(ratio, this.#mostPixels / Math.max(width, height));
    for (;;) {
      canvas.width = Math.max(Math.round(width * ratio), 1);
      canvas.height = Math.max(Math.round(height * ratio), 1);
      const share = Math.min(
        gl.drawingBufferWidth / canvas.width,
        gl.drawingBufferHeight / canvas.height,
      );
      // A lost context has no buffer.
      if (!share || share >= 1) return ratio;
      ratio *= share;
    }
  }

  /** The camera gives the size, which should be the canvas's. */
  draw(camera: c.Camera, options?: DrawOptions): void {
    if (!this.contextLost) this.#ask(v.rendererDraw, camera, options);
  }

  /** Draws offscreen, at any size. */
  drawPixels(camera: c.Camera, options?: DrawOptions): ImageData {
    const draw = (to: Address): void => this.#askGpu(v.rendererDrawPixels, camera, options, to);
    const { buffer } = collect(this.#instance, Uint8Array, 4 * pixelCount(camera), draw);
    return new ImageData(new Uint8ClampedArray(buffer), camera.width);
  }

  /** Waits for the GPU. The identity comes from the id buffer, and the rest is exact. */
  pick(camera: c.Camera, pixel: Vec2Like, options: GpuPickOptions = {}): Hit | null {
    const asked = gpuOptions(options);
    if (!this.readsBack) return this.picker.pick(camera, pixel, asked.pick);
    return orMiss(this.#askGpu(v.rendererPick, camera, pixel, asked));
  }

  /** Never stalls a frame. The answer belongs to the pose and camera at the time of asking. */
  async pickAsync(
    camera: c.Camera,
    pixel: Vec2Like,
    options: GpuPickOptions = {},
  ): Promise<Hit | null> {
    if (!this.readsBack) return this.pick(camera, pixel, options);
    const ticket = this.#askGpu(v.rendererPickBegin, camera, pixel, gpuOptions(options));
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      const [ready, hit] = this.#askGpu(v.rendererPickPoll, ticket);
      if (ready) return orMiss(hit);
    }
  }

  /** A rectangle of the whole view's id buffer, in rows from the top. */
  readIds(camera: c.Camera, [x, y]: Vec2, [width, height]: Vec2, options?: c.PickOptions): v.Id[] {
    const instance = this.#instance;
    return instance.scoped(() => {
      const ids = instance.temporary(width * height * v.gp_id.size, false);
      this.#askGpu(v.rendererReadIds, camera, x, y, width, height, options, ids);
      return Array.from({ length: width * height }, (_, index) =>
        v.gp_id.read(instance, ids + index * v.gp_id.size),
      );
    });
  }

  setHighlights(layer: v.HighlightLayer, items: readonly Item[]): void {
    this.#ask(v.rendererSetHighlights, layer, toHighlights(this.picker, items));
  }

  /** Null means the layer's default. */
  setHighlightStyle(layer: v.HighlightLayer, style: v.HighlightStyle | null): void {
    this.#ask(v.rendererSetHighlightStyle, layer, style);
  }

  /** Lights the scene by the bytes of an equirectangular .hdr file; null means the built-in studio. */
  setEnvironment(hdr: ArrayBuffer | null): void {
    const instance = this.#instance;
    const bytes = new Uint8Array(hdr ?? new ArrayBuffer(0));
    instance.scoped(() => {
      const address = hdr ? instance.temporary(bytes.length, false) : 0;
      instance.bytes.set(bytes, address);
      this.#ask(v.rendererSetEnvironment, address, bytes.length);
    });
    this.picker.onEdit?.();
  }

  /** Frees the picker and the canvas's context, with all their memory. */
  dispose(): void {
    this.#listeners.abort();
    this.picker.dispose();
    this.#gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #ask<A extends unknown[], R>(call: RendererCall<A, R>, ...inputs: A): R {
    return call(this.#instance, this.handle, ...inputs);
  }

  #askGpu<A extends unknown[], R>(call: RendererCall<A, R>, ...inputs: A): R {
    if (this.contextLost) throw new GlpickError('device', 'the WebGL context is lost');
    if (!this.readsBack) throw new GlpickError('device', 'this browser lets no script read pixels');
    return this.#ask(call, ...inputs);
  }
}

type RendererCall<A extends unknown[], R> = (
  instance: Instance,
  renderer: Address,
  ...inputs: A
) => R;

/** Takes over a canvas that has no context yet. */
export async function createRenderer(
  canvas: Canvas,
  options: PickerOptions = {},
): Promise<Renderer> {
  checkOptions(options, 'options', PICKER_OPTIONS);
  const url = options.wasm
    ? browser.locate(String(options.wasm))
    : new URL('./viewer-core.wasm', import.meta.url);
  const module = await compile(browser, url);
  // The renderer has its own targets, so the canvas needs neither depth nor samples.
  const gl = (canvas ?? refuse('there is no canvas')).getContext('webgl2', {
    antialias: false,
    depth: false,
  });
  if (!gl) throw new GlpickError('device', 'this browser gives no WebGL2');
  const maxSize = gl.getParameter(gl.MAX_TEXTURE_SIZE) as number;
  const host: Host = {
    ...browser,
    decodeTextures: (job, model) => decodeTextures(job, model, gl, maxSize),
  };
  const instance = new Instance(options.maxMemory);
  const { imports, reset } = glImports(instance, gl, module);
  const all: Imports = {
    ...imports,
    uploadImage(_user, model, image, format) {
      const bitmap = picker.models
        .find(({ asset }) => asset.handle === model)
        ?.asset.images?.get(image);
      if (bitmap) gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
      return !!bitmap;
    },
    warn(_user, warning) {
      const { where, message } = c.gp_warning.read(instance, warning);
      console.warn('glpick:', where, message);
    },
  };
  const standIns = placeholders(instance, module);
  await instance.start(module, all, standIns);
  const picker = new Picker(instance, host, options);
  return new Renderer(picker, gl, reset, Object.keys(standIns).length > 0);
}
