// A model's hierarchy as rows. Nodes are read when they are first needed.
import type { Model } from 'glpick/viewer';
import { nodeOf, nodesOf } from './parts.js';
import { labelOf } from './text.js';

export interface Entry {
  label: string;
  icon: string;
  hasMesh: boolean;
  children: number[];
}

export interface Row {
  node: number;
  depth: number;
}

const FIRST_ROWS = 24;

export class Outline {
  readonly expanded = new Set<number>();
  readonly #model: Model;
  readonly #roots: number[];
  readonly #entries = new Map<number, Entry>();

  constructor(model: Model) {
    this.#model = model;
    this.#roots =
      model.scene === null
        ? nodesOf(model).filter((node) => nodeOf(model, node).parent === null)
        : [...model.get('scene', model.scene).nodes];
    // Level by level, as long as the rows stay few.
    let rows = this.#roots.length;
    for (let level = this.#roots; level.length && rows <= FIRST_ROWS;) {
      const next = level.flatMap((node) => this.entry(node).children);
      rows += next.length;
      if (rows <= FIRST_ROWS || level.length === 1)
        for (const node of level) this.expanded.add(node);
      level = next;
    }
  }

  entry(node: number): Entry {
    let entry = this.#entries.get(node);
    if (!entry) {
      const { mesh, camera, light, children } = nodeOf(this.#model, node);
      const icon =
        Object.entries({ mesh, camera, light }).find(([, index]) => index !== null)?.[0] ?? 'group';
      this.#entries.set(
        node,
        (entry = {
          label: labelOf(this.#model, node),
          icon,
          hasMesh: mesh !== null,
          children: [...children],
        }),
      );
    }
    return entry;
  }

  reveal(node: number): void {
    for (const ancestor of this.#model.path(node).slice(0, -1)) this.expanded.add(ancestor);
  }

  /** The nodes whose name or label holds the query, after the one whose number it is. */
  search(query: string): number[] {
    const number = Number(/^(?:node |#)?(\d+)$/i.exec(query)?.[1]);
    const wanted = query.toLowerCase();
    const fits = (node: number): boolean =>
      [nodeOf(this.#model, node).name, this.entry(node).label].some((text) =>
        text?.toLowerCase().includes(wanted),
      );
    const all = nodesOf(this.#model);
    return [
      ...all.filter((node) => node === number),
      ...all.filter((node) => node !== number && fits(node)),
    ];
  }

  /** Those whose ancestors are all expanded. */
  rows(): Row[] {
    const rows: Row[] = [];
    const waiting = this.#roots.map((node) => ({ node, depth: 0 })).reverse();
    for (let row; (row = waiting.pop());) {
      rows.push(row);
      if (!this.expanded.has(row.node)) continue;
      for (const node of this.entry(row.node).children.toReversed())
        waiting.push({ node, depth: row.depth + 1 });
    }
    return rows;
  }
}
