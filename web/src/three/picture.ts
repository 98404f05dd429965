// What three.js's renderers draw of a scene: its flags, alpha and clipping planes.
import {
  NoBlending,
  Vector2,
  Vector3,
  Vector4,
  type BatchedMesh,
  type Camera,
  type Intersection,
  type Material,
  type Mesh,
  type MeshBasicMaterial,
  type Object3D,
  type Plane,
  type Raycaster,
  type ShaderMaterial,
  type Texture,
} from 'three';
import type { BatchInternals } from './caster.js';
import type { Thin } from './points-and-lines.js';
import type { PictureRules } from './query.js';
import { castOnScreen } from './screen.js';
import type { Shape } from './shape.js';
import { ALPHA, GREEN, sample } from './texels.js';

/** A WebGLRenderer or a WebGPURenderer. */
export interface RendererLike {
  getSize(target: Vector2): Vector2;
  clippingPlanes?: readonly Plane[];
  localClippingEnabled?: boolean;
}

export interface PictureOptions {
  /** Gives the viewport's size and the clipping planes, and reads compressed textures. */
  renderer?: RendererLike;
  /** The viewport in CSS pixels. By default the renderer's size, or else the window's. */
  size?: { width: number; height: number };
  /** How many pixels from the pointer a point or a line may be. 4 by default. */
  radius?: number;
  /** The least alpha at which a transparent surface is hit. 0.05 by default. */
  blendThreshold?: number;
}

/** Planes that cut away what is behind any of them, or with `clipIntersection` behind all. */
export interface Clipping {
  clippingPlanes?: readonly Plane[] | null;
  clipIntersection?: boolean;
}

type ClippingGroup = Clipping & { isClippingGroup?: boolean; enabled?: boolean };
type Mapped = Material & Partial<Pick<MeshBasicMaterial, 'map' | 'alphaMap'>>;

const inView = new Vector3();

export const uvNameOf = ({ channel }: Texture): string => (channel ? `uv${channel}` : 'uv');

function cuts({ clippingPlanes: planes, clipIntersection }: Clipping, point: Vector3): boolean {
  const behind = (plane: Plane): boolean => plane.distanceToPoint(point) < 0;
  return !!planes?.length && (clipIntersection ? planes.every(behind) : planes.some(behind));
}

/** An attribute at a hit on a triangle. */
function attributeAt({ object, face, barycoord }: Intersection, name: string): Vector4 | undefined {
  const attribute = (object as Mesh).geometry?.attributes[name];
  if (!attribute || !face || !barycoord) return undefined;
  const values = [0, 0, 0, 1];
  for (let i = 0; i < attribute.itemSize; i++) {
    const [a, b, c] = [face.a, face.b, face.c].map((vertex) => attribute.getComponent(vertex, i));
    values[i] = a + (b - a) * barycoord.y + (c - a) * barycoord.z;
  }
  return new Vector4().fromArray(values);
}

export class Picture implements PictureRules {
  readonly camera: Camera | null;
  readonly options: PictureOptions;

  constructor(camera: Camera | null, options: PictureOptions) {
    this.camera = camera;
    this.options = options;
  }

  get size(): { width: number; height: number } {
    const { size, renderer } = this.options;
    const { innerWidth: width = 800, innerHeight: height = 600 } = globalThis;
    return size ?? renderer?.getSize(new Vector2()) ?? { width, height };
  }

  /** Whether an object is on one of the camera's layers, and it and its ancestors are visible. */
  sees(object: Object3D): boolean {
    for (let at: Object3D | null = object; at; at = at.parent) if (!at.visible) return false;
    return this.camera?.layers.test(object.layers) ?? true;
  }

  /** The least alpha that a material shows. */
  cutoff(material: Material): number {
    const { transparent, blending, alphaHash, alphaToCoverage, alphaTest } = material;
    if ((material as ShaderMaterial).isShaderMaterial) return 0;
    const blends = (transparent && blending !== NoBlending) || alphaHash || alphaToCoverage;
    return Math.max(alphaTest, blends ? (this.options.blendThreshold ?? 0.05) : 0);
  }

  draws(material: Material): boolean {
    // A shadow catcher is clear, but for the shadows of other things.
    if ('isShadowMaterial' in material || 'isShadowNodeMaterial' in material) return false;
    return material.visible && material.colorWrite && material.opacity >= this.cutoff(material);
  }

  clippings(object: Object3D, material?: Material): Clipping[] {
    const { renderer } = this.options;
    const all: Clipping[] = renderer ? [renderer] : [];
    if (material && (!renderer || renderer.localClippingEnabled)) all.push(material);
    for (let at = object.parent; at; at = at.parent) {
      const group = at as ClippingGroup;
      if (group.isClippingGroup && group.enabled) all.push(group);
    }
    const shader = material as ShaderMaterial | undefined;
    return shader?.isShaderMaterial && !shader.clipping ? [] : all;
  }

  /** Whether a point is between the camera's planes, and not clipped. */
  keeps(point: Vector3, object: Object3D, material?: Material): boolean {
    if (this.camera) {
      const { near, far } = this.camera as Camera & { near: number; far: number };
      const depth = -inView.copy(point).applyMatrix4(this.camera.matrixWorldInverse).z;
      if (depth < near || depth > far) return false;
    }
    return !this.clippings(object, material).some((clipping) => cuts(clipping, point));
  }

  /** Whether a material is solid enough, where vertex colours have `alpha` and maps read `uvOf`. */
  covers(material: Mapped, alpha: number, uvOf: (texture: Texture) => Vector2): boolean {
    const cutoff = this.cutoff(material);
    if (!cutoff) return true;
    const { map, alphaMap } = material;
    const { renderer } = this.options;
    if (map) alpha *= sample(map, ALPHA, uvOf(map), renderer);
    if (alphaMap) alpha *= sample(alphaMap, GREEN, uvOf(alphaMap), renderer);
    return !(alpha * material.opacity < cutoff);
  }

  shows(hit: Intersection, material?: Material): boolean {
    if (!this.keeps(hit.point, hit.object, material)) return false;
    if (!material || !this.cutoff(material)) return true;
    let alpha = (material.vertexColors ? attributeAt(hit, 'color')?.w : undefined) ?? 1;
    if (hit.batchId !== undefined && (hit.object as Partial<BatchInternals>)._colorsTexture)
      alpha *= (hit.object as BatchedMesh).getColorAt(hit.batchId, new Vector4()).w;
    return this.covers(material, alpha, (texture) => {
      const name = uvNameOf(texture);
      const { x = 0, y = 0 } = hit[name as 'uv'] ?? attributeAt(hit, name) ?? {};
      return new Vector2(x, y);
    });
  }

  /** The same for a hit that an object's own `raycast` gave. */
  showsForeign(hit: Intersection): boolean {
    const { material: all } = hit.object as Partial<Mesh>;
    const material = Array.isArray(all) ? all[hit.face?.materialIndex ?? 0] : all;
    return (!material || this.draws(material)) && this.shows(hit, material);
  }

  castThin(raycaster: Raycaster, object: Thin, shape: Shape, hits: Intersection[]): void {
    castOnScreen(this, raycaster, object, shape, hits);
  }
}
