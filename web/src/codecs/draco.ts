import create, { type Draco } from 'draco3d/draco_decoder_nodejs.js';
import type { Component, DracoStream } from '../generated/api.js';
import { once, readAsset } from '../load/assets.js';
import type { Chunks, Host } from '../load/host.js';

const SIZES: Record<Component, number> = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  uint32: 4,
  float: 4,
};

// In a stream's header.
const GEOMETRY_TYPE_AT = 7;
const POINT_CLOUD = 0;

/** What `fill` writes in Draco's memory, padded to a multiple of 4 bytes. */
function extract(draco: Draco, size: number, fill: (address: number) => boolean): Uint8Array {
  const address = draco._malloc(size + 4);
  try {
    if (!address || !fill(address)) throw new Error('its data does not fit its accessors');
    return draco.HEAPU8.slice(address, address + ((size + 3) & ~3));
  } finally {
    draco._free(address);
  }
}

export async function decode(
  host: Host,
  input: Uint8Array,
  { attributes }: DracoStream,
): Promise<{ indexCount: number; vertexCount: number; chunks: Chunks }> {
  const url = new URL('./draco.wasm', import.meta.url);
  const draco = await once(url, async () => create({ wasmBinary: await readAsset(host, url) }));
  const decoder = new draco.Decoder();
  const mesh = input[GEOMETRY_TYPE_AT] === POINT_CLOUD ? undefined : new draco.Mesh();
  const cloud = mesh ?? new draco.PointCloud();
  try {
    const status = mesh
      ? decoder.DecodeArrayToMesh(input, input.length, mesh)
      : decoder.DecodeArrayToPointCloud(input, input.length, cloud);
    if (!status.ok()) throw new Error(status.error_msg());
    const indexCount = 3 * (mesh?.num_faces() ?? 0);
    const vertexCount = cloud.num_points();
    const chunks = [
      extract(
        draco,
        4 * indexCount,
        (at) => !mesh || decoder.GetTrianglesUInt32Array(mesh, 4 * indexCount, at),
      ),
    ];
    for (const { id, component, width } of attributes) {
      const attribute = decoder.GetAttributeByUniqueId(cloud, id);
      if (!attribute.ptr || attribute.num_components() !== width)
        throw new Error(`it has no attribute ${id} of ${width} components`);
      const type = draco[`DT_${component === 'float' ? 'FLOAT32' : component.toUpperCase()}`];
      const size = vertexCount * width * SIZES[component];
      chunks.push(
        extract(draco, size, (at) =>
          decoder.GetAttributeDataArrayForAllPoints(cloud, attribute, type, size, at),
        ),
      );
    }
    return { indexCount, vertexCount, chunks };
  } finally {
    draco.destroy(cloud);
    draco.destroy(decoder);
  }
}
