import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colorAt, files, frames, hueAt, openPage } from '../support/chromium.js';
import { cutOut, halfClear, room } from '../support/models.js';

const SMALL = { viewport: { width: 390, height: 640 } };

/** Opens an example, waits for its first frame, and gives the middle of its picture. */
async function openExample(t, name) {
  const page = await openPage(t, `/examples/${name}.html`, SMALL);
  await page.evaluate(() => {
    const viewer = document.querySelector('glpick-viewer');
    return viewer && new Promise((resolve) => viewer.addEventListener('draw', () => resolve()));
  });
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  const says = (text, selector = 'body > output') =>
    page.locator(selector, { hasText: text }).waitFor();
  return { page, says, middle: [x + width / 2, y + height / 2] };
}

/** The swarm is random, so this looks for a shape. */
async function pointAtShape(page) {
  const point = await page.evaluate(() => {
    const viewer = document.querySelector('glpick-viewer');
    for (let node = 0; ; node += 3) {
      const point = viewer.project(viewer.model.getTransform(node).slice(12, 15));
      if (point && viewer.pick(...point)?.node === node) return point;
    }
  });
  await page.mouse.move(...point);
}

test('a click turns the cube red, and one beside it turns it back', async (t) => {
  const { page, says, middle } = await openExample(t, 'cube');
  await page.mouse.click(...middle);
  await says('You hit the cube');
  assert.equal(await hueAt(page, ...middle), 'red');
  await page.mouse.click(25, middle[1]);
  await says('You missed');
  assert.equal(await hueAt(page, ...middle), 'blue');
});

test('a click turns one face white', async (t) => {
  const { page, says, middle } = await openExample(t, 'faces');
  // With no more frames of the page's own, the cube stops turning.
  await page.evaluate(
    () => (document.querySelector('glpick-viewer').model.setTransform = () => {}),
  );
  await frames(page);
  assert.ok(Math.min(...(await colorAt(page, ...middle))) < 200);
  await page.mouse.click(...middle);
  await says(/The \w+ face/);
  await frames(page);
  assert.ok(Math.min(...(await colorAt(page, ...middle))) > 240);
  assert.equal(
    await page.evaluate(() => document.querySelector('glpick-viewer').selection[0].elements.length),
    2,
  );
});

test('the hovered shape flashes, and recovers', async (t) => {
  const { page, says } = await openExample(t, 'hover');
  const colors = () =>
    page.evaluate(() => {
      const { model } = document.querySelector('glpick-viewer');
      return Array.from({ length: 200 }, (_, node) => String(model.getOverride({ node }).color));
    });
  const before = await colors();
  await pointAtShape(page);
  await says(/Node \d+/);
  await frames(page);
  assert.equal((await colors()).filter((color, node) => color !== before[node]).length, 1);
  await page.mouse.move(5, 5);
  await says(/^$/);
  assert.deepEqual(await colors(), before);
});

test('each method finds a shape, and has a time', async (t) => {
  const { page, says } = await openExample(t, 'methods');
  for (const method of ['view', 'pixel', 'ray']) {
    await page.check(`[value=${method}]`);
    await pointAtShape(page);
    await says(/(sphere|cube|cone) \d+\s*[\d.]+ ms/, `#${method}`);
  }
});

test('glpick picks what three.js draws', async (t) => {
  const { page, says, middle } = await openExample(t, 'three');
  await page.waitForFunction(() => document.querySelector('canvas').width !== 300);
  await page.mouse.move(middle[0], middle[1] + 20);
  await says(/node \d+, triangle \d+/);
});

test('the inspector links the tree with the picture, and shows names as text', async (t) => {
  const names = ['wall', '<img src=x onerror=alert(1)>', 'right'];
  files.set('/names.glb', room(names).glb());
  const page = await openPage(t, '/?src=names.glb', { viewport: { width: 960, height: 480 } });
  const onViewer = (work) => page.locator('glpick-viewer').evaluate(work);
  await page.getByRole('treeitem', { name: 'cubes' }).waitFor();

  await page.mouse.click(...(await onViewer((viewer) => viewer.project([-1, 0, 0.5]))));
  assert.equal(await page.innerText('#selection-name'), names[1]);
  assert.equal(
    await page.getByRole('treeitem', { selected: true }).getAttribute('title'),
    names[1],
  );
  assert.match(await page.innerText('#extras'), /"price": 7/);
  await page.click('#pin');
  assert.equal(await page.innerText('[slot=label][data-visibility=visible]'), names[1]);
  assert.equal(await page.locator('img').count(), 1);

  await page.getByRole('treeitem', { name: 'right' }).click();
  assert.equal(await onViewer((viewer) => viewer.selection[0].node), 2);

  const nameOfRight = () => onViewer((viewer) => viewer.pick(...viewer.project([1, 0, 0.5])).name);
  assert.equal(await nameOfRight(), 'right');
  await page.selectOption('#variant', 'open');
  assert.equal(await nameOfRight(), 'wall');

  await page.selectOption('#clip', 'lift');
  await page.fill('#time', '0.5');
  assert.deepEqual(await onViewer(({ playing, time }) => [playing, time]), [false, 0.5]);

  await page.getByRole('tab', { name: 'View' }).click();
  await page.selectOption('#scene', 'bare');
  await page.getByRole('treeitem', { name: 'cubes' }).waitFor({ state: 'detached' });
  assert.equal(await page.getByRole('treeitem').count(), 1);
});

test('the inspector opens a model with its files, and keeps it when another is bad', async (t) => {
  const page = await openPage(t, '/?src=room.glb', SMALL);
  const choose = (chosen) =>
    page.setInputFiles(
      '#files',
      Object.entries(chosen).map(([name, data]) => ({
        name,
        mimeType: '',
        buffer: Buffer.from(data),
      })),
    );
  const leaf = cutOut('textures/leaf.png');
  await choose({
    'leaf.png': await halfClear(),
    'leaf.gltf': leaf.text('leaf.bin'),
    'leaf.bin': leaf.binary,
  });
  await page.locator('#file-name', { hasText: 'leaf.gltf' }).waitFor();
  assert.equal(await page.locator('#warnings li').count(), 0);

  await choose({ 'alone.gltf': leaf.text('leaf.bin') });
  assert.match(await page.getByRole('alert').innerText(), /alone.gltf.*leaf.bin/);
  assert.equal(await page.innerText('#file-name'), 'leaf.gltf');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  const dataTransfer = await page.evaluateHandle(async () => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([await (await fetch('room.glb')).blob()], 'dropped.glb'));
    return transfer;
  });
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await page.locator('#file-name', { hasText: 'dropped.glb' }).waitFor();
});
