// Three sets of arrays, each one unit across.

/** @typedef {{positions: number[], normals: number[], indices: number[]}} Shape */

/**
 * Turns an outline about the Y axis.
 * @param {number[][]} outline From the top down: radius, height, and the normal's two parts.
 * @param {number} sides
 * @returns {Shape}
 */
function lathe(outline, sides) {
  /** @type {Shape} */
  const shape = { positions: [], normals: [], indices: [] };
  outline.forEach(([radius, y, outward, upward], ring) => {
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      shape.positions.push(radius * Math.sin(angle), y, radius * Math.cos(angle));
      shape.normals.push(outward * Math.sin(angle), upward, outward * Math.cos(angle));
      const [here, next] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      if (ring) shape.indices.push(here - sides, here, next, here - sides, next, next - sides);
    }
  });
  return shape;
}

export const sphere = lathe(
  Array.from({ length: 13 }, (_, ring) => {
    const [outward, upward] = [Math.sin((Math.PI * ring) / 12), Math.cos((Math.PI * ring) / 12)];
    return [outward / 2, upward / 2, outward, upward];
  }),
  24,
);

// prettier-ignore
export const cone = lathe([[0, 0.5, 0.894, 0.447], [0.5, -0.5, 0.894, 0.447], [0.5, -0.5, 0, -1], [0, -0.5, 0, -1]], 24);

/** With no normals it is shaded flat. Corner i has x, y and z from the bits of i. */
export const cube = {
  positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) =>
    [1, 2, 4].map((bit) => (i & bit ? 0.5 : -0.5)),
  ),
  // prettier-ignore
  indices: [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
    .flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
};

/**
 * A matrix that scales, turns about X and then Y, and moves.
 * @param {number} aboutX
 * @param {number} aboutY
 * @param {number[]} [position]
 * @param {number} [scale]
 * @returns {number[]}
 */
export function turned(aboutX, aboutY, position = [0, 0, 0], scale = 1) {
  const [sx, cx, sy, cy] = [Math.sin(aboutX), Math.cos(aboutX), Math.sin(aboutY), Math.cos(aboutY)];
  const axes = [cy, 0, -sy, 0, sy * sx, cx, cy * sx, 0, sy * cx, -sx, cy * cx, 0];
  return [...axes.map((value) => value * scale), ...position, 1];
}

/** @param {(seconds: number) => void} step Called before every frame. */
export function animate(step) {
  requestAnimationFrame((now) => {
    step(now / 1000);
    animate(step);
  });
}
