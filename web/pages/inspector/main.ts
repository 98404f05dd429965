import 'glpick/viewer';
import { dropCatalog } from './catalog.js';
import { showContents } from './contents.js';
import { setUpDetails } from './details.js';
import { changed, find, findAll, listFacts, onClick, report, viewer } from './dom.js';
import { labelAt, offerFeatureSets, setUpFeatures } from './features.js';
import { openAddress, setUpFiles } from './files.js';
import { colourBy, setUpLegend, showLegend } from './legend.js';
import { setUpLink } from './link.js';
import { clearSearch, setUpSearch } from './search.js';
import { setUpSection } from './section.js';
import { setUpTimeline, showClips } from './timeline.js';
import { setUpTools, showChoices } from './tools.js';
import { Tree } from './tree.js';

const EXAMPLE = 'models/windmill.glb';
/** Only then is the tree a tab. */
const narrow = matchMedia('(max-width: 900px)');

function showTab(name = 'details'): void {
  document.body.dataset.tab = name;
  for (const tab of findAll('nav button')) tab.ariaSelected = String(tab.dataset.tab === name);
  if (name === 'properties') showLegend();
}

function setUpTooltip(): void {
  const tooltip = find('#tooltip');
  viewer.addEventListener('hover', ({ detail: { hit } }) => {
    tooltip.hidden = !hit || viewer.tool === 'distance' || viewer.tool === 'angle';
    tooltip.textContent = hit && labelAt(hit);
  });
  viewer.addEventListener('pointermove', ({ clientX, clientY }) => {
    Object.assign(tooltip.style, { left: `${clientX}px`, top: `${clientY}px` });
  });
}

/** The viewer's keys work wherever the focus is, but for those that the focused control needs. */
function forwardKey(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (
    event.defaultPrevented ||
    target.closest('glpick-viewer, dialog, [type=search], [type=number]')
  )
    return;
  if (event.key === '/') {
    if (narrow.matches) showTab('nodes');
    find('#search').focus();
    return event.preventDefault();
  }
  const activates = /^( |Enter)$/.test(event.key) && target.matches('button, a, input, select');
  const steps = /^(Arrow|Home)/.test(event.key) && target.matches('select, [type=range]');
  if (!activates && !steps) viewer.press(event);
}

const tree = new Tree();
const revealSelection = (): void => tree.reveal(viewer.selection.at(0)?.node);

viewer.addEventListener('load', ({ detail: { model } }) => {
  if (model !== viewer.model) return;
  for (const label of findAll('[slot=label]')) label.remove();
  tree.show(model);
  showContents(model);
  offerFeatureSets(model);
  showClips(model);
  showChoices(model);
  clearSearch();
  dropCatalog();
  changed();
});
document.addEventListener('propertieschange', () => {
  if (viewer.model) tree.show(viewer.model);
  revealSelection();
  dropCatalog();
  changed();
});
document.addEventListener('viewpointchange', revealSelection);
viewer.addEventListener('select', ({ detail: { selection, hit } }) =>
  tree.reveal(hit?.node ?? selection.at(0)?.node),
);
// A click on another spot of what is selected changes the details and not the selection.
for (const type of [
  'pick',
  'select',
  'measure',
  'presencechange',
  'sectionchange',
  'settingschange',
])
  viewer.addEventListener(type, changed);
for (const tab of findAll('nav button'))
  tab.addEventListener('click', () => showTab(tab.dataset.tab));
narrow.addEventListener('change', () => document.body.dataset.tab === 'nodes' && showTab());
onClick('#open-help', () => {
  listFacts(find('#help dl'), [
    ...viewer.help,
    ['/', 'Search names, numbers and properties, key=value or key>3; Enter selects the matches'],
    [
      'In the tree',
      'Arrows move, Space adds, H hides or shows, Enter frames; Alt+click takes the children too',
    ],
  ]);
  find<HTMLDialogElement>('#help').showModal();
});
addEventListener('keydown', forwardKey);

setUpFiles();
setUpTools();
setUpSection();
setUpSearch(tree);
setUpFeatures();
setUpTimeline();
setUpDetails();
setUpTooltip();
setUpLegend();
setUpLink();
showTab();
changed();

// Where the viewer cannot start, trouble.js says why, and nothing else can be used.
await viewer.ready.catch((error: unknown) => {
  for (const part of findAll('header button, .bar, nav, aside, section')) part.inert = true;
  throw error;
});
document.documentElement.dataset.started = '';
addEventListener('error', ({ error }) => {
  if (error) report((error as Error).message);
});
addEventListener('unhandledrejection', ({ reason }) => report((reason as Error).message));
viewer.addEventListener('error', (event) => {
  event.preventDefault();
  report(event.detail.error.message);
});

const query = new URLSearchParams(location.search);
colourBy(query.get('by') ?? '');
viewer.doubleSided = query.get('sides') === 'both';
await openAddress(query, EXAMPLE);
