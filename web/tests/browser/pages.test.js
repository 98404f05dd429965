import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colorAt, frames, hueAt, openPage } from '../support/chromium.js';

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

test('each example says so when it cannot start', async (t) => {
  const page = await openPage(t, '/examples/', { ...SMALL, expected: /WebGL2|ERR_FAILED/ });
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  for (const name of ['cube', 'faces', 'hover', 'methods']) {
    await page.goto(new URL(`${name}.html`, page.url()).href);
    assert.match(await page.getByRole('alert').innerText(), /cannot run.*no WebGL2/, name);
  }
  await page.route('**/viewer.js', (route) => route.abort());
  await page.reload();
  assert.match(await page.getByRole('alert').innerText(), /scripts did not load/);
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
