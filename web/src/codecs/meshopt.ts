import type { MeshoptStream } from '../generated/api.js';
import type { Chunks, Host } from '../load/host.js';
import { put, take, withCodecs } from './module.js';

export function decode(
  host: Host,
  input: Uint8Array,
  { count, stride, mode, filter }: MeshoptStream,
): Promise<Chunks> {
  return withCodecs(host, (codecs) => {
    const words = [mode, filter].map((word) => put(codecs, new TextEncoder().encode(`${word}\0`)));
    const parameters = [...words, count, stride, put(codecs, input), input.length];
    return [
      take(codecs, count * stride, (output) =>
        codecs.exports.decodeMeshopt(...parameters, output, codecs.error),
      ),
    ];
  });
}
