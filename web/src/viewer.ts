// Importing this defines <glpick-viewer>, where there is a DOM.
import { GlpickViewer } from './viewer/element.js';

export * from './exports.js';
export type {
  Axis,
  Grain,
  HighlightLayer,
  HighlightStyle,
  Id,
  IdPass,
  Measurement,
  Method,
  OrbitOptions,
  Overlay,
  RendererStats,
  SelectMode,
  Show,
  ToneMapping,
  Tool,
} from './generated/view.js';
export type {
  SectionPlace,
  SectionPlane,
  ViewerEventDetails,
  ViewerEventMap,
} from './viewer/events.js';
export type { Visibility } from './viewer/labels.js';
export { formatLength, formatMeasurement } from './viewer/labels.js';
export type {
  Options as ViewerOptions,
  Properties as ViewerProperties,
} from './viewer/properties.js';
export {
  createRenderer,
  type DrawOptions,
  type GpuPickOptions,
  type Renderer,
} from './viewer/renderer.js';
export type { TextureOptions, TextureSource } from './viewer/retexture.js';
export type { Selected as ViewerSelected } from './viewer/view.js';
export type { Viewpoint, ViewpointItem, ViewpointMeasurement } from './viewer/viewpoint.js';
export { GlpickViewer };

if (globalThis.customElements && !customElements.get('glpick-viewer'))
  customElements.define('glpick-viewer', GlpickViewer);
