// Importing this defines <glpick-viewer>, where there is a DOM.
import { GlpickViewer } from './viewer/element.js';

export * from './exports.js';
export type {
  Grain,
  HighlightLayer,
  HighlightStyle,
  Id,
  IdPass,
  Measurement,
  Method,
  Overlay,
  RendererStats,
  SelectMode,
  Show,
  ToneMapping,
  Tool,
} from './generated/view.js';
export type { SectionPlane, ViewerEventDetails, ViewerEventMap } from './viewer/events.js';
export type { Item } from './viewer/highlight.js';
export type { Visibility } from './viewer/labels.js';
export { formatLength } from './viewer/labels.js';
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
export type { Selected as ViewerSelected } from './viewer/view.js';
export { GlpickViewer };

if (globalThis.customElements && !customElements.get('glpick-viewer'))
  customElements.define('glpick-viewer', GlpickViewer);
