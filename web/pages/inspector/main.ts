import 'glpick/viewer';
import { setUpDetails, showModel } from './details.js';
import { changed, find, findAll, listFacts, onClick, viewer } from './dom.js';
import { open, setUpFiles } from './files.js';
import { offerProperties, resetLegend, setUpLegend } from './legend.js';
import { setUpLink } from './link.js';
import { labelOf } from './outline.js';
import { setUpTimeline, showClips } from './timeline.js';
import { setUpTools, showChoices } from './tools.js';
import { Tree } from './tree.js';

const EXAMPLE = 'models/windmill.glb';

function showTab(name = 'details'): void {
  document.body.dataset.tab = name;
  for (const tab of findAll('nav button')) tab.ariaSelected = String(tab.dataset.tab === name);
  offerProperties();
}

function setUpTooltip(): void {
  const tooltip = find('#tooltip');
  viewer.addEventListener('hover', ({ detail: { hit } }) => {
    tooltip.hidden = !hit || viewer.tool === 'distance' || viewer.tool === 'angle';
    tooltip.textContent = hit && labelOf(hit.model, hit.node);
  });
  viewer.addEventListener('pointermove', ({ clientX, clientY }) => {
    Object.assign(tooltip.style, { left: `${clientX}px`, top: `${clientY}px` });
  });
}

/** The viewer's keys work wherever the focus is, but for those that the focused control needs. */
function forwardKey(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (event.defaultPrevented || target.closest('glpick-viewer, dialog, [type=search]')) return;
  if (event.key === '/') {
    if (matchMedia('(max-width: 900px)').matches) showTab('nodes');
    find('#search').focus();
    return event.preventDefault();
  }
  const activates = /^( |Enter)$/.test(event.key) && target.matches('button, a, input, select');
  const steps = /^(Arrow|Home)/.test(event.key) && target.matches('select, [type=range]');
  if (!activates && !steps) viewer.press(event);
}

const tree = new Tree();

viewer.addEventListener('load', ({ detail: { model } }) => {
  tree.show(model);
  showModel(model);
  showClips(model);
  showChoices(model);
  resetLegend();
  changed();
});
document.addEventListener('propertieschange', () => {
  if (viewer.model) tree.show(viewer.model);
  offerProperties();
  changed();
});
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
onClick('#open-help', () => {
  listFacts(find('#help dl'), [
    ...viewer.help,
    ['/', 'Search names, numbers and properties, or key=value; Enter selects the matches'],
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
setUpTimeline();
setUpDetails();
setUpTooltip();
setUpLegend();
setUpLink();
showTab();
changed();

const query = new URLSearchParams(location.search);
const address = query.get('src') ?? EXAMPLE;
const scene = query.get('scene');
void open(
  address,
  address.replace(/[?#].*/, '').replace(/.*\//, ''),
  scene ? Number(scene) : undefined,
);
