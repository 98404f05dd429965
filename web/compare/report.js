// The comparison as a page, and as Markdown.
import { GAIN } from './difference.js';

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string[]} [pictures] glpick's, three.js's and their difference.
 * @property {number} [mean]
 * @property {string} [error] Why there are no pictures.
 */

export const NOTABLE = 8;

/** @type {(text: string) => string} */
const escape = (text) => text.replace(/[&<>"|\p{Cc}]/gu, (mark) => `&#${mark.charCodeAt(0)};`);

/** @type {(row: Row) => string} */
const figure = ({ mean }) => mean?.toFixed(1) ?? 'not drawn';

/** @type {(rows: Row[]) => Row[]} */
const worstFirst = (rows) => [...rows].sort((a, b) => (b.mean ?? 256) - (a.mean ?? 256));

/** @type {(rows: Row[], peer: string) => string} */
export function summary(rows, peer) {
  const means = worstFirst(rows).flatMap(({ mean }) => mean ?? []);
  if (!means.length) return 'No model was drawn by both.';
  const median = (means[(means.length - 1) >> 1] + means[means.length >> 1]) / 2;
  const notable = means.filter((mean) => mean > NOTABLE).length;
  return (
    `Against ${peer}, the median over ${means.length} of ${rows.length} models is ` +
    `${median.toFixed(1)} of 255, with ${notable} above ${NOTABLE}.`
  );
}

/** @type {(rows: Row[]) => string} In three pairs of columns. */
export function toMarkdown(rows) {
  const cells = worstFirst(rows).map((row) => `${escape(row.name)} | ${figure(row)}`);
  const height = Math.ceil(cells.length / 3);
  const lines = cells
    .slice(0, height)
    .map((_, y) => `| ${[0, 1, 2].map((x) => cells[x * height + y] ?? ' | ').join(' | ')} |`);
  return [`${'| Model | Mean '.repeat(3)}|`, `${'|---|--:'.repeat(3)}|`, ...lines].join('\n');
}

/** @type {(row: Row) => string} */
function toTableRow(row) {
  const { name, pictures, mean = Infinity, error = '' } = row;
  const cells = pictures?.map((file) => `<td><img src="${file}" alt=""></td>`);
  return `<tr><th>${escape(name)}</th><td class="${mean > NOTABLE ? 'notable' : ''}">${figure(row)}</td>
${cells?.join('') ?? `<td colspan="3">${escape(error)}</td>`}</tr>`;
}

/** @type {(rows: Row[], peer: string) => string} */
export const toPage = (rows, peer) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>glpick and three.js</title>
<style>
body { margin: 2em; background: #14161b; color: #e6e8ec; font: 14px/1.45 system-ui, sans-serif }
th, td { padding: 4px 8px; text-align: left; overflow-wrap: anywhere }
thead th { position: sticky; top: 0; background: #14161b; white-space: nowrap }
img { display: block; max-width: 100% }
.notable { color: #ffa63d; font-weight: bold }
</style>
<h1>glpick and three.js</h1>
<p>Both have the same camera, environment, exposure and tone mapping. The mean difference is taken
over the model's own pixels. ${summary(rows, peer)}</p>
<table>
<thead><tr><th>Model</th><th>Mean</th><th>glpick</th><th>${peer}</th><th>Difference &times; ${GAIN}</th></tr></thead>
${worstFirst(rows).map(toTableRow).join('\n')}
</table>
</html>
`;
