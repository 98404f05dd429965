import type * as c from './generated/api.js';

/** What is under a pixel. Indices are the file's own, and lengths are in world space. */
export interface Hit extends c.Hit {
  kind: Exclude<c.HitKind, 'none'>;
}

/** A hit, or a copy of one that has lost its `model`, as through `postMessage`. */
export type HitData = Omit<Hit, 'model'>;

/** @internal */
export const orMiss = (hit: c.Hit | null): Hit | null =>
  hit?.kind === 'none' ? null : (hit as Hit | null);
