import { wrong } from '../core/checks.js';
import type { Numbers } from '../core/values.js';
import type * as v from '../generated/view.js';
import type { Model, Target } from '../model.js';
import type { Picker } from '../picker.js';

/** Something to select or highlight. A hit will do, and then means its primitive. */
export interface Item extends Target {
  /** By default a viewer's main model, and a renderer's first. */
  placement?: number;
  /** With a primitive, only these triangles, lines or points of it. */
  elements?: Numbers;
}

export function toHighlights(
  picker: Picker,
  items: readonly Item[],
  main: Model | null = null,
): v.Highlight[] {
  if (!Array.isArray(items)) wrong('items', 'an array, such as [{ node: 0 }]', items);
  return (items as Item[]).map((item) => toHighlight(picker, item, main));
}

export function toHighlight(
  picker: Picker,
  item: Item,
  main: Model | null = null,
): Required<Pick<v.Highlight, 'target'>> & v.Highlight {
  const model = picker.model(item?.placement ?? (main ?? picker.models.at(0))?.placement ?? 0);
  return { target: model.target(item), elements: item.elements };
}
