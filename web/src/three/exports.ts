export { GlpickError } from '../core/error.js';
export type { AccelerateOptions, Picking, PickingOptions, PickOptions } from './picking.js';
export type { PictureOptions, RendererLike } from './picture.js';
export type * from './tools.js';
