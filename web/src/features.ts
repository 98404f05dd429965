// Features, and the properties of features and of nodes.
import type { Numbers } from './core/values.js';
import type { Target } from './model.js';

/** An integer that a number would round is a bigint. */
export type PropertyValues = Record<string, unknown>;

/** A primitive's sets are numbered as in the file, and those of its node's instances follow. */
export interface Feature {
  set: number;
  id: number;
  label: string | null;
  /** The property table that `id` is a row of. */
  table: number | null;
  properties: PropertyValues;
}

/** Ids in every set that has a table, or else in the set of a number: 0 by default. */
export interface FeatureQuery {
  ids: Numbers;
  table?: number;
  set?: number;
  /** Where to look, when not in the whole model. */
  target?: Target;
}

/** Something to select, highlight, colour or hide. A hit will do, and then means its primitive. */
export interface Item extends Target {
  /** By default a viewer's main model, and a renderer's first. */
  placement?: number;
  /** With a primitive, only these triangles, lines or points of it. */
  elements?: Numbers;
  /** The elements are ids in this set, which lies in a texture. */
  featureSet?: number | null;
}
