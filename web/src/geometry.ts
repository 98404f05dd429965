// The caller's own geometry, and queries over packed arrays, for any picker: a viewer's too.
export type { Sides } from './generated/geometry.js';
export { Appearance, type AppearanceOptions, type TexturePixels } from './geometry/appearance.js';
export {
  Geometry,
  movePlacements,
  type GeometryOptions,
  type GeometryPlaceOptions,
  type GeometryStreams,
  type PlacedGeometry,
} from './geometry/geometry.js';
export type { Stream, StreamLayout } from './geometry/streams.js';
export type { QueryOptions } from './geometry/batch.js';
export { raycast, raycastAll, raycastAny, raycastCount, type Rays } from './geometry/rays.js';
export { describe, type SurfaceAttributes, type SurfacePoints } from './geometry/surface-points.js';
export {
  closestPoint,
  contains,
  overlap,
  signedDistance,
  windingNumber,
  type Points,
  type Shape,
} from './geometry/proximity.js';
