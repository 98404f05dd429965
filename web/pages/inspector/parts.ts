// Which nodes and parts a selection is made of. A part is a node's mesh, or one instance of it.
import type { FileNode, Item, Model, ViewerSelected } from 'glpick/viewer';

interface Known {
  nodes: Map<number, FileNode>;
  /** For each material, the nodes that have it under `variant`. */
  users?: Map<number | null, number[]>;
  variant?: number | null;
}

const known = new WeakMap<Model, Known>();

const knownOf = (model: Model): Known =>
  known.get(model) ?? (known.set(model, { nodes: new Map() }).get(model) as Known);

/** The file's nodes never change, so each is read once. */
export function nodeOf(model: Model, index: number): FileNode {
  const { nodes } = knownOf(model);
  return nodes.get(index) ?? (nodes.set(index, model.get('node', index)).get(index) as FileNode);
}

export const nodesOf = (model: Model): number[] =>
  Array.from({ length: model.count('node') }, (_, node) => node).filter((node) =>
    model.hasNode(node),
  );

function usersOf(model: Model, material: number): number[] {
  const cache = knownOf(model);
  const variant = model.getVariant();
  if (!cache.users || cache.variant !== variant) {
    const users = new Map<number | null, number[]>();
    for (const node of nodesOf(model)) {
      const { mesh } = nodeOf(model, node);
      for (const each of new Set(mesh === null ? [] : model.materialsOf(mesh)))
        (users.get(each) ?? users.set(each, []).get(each))?.push(node);
    }
    Object.assign(cache, { users, variant });
  }
  return cache.users?.get(material) ?? [];
}

/** The nodes that items name or cover, and how many parts they touch. */
export function coverageOf(
  model: Model,
  items: readonly (Item | ViewerSelected)[],
): { nodes: Set<number>; parts: number } {
  /** Of each node, the instances that are named; null stands for all. */
  const touched = new Map<number, Set<number | null>>();
  for (const {
    placement = model.placement,
    node,
    material,
    instance = null,
    withoutSubtree,
  } of items) {
    if (placement !== model.placement) continue;
    const waiting =
      node != null
        ? [Number(node)]
        : material != null
          ? [...usersOf(model, Number(material))]
          : nodesOf(model);
    for (let next; (next = waiting.pop()) !== undefined;) {
      touched.set(next, (touched.get(next) ?? new Set<number | null>()).add(instance));
      if (node != null && !withoutSubtree)
        for (const child of nodeOf(model, next).children) waiting.push(child);
    }
  }
  let parts = 0;
  for (const [node, instances] of touched) {
    const { mesh, instanceCount } = nodeOf(model, node);
    if (mesh !== null) parts += instances.has(null) ? instanceCount || 1 : instances.size;
  }
  return { nodes: new Set(touched.keys()), parts };
}
