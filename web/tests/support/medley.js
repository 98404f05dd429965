// One model with every feature of the shaders: each alone, all at once, and in seeded mixtures.
import { Gltf } from './gltf.js';
import { halfClear, square } from './models.js';

const repeat = (...values) => [...values, ...values, ...values, ...values];

/** Factors that turn each extension on, and the names of its textures. */
const EXTENSIONS = {
  specular: [{ specularFactor: 0.5 }, 'specular', 'specularColor'],
  clearcoat: [{ clearcoatFactor: 1 }, 'clearcoat', 'clearcoatRoughness', 'clearcoatNormal'],
  sheen: [{ sheenColorFactor: [1, 1, 1] }, 'sheenColor', 'sheenRoughness'],
  transmission: [{ transmissionFactor: 0.5 }, 'transmission'],
  volume: [{ thicknessFactor: 1 }, 'thickness'],
  dispersion: [{ dispersion: 1 }],
  iridescence: [{ iridescenceFactor: 1 }, 'iridescence', 'iridescenceThickness'],
  anisotropy: [{ anisotropyStrength: 1 }, 'anisotropy'],
  pbrSpecularGlossiness: [{}, 'diffuse', 'specularGlossiness'],
  unlit: [{}],
};
/** Each of these turns others off. */
const EXCLUSIVE = ['pbrSpecularGlossiness', 'unlit', 'points', 'lines', 'blend', 'nearest'];
const TRAITS = [
  ...Object.keys(EXTENSIONS),
  ...'points lines blend nearest mask textures transform skin morph colors normals tangents'.split(
    ' ',
  ),
];

function addPart(file, traits, place) {
  const has = (trait) => traits.includes(trait);
  const transform = { texCoord: 1, extensions: { KHR_texture_transform: { rotation: 1 } } };
  const use = { index: has('nearest') ? 1 : 0, ...(has('transform') && transform) };
  const textures = (...names) =>
    has('textures') || has('nearest') || has('transform')
      ? Object.fromEntries(names.map((name) => [`${name}Texture`, use]))
      : {};
  const isNeeded = (name) =>
    has(name) ||
    (name === 'transmission' && isNeeded('volume')) ||
    (name === 'volume' && has('dispersion'));
  const extensions = Object.entries(EXTENSIONS)
    .filter(([name]) => isNeeded(name))
    .map(([name, [factors, ...slots]]) => [
      `KHR_materials_${name}`,
      { ...factors, ...textures(...slots) },
    ]);
  const material = file.add('materials', {
    name: traits.join(),
    alphaMode: has('blend') ? 'BLEND' : has('mask') || has('nearest') ? 'MASK' : 'OPAQUE',
    pbrMetallicRoughness: textures('baseColor', 'metallicRoughness'),
    ...textures('normal', 'occlusion', 'emissive'),
    extensions: Object.fromEntries(extensions),
  });
  const given = (wanted, ...accessor) => (wanted ? file.accessor(...accessor) : undefined);
  const attributes = {
    TEXCOORD_1: given(true, 'VEC2', square.uvs),
    NORMAL: given(has('normals') || has('tangents'), 'VEC3', repeat(0, 0, 1)),
    TANGENT: given(has('tangents'), 'VEC4', repeat(1, 0, 0, 1)),
    COLOR_0: given(has('colors'), 'VEC4', repeat(1, 1, 0, 0.9)),
    JOINTS_0: given(has('skin'), 'VEC4', repeat(0, 0, 0, 0), Uint8Array),
    WEIGHTS_0: given(has('skin'), 'VEC4', repeat(1, 0, 0, 0)),
  };
  const targets = has('morph') ? [{ POSITION: given(true, 'VEC3', repeat(0, 0, 0.1)) }] : undefined;
  const mode = has('points') ? 0 : has('lines') ? 1 : 4;
  const joint = file.add('nodes', { translation: [place % 6, Math.floor(place / 6), 0] });
  const node = {
    mesh: file.mesh(square, { material, attributes, targets, mode }),
    skin: has('skin') ? file.add('skins', { joints: [joint] }) : undefined,
    weights: targets && [1],
  };
  file.json.nodes[joint].children = [file.add('nodes', node)];
}

/** `alone`: a part for each trait. Else a light, a part with all traits, and `mixtures` more. */
export async function medley({ alone, mixtures = 0 }) {
  const file = new Gltf();
  file.add('images', { bufferView: file.view(await halfClear()) });
  file.json.textures = [
    { source: 0 },
    { source: 0, sampler: file.add('samplers', { magFilter: 9728 }) },
  ];
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const mix = () => TRAITS.filter((trait) => random() < (EXCLUSIVE.includes(trait) ? 0.2 : 0.5));
  const parts = alone
    ? TRAITS.map((trait) => [trait])
    : [
        TRAITS.filter((trait) => !EXCLUSIVE.includes(trait)),
        ...Array.from({ length: mixtures }, mix),
      ];
  parts.forEach((traits, place) => addPart(file, traits, place));
  if (!alone) {
    file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'directional' }] } };
    file.add('nodes', { extensions: { KHR_lights_punctual: { light: 0 } } });
  }
  return file;
}
