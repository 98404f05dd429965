// Times the package beside three.js and three-mesh-bvh, and prints Markdown tables.
//   node --expose-gc bench/run.js FOLDER PROGRAM [--figure A,B] [--workload A,B] [--quick]
// FOLDER has the workloads, and PROGRAM is the native glpick.
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { FIGURES } from './figures.js';
import { sizeTable } from './size.js';
import { formatTime, quickest, timeOnce } from './timing.js';

/** @import {Contest} from './figures.js' */
/** @import {Timing} from './timing.js' */

/** The peer poses in floats, so a few rays that graze an edge differ. */
const MOST_DIFFERENT = 0.005;
const ROUNDS = 7;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    figure: { type: 'string' },
    workload: { type: 'string' },
    quick: { type: 'boolean' },
  },
});
const [folder, program] = positionals;

/** @type {(list: string | undefined, name: string) => boolean} */
const isChosen = (list, name) => !list || list.split(',').includes(name);

/**
 * Finds the peer's best setting, and then lets the two sides take turns.
 * @type {(contest: Contest) => Promise<{setting: string, theirs: Timing, ours: Timing[]}>}
 */
async function measure(contest) {
  const trials = [];
  for (const [setting, setUp] of Object.entries(contest.theirs).slice(
    0,
    flags.quick ? 1 : undefined,
  )) {
    const prepare = setUp();
    trials.push({ setting, prepare, ...(await timeOnce(prepare)) });
  }
  const trial = quickest(trials);
  const runs = Object.values(contest.ours);
  /** @type {Timing[][]} */
  const [theirs, ...ours] = [[trial], ...runs.map(() => [])];
  for (let round = 0; round < (flags.quick ? 1 : ROUNDS); round++) {
    theirs.push(await timeOnce(trial.prepare));
    for (const [row, run] of runs.entries()) ours[row].push(await run());
  }
  return { setting: trial.setting, theirs: quickest(theirs), ours: ours.map(quickest) };
}

/** @type {(ours: Timing, theirs: Timing, row: string) => void} */
function checkAnswers({ answers }, theirs, row) {
  const different = answers.filter(
    (distance, i) => !(Math.abs((distance ?? -1) - (theirs.answers[i] ?? -1)) < 1e-4),
  ).length;
  if (different > MOST_DIFFERENT * answers.length)
    throw new Error(`${row}: ${different} of ${answers.length} answers differ from the peer's`);
}

/** @type {(...more: string[]) => void} */
function print(...more) {
  console.log(more.join('\n'));
}

print(`Node ${process.versions.node} on ${cpus()[0].model.trim()}.`, '');
print('| Figure | Scene | glpick | Peer | Its best setting | Lead |');
print('|---|---|--:|--:|---|--:|');
for (const [figure, { setUp, workloads }] of Object.entries(FIGURES)) {
  for (const name of workloads) {
    if (!isChosen(flags.figure, figure) || !isChosen(flags.workload, name)) continue;
    const path = join(folder, `${name}.glb`);
    const contest = await setUp({ path, program, bytes: readFileSync(path).buffer });
    const { setting, theirs, ours: rows } = await measure(contest);
    for (const [row, title] of Object.keys(contest.ours).entries()) {
      const ours = rows[row];
      checkAnswers(ours, theirs, `${title}, ${name}`);
      const times = [ours, theirs].map(({ time }) => formatTime(time / (contest.picks ?? 1)));
      const lead = Number((theirs.time / ours.time).toPrecision(3));
      print(`| ${[title, name, ...times, setting, `${lead}x`].join(' | ')} |`);
    }
  }
}
if (isChosen(flags.figure, 'size')) print('', ...sizeTable());
