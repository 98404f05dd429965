// The open model's catalog of properties. It is read when a search or the legend first needs it.
import type { Catalog } from 'glpick/viewer';
import { onChange, viewer } from './dom.js';

let reading: Promise<Catalog> | undefined;
/** The one whose materials it lists. */
let variant: number | null | undefined;

/** Null when the model or its properties changed meanwhile. */
export async function currentCatalog(): Promise<Catalog | null> {
  variant = viewer.model?.getVariant();
  const asked = (reading ??= viewer.picker.createCatalog());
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
