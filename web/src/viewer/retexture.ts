// Gives a material a new texture. Loaded on first use.
import { checkOptions, wrong } from '../core/checks.js';
import * as c from '../generated/api.js';
import * as g from '../generated/geometry.js';
import { browser } from '../load/browser.js';
import type { Raster } from '../load/host.js';
import type { Model, Target } from '../model.js';
import type { Picker } from '../picker.js';
import { readBytes, unreadable } from './bytes.js';

/** An image file by its address or bytes, or a canvas, image or video as it is at the time. */
export type TextureSource = string | URL | Blob | ImageData | CanvasImageSource;

export interface TextureOptions extends Partial<
  Pick<c.TextureUse, 'offset' | 'rotation' | 'scale' | 'uvSet'>
> {
  /** `baseColor` by default. */
  slot?: c.TextureSlot;
}

/** For each model, the last call for each target and slot. */
const latest = new WeakMap<Model, Map<string, unknown>>();

async function read(source: string | URL | Blob): Promise<Raster> {
  const isBlob = source instanceof Blob;
  const bytes = await (isBlob ? source.arrayBuffer() : readBytes(String(source)));
  try {
    return await browser.decodeImage(new Uint8Array(bytes));
  } catch (error) {
    throw unreadable(isBlob ? 'the image' : String(source), error);
  }
}

function rasterOf(source: TextureSource): Raster | Promise<Raster> {
  if (typeof source === 'string' || source instanceof URL || source instanceof Blob)
    return read(source);
  if (source instanceof ImageData) return source;
  const sizes = Object(source) as Record<string, number | undefined>;
  const width = sizes.naturalWidth ?? sizes.videoWidth ?? sizes.width;
  const height = sizes.naturalHeight ?? sizes.videoHeight ?? sizes.height;
  const context = width && height && new OffscreenCanvas(width, height).getContext('2d');
  if (!context)
    return wrong('source', 'an address, a Blob, or a canvas or image with pixels', source);
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/** The file's material that the target has, or that its first primitive has under the variant. */
function materialOf(model: Model, target: c.Target): c.Material | null {
  const mesh = target.node === undefined ? null : model.get('node', target.node).mesh;
  const index = mesh === null ? target.material : model.materialsOf(mesh).at(target.primitive ?? 0);
  return index == null ? null : model.get('material', index);
}

/** @internal */
export async function retexture(
  { instance }: Picker,
  model: Model,
  target: Target,
  source: TextureSource | null,
  options: TextureOptions,
): Promise<void> {
  checkOptions(options, 'options', {
    slot: 'string',
    offset: 'object',
    rotation: 'number',
    scale: 'object',
    uvSet: 'number',
  });
  const { slot: name = 'baseColor', ...mapping } = options;
  const slot = c.gp_texture_slot.lower(name, 'slot');
  const checked = model.target(target);
  const key = JSON.stringify([checked, slot]);
  const calls = latest.get(model) ?? new Map<string, unknown>();
  const call = {};
  latest.set(model, calls.set(key, call));
  const raster = source === null ? null : await rasterOf(source);
  if (calls.get(key) !== call) return;

  const plain = c.materialInit(instance);
  const textures = [...(model.readOverride(target).material?.textures ?? plain.textures)];
  if (!raster) {
    textures[slot] = plain.textures[slot];
    return model.changeOverride(target, { material: { textures } });
  }
  // It is mapped and sampled as the texture that it replaces.
  const old = (materialOf(model, checked) ?? plain).textures[slot];
  const sampled = old.texture === null ? null : model.get('texture', old.texture).sampler;
  const sampler = sampled === null ? undefined : model.get('sampler', sampled);
  // An appearance keeps an image's alpha for picks only if its own material reads that.
  const alphaMode = name === 'baseColor' ? 'blend' : 'opaque';
  const reader = { ...plain, alphaMode, textures: [{ ...plain.textures[0], texture: 0 }] } as const;
  const { width, height, data } = raster;
  const appearance = instance.scoped(() => {
    const at = instance.temporary(data.length, false);
    instance.bytes.set(data, at);
    const pixels = { width, height, rgba: { data: at, size: data.length } };
    return g.appearanceCreate(instance, reader, [{ pixels, sampler: sampler as c.Sampler }], null);
  });
  try {
    textures[slot] = { ...old, ...mapping, texture: 0, appearance };
    model.changeOverride(target, { material: { textures } });
  } finally {
    g.appearanceRelease(instance, appearance);
  }
}
