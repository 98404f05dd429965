// The environment of the comparison. It is coloured and lopsided, so that a turned or mirrored
// reflection shows.
const WIDTH = 512;
const HEIGHT = 256;

/** Turn, rise and radius in radians, then the radiance. */
const LAMPS = [
  [2.0, 0.7, 0.3, 9, 8, 6.5],
  [0.3, 0.25, 0.22, 2, 3, 4.5],
  [-1.3, 0.5, 0.35, 4, 2.8, 2],
];

/** @type {(turn: number, rise: number) => number[]} */
function radiance(turn, rise) {
  const color = rise > 0 ? [0.55 - 0.15 * rise, 0.6 - 0.1 * rise, 0.7] : [0.3, 0.27, 0.22];
  for (const [lampTurn, lampRise, radius, ...light] of LAMPS) {
    const cosine =
      Math.sin(rise) * Math.sin(lampRise) +
      Math.cos(rise) * Math.cos(lampRise) * Math.cos(turn - lampTurn);
    const inside = Math.min(Math.max((radius - Math.acos(cosine)) * 20, 0), 1);
    light.forEach((value, i) => (color[i] += inside * value));
  }
  return color;
}

/** @returns {Buffer} An equirectangular Radiance file. */
export function makeSky() {
  const texels = Buffer.alloc(4 * WIDTH * HEIGHT);
  const step = Math.PI / HEIGHT;
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y] = [(at % WIDTH) + 0.5, Math.floor(at / WIDTH) + 0.5];
    const color = radiance(x * step - Math.PI, Math.PI / 2 - y * step);
    const exponent = Math.floor(Math.log2(Math.max(...color))) + 1;
    texels.set([...color.map((value) => value * 2 ** (8 - exponent)), exponent + 128], 4 * at);
  }
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${HEIGHT} +X ${WIDTH}\n`;
  return Buffer.concat([Buffer.from(header), texels]);
}
