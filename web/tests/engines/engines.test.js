/* global canvas, cube, picker, renderer, viewer -- in the page */
// What differs between browsers and their GL drivers, in each of those that GLPICK_ENGINES names.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import sharp from 'sharp';
import { chosen, ENGINES } from '../support/engines.js';
import { Gltf } from '../support/gltf.js';
import { IMAGE_CASES, pickHalves } from '../support/images.js';
import { files, site } from '../support/site.js';

const [WIDTH, HEIGHT] = [160, 120];

files.set(
  '/blank.html',
  '<!doctype html><link rel="icon" href="icon.svg"><body style="margin: 0; background: white">',
);
for (const [name, { file }] of Object.entries(IMAGE_CASES)) files.set(`/${name}.glb`, file);

files.set('/images.js', (response) =>
  response.writeHead(200, {
    'Content-Type': 'text/javascript',
    'Cross-Origin-Embedder-Policy': 'credentialless',
  }).end(`
    import { createPicker } from './glpick/index.js';
    export async function pickImages() {
      const picker = await createPicker();
      const found = {};
      for (const name of ${JSON.stringify(Object.keys(IMAGE_CASES))}) {
        const model = await picker.load(name + '.glb');
        found[name] = model.warnings[0]?.message ?? (${pickHalves})(picker);
        model.remove();
      }
      return found;
    }
    if (!globalThis.document) pickImages().catch(String).then((found) => postMessage(found));`),
);

/** One red triangle, as the last of ten million that have no area. */
function tenMillionTriangles() {
  const file = new Gltf();
  const values = new Uint8Array(30_000_003);
  values.set([1, 2], values.length - 2);
  const bufferView = file.view(values);
  const indices = file.add('accessors', {
    bufferView,
    componentType: 5121,
    count: values.length,
    type: 'SCALAR',
  });
  const material = file.add('materials', {
    pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] },
    extensions: { KHR_materials_unlit: {} },
  });
  const attributes = { POSITION: file.accessor('VEC3', [-2, -2, 0, 2, -2, 0, 0, 2, 0]) };
  file.add('nodes', {
    mesh: file.add('meshes', { primitives: [{ attributes, indices, material }] }),
  });
  return file.glb();
}

/** A red triangle and then a blue one, turned: small and in its plane, or large and under it. */
function sheets(gap) {
  const file = new Gltf();
  for (const [color, size, z] of [
    [[1, 0, 0, 1], gap ? 1 : 3, 0],
    [[0, 0, 1, 1], gap ? 3 : 1, -gap],
  ]) {
    const material = file.add('materials', {
      pbrMetallicRoughness: { baseColorFactor: color },
      extensions: { KHR_materials_unlit: {} },
    });
    const POSITION = file.accessor('VEC3', [-size, -size, z, size, -size, z, 0, size, z]);
    const mesh = file.add('meshes', { primitives: [{ attributes: { POSITION }, material }] });
    file.add('nodes', { mesh, rotation: [0.2, 0.4, 0.1, 0.8888194] });
  }
  return file.glb();
}

/** It runs in the page. The view is parallel, down -Z, and three units high. */
async function mountRenderer([width, height]) {
  const { createRenderer } = await import('/glpick/viewer.js');
  window.canvas = document.body.appendChild(document.createElement('canvas'));
  window.renderer = await createRenderer(canvas);
  window.picker = renderer.picker;
  window.cube = (await import('/examples/shapes.js')).cube;
  renderer.resize(width, height);
  canvas.style = 'display: block';
  const lens = { width, height, orthographic: true, orthoHeight: 3 };
  window.front = picker.cameras.lookAt([0, 0, 5], [0, 0, 0], lens);
}

async function mountViewer([width, height]) {
  await import('/glpick/viewer.js');
  window.viewer = document.createElement('glpick-viewer');
  viewer.style = `width: ${width}px; height: ${height}px`;
  document.body.append(viewer);
  await viewer.load('room.glb');
}

function hueOf(color) {
  if (color.every((value) => value > 250)) return 'none';
  const [, middle, high] = color.toSorted((a, b) => a - b);
  return high - middle < 25 ? 'grey' : ['red', 'green', 'blue'][color.indexOf(high)];
}

for (const engine of chosen) {
  describe(engine, () => {
    /** It gives scripts noise for pixels. */
    const resists = engine === 'firefox-resisting';
    let page;
    before(async () => (page = await ENGINES[engine]()));
    after(() => page?.close());

    async function open(mount) {
      await page.goto(`${site.url}/blank.html`);
      if (mount) await page.evaluate(mount, [WIDTH, HEIGHT]);
    }

    /** The hue of each pixel on the screen, in rows. */
    async function look() {
      await page.evaluate(async () => {
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      });
      const data = await sharp(await page.screenshot())
        .extract({ left: 0, top: 0, width: WIDTH, height: HEIGHT })
        .removeAlpha()
        .raw()
        .toBuffer();
      return Array.from({ length: WIDTH * HEIGHT }, (_, i) =>
        hueOf([...data.subarray(3 * i, 3 * i + 3)]),
      );
    }
    const middleRow = (hues, ...columns) => columns.map((x) => hues[(WIDTH * HEIGHT) / 2 + x]);

    test('the whole picture is the map while a highlighted model moves', async () => {
      await open(mountViewer);
      for (let step = 0; step < 4; step++) {
        const nodes = await page.evaluate((step) => {
          viewer.selectionStyle = { fill: [1, 0, 0, 1] };
          viewer.select([{ node: 'left' }]);
          viewer.model.setAnimation('lift', step / 4);
          viewer.lookAt([step - 1, 1, 8], [0, 0, 0]);
          const camera = viewer.picker.cameras.withSize(
            viewer.camera,
            viewer.clientWidth,
            viewer.clientHeight,
          );
          return [...viewer.picker.map(camera, ['node']).node];
        }, step);
        const hues = await look();
        for (const [node, hue] of ['none', 'grey', 'red', 'blue'].entries()) {
          // Edges are blended.
          const inside = (_, i) =>
            [0, -1, 1, -WIDTH, WIDTH].every((by) => nodes[i + by] === node - 1);
          const seen = hues.filter(inside);
          const right = seen.filter((each) => each === hue).length;
          assert.ok(
            seen.length > 100 && right > 0.98 * seen.length,
            `step ${step}: ${right} of ${seen.length} pixels are ${hue}`,
          );
        }
      }
    });

    test('of surfaces that lie on each other, the one that is picked shows', async () => {
      for (const gap of [0, 2e-5]) {
        files.set('/sheets.glb', sheets(gap));
        await open(mountRenderer);
        const nodes = await page.evaluate(
          async ([width, height]) => {
            await picker.load('/sheets.glb');
            const camera = picker.cameras.lookAt([0, 0, 4], [0, 0, 0], { width, height });
            renderer.draw(camera);
            return [...picker.map(camera, ['node']).node];
          },
          [WIDTH, HEIGHT],
        );
        const hues = await look();
        for (const [node, hue] of ['red', 'blue'].entries()) {
          const inside = (_, i) => [0, -1, 1, -WIDTH, WIDTH].every((by) => nodes[i + by] === node);
          const seen = hues.filter(inside);
          const right = seen.filter((each) => each === hue).length;
          assert.ok(
            seen.length > 500 && right >= 0.995 * seen.length,
            `${right} of ${seen.length}`,
          );
        }
      }
    });

    test('the GPU picks what the ray does, on caps too', async () => {
      await open(mountRenderer);
      const answers = await page.evaluate(async () => {
        picker.create({ meshes: [{ primitives: [cube] }] });
        const pixel = [85.5, 50.5];
        const answers = [];
        for (const section of [
          null,
          { planes: [{ normal: [0, 0, -1], offset: 0.2 }], cap: true },
        ]) {
          picker.section = section;
          answers.push([
            picker.pick(window.front, pixel),
            ...['pixel', 'view'].map((pass) => renderer.pick(window.front, pixel, { pass })),
            await renderer.pickAsync(window.front, pixel),
          ]);
        }
        return answers;
      });
      assert.deepEqual(
        answers.map(([ray]) => ray.kind),
        ['triangle', 'cap'],
      );
      for (const [ray, ...others] of answers) assert.deepEqual(others, [ray, ray, ray]);
    });

    test('reading pixels gives them or fails, and touches no other memory', async () => {
      await open(mountRenderer);
      const { reads, views, hit } = await page.evaluate(async () => {
        const gl = canvas.getContext('webgl2');
        const views = [];
        for (const name of [
          'readPixels',
          'getBufferSubData',
          'texImage2D',
          'texSubImage2D',
          'bufferData',
          'bufferSubData',
        ]) {
          const original = gl[name].bind(gl);
          gl[name] = (...inputs) => {
            const view = inputs.find(ArrayBuffer.isView);
            if (view?.byteOffset + view?.byteLength === picker.instance.bytes.length)
              views.push(name);
            original(...inputs);
          };
        }
        await picker.load('room.glb');
        const reads = [
          () => renderer.drawPixels(window.front).data[4 * (60 * 160 + 120) + 3],
          () => renderer.readIds(window.front, [120, 60], [1, 1])[0].node,
        ].map((read) => {
          try {
            return read();
          } catch (error) {
            return error.status;
          }
        });
        return { reads, views, hit: await renderer.pickAsync(window.front, [120, 60]) };
      });
      assert.deepEqual(
        [reads, views, hit.name],
        [resists ? ['device', 'device'] : [255, 2], [], 'right'],
      );
    });

    test('the hover is right by every method', async () => {
      await open(mountViewer);
      for (const method of ['ray', 'idPixel', 'idView']) {
        const name = await page.evaluate(async (method) => {
          const node = method === 'idPixel' ? 'left' : 'right';
          const [clientX, clientY] = viewer.project(viewer.model.getTransform(node).slice(12, 15));
          viewer.method = method;
          const hovered = new Promise((resolve) => viewer.addEventListener('hover', resolve));
          const canvas = viewer.shadowRoot.querySelector('canvas');
          canvas.dispatchEvent(new PointerEvent('pointermove', { clientX, clientY }));
          return (await hovered).detail.hit?.name;
        }, method);
        assert.equal(name, method === 'idPixel' ? 'left' : 'right', method);
      }
    });

    test('picks read images as the native decoders do, in a page and in a worker', async () => {
      await open();
      const found = await page.evaluate(async () => [
        await (await import('/images.js')).pickImages(),
        await new Promise((resolve) => {
          new Worker('images.js', { type: 'module' }).onmessage = ({ data }) => resolve(data);
        }),
      ]);
      for (const hits of found)
        for (const [name, wanted] of Object.entries(IMAGE_CASES))
          if (resists && name.endsWith('webp')) assert.match(hits[name], /lets no script read/);
          else assert.deepEqual(hits[name], wanted.hits, name);
    });

    test('textures show images as the native decoders do', async () => {
      await open(mountRenderer);
      for (const [name, { colors }] of Object.entries(IMAGE_CASES)) {
        if (!colors || (resists && name.endsWith('webp'))) continue;
        const warnings = await page.evaluate(async (name) => {
          picker.models[0]?.remove();
          const { warnings } = await picker.load(`${name}.glb`);
          renderer.draw(window.front);
          return warnings;
        }, name);
        assert.deepEqual([warnings, middleRow(await look(), 60, 100)], [[], colors], name);
      }
    });

    test('a canvas is no larger than its drawing buffer', async () => {
      await open(mountRenderer);
      const sizes = await page.evaluate(() => {
        const gl = canvas.getContext('webgl2');
        const sizes = [
          [renderer.resize(40_000, 20, 2) < 1, gl.drawingBufferWidth === canvas.width],
        ];
        // As a device does that is short of memory.
        Object.defineProperty(gl, 'drawingBufferWidth', { get: () => Math.min(canvas.width, 300) });
        return [...sizes, [renderer.resize(400, 200, 3), canvas.width, canvas.height]];
      });
      assert.deepEqual(sizes, [
        [true, true],
        [0.75, 300, 150],
      ]);
    });

    // Firefox alone limits a call, to 30 million vertices.
    if (engine === 'firefox')
      test('ten million triangles are drawn and picked', async () => {
        files.set('/many.glb', tenMillionTriangles());
        await open(mountRenderer);
        const element = await page.evaluate(async () => {
          await picker.load('many.glb');
          renderer.draw(window.front, { samples: 1 });
          return renderer.pick(window.front, [80, 60])?.element;
        });
        assert.deepEqual([element, middleRow(await look(), 5, 80)], [10_000_000, ['none', 'red']]);
      });
  });
}
