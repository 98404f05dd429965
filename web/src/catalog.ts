// A scene's properties as text, to list, search and group by. Loaded on first use.
/// <reference lib="esnext.disposable" preserve="true" />
import { refuse } from './core/error.js';
import type { Instance } from './core/instance.js';
import type { Address, Numbers, Vec3 } from './core/values.js';
import type { Item } from './features.js';
import * as c from './generated/catalog.js';
import { toItems } from './model.js';

/** The holders that have one value of a key. */
export interface PropertyGroup {
  value: string;
  holders: Numbers;
  /** Linear. Distinct for up to 10 numbers or 30 names; more go from blue to yellow. */
  color: Vec3;
}

/** A holder is what has properties: a node, a row of a property table, or a material. The catalog
 * numbers them in that order for each model, and does not follow later edits. */
export class Catalog {
  /** In alphabetical order. Members of members have keys such as `Pset_WallCommon.FireRating`. */
  readonly keys: readonly string[];
  readonly #instance: Instance;
  #handle: Address;

  /** @internal */
  constructor(instance: Instance, scene: Address) {
    this.#instance = instance;
    this.#handle = c.catalogCreate(instance, scene);
    const keys: string[] = [];
    for (let key; (key = this.#ask(c.catalogKey, keys.length)) !== null;) keys.push(key);
    this.keys = keys;
  }

  holder(index: number): c.Holder {
    return this.#ask(c.catalogHolder, index) ?? refuse(`there is no holder ${index}`);
  }

  /** The holders that match some text, `key=value`, `key<3` or `key>3`. */
  search(query: string): number[] {
    return this.#ask(c.catalogSearch, query);
  }

  /** One for each value of a key: numbers in order, and then text. */
  group(key: string): PropertyGroup[] {
    return this.#ask(c.catalogGroup, key) as PropertyGroup[];
  }

  /** What holders are in the picture. Rows cost a pass over the triangles, so ask for many at once. */
  find(holders: Numbers): Item[] {
    return toItems(this.#ask(c.catalogFind, holders));
  }

  dispose(): void {
    if (this.#handle && !this.#instance.closed) c.catalogDestroy(this.#instance, this.#handle);
    this.#handle = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #ask<A, R>(call: (instance: Instance, catalog: Address, input: A) => R, input: A): R {
    return call(this.#instance, this.#handle || refuse('the catalog was disposed'), input);
  }
}
