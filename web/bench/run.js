// Times the package beside three.js and three-mesh-bvh, and prints Markdown tables.
//   node --expose-gc bench/run.js FOLDER PROGRAM [--figure A,B] [--workload A,B] [--quick] [--docs]
// FOLDER has the workloads, and PROGRAM is the native glpick. --docs rewrites docs/speed.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inWeb } from '../tools/site.js';
import { FIGURES } from './figures.js';
import { sizeTable } from './size.js';
import { best, formatTime, timeOnce } from './timing.js';

/** @import {Contest} from './figures.js' */
/** @import {Timing} from './timing.js' */

/** The peer poses in floats, so a few rays that graze an edge differ. */
const MOST_DIFFERENT = 0.005;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    figure: { type: 'string' },
    workload: { type: 'string' },
    quick: { type: 'boolean' },
    docs: { type: 'boolean' },
  },
});
const [folder, program] = positionals;
const rounds = flags.quick ? 1 : 3;

/** @type {(list: string | undefined, name: string) => boolean} */
const isChosen = (list, name) => !list || list.split(',').includes(name);

/** @type {(contest: Contest) => Promise<Timing & {setting: string}>} */
async function bestSetting({ theirs }) {
  const timings = [];
  for (const [setting, setUp] of Object.entries(theirs).slice(0, flags.quick ? 1 : undefined)) {
    const prepare = setUp();
    timings.push({ setting, ...(await best(rounds, () => timeOnce(prepare))) });
  }
  return timings.sort((a, b) => a.time - b.time)[0];
}

/** @type {(ours: Timing, theirs: Timing, row: string) => void} */
function checkAnswers({ answers }, theirs, row) {
  const different = answers.filter(
    (distance, i) => !(Math.abs((distance ?? -1) - (theirs.answers[i] ?? -1)) < 1e-4),
  ).length;
  if (different > MOST_DIFFERENT * answers.length)
    throw new Error(`${row}: ${different} of ${answers.length} answers differ from the peer's`);
}

/** @type {string[]} */
const lines = [];
/** @type {(...more: string[]) => void} */
function print(...more) {
  lines.push(...more);
  console.log(more.join('\n'));
}

print(`Node ${process.versions.node} on ${cpus()[0].model.trim()}.`, '');
print('| Figure | Scene | glpick | Peer | Its best setting | Lead | Goal |');
print('|---|---|--:|--:|---|--:|---|');
for (const [figure, { setUp, goals }] of Object.entries(FIGURES)) {
  for (const [name, goal] of Object.entries(goals)) {
    if (!isChosen(flags.figure, figure) || !isChosen(flags.workload, name)) continue;
    const path = join(folder, `${name}.glb`);
    const contest = await setUp({ path, program, bytes: readFileSync(path).buffer });
    const theirs = await bestSetting(contest);
    for (const [title, run] of Object.entries(contest.ours)) {
      const ours = await best(3 * rounds, run);
      checkAnswers(ours, theirs, `${title}, ${name}`);
      const times = [ours, theirs].map(({ time }) => formatTime(time / (contest.picks ?? 1)));
      const lead = Number((theirs.time / ours.time).toPrecision(3));
      const verdict = `${goal}x${lead < goal ? ', missed' : ''}`;
      print(`| ${[title, name, ...times, theirs.setting, `${lead}x`, verdict].join(' | ')} |`);
    }
  }
}
if (isChosen(flags.figure, 'size')) print('', ...sizeTable());

if (flags.docs) {
  const page = inWeb('../docs/speed.md');
  const table = /(?<=<!-- web table -->\n).*(?=<!-- end of web table -->)/s;
  writeFileSync(page, readFileSync(page, 'utf8').replace(table, `${lines.join('\n')}\n\n`));
}
