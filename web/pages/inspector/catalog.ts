// The open model's catalog of properties. It is read when a search or the legend first needs it.
import type { Catalog } from 'glpick/viewer';
import { find, onChange, viewer } from './dom.js';

let reading: Promise<Catalog> | undefined;
/** The one whose materials it lists. */
let variant: number | null | undefined;

/** Reading this many rows and nodes takes a noticeable time. */
const MANY = 20_000;

async function read(): Promise<Catalog> {
  const { model, picker } = viewer;
  const rows = model?.propertyTables.reduce((sum, { rowCount }) => sum + rowCount, 0) ?? 0;
  if (rows + (model?.count('node') ?? 0) < MANY) return picker.createCatalog();
  const note = find('#busy');
  note.hidden = false;
  // The page is held up meanwhile, so the note is given time to be painted.
  await new Promise((resolve) => setTimeout(resolve, 100));
  return picker.createCatalog().finally(() => (note.hidden = true));
}

/** Null when the model or its properties changed meanwhile. */
export async function currentCatalog(): Promise<Catalog | null> {
  variant = viewer.model?.getVariant();
  const asked = (reading ??= read());
  const catalog = await asked;
  return asked === reading ? catalog : null;
}

/** For when the model or its properties have changed. */
export function dropCatalog(): void {
  reading?.then((catalog) => catalog.dispose()).catch(() => 0);
  reading = undefined;
  document.dispatchEvent(new Event('catalogchange'));
}

export function onCatalogChange(listener: () => void): void {
  document.addEventListener('catalogchange', listener);
}

onChange(() => reading && variant !== viewer.model?.getVariant() && dropCatalog());
