import type { Item } from '../features.js';
import type * as c from '../generated/api.js';
import { asItems, type Model } from '../model.js';
import type { Picker } from '../picker.js';

export type { Item };

export function toHighlights(
  picker: Picker,
  items: readonly Item[],
  main: Model | null = null,
): c.Highlight[] {
  return asItems(items).map((item) => toHighlight(picker, item, main));
}

export function toHighlight(
  picker: Picker,
  item: Item,
  main: Model | null = null,
): Required<Pick<c.Highlight, 'target'>> & c.Highlight {
  const model = picker.model(item?.placement ?? (main ?? picker.models.at(0))?.placement ?? 0);
  return model.highlight(item);
}
