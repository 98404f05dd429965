// The search field. It finds nodes by name and number, and nodes, features and materials by property.
import type { Item } from 'glpick/viewer';
import { currentCatalog, onCatalogChange } from './catalog.js';
import { changed, find, viewer } from './dom.js';
import { counted } from './text.js';
import type { Tree } from './tree.js';

const field = find<HTMLInputElement>('#search');
const button = find<HTMLButtonElement>('#select-matches');

/** Resolves to a function that gives what was found; to null when a later search took over. */
async function search(tree: Tree): Promise<(() => Item[]) | null> {
  const query = field.value.trim();
  button.hidden = !query || !viewer.model;
  if (button.hidden) {
    button.textContent = '';
    tree.filter(null);
    return null;
  }
  button.textContent ||= 'Searching…';
  const catalog = await currentCatalog();
  if (!catalog || query !== field.value.trim()) return null;
  const named = tree.search(query);
  const holders = catalog.search(query);
  const nodes = new Set(named);
  let others = holders.length;
  // Nodes come before the rows of tables, which may be millions.
  for (const holder of holders) {
    const { node } = catalog.holder(holder);
    if (node === null) break;
    nodes.add(node);
    others--;
  }
  const count = nodes.size + others;
  button.disabled = !count;
  button.textContent = count ? `Select ${counted(count, 'match', 'matches')}` : 'Nothing matches';
  tree.filter([...nodes]);
  return () => [...named.map((node) => tree.itemOf(node)), ...catalog.find(holders)];
}

export function clearSearch(): void {
  field.value = '';
}

export function setUpSearch(tree: Tree): void {
  let latest: ReturnType<typeof search> | undefined;
  const again = (): void => void (latest = search(tree));
  const selectMatches = async (): Promise<void> => {
    const items = (await latest)?.();
    if (items?.length) viewer.select(items);
    changed();
  };
  field.addEventListener('input', again);
  onCatalogChange(again);
  field.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && !event.isComposing) void selectMatches();
    else if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    find('#tree').focus();
  });
  button.addEventListener('click', () => void selectMatches());
}
