// The queries that run on every pointer move, marshalled by hand over the generated offsets.
import { check } from './core/call.js';
import { pointer } from './core/codec.js';
import { refuse } from './core/error.js';
import type { Instance } from './core/instance.js';
import type { Address, Vec2, Vec3 } from './core/values.js';
import * as c from './generated/api.js';
import { CameraAt, HitAt } from './generated/api.js';

/** What is under a pixel. Indices are the file's own, and lengths are in world space. */
export interface Hit extends c.Hit {
  kind: Exclude<c.HitKind, 'none'>;
}

export const orMiss = (hit: c.Hit): Hit | null => (hit.kind === 'none' ? null : (hit as Hit));

const optionsCodec = pointer(c.gp_pick_options);
const orNull = (index: number): number | null => (index < 0 ? null : index);

function getVec3(data: DataView, at: Address): Vec3 {
  return [data.getFloat64(at, true), data.getFloat64(at + 8, true), data.getFloat64(at + 16, true)];
}

function setVec3(data: DataView, at: Address, value: Vec3): void {
  data.setFloat64(at, value[0], true);
  data.setFloat64(at + 8, value[1], true);
  data.setFloat64(at + 16, value[2], true);
}

function setCamera(data: DataView, at: Address, camera: c.Camera): void {
  setVec3(data, at + CameraAt.eye, camera.eye);
  setVec3(data, at + CameraAt.right, camera.right);
  setVec3(data, at + CameraAt.up, camera.up);
  setVec3(data, at + CameraAt.forward, camera.forward);
  data.setFloat64(at + CameraAt.width, camera.width, true);
  data.setFloat64(at + CameraAt.height, camera.height, true);
  data.setFloat64(at + CameraAt.fx, camera.fx, true);
  data.setFloat64(at + CameraAt.fy, camera.fy, true);
  data.setFloat64(at + CameraAt.cx, camera.cx, true);
  data.setFloat64(at + CameraAt.cy, camera.cy, true);
  data.setFloat64(at + CameraAt.nearPlane, camera.nearPlane, true);
  data.setFloat64(at + CameraAt.farPlane, camera.farPlane, true);
  data.setUint8(at + CameraAt.orthographic, camera.orthographic ? 1 : 0);
}

export class FastPicks {
  /** By address, so clear it when a model goes. */
  readonly names = new Map<Address, string>();
  readonly #instance: Instance;
  readonly #picker: Address;
  readonly #camera: Address;
  readonly #pixel: Address;
  readonly #hit: Address;

  constructor(instance: Instance, picker: Address) {
    const size = c.gp_camera.size + c.gp_hit.size + 16;
    this.#instance = instance;
    this.#picker = picker;
    this.#camera = instance.allocate(size);
    this.#hit = this.#camera + c.gp_camera.size;
    this.#pixel = this.#hit + c.gp_hit.size;
    instance.bytes.fill(0, this.#camera, this.#camera + size);
  }

  pick(camera: c.Camera, pixel: Vec2, options?: c.PickOptions): Hit | null {
    const instance = this.#instance;
    if (!options) return this.#pick(camera, pixel, 0);
    return instance.scoped(() => this.#pick(camera, pixel, optionsCodec.lower(instance, options)));
  }

  #pick(camera: c.Camera, pixel: Vec2, options: Address): Hit | null {
    const instance = this.#instance;
    const { exports, data } = instance;
    setCamera(data, this.#camera, camera?.eye ? camera : refuse('no camera was given'));
    data.setFloat64(this.#pixel, pixel[0], true);
    data.setFloat64(this.#pixel + 8, pixel[1], true);
    exports.gp_pick(this.#picker, this.#camera, this.#pixel, options, this.#hit, instance.error);
    check(instance);
    return this.#read(instance.data, this.#hit);
  }

  #name(address: Address): string | null {
    if (!address) return null;
    let name = this.names.get(address);
    if (name === undefined) this.names.set(address, (name = this.#instance.text(address)));
    return name;
  }

  #read(data: DataView, at: Address): Hit | null {
    const kind = c.gp_hit_kind.lift(this.#instance, data.getInt32(at + HitAt.kind, true));
    if (kind === 'none') return null;
    const uv = at + HitAt.uv;
    return {
      kind,
      placement: data.getInt32(at + HitAt.placement, true),
      node: data.getInt32(at + HitAt.node, true),
      instance: orNull(data.getInt32(at + HitAt.instance, true)),
      mesh: data.getInt32(at + HitAt.mesh, true),
      primitive: data.getInt32(at + HitAt.primitive, true),
      material: orNull(data.getInt32(at + HitAt.material, true)),
      element: data.getUint32(at + HitAt.element, true),
      distance: data.getFloat64(at + HitAt.distance, true),
      name: this.#name(data.getInt32(at + HitAt.name, true)),
      meshName: this.#name(data.getInt32(at + HitAt.meshName, true)),
      materialName: this.#name(data.getInt32(at + HitAt.materialName, true)),
      position: getVec3(data, at + HitAt.position),
      normal: getVec3(data, at + HitAt.normal),
      smoothNormal: getVec3(data, at + HitAt.smoothNormal),
      barycentric: getVec3(data, at + HitAt.barycentric),
      uv: data.getUint8(at + HitAt.hasUv)
        ? [data.getFloat64(uv, true), data.getFloat64(uv + 8, true)]
        : null,
      featureId: data.getUint8(at + HitAt.hasFeatureId)
        ? data.getUint32(at + HitAt.featureId, true)
        : null,
      backFace: !!data.getUint8(at + HitAt.backFace),
    };
  }
}
