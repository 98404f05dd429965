// What is known about the selection, and about the model.
import {
  formatLength,
  type Box,
  type Hit,
  type Kind,
  type Model,
  type ViewerSelected,
} from 'glpick/viewer';
import {
  changed,
  find,
  findAll,
  listFacts,
  make,
  onChange,
  onClick,
  viewer,
  type Fact,
} from './dom.js';
import { offerFeatureSets, showFeatures } from './features.js';
import { labelOf } from './outline.js';
import { catalogueOf, toJson } from './properties.js';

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
/** Of ancestors and primitives, which may be thousands. */
const MOST_SHOWN = 8;

/** Milliseconds between two listings of the facts, while the pose or the variant changes. */
const PAUSE = 150;

let revision = -1;
let timer = 0;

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
    ['Primitive', hit.primitive],
    ['Material', named(model, 'material', hit.material)],
    [capital(hit.kind), hit.element],
    [
      capital(grain),
      face && `${face.elements.length} triangles, ${Number(face.area.toPrecision(4))} m²`,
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
    ['Mesh', named(model, 'mesh', model.get('node', node).mesh)],
  ];
}

/** Those of the part's primitives that are meant, with the materials that they have now. */
function primitivesOf(
  model: Model,
  mesh: number,
  item: ViewerSelected,
  hit: Hit | null,
): [number, number | null][] {
  if (hit) return [[hit.primitive, hit.material]];
  const variant = model.getVariant();
  return model.get('mesh', mesh).primitives.flatMap(({ material }, index) => {
    if (item.primitive !== null && item.primitive !== index) return [];
    const pointer = `/meshes/${mesh}/primitives/${index}/extensions/KHR_materials_variants/mappings`;
    const mappings = model.json(pointer) as
      { material: number; variants?: unknown[] }[] | undefined;
    const mapped =
      Array.isArray(mappings) && mappings.find((each) => each?.variants?.includes?.(variant));
    return [[index, mapped ? mapped.material : material]];
  });
}

function extrasOf(
  model: Model,
  node: number,
  item: ViewerSelected,
  hit: Hit | null,
): [string, string][] {
  const ofNode = (index: number): [string, string][] =>
    ['extras', 'extensions'].map((member) => [
      `${capital(member)} of ${labelOf(model, index)}`,
      `/nodes/${index}/${member}`,
    ]);
  const { mesh } = model.get('node', node);
  const primitives = mesh === null ? [] : primitivesOf(model, mesh, item, hit).slice(0, MOST_SHOWN);
  const places = new Map([
    ...ofNode(node),
    ['Extras of the mesh', `/meshes/${mesh}/extras`],
    ...primitives.flatMap(([index, material]): [string, string][] => [
      [`Extras of primitive ${index}`, `/meshes/${mesh}/primitives/${index}/extras`],
      [`Extras of material ${named(model, 'material', material)}`, `/materials/${material}/extras`],
    ]),
  ]);
  const ancestors = model
    .path(node)
    .slice(-1 - MOST_SHOWN, -1)
    .reverse();
  return [...places, ...ancestors.flatMap(ofNode)].flatMap(([title, pointer]) => {
    const value = model.json(pointer);
    return value === undefined ? [] : [[title, toJson(value, 2)]];
  });
}

/** What the reader has selected or scrolled in it stays, unless the text is another. */
function showExtras(extras: [string, string][]): void {
  const box = find('#extras');
  if (box.textContent !== extras.flat().join(''))
    box.replaceChildren(
      ...extras.flatMap(([title, text]) => [make('h3', title), make('pre', text)]),
    );
}

/** A part is a node's mesh, or one instance of it. */
function countParts(model: Model, selection: ViewerSelected[]): number {
  const named = new Set<string>();
  let count = 0;
  const waiting = [...selection];
  for (let item; (item = waiting.pop());) {
    const { node, instance, withoutSubtree } = item;
    if (node === null || named.has(`${node} ${instance}`)) continue;
    named.add(`${node} ${instance}`);
    const { mesh, instanceCount, children } = model.get('node', node);
    if (mesh !== null) count += instance === null ? instanceCount || 1 : 1;
    if (!withoutSubtree) for (const child of children) waiting.push({ ...item, node: child });
  }
  return count;
}

function showSelection(): void {
  const { selection, model, selectedHit } = viewer;
  const [first] = selection;
  const isOne = selection.every(
    ({ node, instance }) => node === first.node && instance === first.instance,
  );
  const node = isOne ? (selection.at(0)?.node ?? null) : null;
  const hit = selectedHit?.node === node ? selectedHit : null;
  const parts = model ? countParts(model, selection) : 0;
  const elements = selection.reduce((sum, item) => sum + item.elements.length, 0);
  const one = model && node !== null;
  revision = model ? viewer.picker.revision : -1;
  find('#selection-name').textContent = one
    ? labelOf(model, node)
    : selection.length
      ? `${parts} part${parts === 1 ? '' : 's'}`
      : 'Nothing selected';
  listFacts(find('#facts'), [
    ['Size', sizeOf(viewer.selectionBounds)],
    ['Parts', one && parts > 1 ? parts : null],
    ['Selected', elements > 1 ? `${elements} elements` : null],
    ...(one ? nodeFacts(model, node) : []),
    ['Instance', one ? first.instance : null],
    ...(one && hit ? hitFacts(model, hit) : []),
  ]);
  listFacts(find('#part-properties'), one ? [...catalogueOf(model).attached(node)] : []);
  showFeatures(selectedHit);
  showExtras(one ? extrasOf(model, node, first, hit) : []);
  find('#nothing').hidden = selection.length > 0;
  find('#hit-actions').hidden = !hit;
  find('#with-children').hidden =
    !one || !first.withoutSubtree || !model.get('node', node).children.length;
  for (const button of findAll<HTMLButtonElement>('#hide, #ghost, #isolate'))
    button.disabled = !selection.length;
  find<HTMLButtonElement>('#show-all').disabled = !viewer.hasHidden;
  find<HTMLButtonElement>('#pin').disabled = hit?.kind === 'cap';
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
  offerFeatureSets(model);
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
  const label = make('button', labelOf(hit.model, hit.node).slice(0, 40));
  Object.assign(label, {
    slot: 'label',
    title: 'Remove this label',
    onclick: () => label.remove(),
  });
  label.dataset.anchor = viewer.picker.anchor(hit);
  viewer.append(label);
}

export function setUpDetails(): void {
  for (const [selector, action] of Object.entries({
    '#hide': () => viewer.hide(),
    '#ghost': () => viewer.ghost(),
    '#isolate': () => viewer.isolate(),
    '#show-all': () => viewer.showAll(),
    '#with-children': () => viewer.select(viewer.selection.map(({ node }) => ({ node }))),
  }))
    onClick(selector, () => {
      action();
      // A button that has just been disabled would swallow the keys.
      viewer.focus();
      changed();
    });
  onClick('#pin', () => viewer.selectedHit && pin(viewer.selectedHit));
  onClick('#copy', () => navigator.clipboard.writeText(toJson(viewer.selectedHit, 2)));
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
