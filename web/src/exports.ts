// What every entry point exports. A type that has a name of the DOM's is renamed, not to hide it.
export type { Cameras } from './cameras.js';
export type { Catalog, PropertyGroup } from './catalog.js';
export type { ColorLike } from './core/color.js';
export { GlpickError } from './core/error.js';
export type {
  Like,
  Mat4,
  Mat4Like,
  Numbers,
  Vec2,
  Vec2Like,
  Vec3,
  Vec3Like,
  Vec4,
} from './core/values.js';
export type {
  AlphaMode,
  AnchorState,
  Animation as FileAnimation,
  Box,
  Camera,
  CameraOptions,
  ClipSpace,
  Face,
  FaceOptions,
  FileCamera,
  FileScene,
  Image as FileImage,
  Kind,
  Light,
  Limits,
  Material,
  MatrixConvention,
  Mesh,
  Mode,
  Node as FileNode,
  NodeFlag,
  Object as SceneObject,
  Part,
  PickOptions,
  Plane,
  Presence,
  Primitive,
  PropertyTable,
  Ray,
  RegionOptions,
  Reset,
  Sampler,
  Section,
  Selected,
  Skin,
  SnapKind,
  Snapped,
  Space,
  Status,
  Texture,
  Tier,
  Verdict,
} from './generated/api.js';
export type { Holder } from './generated/catalog.js';
export type { Feature, FeatureQuery, Item, PropertyValues } from './features.js';
export type { Hit, HitData } from './hits.js';
export type { ModelArrays, PrimitiveArrays } from './load/arrays.js';
export type { LoadOptions, Progress, Warning } from './load/job.js';
export type { Source } from './load/source.js';
export type { MapLayers, MapOptions } from './map.js';
export type { Clip, Contents, Model, Ref, Target } from './model.js';
export type { Override, OverrideChange } from './override.js';
export type { Picker, PickerOptions, PlaceOptions, SectionLike, SnapOptions } from './picker.js';
