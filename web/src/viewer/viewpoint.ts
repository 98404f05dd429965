// Viewpoints: what a user has set up, as JSON that every later release reads. Loaded on first use.
import { given, wrong } from '../core/checks.js';
import { collect, f64 } from '../core/codec.js';
import { GlpickError, messageOf } from '../core/error.js';
import type { Vec3 } from '../core/values.js';
import * as c from '../generated/api.js';
import * as v from '../generated/view.js';
import { ViewStateAt } from '../generated/view.js';
import type { Model } from '../model.js';
import type { GlpickViewer } from './element.js';
import type { Item } from './highlight.js';
import type { Stage } from './stage.js';

const FORMAT = 'glpick-viewpoint';

/** `model` counts the viewer's models, the main one first. It is 0 when it is left out. */
export interface ViewpointItem {
  model?: number;
  node?: number;
  /** The node's. It decides where a new export of the model has other numbers. */
  name?: string;
  instance?: number;
  primitive?: number;
  material?: number | null;
  withoutSubtree?: boolean;
  /** The runs are of ids in this set, which lies in a texture. */
  featureSet?: number;
  /** Pairs of a first element and a count. */
  runs?: [number, number][];
}

export interface ViewpointMeasurement {
  axis?: v.Axis;
  points: { model?: number; anchor?: string; position: Vec3 }[];
}

/** A list that is left out is empty. */
export interface Viewpoint {
  format: typeof FORMAT;
  version: 1;
  /** `fov` is vertical, in radians. With `orthoHeight` it is orthographic. */
  camera: { eye: Vec3; target: Vec3; up: Vec3; fov: number; orthoHeight?: number };
  /** The file's camera that is followed. */
  follows?: { model?: number; camera: number };
  section?: { planes: readonly c.Plane[]; cap: boolean };
  /** One for each model. */
  poses?: { clip?: number; time?: number; variant?: number }[];
  isolated?: { others: c.Presence; items: ViewpointItem[] };
  hidden?: ViewpointItem[];
  ghosted?: ViewpointItem[];
  /** What an override would hide. */
  shown?: ViewpointItem[];
  selected?: ViewpointItem[];
  measurements?: ViewpointMeasurement[];
}

const LISTS = { shown: 'shown', ghosted: 'ghost', hidden: 'hidden' } as const;

const modelsOf = ({ model, models }: GlpickViewer): Model[] =>
  model ? [...new Set([model, ...models])] : [];

function toRuns(elements: Iterable<number>): [number, number][] {
  const runs: [number, number][] = [];
  for (const element of elements) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === element) last[1]++;
    else runs.push([element, 1]);
  }
  return runs;
}

function anchorText({ picker: { instance } }: Stage, anchor: c.Anchor): string {
  const text = collect(instance, Uint8Array, c.ANCHOR_TEXT_SIZE, (to) =>
    c.anchorToText(instance, anchor, to),
  );
  return String.fromCharCode(...text.subarray(0, text.indexOf(0)));
}

function locate({ picker }: Stage, model: Model, anchor: string): Vec3 | null {
  try {
    return picker.locate(model, anchor).position;
  } catch {
    return null;
  }
}

/** In a new export of the model an anchor may not fit, or lie on another part. Its point then stays
 * where it was. */
function holds(stage: Stage, model: Model, anchor: string, position: Vec3): boolean {
  const now = locate(stage, model, anchor);
  return !!now && stage.picker.distance(now, position) <= 1e-6 + 1e-9 * Math.hypot(...position);
}

export function save(viewer: GlpickViewer, stage: Stage): Viewpoint {
  const models = modelsOf(viewer);
  const modelAt = (placement?: number): number =>
    Math.max(
      models.findIndex((model) => model.placement === placement),
      0,
    );
  const toItem = ({ placement, elements = [], ...target }: Item): object => {
    const model = models[modelAt(placement)];
    const node = target.node == null ? null : model.get('node', target.node);
    return {
      model: modelAt(placement) || null,
      ...target,
      name: node?.name,
      withoutSubtree: (target.withoutSubtree && !!node?.children.length) || null,
      runs: toRuns(elements),
    };
  };
  const listed = (presence: c.Presence): object[] =>
    stage
      .call(v.viewListVisibility, presence)
      .map(({ target, ...rest }) => toItem({ ...target, ...rest }));
  const pointsOf = (measurement: number): object[] =>
    [0, 1, 2].flatMap((index) => {
      const point = stage.call(v.viewGetMeasurePoint, measurement, index);
      if (!point) return [];
      const anchor = point.anchor && anchorText(stage, point.anchor);
      const model = modelAt(point.placement);
      const position = anchor && locate(stage, models[model], anchor);
      return { model: model || null, anchor, position: position || point.position };
    });

  const { eye, up, orthographic, height, fy } = stage.camera;
  const fov = stage.read(f64, ViewStateAt.fov);
  const others = stage.read(c.gp_presence, ViewStateAt.isolation);
  const { followedCamera: followed, target } = viewer;
  const { section } = stage.picker;
  const viewpoint = {
    format: FORMAT,
    version: 1,
    camera: { eye, target, up, fov, orthoHeight: orthographic ? height / fy : null },
    follows: followed && { model: modelAt(followed.placement) || null, camera: followed.camera },
    section: section && { planes: section.planes, cap: section.cap },
    poses: models.map((model) => {
      const { clip, time } = model.getAnimation();
      return { clip, time: clip === null ? null : time, variant: model.getVariant() };
    }),
    isolated: others === 'inherit' ? null : { others, items: listed('inherit') },
    ...Object.fromEntries(Object.entries(LISTS).map(([key, presence]) => [key, listed(presence)])),
    selected: stage.selection.map(toItem),
    measurements: stage.measurements.flatMap(({ complete, axis }, index) =>
      complete ? { axis: axis === 'none' ? null : axis, points: pointsOf(index) } : [],
    ),
  };
  const isEmpty = (value: unknown): boolean => value === null || (value as []).length === 0;
  return JSON.parse(
    JSON.stringify(viewpoint, (_, value: unknown) =>
      value === undefined || isEmpty(value) ? undefined : value,
    ),
  ) as Viewpoint;
}

const MOST_IDS = 2 ** 22;

function fromItem(model: Model, { name, node, runs = [], ...rest }: ViewpointItem): Item {
  const moved = name !== undefined && model.name('node', node ?? -1) !== name;
  const elements: number[] = [];
  if (runs.length) {
    const { mesh } = model.get('node', moved ? name : (node ?? -1));
    const primitive = model.get('mesh', mesh ?? -1).primitives.at(rest.primitive ?? 0);
    const most = rest.featureSet == null ? (primitive?.elementCount ?? 0) : MOST_IDS;
    for (const [first, count] of runs) {
      if (!(elements.length + count <= most)) wrong('runs', `of at most ${most} elements`, runs);
      for (let i = 0; i < count; i++) elements.push(first + i);
    }
  }
  const { instance, primitive, material, withoutSubtree, featureSet } = rest;
  return {
    placement: model.placement,
    node: moved ? name : node,
    instance,
    primitive,
    material,
    withoutSubtree,
    featureSet,
    elements,
  };
}

function apply(viewer: GlpickViewer, stage: Stage, viewpoint: Viewpoint): void {
  const { picker } = stage;
  const models = modelsOf(viewer);
  const modelOf = ({ model = 0 }: { model?: number }): Model =>
    models[model] ?? wrong('model', `below ${models.length}`, model);
  const itemsOf = (items: ViewpointItem[] = []): Item[] =>
    items.map((item) => fromItem(modelOf(item), item));

  viewpoint.poses
    ?.slice(0, models.length)
    .forEach(({ clip = null, time, variant = null }, index) => {
      models[index].setAnimation(clip, time);
      models[index].setVariant(variant);
    });
  viewer.showAll();
  const { isolated, section = null, follows } = viewpoint;
  if (isolated) viewer.isolate(itemsOf(isolated.items), isolated.others as 'hidden');
  viewer.unhide(itemsOf(viewpoint.shown));
  viewer.ghost(itemsOf(viewpoint.ghosted));
  viewer.hide(itemsOf(viewpoint.hidden));
  viewer.select(itemsOf(viewpoint.selected));
  if (section) viewer.noCaps = !section.cap;
  picker.section = section && { ...picker.section, ...section };

  viewer.clearMeasurement();
  for (const { points, axis = 'none' } of viewpoint.measurements ?? []) {
    const ends = points.map((point) => {
      const { anchor, position } = point;
      const model = modelOf(point);
      const fits = anchor && holds(stage, model, anchor, position);
      return {
        placement: model.placement,
        anchor: fits ? c.anchorFromText(picker.instance, anchor) : null,
        position,
      };
    });
    stage.call(v.viewAddMeasurement, ends, axis);
  }

  if (!given(viewpoint.camera, 'camera')) wrong('camera', 'an object', viewpoint.camera);
  const { eye, target, up, fov, orthoHeight } = viewpoint.camera;
  const lens = { up, fov, orthographic: !!orthoHeight, orthoHeight };
  if (follows) return viewer.followCamera(follows.camera, modelOf(follows));
  viewer.lookAt(eye, target);
  stage.call(v.viewSetCamera, picker.cameras.lookAt(eye, target, lens));
}

export function restore(viewer: GlpickViewer, stage: Stage, source: Viewpoint | string): void {
  let viewpoint: Viewpoint | null = null;
  try {
    viewpoint = typeof source === 'string' ? (JSON.parse(source) as Viewpoint) : source;
  } catch {
    // It is refused below.
  }
  if (viewpoint?.format !== FORMAT)
    throw new GlpickError('format', `a viewpoint is JSON whose \`format\` is "${FORMAT}"`);
  if (viewpoint.version !== 1)
    throw new GlpickError('unsupported', 'this release reads viewpoints of version 1 only');
  const before = save(viewer, stage);
  try {
    apply(viewer, stage, viewpoint);
  } catch (error) {
    apply(viewer, stage, before);
    throw new GlpickError('argument', `the viewpoint does not fit: ${messageOf(error)}`);
  }
}
