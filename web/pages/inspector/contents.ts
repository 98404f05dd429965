// The Model tab: what the file holds, and what was repaired in it.
import type { Kind, Model } from 'glpick/viewer';
import { find, listFacts, make, type Fact } from './dom.js';
import { sizeOf } from './text.js';

const COUNTED: [string, Kind][] = [
  ['Nodes', 'node'],
  ['Meshes', 'mesh'],
  ['Materials', 'material'],
  ['Images', 'image'],
  ['Skins', 'skin'],
  ['Clips', 'animation'],
  ['Cameras', 'camera'],
  ['Lights', 'light'],
  ['Variants', 'variant'],
];

export function showContents(model: Model): void {
  const used = model.json('/extensionsUsed');
  const { generator, copyright } = model.json('/asset') as Record<string, string | undefined>;
  listFacts(find('#contents'), [
    ['Size', sizeOf(model.bounds())],
    ...COUNTED.map(([term, kind]): Fact => [term, model.count(kind) || null]),
    ['Extensions', Array.isArray(used) ? used.join(', ') : null],
    ['Made with', generator],
    ['Copyright', copyright],
  ]);
  const { warnings } = model;
  find('#warnings').replaceChildren(
    ...warnings.map(({ where, message }) => make('li', where ? `${where}: ${message}` : message)),
  );
  find('nav [data-tab=model]').textContent = warnings.length
    ? `Model (${warnings.length})`
    : 'Model';
}
