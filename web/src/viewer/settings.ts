// Hands the element's properties to its view, but for those that load something or pose a model.
import { toColor } from '../core/color.js';
import type { Vec4 } from '../core/values.js';
import * as v from '../generated/view.js';
import { allowsKey } from './keys.js';
import { DRAW_DEFAULTS, VIEW_DEFAULTS, type Values } from './properties.js';
import type { Stage } from './stage.js';

const CLEAR = [0, 0, 0, 0];
const NO_PICK_OPTIONS = {
  includeHidden: false,
  throughGlass: false,
  backFaces: false,
  radius: 0,
  blendThreshold: 0,
  maxDistance: 0,
};

export function applySetting(stage: Stage, values: Values, name: keyof Values): void {
  if (name in VIEW_DEFAULTS) stage.change({ [name]: values[name] });
  if (name in DRAW_DEFAULTS) stage.change({ draw: { [name]: values[name] } });
  // Their code comes beside the model, or the first frame would hold up the page to fetch it.
  if (/^(edges|cutOutlines|groundShadow)$/.test(name) && values[name])
    stage.renderer.loadTools().catch(() => 0);
  if (name === 'noNavigation' || name === 'captureScroll')
    stage.canvas.style.touchAction = values.noNavigation
      ? 'manipulation'
      : values.captureScroll
        ? 'none'
        : '';
  // Escape leaves a tool that a key may have chosen, and never one that only the page can.
  if (name === 'keys')
    stage.change({ keepTool: ![...'vblmnx'].some((key) => allowsKey(values.keys, key)) });
  if (name === 'ease')
    stage.change({ ease: matchMedia('(prefers-reduced-motion)').matches ? 0 : values.ease });
  if (name === 'doubleSided') stage.picker.doubleSided = values.doubleSided;
  if (name === 'limits') stage.call(v.viewSetLimits, values.limits);
  if (name === 'pickOptions')
    stage.change({ pick: { ...NO_PICK_OPTIONS, ...values[name], filter: undefined } });
  if (name === 'faceOptions')
    stage.change({ face: { angle: 0, ignoreIds: false, ...values[name] } });
  if (name.endsWith('Style'))
    stage.change({
      styles: [values.selectionStyle, values.hoverStyle].map((style) => ({
        outlineWidth: style?.outline ? 2 : 0,
        behind: 0,
        ...style,
        fill: toColor<Vec4>(style?.fill ?? CLEAR, 'fill', 4),
        outline: toColor<Vec4>(style?.outline ?? CLEAR, 'outline', 4),
      })),
    });
  if (name === 'alt') stage.canvas.ariaLabel = values.alt ?? '3D model';
}
