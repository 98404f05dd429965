// What is asked of each object along one ray.
import {
  Matrix4,
  Ray,
  type Intersection,
  type Line,
  type Material,
  type Points,
  type Raycaster,
} from 'three';
import type { Probe } from './engine.js';
import type { Shape } from './shape.js';

export interface Query {
  raycaster: Raycaster;
  /** Only the nearest hit of each object or instance. */
  firstHitOnly: boolean;
  /** With it, only what the picture shows is hit. */
  picture?: PictureRules;
}

export interface PictureRules {
  /** Whether any of a material is drawn. */
  draws(material: Material): boolean;
  /** Whether it is drawn where it was hit. */
  shows(hit: Intersection, material: Material): boolean;
  /** The hits on points or lines that are near the pointer on screen. */
  castThin(raycaster: Raycaster, object: Points | Line, shape: Shape, hits: Intersection[]): void;
}

const inverse = new Matrix4();

/** A ray in the space of an object, by the very steps that three.js takes. */
export class LocalRay implements Probe {
  readonly ray = new Ray();
  near = 0.5;
  far = 0.5;
  radius = 0.5;
  /** World units for each of its own. */
  scale = 0.5;

  /** False when the matrix has no inverse. */
  set(raycaster: Raycaster, matrixWorld: Matrix4): boolean {
    const { direction, origin } = this.ray
      .copy(raycaster.ray)
      .applyMatrix4(inverse.copy(matrixWorld).invert());
    const { x, y, z } = direction;
    const e = matrixWorld.elements;
    this.scale = Math.sqrt(
      (e[0] * x + e[4] * y + e[8] * z) ** 2 +
        (e[1] * x + e[5] * y + e[9] * z) ** 2 +
        (e[2] * x + e[6] * y + e[10] * z) ** 2,
    );
    this.open(raycaster);
    return this.scale > 0 && this.scale + origin.manhattanLength() < Infinity;
  }

  /** Back to the raycaster's own limits, widened by what a distance may be rounded by. */
  open({ ray, near, far }: Raycaster): void {
    const slack = 1e-13 * ray.origin.manhattanLength();
    this.near = (Math.max(near, 0) * (1 - 1e-9) - slack) / this.scale;
    this.far = (far * (1 + 1e-9) + slack) / this.scale;
    this.radius = 0;
  }

  /** The most that a world unit measures in this space, after `set`. */
  get stretch(): number {
    const e = inverse.elements;
    return Math.hypot(e[0], e[1], e[2], e[4], e[5], e[6], e[8], e[9], e[10]);
  }
}

/** Of the hits from `from` on, keeps the one that sorts first. */
export function keepNearest(hits: Intersection[], from: number): void {
  while (hits.length > from + 1) {
    const hit = hits.pop()!;
    if (hit.distance < hits[hits.length - 1].distance) hits[hits.length - 1] = hit;
  }
}
