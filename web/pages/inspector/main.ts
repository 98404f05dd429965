import 'glpick/viewer';
import { setUpDetails, showModel, showSelection } from './details.js';
import { find, findAll, listFacts, onClick, viewer } from './dom.js';
import { open, report, setUpFiles } from './files.js';
import { labelOf } from './outline.js';
import { setUpTimeline, showClips } from './timeline.js';
import { setUpTools, showChoices } from './tools.js';
import { Tree } from './tree.js';

const EXAMPLE = 'models/windmill.glb';

function showTab(name = 'details'): void {
  document.body.dataset.tab = name;
  for (const tab of findAll('nav button')) tab.ariaSelected = String(tab.dataset.tab === name);
}

function setUpTooltip(): void {
  const tooltip = find('#tooltip');
  viewer.addEventListener('hover', ({ detail: { hit } }) => {
    tooltip.hidden = !hit || viewer.tool === 'distance' || viewer.tool === 'angle';
    tooltip.textContent = hit && labelOf(viewer.picker.model(hit.placement), hit.node);
  });
  viewer.addEventListener('pointermove', ({ clientX, clientY }) => {
    Object.assign(tooltip.style, { left: `${clientX}px`, top: `${clientY}px` });
  });
}

const tree = new Tree(() => showSelection());

function followViewer(): void {
  tree.follow();
  showSelection();
}

viewer.addEventListener('load', ({ detail: { model } }) => {
  tree.show(model);
  showModel(model);
  showClips(model);
  showChoices(model);
  followViewer();
});
viewer.addEventListener('select', ({ detail: { selection, hit } }) => {
  tree.follow(hit?.node ?? selection.at(0)?.node);
  showSelection(hit);
});
// A click on another spot of what is selected changes the details and not the selection.
viewer.addEventListener('pick', ({ detail: { hit } }) => showSelection(hit));
viewer.addEventListener('presencechange', followViewer);
for (const tab of findAll('nav button'))
  tab.addEventListener('click', () => showTab(tab.dataset.tab));
onClick('#open-help', () => {
  listFacts(find('#help dl'), viewer.help);
  find<HTMLDialogElement>('#help').showModal();
});
addEventListener('error', ({ message }) => report(message));

setUpFiles();
setUpTools();
setUpTimeline();
setUpDetails(followViewer);
setUpTooltip();
showTab();
showSelection();

const address = new URLSearchParams(location.search).get('src') ?? EXAMPLE;
void open(address, address.replace(/[?#].*/, '').replace(/.*\//, ''));
