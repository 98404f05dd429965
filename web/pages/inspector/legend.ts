// Colours, hides and selects parts by the values of one property.
import type { Item, Model } from 'glpick/viewer';
import { changed, find, icon, make, onChange, viewer } from './dom.js';
import { catalogueOf } from './properties.js';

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

const choice = find<HTMLSelectElement>('#property');
const colours = find<HTMLInputElement>('#colour-by');
const list = find('#legend');
let groups: [value: string, items: Item[]][] = [];

/** Few values get colours that are easy to tell apart, and more go from blue to yellow in order. */
function colourOf(index: number): `#${string}` {
  if (groups.length <= PALETTE.length) return PALETTE[index];
  const part = index / (groups.length - 1);
  const channels = [40 + 210 * part ** 2, 60 + 165 * part, 200 - 160 * part];
  return `#${channels.map((value) => Math.round(value).toString(16)).join('')}`;
}

function paint(model: Model): void {
  model.clearOverrides();
  if (!colours.checked || !groups.length) return;
  model.setOverride({}, { color: OTHERS });
  groups.forEach(([, items], index) => {
    for (const item of items) model.setOverride(item, { color: colourOf(index) });
  });
}

const isHidden = (items: Item[]): boolean =>
  viewer.hasHidden && items.every((item) => (viewer.presenceOf(item) ?? 'hidden') === 'hidden');

function rowOf([value, items]: [string, Item[]], index: number): HTMLElement {
  const swatch = make('i');
  swatch.style.background = colours.checked ? colourOf(index) : '';
  const name = make('button', swatch, make('span', value), make('small', String(items.length)));
  const eye = make('button');
  name.title = `Select ${value}`;
  name.onclick = ({ shiftKey, ctrlKey, metaKey }) => {
    viewer.select(items, shiftKey || ctrlKey || metaKey || viewer.selectAdds ? 'add' : 'replace');
    changed();
  };
  eye.onclick = () => {
    viewer[isHidden(items) ? 'unhide' : 'hide'](items);
    changed();
  };
  return make('li', name, eye);
}

function showEyes(): void {
  list.querySelectorAll<HTMLElement>('li > :last-child').forEach((eye, index) => {
    const hidden = isHidden(groups[index][1]);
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
  list.replaceChildren(...groups.slice(0, MOST_ROWS).map(rowOf));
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
