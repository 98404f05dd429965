import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { MeshoptStream } from '../generated/api.js';
import type { Chunks } from '../load/host.js';

export async function decode(
  input: Uint8Array,
  { count, stride, mode, filter }: MeshoptStream,
): Promise<Chunks> {
  await MeshoptDecoder.ready;
  const output = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(output, count, stride, input, mode ?? '', filter ?? undefined);
  return [output];
}
