// The features that are hovered or selected, and the choice among a model's sets of them.
import type { Feature, Hit, HitData, Item, Model, ViewerSelected } from 'glpick/viewer';
import { fill, find, onChange, viewer } from './dom.js';
import { labelOf, listValues } from './text.js';

const choice = find<HTMLSelectElement>('#feature-set');

/** A model that has features starts out selecting them, since it is mostly one merged mesh. */
export function offerFeatureSets({ featureSets }: Model): void {
  choice.replaceChildren(...featureSets.map((label, set) => new Option(label ?? `Set ${set}`)));
  find<HTMLOptionElement>('option[value=feature]').hidden = !featureSets.length;
  viewer.featureSet = 0;
  if (viewer.grain === 'object' || viewer.grain === 'feature')
    viewer.grain = featureSets.length ? 'feature' : 'object';
}

export function nameOf({ id, properties: { Name, name = Name } }: Feature): string {
  return typeof name === 'string' && name ? name : `Feature ${id}`;
}

/** Of what a click there would select. */
export function labelAt(hit: Hit): string {
  const features = viewer.grain === 'feature' ? hit.model.features(hit) : [];
  const feature = features.find(({ set }) => set === viewer.featureSet);
  return feature ? nameOf(feature) : labelOf(hit.model, hit.node);
}

const sizeOf = (items: readonly Item[]): number =>
  items.reduce((sum, { elements }) => sum + (elements?.length || 1), 0);

/** The one feature that a selection is, whether a click, a search or a link made it. */
export function featureOf(model: Model, selection: ViewerSelected[]): Feature | undefined {
  const first = selection.at(0);
  if (first?.node == null || !choice.length) return;
  const { primitive, instance, elements, featureSet = null } = first;
  if (!elements.length && instance === null) return;
  // Ids in a texture are listed as they are, and then any spot tells of their set.
  const element = featureSet === null ? (elements[0] ?? 0) : 0;
  const spot = {
    ...first,
    kind: 'triangle',
    primitive: primitive ?? 0,
    element,
    barycentric: [1, 0, 0],
  } as unknown as HitData;
  const features = model.features(spot);
  if (featureSet !== null) {
    const { label = null, table = null } = features.find(({ set }) => set === featureSet) ?? {};
    const [id] = elements;
    const isOne = selection.every((item) => String(item.elements) === String(id));
    return isOne
      ? { set: featureSet, id, label, table, properties: model.row(table, id) }
      : undefined;
  }
  return features
    .toSorted((a, b) => Number(b.set === viewer.featureSet) - Number(a.set === viewer.featureSet))
    .find(({ set }) => sizeOf(model.featureAt(spot, set)) === sizeOf(selection));
}

export function showFeatures(features: Feature[], atHit?: Feature['properties'] | null): void {
  fill(find('#features'), [
    ...features.flatMap(({ set, id, label, properties }) =>
      listValues(properties, `Feature ${id} of ${label ?? `set ${set}`}`),
    ),
    ...(Object.keys(atHit ?? {}).length ? listValues(atHit, 'At this point') : []),
  ]);
}

export function setUpFeatures(): void {
  choice.addEventListener('change', () => (viewer.featureSet = choice.selectedIndex));
  onChange(() => {
    find('#feature-options').hidden = viewer.grain !== 'feature' || choice.length < 2;
    choice.selectedIndex = viewer.featureSet;
  });
}
