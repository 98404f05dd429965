// A model from the caller's arrays.
import { given, wrong } from '../core/checks.js';
import { refuse } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Address, Mat4Like, Numbers } from '../core/values.js';
import * as c from '../generated/api.js';

/** Arrays are tightly packed, and are copied. */
export interface PrimitiveArrays {
  /** xyz */
  positions: Numbers;
  /** xyz */
  normals?: Numbers;
  /** rgba, linear */
  colors?: Numbers;
  uvs?: Numbers;
  /** One for each vertex: triangles that share an id form a face. */
  ids?: Numbers;
  indices?: Numbers;
  /** Triangles by default. */
  mode?: c.Mode;
  material?: number;
}

export interface ModelArrays {
  meshes: readonly { name?: string; primitives: readonly PrimitiveArrays[] }[];
  /** Without textures. What is left out has glTF's default. */
  materials?: readonly Partial<c.Material>[];
  /** With none, each mesh gets a node with its name. A matrix is relative to the parent. */
  nodes?: readonly { name?: string; parent?: number; mesh?: number; matrix?: Mat4Like }[];
}

/** How many numbers each vertex has in an array; all of them take 4 bytes. */
const WIDTHS = { positions: 3, normals: 3, colors: 4, uvs: 2, ids: 1, indices: 0 };
const NAMES = Object.keys(WIDTHS) as (keyof typeof WIDTHS)[];

/** An array of objects that have no other keys. */
function checkItems<T>(items: readonly T[], name: string, keys: string[]): readonly T[] {
  if (!Array.isArray(items)) wrong(name, 'an array', items);
  for (const item of items) if (!given(item, name, keys)) wrong(name, 'objects', item);
  return items as T[];
}

function sizeOf(primitive: PrimitiveArrays): number {
  for (const name of NAMES) {
    const values = primitive[name];
    if (values ? typeof (values[0] ?? values.length) !== 'number' : name === 'positions')
      wrong(name, 'an array of numbers', values);
  }
  return NAMES.reduce((size, name) => size + 4 * (primitive[name]?.length ?? 0), 0);
}

function copyPrimitive(
  instance: Instance,
  primitive: PrimitiveArrays,
  address: Address,
): c.PrimitiveArrays {
  const { positions, indices, mode, material } = primitive;
  const vertexCount = Math.floor(positions.length / 3);
  const copy: c.PrimitiveArrays = { vertexCount, indexCount: indices?.length, mode, material };
  for (const name of NAMES) {
    const values = primitive[name];
    if (!values) continue;
    const wanted = vertexCount * WIDTHS[name];
    if (name !== 'indices' && values.length !== wanted)
      refuse(`${vertexCount} vertices need ${wanted} numbers in \`${name}\`, not ${values.length}`);
    const Type = WIDTHS[name] > 1 ? Float32Array : Uint32Array;
    new Type(instance.bytes.buffer, address, values.length).set(values);
    copy[name] = address;
    address += 4 * values.length;
  }
  return copy;
}

export function completeMaterial(instance: Instance, material: Partial<c.Material>): c.Material {
  return { ...c.materialInit(instance), ...material };
}

/** Returns a gp_model to release. */
export function createModel(instance: Instance, model: ModelArrays): Address {
  const [{ meshes, materials, nodes }] = checkItems([model], 'arrays', [
    'meshes',
    'materials',
    'nodes',
  ]);
  const defaults = completeMaterial(instance, {});
  const size = checkItems(meshes, 'meshes', ['name', 'primitives'])
    .flatMap((mesh) => checkItems(mesh.primitives, 'primitives', [...NAMES, 'mode', 'material']))
    .reduce((sum, primitive) => sum + sizeOf(primitive), 0);
  // The model borrows the copies in wasm memory, which saves making them twice.
  return instance.lend(size, (block) => {
    let end = block;
    const copy = (primitive: PrimitiveArrays): c.PrimitiveArrays =>
      copyPrimitive(instance, primitive, (end += sizeOf(primitive)) - sizeOf(primitive));
    const arrays: c.ModelArrays = {
      meshes: meshes.map(({ name, primitives }) => ({ name, primitives: primitives.map(copy) })),
      materials: materials?.map((material) => ({ ...defaults, ...material })),
      nodes,
      release: c.webRelease(instance),
      user: block,
    };
    return c.modelCreate(instance, arrays, null);
  });
}
