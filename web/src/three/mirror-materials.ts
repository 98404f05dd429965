// A material's alpha as a glpick appearance, for the tools.
import {
  ClampToEdgeWrapping,
  MirroredRepeatWrapping,
  NearestFilter,
  Vector2,
  type Material,
  type MeshBasicMaterial,
  type Texture,
} from 'three';
import { Appearance, type TexturePixels } from '../geometry/appearance.js';
import type { Picker } from '../picker.js';
import { ALPHA, channelOf, decode, GREEN, isFlipped, sample } from './texels.js';

/** glTF's numbers. */
const [NEAREST, LINEAR, CLAMP, MIRROR, REPEAT] = [9728, 9729, 33071, 33648, 10497];

const wrapOf = (mode: number): number =>
  mode === ClampToEdgeWrapping ? CLAMP : mode === MirroredRepeatWrapping ? MIRROR : REPEAT;

/** The maps that cut holes and can be read. The first is the one whose coordinates are used. */
export function cuttingMaps(material: Material, renderer?: object): [Texture, channel: number][] {
  const { map, alphaMap } = material as MeshBasicMaterial;
  const maps: [Texture, number][] = [];
  if (alphaMap && channelOf(alphaMap, GREEN, renderer)) maps.push([alphaMap, GREEN]);
  if (map && channelOf(map, ALPHA, renderer) && (!maps.length || map.channel === alphaMap?.channel))
    maps.push([map, ALPHA]);
  for (const [texture] of maps) if (texture.matrixAutoUpdate) texture.updateMatrix();
  return maps;
}

/** Changes whenever the appearance would. */
export const describeMaps = (maps: [Texture, number][]): string =>
  maps
    .map(([{ id, version, wrapS, wrapT, magFilter, matrix }]) =>
      [id, version, wrapS, wrapT, magFilter, maps.length > 1 && matrix.elements].join(),
    )
    .join();

/** An appearance has one alpha texture, so a second map is sampled at the texels of the first. */
function bake([[texture, channel], second]: [Texture, number][]): TexturePixels {
  const { width, height, values } = channelOf(texture, channel)!;
  const other = second && channelOf(...second)!.values.some((value) => value < 255) && second;
  const inverse = texture.matrix.clone().invert();
  const flipped = isFlipped(texture);
  const data = new Uint8ClampedArray(4 * width * height);
  const uv = new Vector2();
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      let alpha = decode(texture, channel, values[(flipped ? height - 1 - y : y) * width + x]);
      if (other)
        alpha *= sample(
          ...other,
          uv.set((x + 0.5) / width, (y + 0.5) / height).applyMatrix3(inverse),
        );
      data[4 * (y * width + x) + 3] = 255 * alpha;
    }
  const magFilter = texture.magFilter === NearestFilter ? NEAREST : LINEAR;
  const sampler = { magFilter, wrapS: wrapOf(texture.wrapS), wrapT: wrapOf(texture.wrapT) };
  return { width, height, data, sampler };
}

export function makeAppearance(
  picker: Picker,
  maps: [Texture, number][],
  alphaCutoff: number,
): Appearance {
  const baseColorTexture = maps.length ? bake(maps) : undefined;
  return new Appearance(picker, { alphaMode: 'mask', alphaCutoff, baseColorTexture });
}
