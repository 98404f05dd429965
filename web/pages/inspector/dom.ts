// A file's names only ever reach the page through these, as text.
import type { Item } from 'glpick/viewer';

export function find<T extends Element = HTMLElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export const findAll = <T extends Element = HTMLElement>(selector: string): T[] => [
  ...document.querySelectorAll<T>(selector),
];

export function onClick(selector: string, action: () => unknown): void {
  find(selector).addEventListener('click', action);
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function icon(name: string): SVGElement {
  const [svg, use] = ['svg', 'use'].map((tag) =>
    document.createElementNS('http://www.w3.org/2000/svg', tag),
  );
  use.setAttribute('href', `inspector/icons.svg#${name}`);
  svg.append(use);
  return svg;
}

/** An eye brings back what is wholly or partly gone, and hides anything else. */
const shows = (presence: string | null): boolean => presence === 'hidden' || presence === 'mixed';

export function pressEye(items: Item[]): void {
  viewer[shows(viewer.presenceOf(items)) ? 'unhide' : 'hide'](items);
  changed();
}

/** Makes a button show what its parts are, and offer to hide or show them. */
export function showEye(eye: HTMLElement, presence: string | null, name = ''): void {
  const look = /^(hidden|ghost|mixed)$/.exec(presence ?? '')?.[0] ?? 'shown';
  if (eye.dataset.look !== look) eye.replaceChildren(icon((eye.dataset.look = look)));
  eye.title = `${shows(presence) ? 'Show' : 'Hide'} ${name}`.trim();
}

/** What the reader has selected or scrolled in a box stays, unless the text is another. */
export function fill(box: Element, children: Element[]): void {
  if (box.textContent !== children.map(({ textContent }) => textContent).join(''))
    box.replaceChildren(...children);
}

export type Fact = [term: string, value: string | number | null | undefined];

/** Leaves out the facts that have no value. */
export function listFacts(list: Element, facts: Fact[]): void {
  const known = facts.filter(([, value]) => value != null);
  fill(
    list,
    known.flatMap(([term, value]) => [make('dt', term), make('dd', String(value))]),
  );
}

/** The first choice has the value '', and the others their index. */
export function offer(
  select: HTMLSelectElement,
  first: string,
  names: (string | null)[],
  kind: string,
): void {
  const choices = names.map((name, index) => new Option(name ?? `${kind} ${index}`, String(index)));
  select.replaceChildren(new Option(first, ''), ...choices);
}

export const chosen = (select: HTMLSelectElement): number | null =>
  select.value ? Number(select.value) : null;

export const viewer = find<HTMLElementTagNameMap['glpick-viewer']>('glpick-viewer');

/** Tells every panel that the viewer's state has changed. The element fires its own events only for
 * what the user does in the picture. */
export function changed(): void {
  document.dispatchEvent(new Event('viewerchange'));
}

export function onChange(listener: () => void): void {
  document.addEventListener('viewerchange', listener);
}

export function download(blob: Blob, suffix: string): void {
  const href = URL.createObjectURL(blob);
  const name = find('#file-name').textContent.replace(/\.\w+$/, '') + suffix;
  Object.assign(make('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function showNote(selector: string, message: string | null): void {
  find(`${selector} p`).textContent = message;
  find(selector).hidden = !message;
}

/** Null takes the note away. */
export const report = (message: string | null): void => showNote('#problem', message);
export const notify = (message: string | null): void => showNote('#notice', message);

/** A notice that goes by itself. */
export function mention(message: string): void {
  notify(message);
  setTimeout(() => find('#notice p').textContent === message && notify(null), 5000);
}
