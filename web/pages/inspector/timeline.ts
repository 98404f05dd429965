import type { Clip, Model } from 'glpick/viewer';
import { chosen, find, icon, offer, onChange, onClick, viewer } from './dom.js';

const play = find('#play');
const choice = find<HTMLSelectElement>('#clip');
const slider = find<HTMLInputElement>('#time');
let clips: Clip[] = [];

function refresh(): void {
  const { animation, time, playing } = viewer;
  const clip = typeof animation === 'number' ? clips.at(animation) : undefined;
  const action = playing ? 'Pause' : 'Play';
  if (play.ariaLabel !== action) play.replaceChildren(icon(action.toLowerCase()));
  play.ariaLabel = action;
  if (choice.value !== String(animation ?? '')) choice.value = String(animation ?? '');
  Object.assign(slider, {
    disabled: !clip,
    min: 0,
    max: clip?.end ?? 1,
    value: clip ? time : 0,
  });
  find('#clock').textContent = clip ? `${time.toFixed(2)} / ${clip.end.toFixed(2)} s` : '';
}

export function showClips(model: Model): void {
  clips = model.clips;
  find('#timeline').hidden = !clips.length;
  offer(
    choice,
    'Rest pose',
    clips.map(({ name }) => name),
    'Clip',
  );
  refresh();
}

export function setUpTimeline(): void {
  // These go to the model and not the element, whose own choices would outlast the file.
  const pose = (clip: number | null, time: number, playing: boolean): void => {
    viewer.playing = playing;
    viewer.model?.setAnimation(clip, time);
    refresh();
  };
  onClick('#play', () => pose(chosen(choice) ?? 0, viewer.time, !viewer.playing));
  choice.addEventListener('change', () => pose(chosen(choice), 0, chosen(choice) !== null));
  slider.addEventListener('input', () => pose(chosen(choice), slider.valueAsNumber, false));
  viewer.addEventListener('draw', refresh);
  onChange(refresh);
}
