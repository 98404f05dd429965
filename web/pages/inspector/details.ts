// What is known about the selection, and about the model.
import { formatLength, type Box, type Hit, type Kind, type Model } from 'glpick/viewer';
import { find, findAll, listFacts, make, onClick, viewer, type Fact } from './dom.js';
import { labelOf } from './outline.js';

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
/** Of a hierarchy that may be thousands deep. */
const ANCESTORS_SHOWN = 8;

let lastHit: Hit | null = null;

const numbers = (values: readonly number[] | null, digits: number): string | undefined =>
  values?.map((value) => Number(value.toFixed(digits))).join(', ');
const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
const sizeOf = (box: Box | null): string | undefined =>
  box?.max
    .map((high, axis) => formatLength(high - box.min[axis]).replace(' ', '\u00a0'))
    .join(' × ');

function named(model: Model, kind: Kind, index: number | null): string | null {
  const name = index === null ? null : model.name(kind, index);
  return index === null ? null : name ? `${name} (${index})` : String(index);
}

function hitFacts(model: Model, hit: Hit): Fact[] {
  const { grain, picker } = viewer;
  const faced = hit.kind === 'triangle' && (grain === 'face' || grain === 'piece');
  const face = faced ? picker[grain](hit) : null;
  return [
    ['Instance', hit.instance],
    ['Primitive', hit.primitive],
    ['Material', named(model, 'material', hit.material)],
    [capital(hit.kind), hit.element],
    [
      capital(grain),
      face && `${face.elements.length} triangles, ${Number(face.area.toPrecision(4))} m²`,
    ],
    ['Feature id', hit.featureId],
    [
      'Position',
      numbers(hit.position, Math.max(0, Math.min(3 - Math.floor(Math.log10(hit.distance)), 12))),
    ],
    ['Normal', hit.normal.some(Boolean) ? numbers(hit.normal, 3) : null],
    ['UV', numbers(hit.uv, 4)],
    ['Weights', hit.kind === 'point' ? null : numbers(hit.barycentric, 3)],
    ['Distance', formatLength(hit.distance)],
  ];
}

function nodeFacts(model: Model, node: number): Fact[] {
  const ancestors = model.path(node).slice(-4, -1);
  return [
    ['Node', node],
    ['Under', ancestors.map((index) => labelOf(model, index)).join(' › ') || null],
    ['Size', sizeOf(model.bounds(node))],
    ['Mesh', named(model, 'mesh', model.get('node', node).mesh)],
  ];
}

function extrasOf(model: Model, node: number): HTMLElement[] {
  const nearestFirst = model
    .path(node)
    .slice(-1 - ANCESTORS_SHOWN)
    .reverse();
  return nearestFirst.flatMap((index) =>
    ['extras', 'extensions'].flatMap((member) => {
      const value = model.json(`/nodes/${index}/${member}`);
      if (value === undefined) return [];
      return [
        make('h3', `${capital(member)} of ${labelOf(model, index)}`),
        make('pre', JSON.stringify(value, null, 2)),
      ];
    }),
  );
}

export function showSelection(hit: Hit | null = null): void {
  const { selection, model } = viewer;
  const nodes = new Set(selection.map((item) => item.node));
  const node = nodes.size === 1 ? selection[0].node : null;
  const elements = selection.reduce((sum, item) => sum + item.elements.length, 0);
  const one = model && node !== null;
  lastHit = hit?.node === node ? hit : null;
  find('#selection-name').textContent = one
    ? labelOf(model, node)
    : nodes.size
      ? `${nodes.size} nodes`
      : 'Nothing selected';
  const facts: Fact[] = [
    ...(one ? nodeFacts(model, node) : []),
    ...(one && lastHit ? hitFacts(model, lastHit) : []),
  ];
  listFacts(find('#facts'), [...facts, ['Selected', elements > 1 ? `${elements} elements` : null]]);
  find('#extras').replaceChildren(...(one ? extrasOf(model, node) : []));
  find('#nothing').hidden = nodes.size > 0;
  find('#hit-actions').hidden = !lastHit;
  for (const button of findAll<HTMLButtonElement>('#hide, #ghost, #isolate'))
    button.disabled = !nodes.size;
  find<HTMLButtonElement>('#show-all').disabled = !viewer.hasHidden;
  find<HTMLButtonElement>('#pin').disabled = lastHit?.kind === 'cap';
}

export function showModel(model: Model): void {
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
  for (const label of findAll('[slot=label]')) label.remove();
}

function pin(hit: Hit): void {
  const label = make('button', labelOf(viewer.picker.model(hit.placement), hit.node).slice(0, 40));
  Object.assign(label, {
    slot: 'label',
    title: 'Remove this label',
    onclick: () => label.remove(),
  });
  label.dataset.anchor = viewer.picker.anchor(hit);
  viewer.append(label);
}

export function setUpDetails(onChange: () => void): void {
  for (const [selector, action] of [
    ['#hide', 'hide'],
    ['#ghost', 'ghost'],
    ['#isolate', 'isolate'],
    ['#show-all', 'showAll'],
  ] as const)
    onClick(selector, () => {
      viewer[action]();
      onChange();
    });
  onClick('#pin', () => lastHit && pin(lastHit));
  onClick('#copy', () => navigator.clipboard.writeText(JSON.stringify(lastHit, null, 2)));
}
