import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colorAt, frames, hueAt, openPage, site } from '../support/chromium.js';

const SMALL = { viewport: { width: 390, height: 640 } };

/** Opens an example, waits for its first frame, and gives the middle of its picture. */
async function openExample(t, name, options) {
  const page = await openPage(t, `/examples/${name}.html`, { ...SMALL, ...options });
  await page.evaluate(() => {
    const viewer = document.querySelector('glpick-viewer');
    return viewer && new Promise((resolve) => viewer.addEventListener('draw', () => resolve()));
  });
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  const says = (text, selector = 'body > output') =>
    page.locator(selector, { hasText: text }).waitFor();
  return { page, says, middle: [x + width / 2, y + height / 2] };
}

test('a click turns the cube red, and one beside it turns it back', async (t) => {
  const { page, says, middle } = await openExample(t, 'cube');
  await page.mouse.click(...middle);
  await says('You hit the cube');
  // An example asks for no shortcuts.
  for (const key of 'dcm') await page.keyboard.press(key);
  assert.deepEqual(
    await page
      .locator('glpick-viewer')
      .evaluate(({ show, section, tool }) => [show, section, tool]),
    ['picture', null, 'select'],
  );
  assert.equal(await hueAt(page, ...middle), 'red');
  await page.mouse.click(25, middle[1]);
  await says('You missed');
  assert.equal(await hueAt(page, ...middle), 'blue');
});

test('the faces are numbered, and a click names one and turns it white', async (t) => {
  const { page, says } = await openExample(t, 'faces');
  await page.evaluate(() => {
    const { model } = document.querySelector('glpick-viewer');
    model.setTransform(0, new DOMMatrix().rotate(0, 92).toFloat64Array());
    model.setTransform = () => {};
  });
  await frames(page);
  assert.deepEqual(await page.locator('[slot=label]').allTextContents(), [...'123456']);
  assert.deepEqual(await page.locator('[data-visibility=visible]').allTextContents(), ['1']);
  const { x, y } = await page.locator('[data-visibility=visible]').boundingBox();
  assert.equal(await hueAt(page, x - 8, y), 'red');
  await page.mouse.click(x + 17, y + 17);
  await says('Face 1, the red one');
  await frames(page);
  assert.ok(Math.min(...(await colorAt(page, x - 8, y))) > 240);
});

test('the hovered shape flashes, and recovers', async (t) => {
  const { page, says, middle } = await openExample(t, 'hover', { hasTouch: true });
  const colors = () =>
    page.evaluate(() => {
      const { model } = document.querySelector('glpick-viewer');
      return Array.from({ length: 200 }, (_, node) => String(model.getOverride({ node }).color));
    });
  const before = await colors();
  await page.mouse.move(...middle);
  await says(/Node \d+/);
  await frames(page);
  assert.equal((await colors()).filter((color, node) => color !== before[node]).length, 1);
  await page.mouse.move(5, 5);
  await says(/^$/);
  assert.deepEqual(await colors(), before);

  await page.touchscreen.tap(...middle);
  await says(/Node \d+/);
  await says(/^$/);
  assert.deepEqual(await colors(), before);
});

test('all three methods answer at once, and agree', async (t) => {
  const { page, says } = await openExample(t, 'methods');
  await says(/(sphere|cube|cone) \d+\s*[\d.]+ ms/, '#ray');
  const answers = await page.locator('th + td').allTextContents();
  assert.deepEqual(answers, Array(3).fill(answers[2]));
});

test('each page says so when it cannot start', async (t) => {
  const page = await openPage(t, '/examples/', {
    ...SMALL,
    expected: /WebGL|ERR_FAILED|404|THREE.Clock|error boundary/,
  });
  const says = async (address, reason) => {
    await page.goto(new URL(address, site.url).href);
    assert.match(await page.getByRole('alert').innerText(), reason, address);
  };
  const all = ['cube', 'faces', 'hover', 'methods', 'three', 'react'].map(
    (name) => `/examples/${name}.html`,
  );
  await page.route('**/*.wasm', (route) => route.fulfill({ status: 404 }));
  for (const address of ['/', all[0], all[5]]) await says(address, /cannot run.*wasm.*404/);
  await page.unroute('**/*.wasm');
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  for (const address of ['/', ...all]) await says(address, /cannot run.*WebGL.*\w\.$/);
  await page.route('**/viewer.js', (route) => route.abort());
  await says(all[0], /scripts did not load/);
});

test('the React example names the knot that is clicked', async (t) => {
  const { page, says } = await openExample(t, 'react', { expected: /THREE.Clock/ });
  await says('glpick finds the hits', 'output');
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  // A knot has holes, and turns.
  for (let i = 0; i < 40 && !/knot/.test(await page.innerText('output')); i++)
    await page.mouse.click(x + width / 2 + (i % 8) * 3, y + height / 2);
  assert.match(await page.innerText('output'), /The middle knot, triangle \d+/);
});

test('the three.js example hovers with glpick and without, and times each', async (t) => {
  const { page, says, middle } = await openExample(t, 'three');
  await page.waitForFunction(() => document.querySelector('canvas').width !== 300);
  await page.mouse.move(middle[0], middle[1] + 20);
  await says(/(Figure|Frond|Ground).*triangle \d+/);
  await says(/ms a ray/, '#glpick');
  await page.check('[value=plain]');
  await page.mouse.move(middle[0], middle[1] + 20);
  await says(/ms a ray/, '#plain');
});
