// The gp_view behind an element: its state as plain objects, and its calls.
import type { Codec } from '../core/codec.js';
import { list, u32 } from '../core/codec.js';
import type { Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';
import { gp_highlight, gp_presence, type Highlight, type Presence } from '../generated/api.js';
import * as v from '../generated/view.js';
import { ViewStateAt } from '../generated/view.js';
import type { Picker } from '../picker.js';
import type { Renderer } from './renderer.js';

/** One thing in the selection. */
export interface Selected {
  placement: number;
  node: number | null;
  instance: number | null;
  primitive: number | null;
  material: number | null;
  withoutSubtree: boolean;
  /** Of the primitive; empty when all of it is selected. */
  elements: readonly number[];
  /** Only where the elements are ids in this set, which lies in a texture. */
  featureSet?: number;
}

export class View {
  readonly renderer: Renderer;
  readonly picker: Picker;
  readonly #instance: Instance;
  readonly #handle: Address;

  constructor(renderer: Renderer) {
    this.renderer = renderer;
    this.picker = renderer.picker;
    this.#instance = this.picker.instance;
    this.#handle = v.viewCreate(this.#instance, this.picker.handle, renderer.handle);
  }

  call<A extends unknown[], R>(
    call: (instance: Instance, view: Address, ...inputs: A) => R,
    ...inputs: A
  ): R {
    return call(this.#instance, this.#handle, ...inputs);
  }

  /** One member of gp_view_state; the whole of it may be large. */
  read<T>(codec: Codec<T>, offset: number, count?: number): T {
    return codec.read(this.#instance, this.call(v.viewGetState) + offset, count);
  }

  get selection(): Selected[] {
    const count = this.read(u32, ViewStateAt.selectionCount);
    const items = this.read(list(gp_highlight), ViewStateAt.selection, count);
    return items.map(
      ({ target, elements, featureSet }) =>
        ({ ...target, elements, ...(featureSet != null && { featureSet }) }) as Selected,
    );
  }

  presenceOf(items: Highlight[]): Presence | 'mixed' | null {
    const bits = this.call(v.viewGetItemPresences, items);
    return bits & (bits - 1) ? 'mixed' : bits ? gp_presence.lift(Math.log2(bits)) : null;
  }

  get settings(): Required<v.ViewSettings> {
    return this.read(v.gp_view_settings, ViewStateAt.settings) as Required<v.ViewSettings>;
  }

  /** Changes only what is given, at any depth. */
  change(changes: v.ViewSettings): void {
    const instance = this.#instance;
    // The id buffer would give noise.
    if (changes.method?.startsWith('id') && !this.renderer.readsBack)
      changes = { ...changes, method: 'ray' };
    const { size } = v.gp_view_settings;
    instance.scoped(() => {
      const settings = instance.temporary(size);
      const current = this.call(v.viewGetState) + ViewStateAt.settings;
      instance.bytes.copyWithin(settings, current, current + size);
      v.writeViewSettings(instance, settings, changes, 'settings');
      this.call(v.viewSetSettings, settings);
    });
  }
}
