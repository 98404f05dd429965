import type { Instance } from './core/instance.js';
import type { Mat4, Vec2, Vec3, Vec3Like } from './core/values.js';
import * as c from './generated/api.js';

/** Makes and uses cameras, which are plain objects. Pixels are continuous, from the top left. */
export class Cameras {
  readonly #instance: Instance;

  /** @internal */
  constructor(instance: Instance) {
    this.#instance = instance;
  }

  lookAt(eye: Vec3, target: Vec3, options?: c.CameraOptions): c.Camera {
    return c.cameraLookAt(this.#instance, eye, target, options);
  }

  /** Sees all of a box along a direction, by default from the front, above and to the right. */
  frame(box: c.Box, options?: c.CameraOptions, direction: Vec3 = [0, 0, 0]): c.Camera {
    return c.cameraFrame(this.#instance, box, direction, options);
  }

  /**
   * From another renderer's view and projection matrices. They do not show all of their convention,
   * so state `clipSpace` where you know it: without it the near plane is never behind the eye.
   */
  fromMatrices(
    view: Mat4,
    projection: Mat4,
    width: number,
    height: number,
    convention?: c.MatrixConvention,
  ): c.Camera {
    return c.cameraImportMatrices(this.#instance, view, projection, width, height, convention);
  }

  /** OpenGL's by default. A camera with perspective needs its near plane for this. */
  toMatrices(camera: c.Camera, convention?: c.MatrixConvention): { view: Mat4; projection: Mat4 } {
    const [view, projection] = c.cameraExportMatrices(this.#instance, camera, convention);
    return { view, projection };
  }

  /** The camera at a camera-to-world matrix, looking down its -Z with +Y up. */
  withPose(camera: c.Camera, pose: Mat4): c.Camera {
    return c.cameraSetPose(this.#instance, camera, pose);
  }

  /** The camera for another viewport, with the same vertical extent unless that crops its `aspect`. */
  withSize(camera: c.Camera, width: number, height: number): c.Camera {
    return c.cameraResize(this.#instance, camera, width, height);
  }

  ray(camera: c.Camera, pixel: Vec2): c.Ray {
    return c.cameraRay(this.#instance, camera, pixel);
  }

  /** Null for a point behind the eye or outside the near and far planes. */
  project(camera: c.Camera, point: Vec3Like): Vec2 | null {
    return c.cameraProject(this.#instance, camera, point);
  }

  /** Where a pixel's ray meets a plane; null when it runs along it or away from it. */
  dragOnPlane(camera: c.Camera, pixel: Vec2, plane: c.Plane): Vec3 | null {
    return c.dragOnPlane(this.#instance, camera, pixel, plane);
  }

  /** The point of an axis nearest to a pixel's ray; null when the axis points at the eye. */
  dragOnAxis(camera: c.Camera, pixel: Vec2, axis: c.Ray): Vec3 | null {
    return c.dragOnAxis(this.#instance, camera, pixel, axis);
  }
}
