// Colours, hides and selects parts by the values of one property.
import type { Model } from 'glpick/viewer';
import { changed, find, icon, make, onChange, viewer } from './dom.js';
import { catalogueOf, type Holder } from './properties.js';

const PALETTE = [
  '#e6553f',
  '#3f8fe6',
  '#4cbf6b',
  '#f2c230',
  '#a566d9',
  '#f28c28',
  '#2fc4c4',
  '#e86fb4',
  '#9bbf3b',
  '#8a6a4f',
] as const;
const OTHERS = '#9a9da3';
const MOST_ROWS = 200;
const SHADES = 32;

const choice = find<HTMLSelectElement>('#property');
const colours = find<HTMLInputElement>('#colour-by');
const list = find('#legend');
let groups: [value: string, holders: Holder[]][] = [];
/** The values whose features were hidden from here. */
const hiddenFeatures = new Set<string>();

/** Few values get colours that are easy to tell apart, and more go from blue to yellow in order. */
function colourOf(index: number): `#${string}` {
  if (groups.length <= PALETTE.length) return PALETTE[index];
  const part = Math.round((SHADES * index) / (groups.length - 1)) / SHADES;
  const channels = [40 + 210 * part ** 2, 60 + 165 * part, 200 - 160 * part];
  return `#${channels.map((value) => Math.round(value).toString(16)).join('')}`;
}

function paint(model: Model): void {
  model.clearOverrides();
  if (!colours.checked || !groups.length) return;
  model.setOverride({}, { color: OTHERS });
  const byColour = new Map<`#${string}`, Holder[][]>();
  groups.forEach(([, holders], index) => {
    const colour = colourOf(index);
    (byColour.get(colour) ?? byColour.set(colour, []).get(colour))?.push(holders);
  });
  for (const [colour, holders] of byColour)
    model.setColor(catalogueOf(model).itemsOf(holders.flat()), colour);
}

const keyOf = (value: string): string => `${choice.value}=${value}`;

const isHidden = ([value, holders]: [string, Holder[]]): boolean =>
  viewer.hasHidden &&
  holders.every(({ item }) =>
    item ? (viewer.presenceOf(item) ?? 'hidden') === 'hidden' : hiddenFeatures.has(keyOf(value)),
  );

function rowOf(model: Model, index: number): HTMLElement {
  const [value, holders] = groups[index];
  const swatch = make('i');
  swatch.style.background = colours.checked ? colourOf(index) : '';
  const name = make('button', swatch, make('span', value), make('small', String(holders.length)));
  const eye = make('button');
  name.title = `Select ${value}`;
  name.onclick = ({ shiftKey, ctrlKey, metaKey }) => {
    viewer.select(
      catalogueOf(model).itemsOf(holders),
      shiftKey || ctrlKey || metaKey || viewer.selectAdds ? 'add' : 'replace',
    );
    changed();
  };
  eye.onclick = () => {
    const shows = isHidden(groups[index]);
    viewer[shows ? 'unhide' : 'hide'](catalogueOf(model).itemsOf(holders));
    hiddenFeatures[shows ? 'delete' : 'add'](keyOf(value));
    changed();
  };
  return make('li', name, eye);
}

function showEyes(): void {
  if (!viewer.hasHidden) hiddenFeatures.clear();
  list.querySelectorAll<HTMLElement>('li > :last-child').forEach((eye, index) => {
    const hidden = isHidden(groups[index]);
    const title = `${hidden ? 'Show' : 'Hide'} ${groups[index][0]}`;
    if (eye.title !== title) eye.replaceChildren(icon(hidden ? 'hidden' : 'shown'));
    eye.title = title;
  });
}

function show(): void {
  const { model } = viewer;
  if (!model) return;
  groups = choice.selectedIndex > 0 ? catalogueOf(model).group(choice.value) : [];
  paint(model);
  list.replaceChildren(...groups.slice(0, MOST_ROWS).map((_, index) => rowOf(model, index)));
  find('#legend-more').textContent =
    groups.length > MOST_ROWS
      ? `And ${groups.length - MOST_ROWS} more. The search finds them.`
      : '';
  showEyes();
}

/** Reading every node's extras waits until the tab is opened. */
export function offerProperties(): void {
  const { model } = viewer;
  if (!model || document.body.dataset.tab !== 'properties') return;
  const { keys } = catalogueOf(model);
  const before = choice.value;
  choice.replaceChildren(new Option('None', ''), ...keys.map((key) => new Option(key, key)));
  choice.value = keys.includes(before) ? before : '';
  find('#no-properties').hidden = keys.length > 0;
  find('#properties .form').hidden = !keys.length;
  show();
}

export function setUpLegend(): void {
  choice.addEventListener('change', show);
  colours.addEventListener('change', show);
  onChange(showEyes);
}

export function resetLegend(): void {
  groups = [];
  choice.replaceChildren();
  list.replaceChildren();
  offerProperties();
}
