// The features under a click, and the choice among a model's sets of them.
import type { Hit, Model } from 'glpick/viewer';
import { find, listFacts, make, onChange, viewer } from './dom.js';
import { flatten } from './properties.js';

type Extended = { extensions?: Record<string, { featureIds?: { label?: unknown }[] } | undefined> };

const choice = find<HTMLSelectElement>('#feature-set');
const box = find('#features');

const listOf = <T>(value: T[] | undefined): T[] => (Array.isArray(value) ? value : []);

/** The first label that each set has anywhere, or ''. */
function labelsOf(model: Model): string[] {
  const used = listOf(model.json('/extensionsUsed') as string[]);
  const labels: string[] = [];
  const add = (owner: Extended | null, extension: string, first: number): void =>
    listOf(owner?.extensions?.[extension]?.featureIds).forEach((set, index) => {
      labels[first + index] ||= typeof set?.label === 'string' ? set.label : '';
    });
  if (used.includes('EXT_mesh_features'))
    for (const mesh of listOf(model.json('/meshes') as { primitives?: Extended[] }[]))
      for (const primitive of listOf(mesh?.primitives)) add(primitive, 'EXT_mesh_features', 0);
  const first = labels.length;
  if (used.includes('EXT_instance_features'))
    for (const node of listOf(model.json('/nodes') as Extended[]))
      add(node, 'EXT_instance_features', first);
  return labels;
}

/** A model that has features starts out selecting them, since it is mostly one merged mesh. */
export function offerFeatureSets(model: Model): void {
  const labels = labelsOf(model);
  choice.replaceChildren(...labels.map((label, set) => new Option(label || `Set ${set}`)));
  find<HTMLOptionElement>('option[value=feature]').hidden = !labels.length;
  viewer.featureSet = 0;
  if (viewer.grain === 'object' || viewer.grain === 'feature')
    viewer.grain = labels.length ? 'feature' : 'object';
}

export function showFeatures(hit: Hit | null): void {
  const shown = (hit ? hit.model.features(hit) : []).map(({ set, id, label, properties }) => {
    const facts = make('dl');
    listFacts(facts, [['Feature', `${id} of ${label ?? `set ${set}`}`], ...flatten(properties)]);
    return facts;
  });
  if (box.textContent !== shown.map(({ textContent }) => textContent).join(''))
    box.replaceChildren(...shown);
}

choice.addEventListener('change', () => (viewer.featureSet = choice.selectedIndex));
onChange(() => (find('#feature-options').hidden = viewer.grain !== 'feature' || choice.length < 2));
