// Viewpoints: what a user has set up, as JSON that every later release reads. Loaded on first use.
import { GlpickError } from '../core/error.js';
import type { Vec3 } from '../core/values.js';
import type { Plane } from '../generated/api.js';
import type { Axis } from '../generated/view.js';
import { viewRestoreViewpoint, viewSaveViewpoint } from '../generated/viewpoint.js';
import type { GlpickViewer } from './element.js';
import type { Stage } from './stage.js';

/** `model` counts the viewer's models, the main one first. It is 0 when it is left out. */
export interface ViewpointItem {
  model?: number;
  node?: number;
  /** The node's. It decides where a new export of the model has other numbers. */
  name?: string;
  instance?: number;
  primitive?: number;
  material?: number;
  withoutSubtree?: boolean;
  /** The runs are of ids in this set, and not of elements. */
  featureSet?: number;
  /** Pairs of a first element and a count. */
  runs?: [number, number][];
  /** In place of `runs`: every id of the set but these. */
  except?: [number, number][];
}

export interface ViewpointMeasurement {
  axis?: Axis;
  points: { model?: number; anchor?: string; position: Vec3 }[];
}

/** A list that is left out is empty. */
export interface Viewpoint {
  format: 'glpick-viewpoint';
  version: 1;
  /** `fov` is vertical, in radians. With `orthoHeight` it is orthographic. */
  camera: {
    eye: Vec3;
    target: Vec3;
    up: Vec3;
    fov: number;
    orthoHeight?: number;
    near?: number;
    far?: number;
  };
  /** The file's camera that is followed. */
  follows?: { model?: number; camera: number };
  section?: { planes: readonly Plane[]; cap: boolean };
  /** One for each model. */
  poses?: { clip?: number; time?: number; variant?: number }[];
  isolated?: { others: 'hidden' | 'ghost'; items: ViewpointItem[] };
  hidden?: ViewpointItem[];
  ghosted?: ViewpointItem[];
  /** What an override would hide. */
  shown?: ViewpointItem[];
  passive?: ViewpointItem[];
  blocking?: ViewpointItem[];
  /** For primitives that are divided in several ways. They take effect last, in their order. */
  steps?: (ViewpointItem & {
    as?: 'hidden' | 'ghosted' | 'shown' | 'passive' | 'blocking';
    /** By the isolation. */
    leftOut?: boolean;
  })[];
  selected?: ViewpointItem[];
  measurements?: ViewpointMeasurement[];
}

export async function save(viewer: GlpickViewer, stage: Stage): Promise<Viewpoint> {
  await stage.renderer.loadTools();
  const text = stage.call(viewSaveViewpoint, viewer.model?.placement ?? -1);
  if (!text) throw new GlpickError('memory', 'out of memory');
  return JSON.parse(text) as Viewpoint;
}

export async function restore(
  viewer: GlpickViewer,
  stage: Stage,
  source: Viewpoint | string,
): Promise<void> {
  const text = typeof source === 'string' ? source : JSON.stringify(source ?? null);
  const { length } = new TextEncoder().encode(text);
  await stage.renderer.loadTools();
  stage.call(viewRestoreViewpoint, viewer.model?.placement ?? -1, text, length);
  stage.wake();
}
