// React Three Fiber's events with and without <Picking>, under StrictMode and with no canvas.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Canvas, createPortal, createRoot, events, extend } from '@react-three/fiber';
import { Picking, usePicking } from 'glpick/react';
import { act, createElement as h, createRef, StrictMode } from 'react';
import { renderToString } from 'react-dom/server';
import * as THREE from 'three';

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
extend(THREE);

const geometry = new THREE.SphereGeometry(1, 24, 12);

async function mount(t, Wrapper) {
  const canvas = Object.assign(new EventTarget(), {
    setPointerCapture() {},
    releasePointerCapture() {},
  });
  const gl = { render() {}, setSize() {}, setPixelRatio() {}, domElement: canvas };
  const log = [];
  const root = createRoot(canvas);
  const size = { width: 100, height: 100, top: 0, left: 0 };
  await root.configure({
    gl,
    events,
    size,
    dpr: 1,
    frameloop: 'never',
    onPointerMissed: () => log.push('missed'),
  });
  t.after(() => act(async () => root.unmount()));

  const handlers = (name, stops) =>
    Object.fromEntries(
      ['onClick', 'onPointerOver', 'onPointerOut', 'onPointerMove'].map((type) => [
        type,
        (event) => {
          if (stops) event.stopPropagation();
          log.push(
            [
              name,
              type,
              event.object.name,
              event.faceIndex,
              event.instanceId,
              event.distance,
            ].join(),
          );
        },
      ]),
    );
  const ball = (name, position, more) =>
    h('mesh', {
      key: name,
      name,
      geometry,
      position,
      ...handlers(name, name === 'stopper'),
      ...more,
    });
  const elsewhere = new THREE.Scene();
  const seen = { log, group: createRef(), picking: null };
  const Probe = () => void (seen.picking = usePicking());
  let store;
  seen.render = async ({ more, ...props } = {}) => {
    const balls = [
      more && ball('inserted', [0, 1, 2]),
      ball('stopper', [-1.5, 0, 1]),
      ball('glass', [1, 0, 1]),
      ball('back', [0, 0, -1], { scale: 2 }),
      ball('deaf', [0, -1, 2], { raycast: () => null }),
      h('instancedMesh', {
        key: 'many',
        name: 'many',
        args: [geometry, undefined, more ? 40 : 2],
        position: [2, 2, 0],
      }),
    ];
    const portal = createPortal(h(Wrapper, null, ball('portal', [-2, -2, 0])), elsewhere);
    const tree = h(
      Wrapper,
      { ref: seen.group, ...handlers('group'), ...props },
      balls,
      h(Probe),
      portal,
    );
    await act(async () => (store = root.render(h(StrictMode, null, tree))));
    const waits = () => Wrapper === Picking && props.enabled !== false && !seen.picking;
    for (let tries = 0; tries < 500 && waits(); tries++)
      await act(() => new Promise((resolve) => setTimeout(resolve, 10)));
    for (const object of [store.getState().scene, store.getState().camera, elsewhere])
      object.updateMatrixWorld();
  };
  seen.sweep = () => {
    for (let offsetY = 3; offsetY < 100; offsetY += 13)
      for (let offsetX = 2; offsetX < 100; offsetX += 9)
        for (const type of ['onPointerMove', 'onPointerDown', 'onClick'])
          store
            .getState()
            .events.handlers[type]({ offsetX, offsetY, pointerId: 1, target: canvas });
  };
  return seen;
}

test('events, their propagation and portals are as with a plain group', async (t) => {
  const [plain, ours] = [await mount(t, 'group'), await mount(t, Picking)];
  for (const more of [false, true])
    for (const side of [plain, ours]) {
      await side.render({ more });
      side.sweep();
    }
  assert.deepEqual(ours.log, plain.log);
  for (const word of ['missed', 'portal,onClick', 'inserted,onPointerOut', 'group,onClick,many'])
    assert.ok(
      ours.log.some((line) => line.startsWith(word)),
      word,
    );
  assert.ok(ours.picking.memory > 5000);
  assert.ok(ours.group.current.children.every((child) => Object.hasOwn(child, 'raycast')));
});

test('its props reach the picking, and `enabled` ends it', async (t) => {
  const app = await mount(t, Picking);
  await app.render();
  const { picking } = app;
  const back = app.group.current.getObjectByName('back');
  back.visible = false;
  await app.render({ asDrawn: true });
  app.sweep();
  assert.equal(app.picking, picking);
  assert.ok(app.log.length && !app.log.some((line) => line.includes('back')));
  await app.render({ enabled: false });
  assert.deepEqual([app.picking, picking.memory, Object.hasOwn(back, 'raycast')], [null, 0, false]);
  assert.equal(app.group.current.getObjectByName('back'), back);
});

test('it renders on a server', () => {
  assert.match(renderToString(h(Canvas, null, h(Picking, null, h('mesh')))), /<canvas/);
});
