// The boxes of meshes' geometries in one flat table, by their ids. Most meshes of a large scene are
// ruled out by it alone, and it keeps no geometry alive.
import type { BufferAttribute, BufferGeometry } from 'three';
import type { Boxes } from './culling.js';

const SLOTS = 8192;
/** A box; then the ids of the geometry and of its positions, and their version and count. */
const STRIDE = 10;

export class RecentBoxes {
  readonly boxes: Boxes = new Float64Array(SLOTS * STRIDE).fill(NaN);

  /** Where a geometry's box is, or -1 when it is not there or no longer holds. */
  find({ id, attributes }: BufferGeometry): number {
    const position = attributes.position as BufferAttribute | undefined;
    const { boxes } = this;
    const at = (id & (SLOTS - 1)) * STRIDE;
    return position &&
      boxes[at + 6] === id &&
      boxes[at + 7] === position.id &&
      boxes[at + 8] === position.version &&
      boxes[at + 9] === position.count
      ? at
      : -1;
  }

  /** Interleaved positions have no id, and so are never found. */
  keep({ id, attributes }: BufferGeometry, box: Boxes): void {
    const position = attributes.position as BufferAttribute;
    const { boxes } = this;
    const at = (id & (SLOTS - 1)) * STRIDE;
    for (let i = 0; i < 6; i++) boxes[at + i] = box[i];
    boxes[at + 6] = id;
    boxes[at + 7] = position.id ?? NaN;
    boxes[at + 8] = position.version ?? NaN;
    boxes[at + 9] = position.count;
  }
}
