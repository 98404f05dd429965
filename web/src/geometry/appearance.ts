/// <reference lib="esnext.disposable" preserve="true" />
import { given, wrong } from '../core/checks.js';
import { refuse } from '../core/error.js';
import type { Address } from '../core/values.js';
import * as c from '../generated/api.js';
import * as g from '../generated/geometry.js';
import type { Picker } from '../picker.js';

/** 8-bit RGBA rows from the top, not premultiplied. An ImageData will do. */
export interface TexturePixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
  /** With glTF's numbers. By default it is linear and repeating. */
  sampler?: Partial<c.Sampler>;
}

export interface AppearanceOptions extends Partial<c.Material> {
  /** Its alpha cuts holes in the pick, as `alphaMode` says. */
  baseColorTexture?: TexturePixels;
  /** What the numbers in `textures` count within, for a material with more than that one. */
  images?: readonly TexturePixels[];
}

/** A material with its textures, for any number of placements. It never changes. */
export class Appearance {
  readonly #picker: Picker;
  #handle: Address;

  /** What is left out has glTF's default. */
  constructor(picker: Picker, options: AppearanceOptions = {}) {
    given(options, 'options');
    const { instance } = (this.#picker = picker);
    const { baseColorTexture, images = [], ...fields } = options;
    const material = { ...c.materialInit(instance), ...fields };
    const all = baseColorTexture ? [...images, baseColorTexture] : images;
    if (baseColorTexture) {
      const [first, ...others] = material.textures;
      material.textures = [{ ...first, texture: images.length }, ...others];
    }
    const copy = ({ width, height, data, sampler }: TexturePixels): g.TexturePixels => {
      if (data?.BYTES_PER_ELEMENT !== 1 || data.length !== 4 * width * height)
        wrong('data', `4 bytes for each of ${width} x ${height} pixels`, data);
      const at = instance.temporary(data.length, false);
      instance.bytes.set(data, at);
      return {
        pixels: { width, height, rgba: { data: at, size: data.length } },
        sampler: sampler as c.Sampler,
      };
    };
    this.#handle = instance.scoped(() =>
      g.appearanceCreate(instance, material, all.map(copy), null),
    );
  }

  /** @internal */
  static handleIn(picker: Picker, appearance?: Appearance | null): Address {
    if (appearance == null) return 0;
    if (!(appearance instanceof Appearance)) wrong('appearance', 'an Appearance', appearance);
    if (appearance.#picker !== picker) refuse('the appearance belongs to another picker');
    return appearance.#handle || refuse('the appearance was disposed');
  }

  /** Placements that have it keep it. */
  dispose(): void {
    const { instance } = this.#picker;
    if (!instance.closed) g.appearanceRelease(instance, this.#handle);
    this.#handle = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
