// What is known of each part, as names and text: from extras, property tables and a file of
// properties.
import type { Item, Model } from 'glpick/viewer';

export type Properties = Map<string, string>;

/** Something that has properties: a node, or a row of a property table. */
export type Holder = { properties: Properties } & (
  { item: Item & { node: number } } | { item?: undefined; table: number; id: number }
);

/** Of one table. More would hold the page up for many seconds. */
const MOST_ROWS = 250_000;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);

/** Integers past 2^53 are bigints, which JSON.stringify refuses. */
export function toJson(value: unknown, indent?: number): string {
  const marked = (_: string, member: unknown): unknown =>
    typeof member === 'bigint' ? `\0${member}\0` : member;
  return JSON.stringify(value, marked, indent).replace(/"\\u0000(-?\d+)\\u0000"/g, '$1');
}

/** Members of members get names such as `Pset_WallCommon.FireRating`. */
export function flatten(value: unknown, into: Properties = new Map(), prefix = ''): Properties {
  for (const [key, member] of isRecord(value) ? Object.entries(value) : []) {
    if (isRecord(member)) flatten(member, into, `${prefix}${key}.`);
    else if (member != null)
      into.set(prefix + key, typeof member === 'string' ? member : toJson(member));
  }
  return into;
}

export class Catalogue {
  readonly model: Model;
  #byName = new Set<string>();
  #holders?: Holder[];

  constructor(model: Model) {
    this.model = model;
  }

  /** Takes an object whose keys are names of nodes. One that names none of them is refused. */
  attach(json: string): void {
    const table: unknown = JSON.parse(json);
    const keys = isRecord(table) ? Object.keys(table) : [];
    const names = new Set(this.model.names('node'));
    if (!keys.some((name) => names.has(name)))
      throw new Error('it is no viewpoint, and none of its keys is the name of a node');
    this.model.setProperties(json);
    this.#byName = new Set(keys);
    this.#holders = undefined;
  }

  /** Those of the file of properties alone, which may be an ancestor's. */
  attached(node: number): Properties {
    return flatten(this.model.getProperties(node));
  }

  get holders(): Holder[] {
    return (this.#holders ??= [...this.#nodes(), ...this.#rows()]);
  }

  /** What they are in the picture. It reads every triangle, once for each table. */
  itemsOf(holders: Holder[]): Item[] {
    const ids = new Map<number, number[]>();
    for (const holder of holders)
      if (!holder.item)
        (ids.get(holder.table) ?? ids.set(holder.table, []).get(holder.table))?.push(holder.id);
    return [
      ...holders.flatMap(({ item }) => item ?? []),
      ...[...ids].flatMap(([table, ids]) => this.model.findFeatures({ table, ids })),
    ];
  }

  #rows(): Holder[] {
    return this.model.propertyTables.flatMap(({ rowCount }, table) =>
      Array.from({ length: Math.min(rowCount, MOST_ROWS) }, (_, id) => ({
        table,
        id,
        properties: flatten(this.model.row(table, id)),
      })),
    );
  }

  #nodes(): Holder[] {
    const { model } = this;
    return Array.from({ length: model.count('node') }).flatMap((_, node) => {
      const properties = flatten(model.json(`/nodes/${node}/extras`));
      if (this.#byName.has(model.name('node', node) ?? ''))
        for (const [key, value] of this.attached(node)) properties.set(key, value);
      if (!properties.size || !model.hasNode(node)) return [];
      return { item: { node, withoutSubtree: model.get('node', node).mesh !== null }, properties };
    });
  }

  get keys(): string[] {
    const keys = new Set<string>();
    for (const { properties } of this.holders) for (const key of properties.keys()) keys.add(key);
    return [...keys].sort(compare);
  }

  /** Any value that holds the query, or with `key=value` one whose key and value hold those. */
  search(query: string): Holder[] {
    const [, key = '', value] = /^(?:(.*?)\s*=\s*)?(.*)$/s.exec(query.toLowerCase()) ?? [];
    // A number is not looked for among the digits of others.
    const fits = (text: string): boolean =>
      /^[\d.]+$/.test(value) ? text === value : text.includes(value);
    return this.holders.filter(({ properties }) =>
      [...properties].some(
        ([name, text]) => name.toLowerCase().includes(key) && fits(text.toLowerCase()),
      ),
    );
  }

  /** Those that have each value of a property, in the order of the values. */
  group(key: string): [value: string, holders: Holder[]][] {
    const groups = new Map<string, Holder[]>();
    for (const holder of this.holders) {
      const value = holder.properties.get(key);
      if (value !== undefined)
        (groups.get(value) ?? groups.set(value, []).get(value))?.push(holder);
    }
    const areNumbers = [...groups.keys()].every((value) =>
      isFinite(parseFloat(value) - Number(value)),
    );
    return [...groups].sort(([a], [b]) => (areNumbers ? Number(a) - Number(b) : compare(a, b)));
  }
}

const compare = (a: string, b: string): number => a.localeCompare(b, undefined, { numeric: true });

const catalogues = new WeakMap<Model, Catalogue>();

export function catalogueOf(model: Model): Catalogue {
  if (!catalogues.has(model)) catalogues.set(model, new Catalogue(model));
  return catalogues.get(model) as Catalogue;
}
