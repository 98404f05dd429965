// How names, sizes and properties are written.
import { formatLength, type Box, type Kind, type Model } from 'glpick/viewer';
import { listFacts, make, type Fact } from './dom.js';
import { nodeOf } from './parts.js';

/** A name among its properties comes first, since IFC exports name nodes by their GUIDs. */
export function labelOf(model: Model, node: number): string {
  const { name, mesh } = nodeOf(model, node);
  return (
    model.getLabel(node) ??
    name ??
    (mesh === null ? null : model.name('mesh', mesh)) ??
    `Node ${node}`
  );
}

/** Such as "brass (9)". */
export function named(model: Model, kind: Kind, index: number | null): string | null {
  if (index === null) return null;
  const name = model.name(kind, index);
  return name ? `${name} (${index})` : String(index);
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

export const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);

export const sizeOf = (box: Box | null): string | undefined =>
  box?.max
    .map((high, axis) => formatLength(high - box.min[axis]).replace(' ', '\u00a0'))
    .join(' × ');

/** Integers past 2^53 are bigints, which JSON.stringify refuses. */
export function toJson(value: unknown, indent?: number): string {
  const marked = (_: string, member: unknown): unknown =>
    typeof member === 'bigint' ? `\0${member}\0` : member;
  return JSON.stringify(value, marked, indent).replace(/"\\u0000(-?\d+)\\u0000"/g, '$1');
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);

/** An object's values as a list under a heading. Its objects, such as IFC's property sets, follow
 * under their own. */
export function listValues(values: unknown, title = '', path = ''): Element[] {
  const members = isRecord(values) ? Object.entries(values) : [];
  const facts = members.flatMap(([key, value]): Fact[] =>
    isRecord(value) || value === null
      ? []
      : [[key, typeof value === 'string' ? value : toJson(value)]],
  );
  const list = Object.assign(make('dl'), { className: 'values' });
  listFacts(list, facts);
  // A long key breaks between its words.
  for (const term of list.querySelectorAll('dt'))
    term.replaceChildren(
      ...term.textContent.split(/(?<=[a-z_])(?=[A-Z])/).flatMap((word) => [word, make('wbr')]),
    );
  return [
    ...(title && (facts.length || !path) ? [make('h3', title)] : []),
    ...(facts.length ? [list] : []),
    ...members.flatMap(([key, value]) => listValues(value, path + key, `${path}${key}.`)),
  ];
}
