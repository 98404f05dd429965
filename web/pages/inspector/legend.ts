// The Properties tab: colours, hides and selects parts by the values of one property.
import type { Catalog, Item, Model, PropertyGroup } from 'glpick/viewer';
import { currentCatalog, onCatalogChange } from './catalog.js';
import { changed, find, make, onChange, pressEye, showEye, viewer } from './dom.js';
import { coverageOf } from './parts.js';

/** The catalog's key for materials. Parts have their colours already, so it paints nothing. */
const MATERIAL = 'glTF material';
const OTHERS = '#9a9da3';
const MOST_ROWS = 200;
/** Milliseconds of work after which the page gets a turn. */
const SLICE = 30;

const choice = find<HTMLSelectElement>('#property');
const colours = find<HTMLInputElement>('#colour-by');
const list = find('#legend');

interface Row {
  element: HTMLElement;
  name: string;
  /** Found when they are first needed, since features cost a pass over the triangles. */
  items(): Item[];
}

let rows: Row[] = [];
/** The key that the user chose, or ''. */
let wanted = '';
let timer = 0;

const isOpen = (): boolean => document.body.dataset.tab === 'properties';

function paint(model: Model, catalog: Catalog, groups: PropertyGroup[]): void {
  model.clearOverrides();
  if (!groups.length) return;
  model.setOverride({}, { color: OTHERS });
  // Groups of one colour are neighbours, and are found at once.
  let holders: number[] = [];
  groups.forEach(({ color, holders: own }, index) => {
    for (const holder of own) holders.push(holder);
    if (groups.at(index + 1)?.color.every((part, i) => part === color[i])) return;
    model.setColor(catalog.find(holders), color);
    holders = [];
  });
}

function rowOf(model: Model, catalog: Catalog, { value, holders, color }: PropertyGroup): Row {
  let found: Item[] | undefined;
  const items = (): Item[] => (found ??= catalog.find(holders));
  const { material } = catalog.holder(holders[0]);
  const own = material === null ? null : model.get('material', material);
  const name = own && !own.name ? `Material ${value}` : value;
  const count = own ? coverageOf(model, items()).parts : holders.length;
  const swatch = make('i');
  if (own || colours.checked)
    swatch.style.background = `color(srgb-linear ${(own?.baseColor ?? color).slice(0, 3).join(' ')})`;
  const label = make('button', swatch, make('span', name), make('small', String(count)));
  const eye = make('button');
  showEye(eye, 'shown', name);
  label.title = `Select ${name}`;
  label.onclick = ({ shiftKey, ctrlKey, metaKey }) => {
    const toggles = ctrlKey || metaKey || viewer.selectAdds;
    viewer.select(items(), toggles ? 'toggle' : shiftKey ? 'add' : 'replace');
    changed();
  };
  label.onpointerenter = ({ pointerType }) => pointerType !== 'touch' && viewer.pointOut(items());
  label.onpointerleave = () => viewer.pointOut(null);
  eye.onclick = () => pressEye(items());
  return { element: make('li', label, eye), name, items };
}

function showEyes(first = 0): void {
  clearTimeout(timer);
  const end = performance.now() + SLICE;
  for (let index = first; isOpen() && index < rows.length; index++) {
    if (performance.now() > end) return void (timer = window.setTimeout(showEyes, 0, index));
    const row = rows[index];
    const presence = (viewer.hasHidden && viewer.presenceOf(row.items())) || 'shown';
    row.element.dataset.presence = presence;
    showEye(row.element.lastChild as HTMLElement, presence, row.name);
  }
}

async function show(): Promise<void> {
  // Reading every property waits until the tab is opened.
  const catalog = viewer.model && (isOpen() || wanted) ? await currentCatalog() : null;
  const { model } = viewer;
  if (!catalog || !model) return;
  const keys = catalog.keys.filter((key) => key !== MATERIAL);
  choice.replaceChildren(new Option(MATERIAL, ''), ...keys.map((key) => new Option(key, key)));
  choice.value = keys.includes(wanted) ? wanted : '';
  find('#no-properties').hidden = keys.length > 0;
  find('#colour-row').hidden = !choice.value;
  const groups = catalog.group(choice.value || MATERIAL);
  paint(model, catalog, choice.value && colours.checked ? groups : []);
  rows = groups.slice(0, MOST_ROWS).map((group) => rowOf(model, catalog, group));
  // A row that goes from under the pointer is never left.
  viewer.pointOut(null);
  list.replaceChildren(...rows.map(({ element }) => element));
  const more = groups.length - rows.length;
  find('#legend-more').textContent = more ? `And ${more} more. The search finds them.` : '';
  showEyes();
}

/** For when the tab is opened. */
export function showLegend(): void {
  if (rows.length) showEyes();
  else void show();
}

/** The key that the parts are coloured by, or ''. */
export const colouredBy = (): string => (colours.checked ? wanted : '');

export function colourBy(key: string): void {
  wanted = key;
  colours.checked = true;
  void show();
}

export function setUpLegend(): void {
  for (const control of [choice, colours])
    control.addEventListener('change', () => {
      wanted = choice.value;
      void show().then(changed);
    });
  onChange(() => showEyes());
  onCatalogChange(() => {
    rows = [];
    list.replaceChildren();
    void show();
  });
}
