/* global front, next, viewer -- in the page */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colorAt, drag, frames, hueAt } from '../support/chromium.js';
import { near } from '../support/near.js';
import { openViewer } from '../support/viewer.js';

const canvasSize = (page) =>
  page.evaluate(() => {
    const { width, height } = viewer.shadowRoot.querySelector('canvas');
    return [width, height];
  });

for (const ratio of [1, 1.25, 2]) {
  test(`hover, click, drag and resize at a pixel ratio of ${ratio}`, async (t) => {
    const { page, at, heard, hovered, selected } = await openViewer(
      t,
      {},
      { deviceScaleFactor: ratio },
    );
    assert.deepEqual(await canvasSize(page), [400 * ratio, 300 * ratio]);

    // Two pixels to either side of an edge, the pick and the picture change together.
    assert.deepEqual(
      [await hueAt(page, ...at(1.46, 0)), await hueAt(page, ...at(1.54, 0))],
      ['blue', 'grey'],
    );
    const plain = await colorAt(page, ...at(1, 0));
    await page.mouse.move(...at(1.54, 0));
    assert.equal((await hovered()).name, 'wall');
    await page.mouse.move(...at(1.46, 0.2));
    near((await hovered()).position, [1.46, 0.2, 0.5], 1e-4);
    assert.notDeepEqual(await colorAt(page, ...at(1, 0)), plain);
    await page.mouse.move(600, 400);
    assert.deepEqual(
      (await heard('hover')).map(({ hit }) => hit?.name),
      ['wall', 'right', undefined],
    );
    assert.deepEqual(await colorAt(page, ...at(1, 0)), plain);

    await page.mouse.click(...at(-1, 0.2));
    near((await heard('select'))[0].hit.position, [-1, 0.2, 0.5], 1e-4);
    assert.deepEqual(await selected(), ['left']);

    // A pan keeps the point that was grabbed under the pointer, and is no click.
    await drag(page, [at(1, 0.2), at(2, 1.2)], { button: 'right' });
    near((await hovered()).position, [1, 0.2, 0.5], 1e-4);
    await page.evaluate(() => (viewer.camera = front));
    await drag(page, [at(0, 0), at(1, 0)]);
    assert.ok(await page.evaluate(() => viewer.camera.eye[0] < -0.5));
    assert.ok((await heard('camerachange')).length);
    assert.deepEqual(await heard('select'), []);

    await page.evaluate(() => {
      viewer.camera = front;
      viewer.style.cssText = 'width: 320px; height: 480px';
    });
    await page.mouse.move(160 + 80, 240 - 16);
    near((await hovered()).position, [1, 0.2, 0.5], 1e-4);
    assert.deepEqual(await canvasSize(page), [320 * ratio, 480 * ratio]);
    assert.equal(await hueAt(page, 160 - 80, 240), 'green');
  });
}

test('client coordinates hold under borders, scrolling, scaling and a new ratio', async (t) => {
  const style = `width: 400px; height: 300px; margin: 900px 0 900px 30px; border: 12px solid;
    padding: 0; transform: scale(0.5, 1.5); transform-origin: 0 0`;
  const { page, at, hovered } = await openViewer(t, { style });
  const client = (x, y, scrolled) => [
    30 + (12 + at(x, y)[0]) / 2,
    900 - scrolled + (12 + at(x, y)[1]) * 1.5,
  ];
  await page.evaluate(() => scrollTo(0, 850));
  await page.mouse.move(...client(1, 0.2, 850));
  near((await hovered()).position, [1, 0.2, 0.5], 1e-4);
  near(await page.evaluate(() => viewer.project([1, 0.2, 0.5])), client(1, 0.2, 850), 1e-4);

  // The page moves under a resting pointer.
  await page.evaluate(() => scrollTo(0, 880));
  near((await hovered()).position, [1, -0.2, 0.5], 1e-4);

  const devtools = await page.context().newCDPSession(page);
  for (const deviceScaleFactor of [2, 1.25]) {
    const metrics = {
      width: 800,
      height: 600 + 4 * deviceScaleFactor,
      deviceScaleFactor,
      mobile: false,
    };
    await devtools.send('Emulation.setDeviceMetricsOverride', metrics);
    await page.waitForFunction((width) => viewer.camera.width === width, 400 * deviceScaleFactor);
    near((await hovered()).position, [1, -0.2, 0.5], 1e-4);
  }
});

test('the hover follows a model that moves under a still pointer, by every method', async (t) => {
  const { page, at } = await openViewer(t);
  await page.mouse.move(...at(-1, 0.1));
  for (const method of ['ray', 'idPixel', 'idView']) {
    for (const [time, name] of [
      [1, 'wall'],
      [0, 'left'],
    ]) {
      await page.evaluate((values) => Object.assign(viewer, values), {
        method,
        animation: 'lift',
        time,
      });
      await page.waitForFunction((name) => viewer.hovered?.name === name, name);
    }
  }
});

test('clicks select objects, faces and triangles; Shift adds; a box and a lasso select', async (t) => {
  const { page, at, selected } = await openViewer(t);
  const set = (values) => page.evaluate((values) => void Object.assign(viewer, values), values);
  await page.mouse.click(...at(-1, 0.1));
  await page.keyboard.down('Shift');
  await page.mouse.click(...at(1, 0.1));
  await page.keyboard.up('Shift');
  assert.deepEqual(await selected(), ['left', 'right']);
  await page.mouse.click(...at(3.5, 0));
  assert.deepEqual(await selected(), []);

  for (const [grain, x, elements] of [
    ['face', -1, [10, 11]],
    ['element', 1, [11]],
  ]) {
    await set({ grain });
    await page.mouse.click(...at(x, 0.3));
    assert.deepEqual(await page.evaluate(() => viewer.selection[0].elements), elements);
  }

  // The box touches one triangle.
  for (const [grain, count] of [
    ['face', 2],
    ['piece', 12],
  ]) {
    await set({ grain, tool: 'box' });
    await drag(page, [at(-0.8, -0.4), at(-0.6, -0.2)]);
    assert.equal(await page.evaluate(() => viewer.selection[0].elements.length || 12), count);
  }

  await set({ grain: 'object', selectInside: true });
  await drag(page, [at(-1.7, 0.7), at(1, -0.7)]);
  assert.deepEqual(await selected(), ['left']);
  await set({ tool: 'lasso' });
  await drag(page, [at(-0.8, 0), at(2, 2), at(2, -2)]);
  assert.deepEqual(await selected(), ['right']);
});

test('two clicks near corners measure an edge', async (t) => {
  const { page, at, heard } = await openViewer(t, { tool: 'distance' });
  await page.mouse.click(...at(0.56, 0.44));
  await page.mouse.click(...at(1.44, 0.44));
  near((await heard('measure')).at(-1).distance, 1);
  assert.equal(await page.locator('[part=measurement]').innerText(), '1 m');
});

test('measurements add up, Shift locks one to an axis, and Backspace removes the last', async (t) => {
  const { page, at } = await openViewer(t, { tool: 'distance' });
  const values = async () => (
    await frames(page),
    page.locator('[part=measurement]').allInnerTexts()
  );
  for (const point of [at(0.56, 0.44), at(1.44, 0.44), at(-1.44, -0.44)])
    await page.mouse.click(...point);
  await page.keyboard.down('Shift');
  await page.mouse.click(...at(1.44, 0.44));
  await page.keyboard.up('Shift');
  await page.keyboard.press('Escape');
  assert.deepEqual(await values(), ['1 m', 'X 3 m']);
  await page.keyboard.press('Backspace');
  assert.deepEqual([await values(), await page.evaluate(() => viewer.tool)], [['1 m'], 'distance']);
});

test('the wheel scrolls the page past the viewer, and zooms to the cursor after a press', async (t) => {
  const { page, at, hovered } = await openViewer(t);
  await page.mouse.move(...at(1, 0.2));
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => viewer.camera.fy < 45);
  near((await hovered()).position, [1, 0.2, 0.5], 1e-4);

  await page.evaluate(() => ((document.body.style.height = '2000px'), (viewer.camera = front)));
  await page.mouse.wheel(0, 20);
  await page.waitForFunction(() => scrollY === 20);
  assert.equal(await page.evaluate(() => viewer.camera.fy), 50);
  await page.mouse.click(...at(1, 0.3));
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => viewer.camera.fy < 45 && scrollY === 20);
  await page.evaluate(() => (viewer.noNavigation = true));
  await page.mouse.move(...at(0, 0));
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => scrollY === 120);
});

test('a move of the camera is eased, and a drag keeps to the limits', async (t) => {
  const { page, at } = await openViewer(t, { ease: 0.5 });
  const xs = await page.evaluate(async () => {
    const xs = [];
    viewer.lookAt([5, 0, 0], [0, 0, 0]);
    do xs.push((await next('draw'), viewer.camera.forward[0]));
    while (xs.at(-1) > -1);
    viewer.limits = { azimuth: [0.5, 2], elevation: [0, 0] };
    return xs;
  });
  assert.ok(xs[0] > -0.01 && xs.every((x, i) => !i || x <= xs[i - 1]), String(xs));
  await drag(page, [at(-3, 0), at(3, 2)]);
  near(await page.evaluate(() => viewer.camera.forward), [-Math.sin(0.5), 0, -Math.cos(0.5)]);
});

test('a tap selects, a long press adds, a pinch zooms, and a finger orbits or scrolls', async (t) => {
  const { page, at, selected } = await openViewer(t, {}, { hasTouch: true });
  const devtools = await page.context().newCDPSession(page);
  let [timestamp, pace] = [Date.now() / 1000, 0.05];
  async function touch(...steps) {
    for (const [i, points] of [...steps, []].entries()) {
      const type = !i ? 'touchStart' : points.length ? 'touchMove' : 'touchEnd';
      const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
      await devtools.send('Input.dispatchTouchEvent', {
        type,
        touchPoints,
        timestamp: (timestamp += pace),
      });
      await frames(page, 1);
    }
  }
  await touch([at(1, 0.2)]);
  assert.deepEqual(await selected(), ['right']);
  pace = 1;
  await touch([at(-1, 0.2)]);
  assert.deepEqual(await selected(), ['left', 'right']);
  pace = 0.05;
  await page.evaluate(() => (viewer.selectAdds = true));
  await touch([at(-1, -0.2)]);
  await touch([at(-1, 0), at(1, 0)], [at(-1.5, 0), at(1.5, 0)], [at(-2, 0), at(2, 0)]);
  near(await page.evaluate(() => viewer.camera.fy), 100, 1);
  await touch([at(0, 0)], [at(0.5, 0)], [at(1, 0)]);
  assert.ok(await page.evaluate(() => viewer.camera.eye[0] < -0.5));
  assert.deepEqual(await selected(), ['right']);

  // An upward swipe orbits only where the page has nowhere to go.
  const height = () => page.evaluate(() => viewer.camera.forward[1]);
  const swipe = () => touch([at(0, -2)], [at(0, -1)], [at(0, 0)], [at(0, 0)]);
  await swipe();
  const tilted = await height();
  assert.ok(tilted > 0.5);
  await page.evaluate(() => (document.body.style.height = '2000px'));
  await swipe();
  await page.waitForFunction(() => scrollY > 30);
  assert.equal(await height(), tilted);
});

test('shortcuts work only where the page asks for them, and then on any layout', async (t) => {
  const { page, at } = await openViewer(t);
  const state = () =>
    page.evaluate(() => [viewer.show, !!viewer.section, viewer.tool, viewer.grain].join());
  await page.mouse.click(...at(1, 0.2));
  for (const key of 'dcm') await page.keyboard.press(key);
  assert.equal(await state(), 'picture,false,select,object');
  await page.evaluate(() => viewer.setAttribute('keys', 'M 2'));
  for (const key of 'dcm') await page.keyboard.press(key);
  assert.equal(await state(), 'picture,false,distance,object');
  for (const key of ['Escape', 'Escape']) await page.keyboard.press(key);
  assert.equal(await state(), 'picture,false,select,object');

  await page.evaluate(() => viewer.setAttribute('keys', ''));
  // Russian, AZERTY's second digit, and Dvorak, whose Q is where a US keyboard has X.
  for (const [key, code] of [
    ['и', 'KeyB'],
    ['é', 'Digit2'],
    ['q', 'KeyX'],
  ])
    await page.dispatchEvent('canvas', 'keydown', { key, code });
  assert.equal(await state(), 'picture,false,box,face');
});

test('keys hide, isolate, cut and orbit, and Tab goes on through the page', async (t) => {
  const { page, at, heard, hovered } = await openViewer(t, { keys: 'all' });
  await page.evaluate(() => document.body.append(document.createElement('input')));
  await page.mouse.click(...at(1, 0.2));
  await page.keyboard.press('i');
  assert.equal(await hueAt(page, ...at(-1, 0)), 'grey');
  await page.keyboard.press('u');
  assert.equal(await hueAt(page, ...at(-1, 0)), 'green');
  await page.keyboard.press('h');
  assert.equal((await hovered()).name, 'wall');
  assert.equal((await heard('presencechange')).length, 3);
  for (const key of ['c', 'ArrowLeft', 'b']) await page.keyboard.press(key);
  for (const type of ['sectionchange', 'camerachange', 'settingschange'])
    assert.equal((await heard(type)).length, 1, type);
  assert.equal(await page.evaluate(() => viewer.tool), 'box');
  await page.keyboard.press('Tab');
  assert.equal(await page.evaluate(() => document.activeElement.tagName), 'INPUT');
});
