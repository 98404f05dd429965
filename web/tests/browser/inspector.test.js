/* global viewer -- in the page */
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import sharp from 'sharp';
import { drag, files, frames, hueAt, openPage } from '../support/chromium.js';
import { street, yard } from '../support/features.js';
import { Gltf } from '../support/gltf.js';
import { cube, cutOut, halfClear, matte, room } from '../support/models.js';
import { near } from '../support/near.js';

const SMALL = { viewport: { width: 390, height: 640 } };

/** The room, where `left` is a child of `right`, among 40 more nodes and a row of instances. */
function workshop() {
  const file = room();
  const { nodes, scenes, meshes, materials, cameras } = file.json;
  Object.assign(nodes[1], { translation: [-2, 0, 0], extras: { id: 'BIG', price: 7 } });
  Object.assign(nodes[2], { children: [1] });
  nodes[3].children = [2];
  meshes[1].extras = { sku: 'M-77' };
  materials[1].extras = { finish: 'matte' };
  cameras.push({ name: 'spare', type: 'perspective', perspective: { yfov: 1, znear: 1 } });
  const TRANSLATION = file.accessor('VEC3', [-1, -1.5, 0, 0.2, -1.5, 0, 1.4, -1.5, 0]);
  const bed = {
    name: 'bed',
    mesh: 1,
    extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } },
  };
  const bolts = Array.from({ length: 40 }, (_, i) => ({ name: `bolt ${'abcd'[i % 4]}` }));
  scenes[0].nodes = [3, ...[...bolts, bed].map((node) => file.add('nodes', node)), 0, 4];
  files.set('/workshop.bin', file.binary);
  return file.text('workshop.bin').replace('"BIG"', '1234567890123456789');
}
files.set('/workshop.gltf', workshop());

async function openInspector(t, options, name = 'workshop.gltf') {
  const page = await openPage(t, `/?src=${name}`, {
    viewport: { width: 960, height: 480 },
    ...options,
  });
  const opened = async () => {
    await page.locator('#file-name', { hasText: 'workshop' }).waitFor({ state: 'attached' });
    await page.locator('glpick-viewer').evaluate((viewer) => viewer.renderer.loadTools());
    await page.evaluate(
      () =>
        void (window.viewer = Object.assign(document.querySelector('glpick-viewer'), { ease: 0 })),
    );
  };
  await opened();
  const at = (...point) => page.evaluate((point) => viewer.project(point), point);
  return {
    page,
    at,
    opened,
    click: async (...point) => page.mouse.click(...(await at(...point))),
    row: (name) => page.locator(`[role=treeitem][title="${name}"]`),
    selected: () => page.evaluate(() => viewer.selection.map(({ node }) => node)),
    fact: (term) => page.locator(`#facts dt:text-is("${term}") + dd`),
  };
}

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
  assert.equal(await page.locator('img[src]').count(), 1);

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

test('a part is the same in the picture and the tree, where it is hidden and shown', async (t) => {
  const { page, at, click, row, selected, fact } = await openInspector(t);
  await click(1, 0, 0.5);
  assert.match(await fact('Size').innerText(), /^1\sm × 1\sm × 1\sm$/);
  await row('right').click({ modifiers: ['Control'] });
  assert.deepEqual(await selected(), []);

  const presence = () => row('right').getAttribute('data-presence');
  await click(1, 0.2, 0.5);
  await page.click('#ghost');
  assert.equal(await presence(), 'ghost');
  await row('right').click();
  await page.click('#hide');
  assert.equal(await presence(), 'hidden');
  await row('right').getByTitle('Show').click();
  assert.equal(await presence(), 'shown');
  await row('right').getByTitle('Hide').click();
  await row('right').click();
  await page.click('#isolate');
  assert.deepEqual(
    [await presence(), await row('cubes').getAttribute('data-presence')],
    ['shown', 'mixed'],
  );

  await row('cubes').getByTitle('Show').click();
  assert.equal(await row('cubes').getAttribute('data-presence'), 'shown');

  // The keys work with the focus on a tab.
  await page.getByRole('tab', { name: 'Selection' }).click();
  for (const key of 'ub') await page.keyboard.press(key);
  await page.check('[data-property=selectInside]');
  await page.evaluate(() => viewer.lookAt([0, -1.5, 9], [0, -1.5, 0]));
  await drag(page, [await at(-1.8, -0.8, 0.5), await at(2.2, -2.2, 0.5)]);
  assert.equal(await page.innerText('#selection-name'), '3 parts');

  // A row is marked for one instance of its node, and for a group above it.
  await click(0.2, -1.5, 0.5);
  await row('bed').click({ modifiers: ['Control'] });
  assert.deepEqual(await selected(), []);
  await click(1, 0, 0.5);
  await row('cubes').click();
  assert.equal(await row('right').getAttribute('aria-selected'), 'true');
});

test("a cut's height is typed, and a material's parts are hidden from its cap or the legend", async (t) => {
  const { page, click, row, fact } = await openInspector(t);
  const plane = () => page.evaluate(() => viewer.picker.section.planes[0]);
  assert.ok(await page.evaluate(() => viewer.edges && viewer.cutOutlines));
  await page.click('button[data-tool=section]');
  await page.click('[data-axis="1"]');
  await page.fill('#section-place input', '0.25');
  await page.keyboard.press('Enter');
  near([(await plane()).normal[1], (await plane()).offset], [-1, 0.25]);
  assert.match(await page.innerText('#hint'), /Caps off/);
  await page.click('button[data-tool=select]');
  await click(-1, 0.25, 0);
  assert.match(await fact('Surface').innerText(), /cap/);
  await page.click('#with-material');
  assert.equal(await page.innerText('#selection-name'), '4 parts');
  await page.click('#ghost');
  assert.equal(await row('left').getAttribute('data-presence'), 'ghost');

  await page.getByRole('tab', { name: 'Properties' }).click();
  await page.getByTitle('Hide green').click();
  assert.equal(await row('left').getAttribute('data-presence'), 'hidden');
  await page.selectOption('#variant', 'open');
  await page.getByTitle('Hide air').waitFor();
  await page.selectOption('#variant', 'Default');
  await page.getByRole('tab', { name: 'Selection' }).click();
  await click(1, 0.25, 0);
  await page.click('#hide-material');
  assert.equal(await row('right').getAttribute('data-presence'), 'hidden');
  await page.click('#show-all');
  await click(1, 0.25, 0);
  await page.click('#without-caps');
  assert.equal(await page.evaluate(() => viewer.picker.section.cap), false);
  await page.click('#section-flip');
  near([(await plane()).normal[1], (await plane()).offset], [1, -0.25]);

  await page.getByRole('tab', { name: 'View' }).click();
  await page.getByRole('button', { name: 'Top' }).click();
  near(
    await page.evaluate(() => [...viewer.camera.forward, ...viewer.camera.up]),
    [0, -1, 0, 0, 0, -1],
  );
  await page.getByRole('button', { name: 'Front' }).click();
  const [, top] = await page.evaluate(() => viewer.project(viewer.picker.bounds().max));
  const bars = await page.locator('.bars').first().boundingBox();
  assert.ok(top >= bars.y + bars.height, `the model's top at ${top} is under the bars`);
});

test('the details have exact extras, and follow the variant and the clip', async (t) => {
  const { page, click, fact } = await openInspector(t);
  await click(-1, 0, 0.5);
  assert.match(await page.innerText('#extras'), /"id": 1234567890123456789,[^]*M-77[^]*matte/);
  await page.selectOption('#clip', 'lift');
  await page.fill('#time', '1');
  await fact('Position')
    .filter({ hasText: /, 1\.[45]\d*, 0.5$/ })
    .waitFor();
  await click(1, -0.2, 0.5);
  await page.selectOption('#variant', 'open');
  await fact('Material').filter({ hasText: 'air' }).waitFor();
});

test("a saved picture has a measurement's value", async (t) => {
  const { page, click } = await openInspector(t);
  await page.click('button[data-tool=distance]');
  for (const x of [0.7, 1.3]) await click(x, -0.2, 0.5);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#snapshot')]);
  const [x, y] = await page.evaluate(() => viewer.measurements[0].label.map(Math.round));
  const reds = await sharp(await download.path())
    .extract({ left: x - 20, top: y - 28, width: 40, height: 18 })
    .extractChannel('red')
    .raw()
    .toBuffer();
  assert.equal(Math.min(...reds), 0x16);
  assert.ok(Math.max(...reds) > 240);
});

test("only cameras that have a place are offered, and Home leaves the file's lens", async (t) => {
  const { page } = await openInspector(t);
  const lens = async () => [
    await page.inputValue('#camera'),
    await page.evaluate(() => viewer.camera.fy),
  ];
  const standard = await lens();
  await page.getByRole('tab', { name: 'View' }).click();
  assert.deepEqual(await page.locator('#camera option').allTextContents(), [
    'Perspective',
    'Orthographic',
    'front',
  ]);
  await page.selectOption('#camera', 'front');
  assert.notEqual((await lens())[1], standard[1]);
  await page.click('#home');
  assert.deepEqual(await lens(), standard);

  // Nor does a viewpoint that was saved with that lens make it the standard one.
  await page.selectOption('#camera', 'front');
  await drag(page, [
    [450, 250],
    [470, 250],
  ]);
  await page.evaluate(async () => viewer.restoreViewpoint(await viewer.saveViewpoint()));
  assert.notEqual((await lens())[1], standard[1]);
  await page.click('#home');
  assert.deepEqual(await lens(), standard);

  await page.selectOption('#camera', 'front');
  await page.setInputFiles('#files', { name: 'next.glb', mimeType: '', buffer: room().glb() });
  await page.locator('#file-name', { hasText: 'next' }).waitFor();
  assert.deepEqual(await lens(), standard);
});

test('the tree works by its keys alone, and finds names and numbers', async (t) => {
  const { page, click, row, selected } = await openInspector(t);
  const after = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return selected();
  };
  await page.focus('#search');
  assert.deepEqual(await after('ArrowDown', 'ArrowRight', 'ArrowRight'), [2]);
  assert.match(await row('right').evaluate((row) => getComputedStyle(row).boxShadow), /inset/);
  await after('h');
  assert.equal(await row('right').getAttribute('data-presence'), 'hidden');
  assert.deepEqual(
    await after('h', 'ArrowLeft', 'ArrowLeft', 'ArrowDown', 'Shift+ArrowDown'),
    [5, 6],
  );
  assert.deepEqual(await after('Control+End', ' '), [4, 5, 6]);
  assert.ok(await row('eye').isVisible());

  await after('/', '4', '5');
  await page.locator('#select-matches', { hasText: 'Select 1 match' }).waitFor();
  assert.deepEqual(await after('Enter'), [45]);
  await page.fill('#search', 'BOLT B');
  assert.equal((await after('Enter')).length, 10);
  await click(1, 0, 0.5);
  assert.equal(await row('right').getAttribute('aria-selected'), 'true');
});

test("on a phone a finger adds to the selection, and the tree has the picture's part in sight", async (t) => {
  const { page, at, row, selected } = await openInspector(t, { ...SMALL, hasTouch: true });
  await page.getByRole('button', { name: 'Add to the selection' }).tap();
  for (const point of [
    [1, 0, 0.5],
    [0.2, -1.5, 0.5],
  ])
    await page.touchscreen.tap(...(await at(...point)));
  assert.deepEqual(await selected(), [2, 45]);
  await page.getByRole('tab', { name: 'Nodes' }).tap();
  await row('bed').waitFor();

  // On its side the panel is beside the picture, and on a wider screen the tree is no tab.
  await page.setViewportSize({ width: 740, height: 360 });
  assert.equal(await page.evaluate(() => viewer.clientHeight), 320);
  await page.setViewportSize({ width: 960, height: 360 });
  await page.locator('#selection-name', { hasText: '2 parts' }).waitFor();
});

test('the link brings the viewpoint back, and a damaged one says so', async (t) => {
  const { page, click, opened, row, selected } = await openInspector(t);
  await click(-1, 0, 0.5);
  await page.keyboard.press('h');
  await click(1, 0, 0.5);
  for (const key of ['c', 'ArrowLeft']) await page.keyboard.press(key);
  await page.getByRole('tab', { name: 'View' }).click();
  await page.getByLabel('Double-sided').check();
  await page.click('#copy-link');
  await page.locator('#notice', { hasText: 'link' }).waitFor();
  const state = () =>
    page.evaluate(() => [...viewer.camera.eye, viewer.picker.section.planes[0].offset]);
  const before = await state();
  await page.reload();
  await opened();
  await page.waitForFunction(() => viewer.hasHidden);
  await page.waitForFunction((x) => Math.abs(viewer.camera.eye[0] - x) < 1e-9, before[0]);
  await frames(page);
  near(await state(), before);
  assert.deepEqual(await selected(), [2]);
  assert.ok(await row('right').isVisible());
  assert.ok(await page.evaluate(() => viewer.picker.doubleSided));
  await page.evaluate(() => (location.hash = location.hash.slice(0, 40)));
  await page.locator('#problem', { hasText: 'cut short or damaged' }).waitFor();
});

test('a missing texture is said in plain sight, and a namesake elsewhere is no buffer', async (t) => {
  const leaf = cutOut('leaf.png');
  files.set('/bare.glb', leaf.glb());
  const page = await openPage(t, '/?src=bare.glb', { ...SMALL, expected: /404/ });
  await page.locator('#notice', { hasText: /A texture is missing.*leaf.png/ }).waitFor();
  const message = await page.locator('glpick-viewer').evaluate(
    (viewer, [text, bytes]) =>
      viewer
        .load(
          new Map([
            ['kit/a/leaf.gltf', new Blob([text])],
            ['kit/b/leaf.bin', new Blob([new Uint8Array(bytes)])],
          ]),
        )
        .then(
          () => 'it loaded',
          (error) => error.message,
        ),
    [leaf.text('leaf.bin'), [...leaf.binary]],
  );
  assert.match(message, /leaf.bin.*not among the files/);
});

test('properties from a file are shown, searched, coloured and hidden by', async (t) => {
  const { page, at, click, row, selected } = await openInspector(t);
  const attach = (table) =>
    page.setInputFiles('#json', {
      name: 'ifc.json',
      mimeType: '',
      buffer: Buffer.from(JSON.stringify(table)),
    });
  await click(1, 0, 0.5);
  await attach({ nobody: {} });
  await page.locator('#problem', { hasText: /ifc.json.*name of a node/ }).waitFor();
  await attach({
    left: { Name: 'Door <b>', Fire: { rating: 60 } },
    right: { Name: 'Hatch', Fire: { rating: 30 } },
    wall: { Fire: { rating: 60 } },
  });
  await page.locator('#problem').waitFor({ state: 'hidden' });
  await row('Hatch').waitFor();
  await click(-1, 0, 0.5);
  assert.equal(await page.innerText('#selection-name'), 'Door <b>');
  assert.match(await page.innerText('#part-properties'), /Fire\s+rating\s+60/);
  for (const [query, nodes] of [
    ['rating = 60', [0, 1]],
    ['hatch', [2]],
    ['price=7', [1]],
  ]) {
    await page.fill('#search', query);
    await page.click('#select-matches');
    assert.deepEqual(await selected(), nodes, query);
  }

  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Properties' }).click();
  await page.selectOption('#property', 'Fire.rating');
  assert.deepEqual(await page.locator('#legend span').allTextContents(), ['30', '60']);
  assert.deepEqual(
    [await hueAt(page, ...(await at(1, 0, 0.5))), await hueAt(page, ...(await at(-1, 0, 0.5)))],
    ['red', 'blue'],
  );
  await page.getByTitle('Hide 60').click();
  assert.equal(await row('Door <b>').getAttribute('data-presence'), 'hidden');
  await page.getByTitle('Show 60').click();
  await page.uncheck('#colour-by');
  assert.equal(await hueAt(page, ...(await at(-1, 0, 0.5))), 'green');
});

test('properties come with the model or the link, exactly, and a group lends its own', async (t) => {
  const json =
    '\ufeff{"cubes": {"Name": "Pair", "Tag": 1234567890123456789, "Fire": 60}, "left": {"Fire": 30}}';
  files.set('/ifc.json', json);
  const { page, at, click, opened, row, selected } = await openInspector(
    t,
    { expected: /no picture/ },
    'workshop.gltf&properties=ifc.json',
  );
  await row('Pair').waitFor();
  await click(1, 0, 0.5);
  assert.equal(await page.innerText('#selection-name'), 'right');
  assert.match(await page.innerText('#part-properties'), /Tag\s+1234567890123456789/);
  await page.getByRole('tab', { name: 'Properties' }).click();
  await page.selectOption('#property', 'Fire');
  await page.getByTitle('Select 60').click();
  assert.deepEqual(await selected(), [2]);
  await page.keyboard.press('Escape');
  await page.click('#copy-link');
  await page.waitForURL(/by=Fire/);
  await page.reload();
  await opened();
  await page.locator('#legend span', { hasText: '30' }).waitFor({ state: 'attached' });
  assert.equal(await hueAt(page, ...(await at(-1, 0, 0.5))), 'red');

  await page.setInputFiles('#files', [
    { name: 'ifc.json', mimeType: '', buffer: Buffer.from(json.replace('Pair', 'Twins')) },
    { name: 'room.glb', mimeType: '', buffer: Buffer.from(room().glb()) },
  ]);
  await row('Twins').waitFor();

  // A later failure is a note that can be dismissed, and not the end of the page.
  await page.evaluate(() => void (viewer.snapshot = () => Promise.reject(new Error('no picture'))));
  await page.click('#snapshot');
  assert.match(await page.getByRole('alert').innerText(), /^no picture/);
});

test('hiding a piece of a merged mesh takes only that piece, also after a reload', async (t) => {
  const file = new Gltf();
  const shifted = (x) => cube.positions.map((value, i) => value + (i % 3 ? 0 : x));
  const indices = [...cube.indices, ...cube.indices.map((index) => index + 8)];
  const material = file.add('materials', matte('green', 0, 0.8, 0, 1));
  file.add('nodes', {
    name: 'merged',
    mesh: file.mesh({ positions: [-1, 1].flatMap(shifted), indices }, { material }),
  });
  files.set('/workshop.glb', file.glb());
  const { page, at, click, opened, row } = await openInspector(t, {}, 'workshop.glb');
  const cubes = async () => {
    await page.mouse.move(0, 0);
    const seen = [];
    for (const point of [await at(-1, 0, 0.5), await at(1, 0, 0.5)])
      seen.push(
        await hueAt(page, ...point),
        await page.evaluate((point) => !!viewer.pick(...point), point),
      );
    return seen;
  };
  await page.selectOption('[data-property=grain]', 'piece');
  await click(-1, 0, 0.5);
  await page.click('#hide');
  assert.deepEqual(await cubes(), ['grey', false, 'green', true]);
  assert.equal(await row('merged').getAttribute('data-presence'), 'mixed');
  await page.waitForURL(/#view=/);
  await page.click('#copy-link');
  await page.locator('#notice', { hasText: 'link' }).waitFor();
  await page.reload();
  await opened();
  await page.waitForFunction(() => viewer.hasHidden);
  assert.deepEqual(await cubes(), ['grey', false, 'green', true]);
});

test('features are shown, searched, coloured and hidden by their properties', async (t) => {
  files.set('/workshop-street.glb', street().glb());
  const { page, at, click } = await openInspector(t, {}, 'workshop-street.glb');
  const elements = () =>
    page.evaluate(() => viewer.selection.flatMap((item) => [...item.elements]));
  await click(0, 0, 0);
  assert.deepEqual(await elements(), [2, 3]);
  assert.match(
    await page.innerText('#features'),
    /Feature 1 of houses\s+use\s+<b>home\s+key\s+9223372036854775809/i,
  );
  assert.equal(await page.innerText('#selection-name'), 'Feature 1');
  await page.fill('#search', 'key=3');
  await page.click('#select-matches');
  assert.match(await page.innerText('#features'), /Feature 2 of houses\s+use\s+shop/);
  await page.fill('#search', 'use=shop');
  await page.click('#select-matches');
  assert.deepEqual(await elements(), [0, 1, 4, 5]);

  await page.evaluate(() => viewer.select([]));
  await page.getByRole('tab', { name: 'Properties' }).click();
  await page.selectOption('#property', 'use');
  await frames(page);
  const hues = [
    await hueAt(page, ...(await at(0, 0, 0))),
    await hueAt(page, ...(await at(1, 0, 0))),
  ];
  assert.deepEqual(hues, ['red', 'blue']);
  await page.getByTitle('Hide shop').click();
  await page.getByTitle('Show shop').waitFor();
  await click(1, 0, 0);
  assert.deepEqual(await elements(), []);

  // The eyes know what was hidden in the picture too.
  await page.getByTitle('Show shop').click();
  await click(0, 0, 0);
  await page.keyboard.press('h');
  await page.getByTitle('Show <b>home').waitFor();
  assert.ok(await page.getByTitle('Hide shop').isVisible());
});

/** Drags a folder of the disk onto the page. */
async function dropFolder(t, page, contents) {
  const folder = mkdtempSync(join(tmpdir(), 'glpick-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [path, data] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), data);
  }
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 400, y: 200, data });
}

test("a folder's model comes with its schema and its own properties, and with no namesake", async (t) => {
  const { page, click, row } = await openInspector(t);
  const file = street();
  const metadata = file.json.extensions.EXT_structural_metadata;
  const schema = JSON.stringify(metadata.schema);
  Object.assign(metadata, { schema: undefined, schemaUri: 'street.schema.json' });
  const named = (Name) => JSON.stringify({ street: { Name } });
  await dropFolder(t, page, {
    'archive/old.glb': room().glb(),
    'old.json': named('Old'),
    'street.glb': file.glb(),
    'street.json': named('High Street'),
    'street.schema.json': schema,
    'tileset.json': '{}',
    'unused/street.json': named('Unused'),
    'zoo/older.glb': room().glb(),
  });
  await row('High Street').waitFor();
  await click(1, 0, 0);
  assert.match(await page.innerText('#features'), /use\s+shop/);
  assert.deepEqual(
    [await page.innerText('#file-name'), await page.locator('#problem').isVisible()],
    ['street.glb', false],
  );
  assert.ok(await row('High Street').isVisible());

  await dropFolder(t, page, { 'street.glb': file.glb() });
  await page.locator('#notice', { hasText: /schema is missing.*street.schema.json/ }).waitFor();
  await dropFolder(t, page, { 'a/x.gltf': file.text('x.bin'), 'b/x.bin': file.binary });
  await page.locator('#problem', { hasText: /x.gltf.*x.bin.*not among the files/ }).waitFor();
});

test('features of a texture and of instances are chosen by set, beside the values at a point', async (t) => {
  files.set('/workshop-yard.glb', (await yard()).glb());
  const { page, at, click } = await openInspector(t, {}, 'workshop-yard.glb');
  const hits = async () =>
    page.evaluate(
      (points) => points.map((point) => !!viewer.pick(...point)),
      await Promise.all([-1.25, -0.75, 0.75, 1.25].map((x) => at(x, 0, 0))),
    );
  await page.mouse.move(...(await at(-0.6, 0.4, 0)));
  await page.locator('#tooltip', { hasText: 'pond' }).waitFor();
  await click(-0.6, 0.4, 0);
  assert.match(
    await page.innerText('#features'),
    /Feature 1 of ground\s+name\s+pond\s+Feature 7 of plots\s+At this point\s+height\s+3\s+damp\s+90/,
  );
  await page.keyboard.press('h');
  assert.deepEqual(await hits(), [true, false, true, false]);

  await page.keyboard.press('u');
  await page.selectOption('#feature-set', 'plots');
  await click(0.75, 0, 0);
  assert.equal(await page.innerText('#selection-name'), 'Feature 9');
  await page.click('#hide');
  assert.deepEqual(await hits(), [true, true, false, false]);
});
