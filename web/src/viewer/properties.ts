// The element's simple properties, each also an attribute in kebab case.
import type { ColorLike } from '../core/color.js';
import type { Vec3 } from '../core/values.js';
import type { FaceOptions, PickOptions } from '../generated/api.js';
import type * as v from '../generated/view.js';
import type { LoadOptions } from '../load/job.js';
import type { Ref } from '../model.js';

/** Those that the view holds, and that its keys may change. */
export interface ViewProperties {
  /** What the left button or one finger does. */
  tool: v.Tool;
  /** What is hovered and selected. */
  grain: v.Grain;
  /** The set of ids that the `feature` grain goes by. */
  featureSet: number;
  /** How the hover is found. */
  method: v.Method;
  /** A box or lasso also takes what is behind other things. */
  selectThrough: boolean;
  /** A box or lasso takes only what lies wholly inside. */
  selectInside: boolean;
  /** A tap or click adds to the selection, or takes from it, as with Shift. */
  selectAdds: boolean;
  /** Distances are measured along it. */
  measureAxis: v.Axis;
  /** The section leaves solids open. */
  noCaps: boolean;
  /** Input does not move the camera, and the page scrolls as usual. */
  noNavigation: boolean;
  /** Nothing is picked until a click. */
  noHover: boolean;
  /** The hover is reported and not drawn. */
  noHoverHighlight: boolean;
  /** Clicks are reported by `pick`, and select nothing. */
  noSelection: boolean;
  /** Plays every model's clip; the first, when none is chosen. */
  playing: boolean;
  playOnce: boolean;
  /** 0 stands still, and negative plays backward. */
  speed: number;
  /** The axis of orbiting. */
  up: Vec3;
}

export interface DrawProperties {
  /** In stops. */
  exposure: number;
  toneMapping: v.ToneMapping;
  /** The picture, or the id buffer as colours. */
  show: v.Show;
  /** For antialiasing; 1 means none. */
  samples: number;
  /** In CSS pixels. */
  pointSize: number;
  lineWidth: number;
  /** Lines on creases, silhouettes and the borders between parts. */
  edges: boolean;
  /** Heavier lines where the section cuts. */
  cutOutlines: boolean;
  /** A soft shadow under the scene. */
  groundShadow: boolean;
  /** The files' lights keep their lux and candela, undimmed. */
  physicalLights: boolean;
}

export interface Properties extends ViewProperties, DrawProperties {
  /** The address of a .gltf or .glb. Changing it cancels a load, and replaces the model. */
  src: string | null;
  /** The `root` of `LoadOptions`. */
  root: string | null;
  /** The address of an equirectangular .hdr file that lights the scene. */
  environment: string | null;
  /** The address of an image that is shown until the model is. */
  poster: string | null;
  /** A lazy viewer downloads nothing until it is about to come into sight. */
  loading: 'eager' | 'lazy';
  /** The shortcuts that work, such as `m c`, or `all`. The arrows, +, -, Home, Enter, Escape and
   * Backspace always do. */
  keys: string | null;
  /** The wheel and one finger always move the model, and never the page. */
  captureScroll: boolean;
  /** Every material is drawn and picked as double-sided. */
  doubleSided: boolean;
  /** The seconds that `home`, `frame`, `lookAt` and a new `camera` take. */
  ease: number;
  /** What the picture shows, for those who cannot see it. */
  alt: string | null;
  /** The main model's clip; null means the rest pose. Once it has loaded this reads as an index. */
  animation: Ref | null;
  /** In that clip, in seconds. */
  time: number;
  /** The main model's KHR_materials_variants choice; null means the default materials. */
  variant: Ref | null;
}

export interface HighlightStyle extends Omit<v.HighlightStyle, 'fill' | 'outline'> {
  /** Mixed into the surface by its alpha. */
  fill?: ColorLike;
  outline?: ColorLike;
}

/** Those that are too rich for an attribute. */
export interface Options {
  /** What counts as hit. The radius is in CSS pixels. */
  pickOptions: Omit<PickOptions, 'filter' | 'purpose' | 'identityOnly'>;
  faceOptions: FaceOptions;
  /** Null means the default. */
  selectionStyle: HighlightStyle | null;
  hoverStyle: HighlightStyle | null;
  /** How far the user may orbit, zoom and pan. */
  limits: v.OrbitOptions | null;
  /** For loads by `src`. */
  loadOptions: Omit<LoadOptions, 'signal'>;
}

export type Values = Properties & Options;

export const VIEW_DEFAULTS: ViewProperties = {
  tool: 'select',
  grain: 'object',
  featureSet: 0,
  method: 'ray',
  selectThrough: false,
  selectInside: false,
  selectAdds: false,
  measureAxis: 'none',
  noCaps: false,
  noNavigation: false,
  noHover: false,
  noHoverHighlight: false,
  noSelection: false,
  playing: false,
  playOnce: false,
  speed: 1,
  up: [0, 1, 0],
};

export const DRAW_DEFAULTS: DrawProperties = {
  exposure: 0,
  toneMapping: 'neutral',
  show: 'picture',
  samples: 4,
  pointSize: 3,
  lineWidth: 1,
  edges: false,
  cutOutlines: false,
  groundShadow: false,
  physicalLights: false,
};

export const DEFAULTS: Properties = {
  ...VIEW_DEFAULTS,
  ...DRAW_DEFAULTS,
  src: null,
  root: null,
  environment: null,
  poster: null,
  loading: 'eager',
  keys: null,
  captureScroll: false,
  doubleSided: false,
  ease: 0,
  alt: null,
  animation: null,
  time: 0,
  variant: null,
};

export const OPTION_DEFAULTS: Options = {
  pickOptions: {},
  faceOptions: {},
  selectionStyle: null,
  hoverStyle: null,
  limits: null,
  loadOptions: {},
};

export const toAttribute = (name: string): string => name.replace(/[A-Z]/g, '-$&').toLowerCase();
export const toCamel = (name: string): string =>
  name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

export const parseNumbers = (text: string): number[] =>
  text
    .trim()
    .split(/[\s,]+/)
    .map(Number);

/** A property's value for an attribute's text. Only an all-digit clip or variant is an index. */
export function parseAttribute(name: keyof Properties, text: string | null): unknown {
  const fallback = DEFAULTS[name];
  if (typeof fallback === 'boolean') return text !== null && text !== 'false';
  if (name === 'keys' && text === '') return 'all';
  if (!text) return fallback;
  if (name === 'up') return parseNumbers(text);
  if (name === 'animation' || name === 'variant') return /^\d+$/.test(text) ? Number(text) : text;
  if (typeof fallback === 'string') return toCamel(text);
  return typeof fallback === 'number' ? Number(text) : text;
}
