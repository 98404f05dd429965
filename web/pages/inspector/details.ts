// The Selection tab: what is known about the selection, and what can be done with it.
import { formatLength, type Hit, type Model, type ViewerSelected } from 'glpick/viewer';
import {
  changed,
  fill,
  find,
  findAll,
  listFacts,
  make,
  mention,
  onChange,
  onClick,
  viewer,
  type Fact,
} from './dom.js';
import { listExtras } from './extras.js';
import { featureOf, labelAt, nameOf, showFeatures } from './features.js';
import { coverageOf, nodeOf } from './parts.js';
import { capital, counted, labelOf, listValues, named, sizeOf, toJson } from './text.js';

/** Milliseconds between two listings of the facts, while the pose or the variant changes. */
const PAUSE = 150;

let revision = -1;
let timer = 0;
/** The one material that all of the selection has, or that was clicked. */
let material: number | null = null;

const numbers = (values: readonly number[] | null, digits: number): string | undefined =>
  values?.map((value) => Number(value.toFixed(digits))).join(', ');

function hitFacts(model: Model, hit: Hit): Fact[] {
  const { grain, picker } = viewer;
  const faced = hit.kind === 'triangle' && (grain === 'face' || grain === 'piece');
  const face = faced ? picker[grain](hit) : null;
  return [
    ['Primitive', hit.primitive],
    hit.kind === 'cap' ? ['Surface', 'The cap of the cut'] : [capital(hit.kind), hit.element],
    [
      capital(grain),
      face &&
        `${counted(face.elements.length, 'triangle')}, ${Number(face.area.toPrecision(4))} m²`,
    ],
    [
      'Position',
      numbers(hit.position, Math.max(0, Math.min(3 - Math.floor(Math.log10(hit.distance)), 12))),
    ],
    ['Normal', hit.normal.some(Boolean) ? numbers(hit.normal, 3) : null],
    ['UV', numbers(hit.uv, 4)],
    ['Weights', hit.kind === 'point' || hit.kind === 'cap' ? null : numbers(hit.barycentric, 3)],
    ['Distance', formatLength(hit.distance)],
  ];
}

function nodeFacts(model: Model, node: number): Fact[] {
  const ancestors = model.path(node).slice(-4, -1);
  return [
    ['Node', model.name('node', node) === labelOf(model, node) ? node : named(model, 'node', node)],
    ['Under', ancestors.map((index) => labelOf(model, index)).join(' › ') || null],
    ['Mesh', named(model, 'mesh', nodeOf(model, node).mesh)],
  ];
}

/** Whether a click's spot is selected. It is not when the click took it out of the selection. */
function holds(selection: ViewerSelected[], hit: Hit): boolean {
  return selection.some(
    ({ placement, node, instance, primitive, elements, featureSet }) =>
      placement === hit.placement &&
      node === hit.node &&
      (instance ?? hit.instance) === hit.instance &&
      (primitive ?? hit.primitive) === hit.primitive &&
      (!elements.length || featureSet !== undefined || elements.includes(hit.element)),
  );
}

function materialOf(
  model: Model,
  { node, primitive, withoutSubtree }: ViewerSelected,
): number | null {
  const mesh = node !== null && withoutSubtree ? nodeOf(model, node).mesh : null;
  const all = mesh === null ? [] : model.materialsOf(mesh);
  return primitive !== null ? all[primitive] : new Set(all).size === 1 ? all[0] : null;
}

function showSelection(): void {
  const { selection, model, selectedHit } = viewer;
  for (const button of findAll<HTMLButtonElement>('[data-action]'))
    button.disabled = button.dataset.action === 'showAll' ? !viewer.hasHidden : !selection.length;
  if (!model) return;
  revision = viewer.picker.revision;
  const [first] = selection;
  const isOne = selection.every(
    ({ placement, node, instance }) =>
      placement === model.placement && node === first.node && instance === first.instance,
  );
  const node = isOne ? (selection.at(0)?.node ?? null) : null;
  const one = node !== null;
  const feature = featureOf(model, selection);
  const clicked = selectedHit && holds(selection, selectedHit) ? selectedHit : null;
  const hit = one || feature ? clicked : null;
  const { parts } = coverageOf(model, selection);
  const elements = selection.reduce((sum, item) => sum + item.elements.length, 0);
  const areIds = selection.some(({ featureSet }) => featureSet !== undefined);
  material = hit ? hit.material : one ? materialOf(model, first) : null;

  const many = selection.length ? counted(parts, 'part') : 'Nothing selected';
  find('#selection-name').textContent = feature
    ? nameOf(feature)
    : one
      ? labelOf(model, node)
      : many;
  listFacts(find('#facts'), [
    ['Size', sizeOf(viewer.selectionBounds)],
    ['Parts', (one || feature) && parts > 1 ? parts : null],
    ['Selected', elements > 1 ? counted(elements, areIds ? 'feature' : 'element') : null],
    ...(one ? nodeFacts(model, node) : []),
    ['Instance', one ? first.instance : null],
    [
      'Material',
      named(model, 'material', selection.length === 1 ? (first.material ?? material) : material),
    ],
    ...(hit ? hitFacts(model, hit) : []),
  ]);
  fill(find('#part-properties'), one ? listValues(model.getProperties(node)) : []);
  showFeatures(
    hit ? model.features(hit) : feature ? [feature] : [],
    hit && model.surfaceProperties(hit),
  );
  fill(find('#extras'), one ? listExtras(model, node, (hit ?? first).primitive) : []);
  find('#nothing').hidden = selection.length > 0;
  find('#hit-actions').hidden = !hit;
  find('#hide-material').hidden = material === null;
  find('#cap-actions').hidden = hit?.kind !== 'cap' || viewer.noCaps;
  find('#with-material').hidden = material === null || !!feature;
  find('#with-children').hidden =
    !one || !first.withoutSubtree || !nodeOf(model, node).children.length;
  find<HTMLButtonElement>('#pin').disabled = hit?.kind === 'cap';
}

function pin(hit: Hit): void {
  const label = make('button', labelAt(hit).slice(0, 40));
  Object.assign(label, {
    slot: 'label',
    title: 'Remove this label',
    onclick: () => label.remove(),
  });
  label.dataset.anchor = viewer.picker.anchor(hit);
  viewer.append(label);
}

async function copy(hit: Hit): Promise<void> {
  const { model } = hit;
  const known = {
    ...hit,
    features: model.features(hit),
    properties: model.getProperties(hit.node),
  };
  await navigator.clipboard.writeText(toJson(known, 2));
  mention('The hit is copied.');
}

export function setUpDetails(): void {
  const act = (button: Element, action: () => void): void =>
    button.addEventListener('click', () => {
      action();
      // A button that has just been disabled would swallow the keys.
      viewer.focus();
      changed();
    });
  for (const button of findAll('[data-action]'))
    act(button, () => viewer[button.dataset.action as 'hide' | 'showAll']());
  act(find('#with-children'), () => viewer.select(viewer.selection.map(({ node }) => ({ node }))));
  act(find('#with-material'), () => viewer.select([{ material }]));
  act(find('#hide-material'), () => {
    viewer.hide([{ material }]);
    viewer.select([]);
  });
  act(find('#without-caps'), () => {
    viewer.noCaps = true;
    viewer.select([]);
  });
  onClick('#pin', () => viewer.selectedHit && pin(viewer.selectedHit));
  onClick('#copy', () => viewer.selectedHit && copy(viewer.selectedHit));
  onChange(showSelection);
  viewer.addEventListener('draw', () => {
    if (timer || viewer.picker.revision === revision) return;
    showSelection();
    timer = window.setTimeout(() => {
      timer = 0;
      showSelection();
    }, PAUSE);
  });
}
