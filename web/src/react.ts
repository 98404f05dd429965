'use client';
import { useThree, type ThreeElements } from '@react-three/fiber';
import { accelerate, type AccelerateOptions, type Picking as Accelerated } from 'glpick/three';
import {
  createContext,
  createElement,
  useContext,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useState,
  type ReactElement,
  type Ref,
} from 'react';
import type { Group } from 'three';

export interface PickingProps
  extends Omit<ThreeElements['group'], 'ref'>, Omit<AccelerateOptions, 'renderer' | 'size'> {
  /** False leaves the children to three.js, without mounting them again. */
  enabled?: boolean;
  ref?: Ref<Group>;
}

const Context = createContext<Accelerated | null>(null);

/** The picking of the nearest `<Picking>` above, or null until that is ready. */
export function usePicking(): Accelerated | null {
  return useContext(Context);
}

/** A group whose children's pointer events are found by glpick. Until it is ready, three.js does. */
export function Picking(props: PickingProps): ReactElement {
  const {
    enabled = true,
    ref,
    children,
    wasm,
    maxMemory,
    firstHitOnly,
    asDrawn,
    radius,
    blendThreshold,
    onError,
    ...rest
  } = props;
  const renderer = useThree((state) => state.gl);
  const size = useThree((state) => state.size);
  const [group, setGroup] = useState<Group | null>(null);
  const [picking, setPicking] = useState<Accelerated | null>(null);
  const [failure, setFailure] = useState<{ error: unknown }>();
  const address = wasm?.toString();
  useImperativeHandle(ref, () => group!, [group]);

  useEffect(() => {
    if (!group || !enabled) return;
    let started: Accelerated | undefined;
    let ended = false;
    accelerate(group, { wasm: address, maxMemory }).then(
      (made) => (ended ? made.dispose() : setPicking((started = made))),
      (error: unknown) => ended || setFailure({ error }),
    );
    return () => {
      ended = true;
      started?.dispose();
      setPicking(null);
    };
  }, [group, enabled, address, maxMemory]);

  useLayoutEffect(() => {
    if (picking)
      picking.options = { renderer, size, firstHitOnly, asDrawn, radius, blendThreshold, onError };
  });

  useEffect(() => {
    if (!failure || !group) return;
    setFailure(undefined);
    // The app goes on working, only more slowly, so this must not reach an error boundary.
    if (onError) onError(failure.error, group);
    else globalThis.reportError?.(failure.error);
  }, [failure, group, onError]);

  const inside = createElement(Context.Provider, { value: enabled ? picking : null }, children);
  return createElement('group', { ...rest, ref: setGroup }, inside);
}
