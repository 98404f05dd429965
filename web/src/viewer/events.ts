import type { GlpickError } from '../core/error.js';
import type { Vec3, Vec3Like } from '../core/values.js';
import type { Measurement } from '../generated/view.js';
import type { Hit } from '../hits.js';
import type { Progress } from '../load/job.js';
import type { Model } from '../model.js';
import type { Selected } from './view.js';

/** One plane that keeps what `normal` points to. */
export interface SectionPlane {
  normal: Vec3;
  /** Across the scene's bounds, from 0 with nothing cut to 1 with all. */
  position: number;
}

/** Where to cut: by `position`, or through a point. Either way the plane then stays put. */
export type SectionPlace = { normal: Vec3Like } & (
  { position: number; point?: undefined } | { point: Vec3Like; position?: undefined }
);

/** The `detail` of each event. None bubbles, and setting a property fires none of the user's. */
export interface ViewerEventDetails {
  /** Another thing, or none, is under the pointer. */
  hover: { hit: Hit | null };
  /** A click or a tap with a selecting tool, and what the picture shows there. */
  pick: { hit: Hit | null };
  /** The user changed the selection; `hit` is the click that did, and may have stepped behind. */
  select: { selection: Selected[]; hit: Hit | null };
  /** The user added a point, or removed a measurement. */
  measure: Measurement;
  /** The user moved the camera. */
  camerachange: null;
  /** The user laid or slid the section. */
  sectionchange: null;
  /** The user hid, ghosted, isolated or showed something. */
  presencechange: null;
  /** A key changed a property such as `tool`, or a clip that plays once came to its end. */
  settingschange: null;
  /** A frame was drawn. */
  draw: null;
  progress: Progress;
  load: { model: Model };
  error: { error: GlpickError | Error };
}

export type ViewerEventMap = Omit<HTMLElementEventMap, keyof ViewerEventDetails> & {
  [K in keyof ViewerEventDetails]: CustomEvent<ViewerEventDetails[K]>;
};
