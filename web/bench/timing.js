/**
 * One side of a row. `prepare` is not timed; what it returns is, and gives its hits' distances.
 * @typedef {(number | undefined)[]} Answers
 * @typedef {() => Answers | Promise<Answers>} Work
 * @typedef {() => Work | Promise<Work>} Prepare
 * @typedef {{time: number, answers: Answers}} Timing In seconds.
 */

/**
 * Other programs lengthen the wall clock's time, and V8's own threads the processor's, so the
 * smaller of the two is the nearest to the main thread's.
 * @type {(prepare: Prepare) => Promise<Timing>}
 */
export async function timeOnce(prepare) {
  const work = await prepare();
  globalThis.gc?.();
  const [usage, start] = [process.cpuUsage(), performance.now()];
  const answers = await work();
  const wall = (performance.now() - start) / 1e3;
  const { user, system } = process.cpuUsage(usage);
  return { time: Math.min(wall, (user + system) / 1e6), answers };
}

/** @type {<T extends Timing>(timings: T[]) => T} */
export const quickest = (timings) => timings.reduce((a, b) => (b.time < a.time ? b : a));

/** @type {(seconds: number) => string} */
export function formatTime(seconds) {
  const [factor, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${Number((seconds * factor).toPrecision(3))} ${unit}`;
}
