/* global canvas, front, held, log, next, second, viewer -- in the page */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import sharp from 'sharp';
import { inWeb } from '../../tools/site.js';
import { files, frames, hueAt, stall } from '../support/chromium.js';
import { cutOut, dracoCube, halfClear, meshoptCube, room } from '../support/models.js';
import { near } from '../support/near.js';
import { openViewer } from '../support/viewer.js';

files.set('/leaf.glb', cutOut(await halfClear()).glb());

test('setting a property fires no user event, and a still scene is not drawn again', async (t) => {
  const { page, at, heard, selected } = await openViewer(t);
  await page.evaluate(() => {
    viewer.selection = [{ node: 'left' }];
    viewer.section = { normal: [0, 1, 0], position: 0.1 };
    viewer.tool = 'box';
    viewer.hide([{ node: 'right' }]);
    viewer.frame();
    viewer.camera = front;
  });
  assert.deepEqual(await selected(), ['left']);
  assert.equal(await hueAt(page, ...at(1, 0)), 'grey');
  for (const type of [
    'select',
    'pick',
    'sectionchange',
    'settingschange',
    'presencechange',
    'camerachange',
  ])
    assert.deepEqual(await heard(type), [], type);

  await page.mouse.move(...at(0, 1));
  await heard('draw');
  await page.mouse.move(...at(0.2, 1.2));
  await frames(page, 5);
  assert.deepEqual(await heard('draw'), []);
  await page.evaluate(() => viewer.model.setOverride({ node: 'wall' }, { color: [1, 0, 0] }));
  assert.equal((await heard('draw')).length, 1);
});

test("a pose from the page's own frames is drawn in each of them, and not a frame late", async (t) => {
  const { page } = await openViewer(t);
  for (const asksFirst of [true, false]) {
    const drawn = await page.evaluate(async (asksFirst) => {
      const drawn = [];
      let step = 0;
      const note = () => drawn.push(step);
      viewer.addEventListener('draw', note);
      await new Promise((done) => {
        const loop = () => {
          if (++step > 6) return done();
          if (asksFirst) requestAnimationFrame(loop);
          viewer.model.setAnimation('lift', step / 10);
          if (!asksFirst) requestAnimationFrame(loop);
        };
        requestAnimationFrame(loop);
      });
      viewer.removeEventListener('draw', note);
      return drawn;
    }, asksFirst);
    assert.deepEqual(drawn, [2, 3, 4, 5, 6], `asks first: ${asksFirst}`);
    await frames(page, 3);
  }
});

test('a variant and a clip are chosen by attribute or property', async (t) => {
  const { page, at, heard } = await openViewer(
    t,
    { variant: 'open', animation: 'lift', time: 1 },
    { expected: /velvet/ },
  );
  const nameAt = (x, y) => page.evaluate((point) => viewer.pick(...point).name, at(x, y));
  assert.deepEqual([await nameAt(1, 0), await hueAt(page, ...at(1, 0))], ['wall', 'grey']);
  assert.deepEqual([await nameAt(-1, 1.5), await hueAt(page, ...at(-1, 1.5))], ['left', 'green']);
  await page.evaluate(() => viewer.removeAttribute('variant'));
  assert.deepEqual([await nameAt(1, 0), await hueAt(page, ...at(1, 0))], ['right', 'blue']);
  await page.evaluate(() => viewer.setAttribute('variant', 'velvet'));
  assert.deepEqual(await heard('error'), ['no variant is named "velvet"']);

  await page.evaluate(() => Object.assign(viewer, { time: 0.8, playOnce: true, playing: true }));
  await page.waitForFunction(() => !viewer.playing);
  assert.equal(await page.evaluate(() => viewer.time), 1);
});

test('a variant may be set just before the src that has it', async (t) => {
  const { page, heard } = await openViewer(t, { src: 'leaf.glb' });
  const variant = await page.evaluate(async () => {
    Object.assign(viewer, { variant: 'open', src: 'room.glb' });
    await next('load');
    return viewer.model.getVariant();
  });
  assert.deepEqual([variant, await heard('error')], [0, []]);
});

test('a clip is not drawn while the viewer is out of sight', async (t) => {
  const { page, heard } = await openViewer(t, { playing: '' });
  await page.evaluate(() => void (viewer.style.marginTop = '2000px'));
  await frames(page, 5);
  await heard('draw');
  assert.deepEqual(await heard('draw'), []);
  await page.evaluate(() => viewer.scrollIntoView());
  await page.waitForFunction(() => log.filter(({ type }) => type === 'draw').length > 2);
});

test('labels follow their anchors, and know when they are hidden', async (t) => {
  const { page, at } = await openViewer(t);
  await page.evaluate(
    (points) => {
      for (const point of points) {
        const label = Object.assign(document.createElement('b'), {
          slot: 'label',
          textContent: 'here',
        });
        label.dataset.anchor = viewer.picker.anchor(viewer.pick(...point));
        viewer.append(label);
      }
    },
    [at(-1, 0.1), at(-1, 1.6)],
  );
  const labels = async () => {
    await frames(page);
    return page.locator('b').evaluateAll((all) => all.map((label) => label.dataset.visibility));
  };
  assert.deepEqual(await labels(), ['visible', 'visible']);
  await page.evaluate(() => viewer.model.setAnimation('lift', 1));
  assert.deepEqual(await labels(), ['visible', 'covered']);
  const { x, y, width, height } = await page.locator('b').first().boundingBox();
  near([x + width / 2, y + height], at(-1, 1.6), 0.5);
  assert.equal(await page.locator('b').last().isVisible(), false);
  await page.evaluate(() => (viewer.firstChild.dataset.anchor = 'nonsense'));
  assert.deepEqual(await labels(), ['invalid', 'covered']);
});

test('colouring, hiding and isolating leave each other alone', async (t) => {
  const { page, at } = await openViewer(t);
  const hues = async (work) => {
    await page.evaluate(work);
    return [await hueAt(page, ...at(-1, 0)), await hueAt(page, ...at(1, 0))].join(' ');
  };
  const paint = () => {
    for (const node of ['left', 'right']) viewer.model.setOverride({ node }, { color: '#ff0000' });
  };
  assert.equal(await hues(() => viewer.isolate([{ node: 'left' }])), 'green grey');
  assert.equal(await hues(paint), 'red grey');
  assert.equal(await hues(() => viewer.model.clearOverrides()), 'green grey');
  await page.evaluate(() => (viewer.showAll(), viewer.hide([{ node: 'left' }])));
  assert.equal(await hues(paint), 'grey red');
  assert.deepEqual(
    await page.evaluate(() =>
      ['left', 'right', 'cubes', 'eye'].map((node) => viewer.presenceOf({ node })),
    ),
    ['hidden', 'shown', 'mixed', null],
  );
  assert.equal(await hues(() => viewer.unhide([{ node: 'left' }])), 'red red');
});

test('an override changes only the fields that it names', async (t) => {
  const { page, at } = await openViewer(t);
  const set = (change) =>
    page.evaluate((change) => {
      viewer.model.setOverride({ node: 'cubes' }, change);
      return viewer.model.getOverride({ node: 'cubes' });
    }, change);
  await set({ material: { roughness: 0.9 } });
  assert.deepEqual(
    [await hueAt(page, ...at(-1, 0)), await hueAt(page, ...at(1, 0))],
    ['green', 'blue'],
  );
  near((await set({ color: '#808000' })).color, [0.2158605, 0.2158605, 0]);
  assert.deepEqual((await set({ color: { r: 1, g: 0.5, b: 0 } })).color, [1, 0.5, 0]);
  await set({ opacity: 0.5, material: { emissive: '#f00' } });
  assert.deepEqual(await set({ color: null, material: { roughness: null, ior: 2 } }), {
    presence: 'inherit',
    color: null,
    opacity: 0.5,
    material: { emissive: [1, 0, 0], ior: 2 },
  });
});

test('an override of a face colours the face, and one of another model is refused', async (t) => {
  const { page, at } = await openViewer(t, { grain: 'element', 'no-hover': '' });
  const halves = async () => [
    await hueAt(page, ...at(-0.7, -0.3)),
    await hueAt(page, ...at(-1.3, 0.3)),
  ];
  await page.mouse.click(...at(-0.7, -0.3));
  await page.evaluate(() => {
    [window.held] = viewer.selection;
    viewer.select([]);
    viewer.model.setOverride(held, { color: '#f00' });
  });
  assert.deepEqual(await halves(), ['red', 'green']);
  await assert.rejects(
    page.evaluate(() => viewer.model.setOverride(held, { opacity: 0.5 })),
    /only a `color`/,
  );
  const presences = await page.evaluate(() => {
    viewer.hide([held]);
    const other = { ...held, elements: [0] };
    return [held, other, [held, other]].map((items) => viewer.presenceOf(items));
  });
  assert.deepEqual(presences, ['hidden', 'shown', 'mixed']);
  await page.evaluate(() => (viewer.showAll(), viewer.model.setOverride(held, null)));
  assert.deepEqual(await halves(), ['green', 'green']);
  await assert.rejects(
    page.evaluate(async () => (await viewer.add('leaf.glb')).setColor([held], '#f00')),
    /in another model/,
  );
});

test('a new texture comes from an address or a canvas, and its holes are picked through', async (t) => {
  const blue = { width: 2, height: 2, channels: 3, background: 'blue' };
  files.set('/blue.png', await sharp({ create: blue }).png().toBuffer());
  const { page, at } = await openViewer(t, { src: 'leaf.glb' }, { expected: /404/ });
  const halves = async () => [
    await hueAt(page, ...at(-0.5, 0)),
    await hueAt(page, ...at(0.5, 0)),
    await page.evaluate(
      (points) => points.map((point) => viewer.pick(...point).name).join(),
      [at(-0.5, 0), at(0.5, 0)],
    ),
  ];
  await page.evaluate(() => viewer.setTexture({ material: 0 }, 'blue.png'));
  await page.evaluate(() =>
    viewer.model.setOverride({ material: 0 }, { material: { roughness: 0.9 } }),
  );
  assert.deepEqual(await halves(), ['blue', 'blue', 'leaf,leaf']);

  const held = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(64, 64);
    Object.assign(canvas.getContext('2d'), { fillStyle: 'lime' }).fillRect(0, 0, 32, 64);
    const held = [];
    for (let i = 0; i < 3; i++) {
      await Promise.all(
        ['blue.png', canvas].map((source) => viewer.setTexture({ material: 0 }, source)),
      );
      await viewer.snapshot();
      held.push(viewer.renderer.stats.gpuMemory);
    }
    return held;
  });
  assert.equal(held[2], held[1]);
  await assert.rejects(
    page.evaluate(() => viewer.setTexture({ material: 0 }, 'absent.png')),
    /absent.png.*404/,
  );
  assert.deepEqual(await halves(), ['green', 'grey', 'leaf,wall']);
  await page.evaluate(() => viewer.setTexture({ material: 0 }, null));
  assert.deepEqual(await halves(), ['grey', 'red', 'wall,leaf']);
});

test("a node's new texture is mapped as its variant's is", async (t) => {
  const file = cutOut(await halfClear());
  const mirrored = structuredClone(file.json.materials[0]);
  mirrored.pbrMetallicRoughness.baseColorTexture.extensions = {
    KHR_texture_transform: { scale: [-1, 1] },
  };
  const mappings = [{ material: file.add('materials', mirrored), variants: [0] }];
  file.json.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings } };
  file.json.extensions = { KHR_materials_variants: { variants: [{ name: 'mirrored' }] } };
  files.set('/mirrored.glb', file.glb()).set('/half.png', await halfClear());
  const { page, at } = await openViewer(t, { src: 'mirrored.glb', variant: 'mirrored' });
  await page.evaluate(() => viewer.setTexture({ node: 'leaf' }, 'half.png'));
  assert.deepEqual(
    [await hueAt(page, ...at(-0.5, 0)), await hueAt(page, ...at(0.5, 0))],
    ['red', 'grey'],
  );
});

test('a slip in an item or an override is a clear error, and changes nothing', async (t) => {
  const { page } = await openViewer(t);
  const left = "{ node: 'left' }";
  for (const [call, message] of [
    ["hide([{ id: 'x' }])", /unknown key, `id`/],
    ['hide([{ node: undefined }])', /with `node` needs a node or a material/],
    ['hide([{ node: null }])', /with `node` needs a node or a material/],
    ['hide([{ elements: [] }])', /with `elements` needs a node/],
    ['hide([{ node: 1, material: 0 }])', /not both/],
    ['hide([null])', /must be a plain object/],
    ["hide([new Map([['node', 1]])])", /must be a plain object/],
    [`frame([${left}])`, /"selection" or "all"/],
    ["setTexture({}, null, { slot: 'slotCount' })", /anisotropy, not "slotCount"/],
    ['setLens({ fovy: 1 })', /unknown key, `fovy`/],
    ["keys = ['m']", /`keys` must be text/],
    ["selectionStyle = '#f00'", /`selectionStyle` must be an object/],
    ['section = { normal: [0, 1, 0], point: [0, 1] }', /`point` must be 3 numbers/],
    [`hide(${left})`, /`items` must be an array/],
    ['hide([{ node: true }])', /`node` must be an index, not true/],
    [`model.setOverride(${left}, { colour: [1, 0, 0] })`, /unknown key, `colour`/],
    [`model.setOverride(${left}, { color: 'red' })`, /`color` must be .*#ff0000.*not "red"/],
    [`model.setOverride(${left}, { material: { rough: 1 } })`, /roughness.*not "rough"/],
    ['section = { normal: [0, 1, 0], at: 1 }', /unknown key, `at`/],
  ])
    await assert.rejects(page.evaluate(`viewer.${call}`), message, call);
  // A hit on a part with no material has this, and it does not mean every part.
  await page.evaluate(() => viewer.hide([{ material: null }]));
  assert.equal(await page.evaluate(() => viewer.hasHidden), false);
  const eye = await page.evaluate(
    () => (viewer.lookAt({ x: 1, y: 2, z: 3 }, { x: 0, y: 0, z: 0 }), viewer.camera.eye),
  );
  assert.deepEqual(eye, [1, 2, 3]);
});

test('a cut through a point stays there, and a speed of 0 stands still', async (t) => {
  const { page } = await openViewer(t, { speed: 0, playing: '' });
  const offsets = await page.evaluate(async () => {
    viewer.section = { normal: [0, -1, 0], point: { x: 0, y: 1.2, z: 0 } };
    const { position } = viewer.section;
    await viewer.add('leaf.glb', { transform: new DOMMatrix().translate(0, 9).toFloat64Array() });
    const offset = () => viewer.picker.section.planes[0].offset;
    const added = [offset(), viewer.section.position > position];
    viewer.isolate([{ node: 'left' }]);
    await next('draw');
    const isolated = offset();
    viewer.showAll();
    await next('draw');
    return [...added, isolated, offset()];
  });
  assert.deepEqual(offsets, [1.2, true, 1.2, 1.2]);
  await frames(page, 4);
  assert.deepEqual(await page.evaluate(() => [viewer.time, viewer.speed, viewer.playing]), [
    0,
    0,
    true,
  ]);
});

test("the manual's label lands at the click: with no name, on an added model, and twice", async (t) => {
  const manual = readFileSync(inWeb('../docs/viewer.md'), 'utf8');
  const [, snippet] = /## Labels[^]*?```js\n([^]*?)```/.exec(manual);
  files.set('/nameless.glb', room([]).glb());
  const { page, at } = await openViewer(t, { src: 'nameless.glb' });
  await page.evaluate(snippet);
  await page.evaluate(async () => {
    await viewer.add('nameless.glb', {
      transform: new DOMMatrix().translate(2, 2, 3).toFloat64Array(),
    });
  });
  for (const point of [at(-1, -0.2), at(-1, -0.16), at(3, 2)]) {
    await page.mouse.click(...point);
    await frames(page);
    const label = page.locator('[slot=label]').last();
    const { x, y, width, height } = await label.boundingBox();
    assert.ok(width > 5 && (await label.isVisible()));
    near([x + width / 2, y + height], point, 1);
  }
  assert.equal(await page.locator('[slot=label]').count(), 3);

  // Those on the main model outlast a new load of it, which is another placement.
  await page.evaluate(async () => {
    viewer.models[1].remove();
    await viewer.load('nameless.glb');
    viewer.camera = front;
  });
  await frames(page);
  assert.equal(await page.locator('[data-visibility=visible]').count(), 2);
});

test('a hotspot is at a position in the model or on a node, and knows when it is covered', async (t) => {
  const { page, at } = await openViewer(t);
  await page.evaluate(() => {
    viewer.innerHTML = `<b slot="label" data-position="0 0 0.5" data-node="left">a</b>
      <b slot="label" data-position="1 0 -2">b</b>
      <b slot="label" data-position="0 2 0" data-normal="0 0 -1">c</b>
      <b slot="label" data-position="9 0 0">d</b><b slot="label" data-position="up">e</b>`;
    viewer.model.setAnimation('lift', 1);
  });
  await frames(page);
  assert.deepEqual(
    await page.locator('b').evaluateAll((all) => all.map((label) => label.dataset.visibility)),
    ['visible', 'covered', 'covered', 'outside', 'invalid'],
  );
  const { x, y, width, height } = await page.locator('b').first().boundingBox();
  near([x + width / 2, y + height], at(-1, 1.5), 0.5);

  const after = async (work) => {
    await page.evaluate(work);
    await frames(page);
    return page.locator('b').first().getAttribute('data-visibility');
  };
  assert.equal(await after(() => viewer.hide([{ node: 'left' }])), 'covered');
  assert.equal(await after(() => viewer.showAll()), 'visible');
  assert.equal(
    await after(() => (viewer.section = { normal: [0, -1, 0], point: [0, 1.2, 0] })),
    'covered',
  );
});

test('a viewpoint that version 1 stored comes back whole, and is saved as it was', async (t) => {
  const stored = readFileSync(inWeb('tests/stored/viewpoint-1.json'), 'utf8');
  const { page, at, selected } = await openViewer(t);
  const rounded = (value) =>
    JSON.parse(JSON.stringify(value), (_, x) => (typeof x === 'number' ? +x.toFixed(9) + 0 : x));
  const saved = async () => rounded(await page.evaluate(() => viewer.saveViewpoint()));
  await page.evaluate((text) => viewer.restoreViewpoint(text), stored);
  assert.deepEqual(await saved(), rounded(JSON.parse(stored)));
  assert.deepEqual(await selected(), ['left']);
  assert.deepEqual(
    [
      await hueAt(page, ...at(-1, 1.2)),
      await hueAt(page, ...at(-1, 1.9)),
      await hueAt(page, ...at(1, 0)),
    ].map((hue) => hue === 'grey'),
    [false, true, true],
  );
  assert.deepEqual(await page.locator('[part=measurement]').allInnerTexts(), ['Y 1.5 m', '1 m']);

  for (const [change, message] of [
    [{ version: 2 }, /version 1 only/],
    [{ format: 'other' }, /a viewpoint is JSON/],
    [{ hidden: [], selected: [{ node: 1, name: 'gone' }] }, /no node is named "gone"/],
  ]) {
    await assert.rejects(
      page.evaluate((bad) => viewer.restoreViewpoint(bad), { ...JSON.parse(stored), ...change }),
      message,
    );
    assert.deepEqual(await saved(), rounded(JSON.parse(stored)));
  }

  // A new export has other numbers, and the restore waits for it.
  files.set('/swapped.glb', room(['wall', 'right', 'left']).glb());
  await page.evaluate(
    (text) => ((viewer.src = 'swapped.glb'), viewer.restoreViewpoint(text)),
    stored,
  );
  assert.deepEqual(
    await page.evaluate(() => [viewer.selection[0].node, viewer.measurements[0].distance]),
    [2, 1.5],
  );
});

test('a lazy viewer shows its poster, and loads when it comes into sight', async (t) => {
  const red = { width: 4, height: 3, channels: 3, background: 'red' };
  files.set('/poster.png', await sharp({ create: red }).png().toBuffer());
  const { page, at } = await openViewer(t);
  const stalled = stall('/far.glb');
  await page.evaluate(() => {
    document.body.innerHTML = `<glpick-viewer src="far.glb" loading="lazy" poster="poster.png"
      style="width: 400px; height: 300px; margin: 3000px 0"></glpick-viewer>`;
    window.viewer = document.querySelector('glpick-viewer');
  });
  await frames(page, 5);
  assert.equal(await page.locator('canvas').count(), 0);
  await page.evaluate(() => viewer.scrollIntoView());
  await stalled;
  await page.waitForFunction(() => viewer.shadowRoot.querySelector('img').naturalWidth);
  assert.equal(await hueAt(page, ...at(1, 0)), 'red');
  await page.evaluate(async () => {
    Object.assign(viewer, { src: 'room.glb', camera: front });
    await next('load', viewer);
  });
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');
});

test('it has a width in a flex row, and gives way in a narrow one', async (t) => {
  const { page } = await openViewer(t, { style: '' });
  const widthIn = (style) =>
    page.evaluate((style) => ((document.body.style = style), viewer.clientWidth), style);
  assert.deepEqual(
    [
      await widthIn('display: flex'),
      await widthIn('display: flex; width: 250px'),
      await widthIn('width: 700px'),
    ],
    [400, 250, 700],
  );
});

test('a new src cancels a load, and a bad one leaves the model', async (t) => {
  const { page, at, heard } = await openViewer(t, {}, { expected: /404/ });
  await heard('load');
  const stalled = stall('/slow.glb');
  await page.evaluate(() => (viewer.src = 'slow.glb'));
  const response = await stalled;
  const closed = new Promise((resolve) => response.on('close', resolve));
  await page.evaluate(
    () => ((viewer.src = 'leaf.glb'), (viewer.camera = front), next('load').then(() => 0)),
  );
  await closed;
  assert.deepEqual([(await heard('load')).length, await heard('error')], [1, []]);
  assert.equal((await heard('progress')).at(-1).loaded, files.get('/leaf.glb').length);

  await page.evaluate(() => ((viewer.src = 'absent.glb'), next('error').then(() => 0)));
  assert.match((await heard('error'))[0], /absent.glb.*404/);
  assert.deepEqual(
    [await hueAt(page, ...at(-0.5, 0)), await hueAt(page, ...at(0.5, 0))],
    ['grey', 'red'],
  );
  await page.evaluate(() => viewer.removeAttribute('src'));
  assert.equal(await page.evaluate(() => viewer.models.length), 0);
});

test('the same src is loaded again only after it failed, or gave way to another model', async (t) => {
  const { page, heard } = await openViewer(t, {}, { expected: /404/ });
  const show = (src, event = 'load') =>
    page.evaluate(
      async ([src, event]) => {
        viewer.src = src;
        await next(event);
        return viewer.model.name('node', 0);
      },
      [src, event],
    );
  await page.evaluate(async () => void (await viewer.load('leaf.glb')));
  assert.equal(await show('room.glb'), 'wall');
  assert.equal(await show('late.glb', 'error'), 'wall');
  files.set('/late.glb', files.get('/leaf.glb'));
  assert.equal(await show('late.glb'), 'leaf');
  let requests = 0;
  page.on('request', () => requests++);
  await page.evaluate(() => void (viewer.src = 'late.glb'));
  assert.deepEqual([(await heard('error')).length, requests], [1, 0]);
});

test('items and labels mean the main model, also when it came after another', async (t) => {
  const { page, at } = await openViewer(t);
  const [main, selected] = await page.evaluate(
    async (point) => {
      const label = Object.assign(document.createElement('b'), { slot: 'label' });
      label.dataset.anchor = viewer.picker.anchor(viewer.pick(...point));
      viewer.append(label);
      await viewer.add('leaf.glb', { transform: new DOMMatrix().translate(0, 9).toFloat64Array() });
      await viewer.load('room.glb');
      viewer.camera = front;
      viewer.select([{ node: 'wall' }]);
      return [viewer.model.placement, viewer.selection[0].placement];
    },
    at(1, 0),
  );
  assert.equal(selected, main);
  await frames(page);
  assert.equal(await page.getAttribute('b', 'data-visibility'), 'visible');
});

test("a form's slips leave the viewer working", async (t) => {
  const { page, at, heard } = await openViewer(t, { variant: 'open' }, { expected: /finite/ });
  await page.evaluate(async () => {
    viewer.setAttribute('exposure', 'bright');
    viewer.variant = '';
    const input = Object.assign(document.createElement('input'), { value: 'a note' });
    viewer.append(input);
    input.select();
    await next('select', input);
  });
  assert.deepEqual(await heard('select'), []);
  assert.deepEqual(await heard('error'), ['exposure must be a finite number']);
  await assert.rejects(
    page.evaluate(() => viewer.hide(['left'])),
    /must be a plain object/,
  );
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');
});

test("no exported type hides one of the DOM's", async (t) => {
  const { page } = await openViewer(t);
  const text = ['exports', 'viewer'].map((name) => readFileSync(inWeb(`dist/types/${name}.d.ts`)));
  const names = text.join().match(/\b[A-Z]\w*(?=,| })/g);
  assert.ok(names.includes('FileNode'));
  assert.deepEqual(await page.evaluate((all) => all.filter((name) => name in window), names), []);
});

test('a lost context comes back with its textures, and the ray works meanwhile', async (t) => {
  const { page, at, heard, hovered } = await openViewer(t, { src: 'leaf.glb', method: 'id-pixel' });
  await page.evaluate(async () => {
    window.canvas = viewer.shadowRoot.querySelector('canvas');
    window.switch = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    window.switch.loseContext();
    await next('webglcontextlost', canvas);
  });
  await page.mouse.click(...at(-0.5, 0));
  assert.equal((await heard('pick'))[0].hit.name, 'wall');
  await assert.rejects(
    page.evaluate(() => viewer.pick(1, 1, { pass: 'pixel' })),
    /context is lost/,
  );
  await page.evaluate(() => (window.switch.restoreContext(), next('draw').then(() => 0)));
  assert.equal(await hueAt(page, ...at(0.5, 0)), 'red');
  await page.mouse.move(...at(0.5, 0));
  await page.waitForFunction(() => viewer.hovered?.name === 'leaf');
  assert.deepEqual([(await hovered()).node, await heard('error')], [0, []]);
});

test('several viewers share a page; one that moves stays, and one that goes frees its memory', async (t) => {
  const { page, at, selected } = await openViewer(t);
  await page.evaluate(async () => {
    window.second = Object.assign(viewer.cloneNode(), { src: 'leaf.glb', camera: front });
    document.body.append(second);
    await next('load', second);
  });
  await page.mouse.click(at(0.5, 0)[0], 450);
  assert.deepEqual([await page.evaluate(() => second.selection.length), await selected()], [1, []]);

  await page.evaluate(() => document.body.prepend(second));
  await frames(page);
  assert.equal(await page.evaluate(() => second.selection.length), 1);
  await page.evaluate(() => {
    const gl = second.shadowRoot.querySelector('canvas').getContext('webgl2');
    window.held = {
      gl,
      picker: second.picker,
      memory: new WeakRef(second.picker.instance.bytes.buffer),
    };
    second.remove();
  });
  await frames(page);
  await page.requestGC();
  assert.deepEqual(await page.evaluate(() => [held.gl.isContextLost(), !held.memory.deref()]), [
    true,
    true,
  ]);
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');

  await page.evaluate(() => (document.body.append(second), next('load', second).then(() => 0)));
  assert.equal(await page.evaluate(() => second.model.name('node', 0)), 'leaf');
});

test('a viewer that moves to another document keeps its layout, and picks', async (t) => {
  const { page, at } = await openViewer(t);
  await page.evaluate(() => {
    const frame = document.body.appendChild(document.createElement('iframe'));
    frame.style = 'width: 400px; height: 300px; border: 0';
    frame.contentDocument.body.style.margin = 0;
    frame.contentDocument.body.append(viewer);
  });
  await frames(page);
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');
  assert.deepEqual(
    await page.evaluate((point) => [viewer.clientHeight, viewer.pick(...point).name], at(1, 0)),
    [300, 'right'],
  );
});

test('more viewers come and go than a browser has contexts', async (t) => {
  const { page, at } = await openViewer(t);
  await page.evaluate(async () => {
    for (let i = 0; i < 20; i++) {
      const other = Object.assign(document.createElement('glpick-viewer'), { hidden: true });
      document.body.append(other);
      if (i % 2) await other.ready;
      other.remove();
      await new Promise(setTimeout);
    }
  });
  assert.equal(await page.evaluate(() => viewer.renderer.contextLost), false);
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');
});

test('several models, compressed ones too, and a snapshot', async (t) => {
  files
    .set('/draco.glb', (await dracoCube()).glb())
    .set('/meshopt.glb', (await meshoptCube()).glb());
  const { page, at } = await openViewer(t);
  const decoders = () =>
    page.evaluate(
      () =>
        performance
          .getEntriesByType('resource')
          .filter(({ name }) => /(draco|meshopt|codecs).*(js|wasm)$/.test(name)).length,
    );
  assert.equal(await decoders(), 0);
  for (const [name, x] of [
    ['draco', -3],
    ['meshopt', 3],
  ]) {
    const hit = await page.evaluate(
      async ([name, x, point]) => {
        await viewer.add(`${name}.glb`, {
          transform: new DOMMatrix().translate(x, 0).toFloat64Array(),
        });
        return viewer.pick(...point, { pass: 'pixel' });
      },
      [name, x, at(x, 0.2)],
    );
    assert.match(hit.name, new RegExp(name));
    near(hit.position, [x, 0.2, 0.5]);
  }
  assert.equal(await decoders(), 4);

  const png = await page.evaluate(
    async () => new Uint8Array(await (await viewer.snapshot()).arrayBuffer()),
  );
  const { data, info } = await sharp(png).raw().toBuffer({ resolveWithObject: true });
  const [red, , blue, alpha] = data.subarray(4 * (150 * 400 + 250));
  assert.deepEqual(
    [info.width, info.height, data[3], alpha, blue > red + 50],
    [400, 300, 0, 255, true],
  );
});

test('running out of memory is an error that the page survives', async (t) => {
  const crowded = room();
  for (let i = 0; i < 200000; i++) crowded.add('nodes', { mesh: 1 });
  files.set('/crowded.glb', crowded.glb());
  const { page, at } = await openViewer(t);
  const status = await page.evaluate(async () => {
    viewer.remove();
    await new Promise(setTimeout);
    viewer.constructor.options = { maxMemory: 16 << 20 };
    viewer.camera = front;
    document.body.append(viewer);
    await next('load');
    return viewer.load('crowded.glb').catch((error) => error.status);
  });
  assert.equal(status, 'memory');
  assert.equal(await hueAt(page, ...at(1, 0)), 'blue');
});

test('the renderer picks by every pass, at once or later, and reads ids', async (t) => {
  const { page } = await openViewer(t);
  const { ray, passes, later, ids } = await page.evaluate(async () => {
    const { renderer, picker, camera, model } = viewer;
    const pixel = [150.5, 140.5];
    const ray = picker.pick(camera, pixel);
    const passes = ['pixel', 'pixelUnculled', 'view'].map((pass) =>
      renderer.pick(camera, pixel, { pass }),
    );
    const ids = renderer.readIds(camera, [124, 140], [2, 1]).map(({ node }) => node);
    const later = renderer.pickAsync(camera, pixel);
    model.setAnimation('lift', 1);
    return { ray, passes, ids, later: await later };
  });
  assert.deepEqual([...passes, later], [ray, ray, ray, ray]);
  assert.deepEqual([ray.name, ids], ['left', [0, 1]]);
});

test('a worker picks with no canvas, through the holes of an image', async (t) => {
  files.set('/worker.js', (response) =>
    response.writeHead(200, {
      'Content-Type': 'text/javascript',
      'Cross-Origin-Embedder-Policy': 'credentialless',
    }).end(`
      import { createPicker } from './glpick/index.js';
      const picker = await createPicker();
      await picker.load('leaf.glb');
      postMessage([-0.5, 0.5].map((x) => picker.pickRay({ origin: [x, 0, 5], direction: [0, 0, -1] }).name));`),
  );
  const { page } = await openViewer(t);
  const names = await page.evaluate(
    async () => (await next('message', new Worker('worker.js', { type: 'module' }))).data,
  );
  assert.deepEqual(names, ['wall', 'leaf']);
});
