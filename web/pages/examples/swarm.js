import { cone, cube, sphere, turned } from './shapes.js';

const COUNT = 200;

/** @type {(low: number, high: number) => number} */
const between = (low, high) => low + Math.random() * (high - low);

/**
 * Fills a viewer with 200 nodes over three meshes.
 * @param {import('glpick/viewer').GlpickViewer} viewer
 */
export function createSwarm(viewer) {
  const shapes = Object.entries({ sphere, cube, cone });
  const things = Array.from({ length: COUNT }, (_, node) => ({
    position: node ? [between(-10, 10), between(-6, 6), between(-5, 5)] : [0, 0, 5],
    speeds: [between(-1.2, 1.2), between(-1.2, 1.2)],
    /** @type {import('glpick').Vec3} */
    color: [Math.random() ** 2, Math.random() ** 2, Math.random() ** 2],
  }));
  const model = viewer.picker.create({
    meshes: shapes.map(([name, shape]) => ({ name, primitives: [{ ...shape, material: 0 }] })),
    materials: [{ metallic: 0, roughness: 0.45 }],
    nodes: things.map((_, node) => ({ mesh: node % shapes.length })),
  });
  things.forEach(({ color }, node) => model.setOverride({ node }, { color }));
  viewer.lookAt([0, 0, 21], [0, 0, 0]);

  /** @param {number} time */
  function spin(time) {
    const matrices = things.flatMap(({ position, speeds: [x, y] }) =>
      turned(x * time, y * time, position, 1.2),
    );
    model.setTransforms(null, matrices);
  }
  spin(0);
  return { model, colors: things.map(({ color }) => color), spin };
}
