// Times the main thread's frame in <glpick-viewer> and in three.js, and prints a Markdown table.
//   node compare/frames.js PROGRAM OUT FILE ...
// PROGRAM is the native glpick, which frames the models.
import { basename, dirname, parse, resolve } from 'node:path';
import { REVISION } from 'three';
import { openStudio } from './studio.js';
import { frame } from './shot.js';

/** @import {Length} from './page/orbit.js' */

/**
 * Draws a model under an orbiting camera. The draw calls are those of the last frame.
 * @typedef {(length: Length) => Promise<{frames: number, calls: number}>} Player
 */

/** The main thread's work does not depend on it, and a software renderer's does. */
const SIZE = '240x180';
const WARM_UP = { frames: 400, seconds: 12, isDry: true };
const ROUND = { frames: 60, seconds: 3, isDry: false };
const ROUNDS = 4;

const [program, out, ...files] = process.argv.slice(2).map((path) => resolve(path));

/**
 * @param {import('playwright-core').Page} page
 * @param {string} side
 * @param {import('./shot.js').Shot} shot
 * @param {boolean} plays
 */
async function warmUp(page, side, shot, plays) {
  const player = await page.evaluateHandle(
    /** @returns {Promise<Player>} */
    async ({ side, shot, plays }) => (await import(`/${side}.js`)).player(shot, plays),
    { side, shot, plays },
  );
  /** @type {Player} */
  const run = (length) => player.evaluate((play, length) => play(length), length);
  const tools = await page.context().newCDPSession(page);
  // Processor time leaves out the waits for the GPU's process, and for other programs.
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  /** @type {() => Promise<number>} In seconds. */
  const spent = async () =>
    (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      ?.value ?? NaN;
  const { calls } = await run(WARM_UP);
  return {
    page,
    calls,
    milliseconds: Infinity,
    async timeRound() {
      const start = await spent();
      const { frames } = await run(ROUND);
      this.milliseconds = Math.min(this.milliseconds, (1e3 * ((await spent()) - start)) / frames);
    },
  };
}

console.log(
  `| Model | What moves | glpick, ms | three.js r${REVISION}, ms | Share | Calls | Its calls |`,
);
console.log('|---|---|--:|--:|--:|--:|--:|');
for (const file of files) {
  const shot = await frame(program, dirname(file), basename(file), SIZE);
  const studio = await openStudio(dirname(file), out);
  for (const plays of shot.animated ? [false, true] : [false]) {
    const ours = await warmUp(await studio.newPage(), 'glpick', shot, plays);
    const theirs = await warmUp(await studio.newPage(), 'three', shot, plays);
    for (let round = 0; round < ROUNDS; round++)
      for (const side of [ours, theirs]) await side.timeRound();
    const cells = [
      parse(file).name,
      plays ? 'camera and clip' : 'camera',
      ...[ours, theirs].map(({ milliseconds }) => Number(milliseconds.toPrecision(3))),
      (ours.milliseconds / theirs.milliseconds).toFixed(2),
      ours.calls,
      theirs.calls,
    ];
    console.log(`| ${cells.join(' | ')} |`);
    await Promise.all([ours.page.close(), theirs.page.close()]);
  }
  await studio.close();
}
