// The element's life: it joins and leaves pages, loads models, and keeps its properties meanwhile.
import { given, wrong } from '../core/checks.js';
import { GlpickError, refuse } from '../core/error.js';
import type * as v from '../generated/view.js';
import type { LoadOptions, Progress } from '../load/job.js';
import type { Source } from '../load/source.js';
import type { Model } from '../model.js';
import type { PickerOptions, PlaceOptions } from '../picker.js';
import { readBytes } from './bytes.js';
import type { ViewerEventDetails } from './events.js';
import {
  DEFAULTS,
  DRAW_DEFAULTS,
  OPTION_DEFAULTS,
  parseAttribute,
  toAttribute,
  toCamel,
  VIEW_DEFAULTS,
  type Properties,
  type Values,
} from './properties.js';
import { createRenderer } from './renderer.js';
import { applySetting } from './settings.js';
import { applyStyle, buildShadow } from './shadow.js';
import { Stage } from './stage.js';

type Name = keyof Values;

const NAMES = Object.keys({ ...DEFAULTS, ...OPTION_DEFAULTS }) as Name[];

/** A server has no HTMLElement, and must still be able to import this. */
const Element = (globalThis.HTMLElement ?? Object) as new () => HTMLElement & Values;

export abstract class ViewerBase extends Element {
  static readonly observedAttributes = Object.keys(DEFAULTS).map(toAttribute);
  /** For every viewer that joins a page from now on. */
  static options: PickerOptions = {};

  static {
    for (const name of NAMES) {
      Object.defineProperty(this.prototype, name, {
        get(this: ViewerBase) {
          return this.#get(name);
        },
        set(this: ViewerBase, value: unknown) {
          const isName = value !== '' && (name === 'animation' || name === 'variant');
          const isText = typeof value === 'string' && !isName;
          const fallback = { ...DEFAULTS, ...OPTION_DEFAULTS }[name];
          this.#set(
            name,
            isText ? parseAttribute(name as keyof Properties, value) : (value ?? fallback),
          );
        },
      });
    }
  }

  readonly #shadow = buildShadow(this);
  readonly #values: Values = { ...DEFAULTS, ...OPTION_DEFAULTS };
  #stage?: Stage;
  #stopWaiting?: () => void;
  #starting?: Promise<Stage>;
  #life?: AbortController;
  #loading?: AbortController;
  #model?: Model;
  /** Whether `src` failed or gave way to `load`, so that setting it again means something. */
  #leftSrc = false;
  /** What waits for a stage, and for the load in progress. */
  readonly #deferred = new Map<string | symbol, (stage: Stage) => void>();

  /** Resolves once the element, which must be in a page, can be used. */
  get ready(): Promise<void> {
    return this.#start().then(() => undefined);
  }

  /** The model of `src` or of `load`, or else the first. */
  get model(): Model | null {
    const { models } = this;
    return models.find((model) => model === this.#model) ?? models.at(0) ?? null;
  }

  get models(): Model[] {
    return this.#stage?.picker.models ?? [];
  }

  /** Loads a model in place of the main one, which stays if that fails. A later load cancels it. */
  async load(source: Source, options: LoadOptions & PlaceOptions = {}): Promise<Model> {
    this.#loading?.abort();
    const loading = (this.#loading = new AbortController());
    this.#leftSrc = true;
    const signal = AbortSignal.any([loading.signal, options.signal ?? loading.signal]);
    try {
      const model = await this.#load(source, { ...options, signal });
      if (signal.aborted) model.remove();
      signal.throwIfAborted();
      this.#loading = undefined;
      this.#replace(model);
      this.emit('load', { model });
      return model;
    } finally {
      if (this.#loading === loading) {
        this.#leftSrc = true;
        this.#loading = undefined;
        this.#catchUp();
      }
    }
  }

  /** Loads a model beside the others. */
  async add(source: Source, options: LoadOptions & PlaceOptions = {}): Promise<Model> {
    const model = await this.#load(source, options);
    this.emit('load', { model });
    return model;
  }

  /** @internal */
  connectedCallback(): void {
    applyStyle(this.#shadow.root);
    // What a page set before the element was defined would hide the accessors.
    for (const name of Object.keys(this).filter((key) => key in Object.getPrototypeOf(this))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    if (!this.#life) this.#start().catch((error: unknown) => this.#fail(error));
  }

  /** @internal An element that is only moved keeps everything. */
  disconnectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected) return;
      if (this.#stage)
        Object.assign(
          this.#values,
          Object.fromEntries(NAMES.map((name) => [name, this.#kept(name)])),
        );
      this.#loading?.abort();
      this.#life?.abort();
      this.#life = this.#starting = this.#stage = this.#model = this.#loading = undefined;
      this.#showPoster();
    });
  }

  /** @internal */
  attributeChangedCallback(attribute: string, _old: string | null, text: string | null): void {
    const name = toCamel(attribute) as keyof Properties;
    this.#attempt(() => this.#set(name, parseAttribute(name, text)));
  }

  /** @internal */
  protected get stageIfReady(): Stage | undefined {
    return this.#stage;
  }

  /** @internal */
  protected get stage(): Stage {
    return (
      this.#stage ?? refuse('the viewer is not ready: put it in a page, and await its `ready`')
    );
  }

  /** @internal Does it now, or else as soon as there is a stage and no load in progress. */
  protected whenSettled(key: string | symbol, action: (stage: Stage) => void): void {
    this.#deferred.delete(key);
    if (!this.#stage || this.#loading) return void this.#deferred.set(key, action);
    action(this.#stage);
    this.#stage.wake();
  }

  /** @internal Resolves when there is a stage and no load in progress. */
  protected async settled(): Promise<Stage> {
    await this.#start();
    return new Promise((resolve) => this.whenSettled(Symbol(), resolve));
  }

  /** @internal */
  protected emit<K extends keyof ViewerEventDetails>(type: K, detail: ViewerEventDetails[K]): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** @internal */
  protected abstract notify(event: v.ViewEvent | 'draw'): void;

  #start(): Promise<Stage> {
    if (!this.isConnected)
      return Promise.reject(new GlpickError('argument', 'the viewer is not in a page'));
    return (this.#starting ??= this.#build((this.#life = new AbortController()).signal));
  }

  async #build(signal: AbortSignal): Promise<Stage> {
    const { root, labels, readouts } = this.#shadow;
    if (this.#values.loading === 'lazy') await this.#comeIntoSight(signal);
    // A canvas whose context was given up cannot have another.
    const canvas = Object.assign(document.createElement('canvas'), {
      tabIndex: 0,
      role: 'application',
      part: 'canvas',
    });
    root.prepend(canvas);
    signal.addEventListener('abort', () => canvas.remove());
    const renderer = await createRenderer(canvas, (this.constructor as typeof ViewerBase).options);
    if (signal.aborted) renderer.dispose();
    signal.throwIfAborted();
    const notify = (event: v.ViewEvent | 'draw'): void => {
      if (event === 'draw') this.#showPoster();
      this.notify(event);
    };
    const fail = (error: unknown): void => this.#fail(error);
    const stage = new Stage(
      renderer,
      { host: this, canvas, labels, readouts, notify, fail },
      signal,
    );
    this.#stage = stage;
    // A load that was asked for meanwhile is later than `src`.
    for (const name of NAMES)
      if (name !== 'src' || !this.#loading) this.#attempt(() => this.#apply(stage, name));
    this.#catchUp();
    return stage;
  }

  async #comeIntoSight(signal: AbortSignal): Promise<void> {
    const watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#stopWaiting?.(),
      { rootMargin: '25%' },
    );
    await new Promise((resolve) => {
      this.#stopWaiting = () => resolve(0);
      signal.addEventListener('abort', resolve);
      watcher.observe(this);
    });
    watcher.disconnect();
    signal.throwIfAborted();
  }

  #showPoster(): void {
    const { poster } = this.#shadow;
    const address = this.models.length ? null : this.#values.poster;
    if (poster.getAttribute('src') === address) return;
    if (address) poster.src = address;
    else poster.removeAttribute('src');
  }

  async #load(source: Source, options: LoadOptions & PlaceOptions): Promise<Model> {
    const { picker } = await this.#start();
    const { root, loadOptions } = this.#values;
    const merged = { root: root ?? undefined, ...loadOptions, ...options };
    const onProgress = (progress: Progress): void => {
      merged.onProgress?.(progress);
      this.emit('progress', progress);
    };
    return picker.load(source, { ...merged, onProgress });
  }

  #replace(model?: Model): void {
    const { stage } = this;
    const old = this.#model;
    this.#model = model;
    old?.remove();
    if (old) stage.reset();
    for (const name of ['animation', 'variant'] as const)
      this.#attempt(() => this.#apply(stage, name));
    this.#catchUp();
  }

  #catchUp(): void {
    for (const [key, action] of [...this.#deferred])
      this.#attempt(() => this.whenSettled(key, action));
  }

  /** What outlives the stage: the view's settings as the user left them, and the rest as set. */
  #kept(name: Name): unknown {
    return name in VIEW_DEFAULTS ? this.#get(name) : this.#values[name];
  }

  #get(name: Name): unknown {
    const model = this.#loading ? null : this.model;
    if (model && name === 'animation') return model.getAnimation().clip;
    if (model && name === 'time') return model.getAnimation().time;
    if (model && name === 'variant') return model.getVariant();
    if (!this.#stage || !(name in VIEW_DEFAULTS || name in DRAW_DEFAULTS))
      return this.#values[name];
    const { settings } = this.#stage;
    return ({ ...settings, ...settings.draw } as Record<string, unknown>)[name];
  }

  #set(name: Name, value: unknown): void {
    const values = this.#values as Record<Name, unknown>;
    const old = values[name];
    if (name === 'src' && value === old && !(value && this.#leftSrc)) return;
    if (typeof value === 'number' && !isFinite(value)) refuse(`${name} must be a finite number`);
    if (name in OPTION_DEFAULTS) given(value, name);
    if (/^(keys|alt)$/.test(name) && value !== null && typeof value !== 'string')
      wrong(name, 'text', value);
    values[name] = value;
    if (name === 'poster') this.#showPoster();
    if (name === 'loading' && value !== 'lazy') this.#stopWaiting?.();
    try {
      if (this.#stage) this.#apply(this.#stage, name);
    } catch (error) {
      // A framework sets properties in any order, so this may be meant for a `src` that follows.
      if (name === 'variant' || name === 'animation')
        return queueMicrotask(() =>
          this.#attempt(() => this.#stage && this.#apply(this.#stage, name)),
        );
      values[name] = old;
      throw error;
    }
  }

  #apply(stage: Stage, name: Name): void {
    const values = this.#values;
    const model = this.#loading ? null : this.model;
    applySetting(stage, values, name);
    if (name === 'src') this.#follow(values.src);
    if (name === 'environment')
      this.#light(stage, values.environment).catch((error: unknown) => this.#fail(error));
    if (name === 'variant') model?.setVariant(values.variant);
    if (name === 'time') model?.setAnimation(model.getAnimation().clip, values.time);
    if (name === 'animation') {
      const first = stage.settings.playing && model?.count('animation') ? 0 : null;
      model?.setAnimation(values.animation ?? first, values.time);
    }
    stage.wake();
  }

  #follow(src: string | null): void {
    if (src) {
      this.load(src).catch((error: unknown) => this.#fail(error));
      this.#leftSrc = false;
      return;
    }
    this.#loading?.abort();
    this.#loading = undefined;
    this.#replace();
  }

  async #light({ renderer }: Stage, address: string | null): Promise<void> {
    const { signal } = this.#life as AbortController;
    const hdr = address ? await readBytes(address, signal) : null;
    if (address === this.#values.environment && !signal.aborted) renderer.setEnvironment(hdr);
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** What was cancelled is no error, and one that nobody cancels is also logged. */
  #fail(error: unknown): void {
    if ((error as Error).name === 'AbortError' || (error as GlpickError).status === 'cancelled')
      return;
    const event = new CustomEvent('error', { detail: { error }, cancelable: true });
    if (this.dispatchEvent(event)) console.error(error);
  }
}
