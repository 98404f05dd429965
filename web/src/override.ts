// An override changes only the fields that it names, in its material too.
import { given } from './core/checks.js';
import { flags } from './core/codec.js';
import { toColor, type ColorLike } from './core/color.js';
import type { Vec3 } from './core/values.js';
import * as c from './generated/api.js';

type ColorField = 'emissive' | `${'base' | 'specular' | 'sheen' | 'attenuation'}Color`;

/** What is left out stays as it is, and null gives a field back to the file. */
export interface OverrideChange {
  presence?: c.Presence | null;
  /** Replaces the base colour factor. */
  color?: ColorLike | null;
  /** Multiplies the alpha; below 1 it blends. */
  opacity?: number | null;
  /** Its textures are those of the model. */
  material?:
    { [K in keyof c.Material]?: (K extends ColorField ? ColorLike : c.Material[K]) | null } | null;
}

export interface Override extends Omit<c.Override, 'material' | 'materialFields'> {
  /** The fields that it names. */
  material?: Partial<c.Material> | null;
}

const defined = (members: object): [string, unknown][] =>
  Object.entries(members).filter(([, value]) => value !== undefined);

/** A texture that `setTexture` gave is an address in wasm memory, which no caller may hold or pass.
 * @internal */
export function withoutAddresses<T extends { material?: object | null }>(override: T): T {
  const { textures } = (override?.material ?? {}) as Partial<c.Material>;
  if (!Array.isArray(textures)) return override;
  const own = (textures as c.TextureUse[]).map((use) => (use?.appearance ? {} : use));
  return { ...override, material: { ...override.material, textures: own } };
}

/** @internal */
export function fromNative({ material, materialFields = 0, ...rest }: c.Override): Override {
  const isNamed = ([key]: [string, unknown]): unknown =>
    key !== 'name' && c.gp_material_field.lower(key, key) & materialFields;
  return { ...rest, material: material && Object.fromEntries(defined(material).filter(isNamed)) };
}

/** @internal */
export function toNative(old: Override, change: OverrideChange): c.Override {
  given(change, 'override', ['presence', 'color', 'opacity', 'material']);
  const merged: OverrideChange = { ...old, ...Object.fromEntries(defined(change)) };
  const named = given(merged.material, 'material')
    ? defined({ ...old.material, ...Object.fromEntries(defined(merged.material)) })
    : [];
  const fields = named
    .filter(([key, value]) => key !== 'name' && value !== null)
    .map(([key, value]) => [
      key,
      /Color$|^emissive$/.test(key) ? toColor(value, key, key === 'baseColor' ? 4 : 3) : value,
    ]);
  const keys = fields.map(([key]) => key as c.MaterialField);
  return {
    presence: merged.presence ?? undefined,
    color: toColor<Vec3>(merged.color, 'color', 3),
    opacity: merged.opacity ?? undefined,
    material: keys.length ? (Object.fromEntries(fields) as c.Material) : null,
    materialFields: flags("a material's key", c.gp_material_field, keys),
  };
}
