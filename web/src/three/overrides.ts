// Puts a `raycast` of ours on each object of a subtree, as objects come and go.
/* eslint-disable @typescript-eslint/unbound-method -- they are compared and put back, not called */
import type { Object3D } from 'three';

export type Raycast = Object3D['raycast'];

/** Several subtrees may hold one object, and may let go of it in any order. */
interface Claims {
  /** Its own property before the first, if it had one. */
  before?: Raycast;
  ours: Raycast[];
}

const claims = new WeakMap<Object3D, Claims>();

/** The `raycast` that an object would have without us. */
export function ownRaycast(object: Object3D): Raycast {
  const claimed = claims.get(object);
  if (!claimed?.ours.includes(object.raycast)) return object.raycast;
  return claimed.before ?? (Object.getPrototypeOf(object) as Object3D).raycast;
}

function claim(object: Object3D, raycast: Raycast): void {
  const claimed = claims.get(object) ?? { ours: [] };
  if (!claimed.ours.includes(object.raycast))
    claimed.before = Object.hasOwn(object, 'raycast') ? object.raycast : undefined;
  claims.set(object, claimed);
  claimed.ours.push((object.raycast = raycast));
}

function unclaim(object: Object3D, raycast: Raycast): void {
  const claimed = claims.get(object)!;
  claimed.ours = claimed.ours.filter((other) => other !== raycast);
  if (object.raycast !== raycast) return;
  const next = claimed.ours.at(-1) ?? claimed.before;
  if (next) object.raycast = next;
  else delete (object as Partial<Object3D>).raycast;
}

export interface Override {
  raycast: Raycast;
  free(): void;
}

/** Returns what undoes it. `make` gives undefined for an object that is to be left alone. */
export function overrideRaycasts(
  root: Object3D,
  make: (object: Object3D) => Override | undefined,
): () => void {
  const watched = new Map<Object3D, Override | undefined>();
  const enter = (object: Object3D): void => {
    if (watched.has(object)) return;
    object.addEventListener('childadded', added);
    object.addEventListener('childremoved', removed);
    const override = make(object);
    watched.set(object, override);
    if (override) claim(object, override.raycast);
  };
  const leave = (object: Object3D): void => {
    const override = watched.get(object);
    watched.delete(object);
    object.removeEventListener('childadded', added);
    object.removeEventListener('childremoved', removed);
    if (!override) return;
    unclaim(object, override.raycast);
    override.free();
  };
  // three.js shares one event, which a listener that adds or removes objects leaves empty.
  const added = ({ child, target }: { child?: Object3D; target: Object3D }): void =>
    (child ?? target).traverse(enter);
  const removed = ({ child }: { child?: Object3D }): void => child?.traverse(leave);
  root.traverse(enter);
  return () => [...watched.keys()].forEach(leave);
}
