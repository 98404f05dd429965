// What is timed for each figure, on both sides.
import { createPicker } from 'glpick';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as peer from './peer.js';
import { timeOnce } from './timing.js';

/** @import {Camera, Model, Picker, Vec2} from 'glpick' */
/** @import {Prepare, Timing} from './timing.js' */
/**
 * @typedef {{path: string, bytes: ArrayBuffer, program: string}} Workload
 * @typedef {object} Contest
 * @property {Record<string, () => Timing | Promise<Timing>>} ours By the row's title.
 * @property {Record<string, () => Prepare>} theirs By setting; the best one counts.
 * @property {number} [picks] How many a timing holds.
 * @typedef {{workloads: string[], setUp: (workload: Workload) => Promise<Contest>}} Figure
 */

const FRAMES = 8;
const WARM_PICKS = 100_000;

/** @type {(picker: Picker) => Camera} */
const cameraOf = (picker) => picker.cameras.lookAt([0, 0, 2], [0, 0, 0], peer.VIEW);

/** @type {(bytes: ArrayBuffer) => Promise<{picker: Picker, model: Model, camera: Camera}>} */
async function loaded(bytes) {
  const picker = await createPicker();
  return { picker, model: await picker.load(bytes), camera: cameraOf(picker) };
}

/** @type {(bytes: ArrayBuffer, count: number) => Promise<Vec2[]>} The same ones in every run. */
async function pixelsThatHit(bytes, count) {
  const { picker, camera } = await loaded(bytes);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pixels = [];
  while (pixels.length < count) {
    /** @type {Vec2} */
    const pixel = [random() * camera.width, random() * camera.height];
    if (picker.pick(camera, pixel)) pixels.push(pixel);
  }
  return pixels;
}

/** @type {<T>(settings: Record<string, () => T>, make: (setUp: () => T) => Prepare) => Contest['theirs']} */
const eachSetting = (settings, make) =>
  Object.fromEntries(
    Object.entries(settings).map(([name, setUp]) => [`three-mesh-bvh: ${name}`, () => make(setUp)]),
  );

/** @type {Figure['setUp']} */
async function first({ bytes }) {
  const [pixel] = await pixelsThatHit(bytes, 1);
  return {
    ours: {
      'First pick, from the loaded model': () =>
        timeOnce(async () => {
          const { picker, camera } = await loaded(bytes);
          return () => [picker.pick(camera, pixel)?.distance];
        }),
      'First pick, with the load': () =>
        timeOnce(async () => {
          const picker = await createPicker();
          return async () => {
            await picker.load(bytes);
            return [picker.pick(cameraOf(picker), pixel)?.distance];
          };
        }),
    },
    theirs: eachSetting(peer.firstPicks(await peer.parse(bytes)), (setUp) => () => {
      const ask = setUp();
      return () => [ask(pixel)];
    }),
  };
}

/** @type {Figure['setUp']} */
async function moving({ bytes }) {
  const pixels = await pixelsThatHit(bytes, FRAMES);
  const { picker, model, camera } = await loaded(bytes);
  /** @type {(ask: (time: number, pixel: Vec2) => number | undefined) => Prepare} */
  const play = (ask) => () => () => pixels.map((pixel, frame) => ask((frame + 1) / 60, pixel));
  /** @type {(time: number, pixel: Vec2) => number | undefined} */
  const ask = (time, pixel) => {
    model.setAnimation(0, time);
    return picker.pick(camera, pixel)?.distance;
  };
  for (let frame = 0; frame < 2048; frame++) ask((frame % 60) / 60, pixels[frame % FRAMES]);
  return {
    ours: { 'Moving pick': () => timeOnce(play(ask)) },
    theirs: eachSetting(peer.movingPicks(await peer.parse(bytes)), (setUp) => play(setUp())),
    picks: FRAMES,
  };
}

/** @type {Figure['setUp']} */
async function warm({ bytes }) {
  const pixels = await pixelsThatHit(bytes, WARM_PICKS);
  const { picker, camera } = await loaded(bytes);
  picker.prepare();
  /** @type {(ask: peer.Ask) => Prepare} */
  const hover = (ask) => () => () => pixels.map(ask);
  return {
    ours: { 'Warm pick': () => timeOnce(hover((pixel) => picker.pick(camera, pixel)?.distance)) },
    theirs: eachSetting(peer.warmPicks(await peer.parse(bytes)), (setUp) => hover(setUp())),
    picks: WARM_PICKS,
  };
}

/** @type {(load: () => Promise<unknown>) => Prepare} */
const withoutAnswers = (load) => () => () => load().then(() => []);

/** @type {Figure['setUp']} */
async function load({ bytes }) {
  return {
    ours: {
      Load: async () => {
        const picker = await createPicker();
        return timeOnce(withoutAnswers(() => picker.load(bytes)));
      },
    },
    theirs: { GLTFLoader: () => withoutAnswers(() => peer.parse(bytes)) },
  };
}

/** @type {(workload: Workload, pixel: Vec2) => Timing} The shell reports its child's time. */
function runProgram({ program, path }, pixel) {
  const command = [program, 'pick', path, `${pixel}`, '--eye=0,0,2', '--target=0,0,0', '--json'];
  const { status, stdout, stderr } = spawnSync(
    'bash',
    ['-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', ...command],
    { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } },
  );
  if (status !== 0) throw new Error(stderr);
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return { time: user + system, answers: [JSON.parse(stdout).hits[0]?.distance] };
}

/** @type {Figure['setUp']} */
async function file(workload) {
  const [pixel] = await pixelsThatHit(workload.bytes, 1);
  const work = async () => [
    peer.raycast(await peer.parse(readFileSync(workload.path).buffer), pixel),
  ];
  return {
    ours: { 'File to first answer, native': () => runProgram(workload, pixel) },
    theirs: { 'GLTFLoader and Raycaster': () => () => work },
  };
}

/** @type {Record<string, Figure>} */
export const FIGURES = {
  first: { setUp: first, workloads: ['dense', 'character'] },
  moving: { setUp: moving, workloads: ['character', 'crowd'] },
  warm: { setUp: warm, workloads: ['dense', 'assembly', 'crowd', 'character'] },
  load: { setUp: load, workloads: ['assembly', 'crowd'] },
  file: { setUp: file, workloads: ['assembly', 'crowd'] },
};
