// Points and lines as they lie on screen: hit within some pixels of the pointer.
import {
  Mesh,
  Vector2,
  Vector3,
  type Camera,
  type Intersection,
  type Material,
  type PointsMaterial,
  type Raycaster,
} from 'three';
import { aim, misses } from './culling.js';
import type { Picture } from './picture.js';
import { castThin, eachElement, isPoints, type Thin } from './points-and-lines.js';
import { keepNearest, LocalRay } from './query.js';
import type { Shape } from './shape.js';

const local = new LocalRay();
/** How much nearer than it is a hit counts, so that it wins over a surface that it lies on. */
const leads = new WeakMap<Intersection, number>();

export const rankOf = (hit: Intersection): number => hit.distance - (leads.get(hit) ?? 0);

/** A camera and a viewport. */
class Screen {
  readonly camera: Camera & { near: number; far: number };
  readonly perspective: boolean;
  readonly half: Vector2;

  constructor(camera: Camera, { width, height }: { width: number; height: number }) {
    this.camera = camera as Screen['camera'];
    this.perspective = camera.projectionMatrix.elements[11] !== 0;
    this.half = new Vector2(width / 2, height / 2);
  }

  depthOf({ x, y, z }: Vector3): number {
    const e = this.camera.matrixWorldInverse.elements;
    return -(e[2] * x + e[6] * y + e[10] * z + e[14]);
  }

  /** From the middle, with y up. */
  pixelOf(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2(x, y).multiply(this.half);
  }

  /** A pixel's size in world units. */
  pixelAt(depth: number): number {
    const e = this.camera.projectionMatrix.elements;
    const density = Math.min(Math.abs(e[0] * this.half.x), Math.abs(e[5] * this.half.y));
    const scale = this.camera.matrixWorldInverse.getMaxScaleOnAxis();
    return (this.perspective ? depth : 1) / density / scale;
  }

  /** Half the side of a point's square, in pixels. */
  halfSize({ size = 1, sizeAttenuation }: PointsMaterial, depth: number): number {
    return (size / 2) * (sizeAttenuation && this.perspective ? this.half.y / depth : 1);
  }

  /** How far along a segment its spot nearest to a pixel is, from 0 to 1. */
  shareNearest(pixel: Vector2, start: Vector3, end: Vector3): number {
    const from = this.pixelOf(start);
    const along = this.pixelOf(end).sub(from);
    const share = Math.min(Math.max(-from.sub(pixel).dot(along) / along.lengthSq() || 0, 0), 1);
    if (!this.perspective) return share;
    const [near, far] = [this.depthOf(start), this.depthOf(end)];
    return (share * near) / (share * near + (1 - share) * far);
  }
}

/** The part of a segment where none of some linear functions is negative, as two shares. */
function clip(start: Vector3, end: Vector3, limits: ((point: Vector3) => number)[]): number[] {
  let [from, to] = [0, 1];
  for (const limit of limits) {
    const [a, b] = [limit(start), limit(end)];
    if (a < 0) from = Math.max(from, b < 0 ? 2 : a / (a - b) + 1e-9);
    else if (b < 0) to = Math.min(to, a / (a - b) - 1e-9);
  }
  return [from, to];
}

/** Adds the nearest hit of an object. With no camera there are no pixels, and thresholds count. */
export function castOnScreen(
  picture: Picture,
  raycaster: Raycaster,
  object: Thin,
  shape: Shape,
  hits: Intersection[],
): void {
  const material = object.material as Material as PointsMaterial;
  if (!material || !picture.draws(material)) return;
  if (!picture.camera) {
    const from = hits.length;
    const all: Intersection[] = [];
    castThin(raycaster, object, shape, all);
    for (const hit of all) if (picture.shows(hit, material)) hits.push(hit);
    return keepNearest(hits, from);
  }
  const { ray } = raycaster;
  const { matrixWorld, geometry, morphTargetInfluences } = object;
  const { radius = 4 } = picture.options;
  const screen = new Screen(picture.camera, picture.size);
  const points = isPoints(object);

  const box = shape.bounds(morphTargetInfluences);
  const centre = new Vector3().fromArray(box).applyMatrix4(matrixWorld);
  const extent = (box[3] + box[4] + box[5]) * matrixWorld.getMaxScaleOnAxis();
  const deepest = Math.min(screen.depthOf(centre) + extent || Infinity, screen.camera.far);
  const square = points ? Math.SQRT2 * screen.halfSize(material, deepest) : 0;
  const reach = 1.001 * Math.max(radius, square) * screen.pixelAt(deepest);
  if (radius < 0 || !(reach >= 0)) return;
  if (misses(aim(raycaster, reach), matrixWorld.elements, box)) return;
  let listed: number[] | null = null;
  if (reach < Infinity && local.set(raycaster, matrixWorld)) {
    local.radius = reach * local.stretch;
    local.near -= local.radius + reach / local.scale;
    local.far += local.radius + reach / local.scale;
    listed = shape.find(local, 0, [], morphTargetInfluences);
  }

  const pointer = screen.pixelOf(ray.at(Math.max(Math.abs(deepest), 1), new Vector3()));
  const standIn = new Mesh(geometry, material);
  standIn.morphTargetInfluences = morphTargetInfluences;
  const vertexAt = (at: number): number => geometry.index?.getX(at) ?? at;
  const place = (vertex: number): Vector3 =>
    standIn.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrixWorld);
  const attribute = (name: string, vertex: number, component: number, absent: number): number => {
    const values = geometry.attributes[name];
    return values?.itemSize > component ? values.getComponent(vertex, component) : absent;
  };
  const limits = [
    (point: Vector3) => screen.depthOf(point) - screen.camera.near,
    (point: Vector3) => screen.camera.far - screen.depthOf(point),
    ...picture
      .clippings(object, material)
      .flatMap(
        ({ clippingPlanes, clipIntersection }) => (!clipIntersection && clippingPlanes) || [],
      )
      .map((plane) => (point: Vector3) => plane.distanceToPoint(point)),
  ];

  let best: Intersection | undefined;
  eachElement(object, listed, (at, next) => {
    const [a, b] = [vertexAt(at), vertexAt(points ? at : next)];
    const point = place(a);
    let share = 0;
    if (!points) {
      const end = place(b);
      const [from, to] = clip(point, end, limits);
      if (from > to) return;
      const [first, last] = [from, to].map((part) => point.clone().lerp(end, part));
      share = from + (to - from) * screen.shareNearest(pointer, first, last);
      point.lerp(end, share);
    }
    const depth = screen.depthOf(point);
    const offset = screen.pixelOf(point).sub(pointer);
    const half = points ? screen.halfSize(material, depth) : 0;
    const inside = Math.max(Math.abs(offset.x), Math.abs(offset.y)) < half;
    if (!(inside || offset.length() <= radius) || !picture.keeps(point, object, material)) return;

    const mixed = (name: string, component: number, absent: number): number =>
      attribute(name, a, component, absent) * (1 - share) +
      attribute(name, b, component, absent) * share;
    const uv = new Vector2(mixed('uv', 0, 0), mixed('uv', 1, 0));
    // A point with no uv of its own shows the whole map, and is hit near it by the map's middle.
    if (points && !geometry.attributes.uv)
      uv.addScaledVector(offset, offset.length() > radius ? -0.5 / half : 0).addScalar(0.5);
    if (!picture.covers(material, material.vertexColors ? mixed('color', 3, 1) : 1, () => uv))
      return;

    const distance = point.clone().sub(ray.origin).dot(ray.direction);
    if (distance < raycaster.near || distance > raycaster.far) return;
    const hit: Intersection = {
      distance,
      distanceToRay: ray.distanceToPoint(point),
      point,
      index: points ? a : at,
      face: null,
      faceIndex: null,
      barycoord: null,
      object,
    };
    leads.set(hit, radius * screen.pixelAt(depth));
    if (!best || rankOf(hit) < rankOf(best)) best = hit;
  });
  if (best) hits.push(best);
}
