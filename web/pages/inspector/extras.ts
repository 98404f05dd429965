// The extras of a part: of its node, mesh, primitives and materials, and of its ancestors.
import type { Model } from 'glpick/viewer';
import { make } from './dom.js';
import { nodeOf } from './parts.js';
import { capital, labelOf, named, toJson } from './text.js';

/** Of ancestors and primitives, which may be thousands. */
const MOST_SHOWN = 8;

type Place = [title: string, pointer: string];

/** With a null `primitive`, those of all the node's primitives. */
export function listExtras(model: Model, node: number, primitive: number | null): Element[] {
  const ofNode = (index: number): Place[] =>
    ['extras', 'extensions'].map((member) => [
      `${capital(member)} of ${labelOf(model, index)}`,
      `/nodes/${index}/${member}`,
    ]);
  const { mesh } = nodeOf(model, node);
  const materials = [...(mesh === null ? [] : model.materialsOf(mesh)).entries()]
    .filter(([index]) => index === (primitive ?? index))
    .slice(0, MOST_SHOWN);
  const places = new Map([
    ...ofNode(node),
    ['Extras of the mesh', `/meshes/${mesh}/extras`],
    ...materials.flatMap(([index, material]): Place[] => [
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
    return value === undefined ? [] : [make('h3', title), make('pre', toJson(value, 2))];
  });
}
