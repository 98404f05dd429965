/* global front, log: writable, next, viewer -- in the page */
// A page with one <glpick-viewer>, which the tests reach as `viewer`.
import { files, frames, openPage } from './chromium.js';

files.set(
  '/viewer.html',
  `<!doctype html><link rel="icon" href="icon.svg"><body style="margin: 0">
  <script type="module" src="glpick/viewer.js"></script>`,
);

/** It runs in the page. The view is parallel, down -Z, and six units high. */
async function mount(attributes) {
  const viewer = (window.viewer = document.createElement('glpick-viewer'));
  for (const entry of Object.entries(attributes)) viewer.setAttribute(...entry);
  window.log = [];
  for (const type of 'hover pick select measure camerachange sectionchange presencechange settingschange draw progress load error'.split(
    ' ',
  ))
    viewer.addEventListener(type, ({ detail }) => log.push({ type, detail }));
  window.next = (type, target = viewer) =>
    new Promise((resolve, reject) => {
      target.addEventListener(type, resolve, { once: true });
      setTimeout(reject, 30_000, new Error(`there was no ${type} event`));
    });
  document.body.append(viewer);
  await viewer.ready;
  const lens = { orthographic: true, orthoHeight: 6 };
  window.front = viewer.picker.cameras.lookAt([0, 0, 5], [0, 0, 0], lens);
  viewer.camera = front;
  if (attributes.src) await next('load');
}

/** `at` gives a point's client coordinates from the layout alone: 50 pixels to the unit. Unless
 * it is `lazy`, the code for picks is fetched first, so that a hover answers within a frame. */
export async function openViewer(t, attributes = {}, { lazy, ...options } = {}) {
  const page = await openPage(t, '/viewer.html', options);
  const style = 'width: 400px; height: 300px';
  await page.evaluate(mount, { src: 'room.glb', style, samples: 1, ...attributes });
  if (!lazy) await page.evaluate(() => viewer.renderer.loadTools());
  await frames(page);
  /** Takes the details of one type of event out of the log. */
  const heard = async (type) => {
    await frames(page);
    return page.evaluate((type) => {
      const taken = log.filter((event) => event.type === type);
      log = log.filter((event) => event.type !== type);
      return taken.map(({ detail }) => (detail?.error ? detail.error.message : detail));
    }, type);
  };
  return {
    page,
    heard,
    at: (x, y) => [200 + 50 * x, 150 - 50 * y],
    selected: () =>
      page.evaluate(() => viewer.selection.map(({ node }) => viewer.model.name('node', node))),
    async hovered() {
      await frames(page);
      return page.evaluate(() => viewer.hovered);
    },
  };
}
