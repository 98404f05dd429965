// Keeps the viewpoint in the page's address, so that a reload or a copied link brings it back.
import type { Source } from 'glpick/viewer';
import { colouredBy } from './legend.js';
import { changed, download, mention, notify, onChange, onClick, report, viewer } from './dom.js';

const PREFIX = '#view=';
/** Browsers refuse a page that changes its address much more often. */
const PAUSE = 500;

/** Whether the address opens the model that is shown. A file from the disk has none. */
let linked = false;
let opened = false;
/** The JSON of the viewpoint that the address stands for. */
let kept = '';
let timer = 0;

const through = (bytes: BlobPart, stream: GenericTransformStream): Response =>
  new Response(new Blob([bytes]).stream().pipeThrough(stream));

async function pack(text: string): Promise<string> {
  const bytes = await through(text, new CompressionStream('deflate')).arrayBuffer();
  const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(packed: string): Promise<string> {
  try {
    const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return await through(bytes, new DecompressionStream('deflate')).text();
  } catch {
    throw new Error('the link is cut short or damaged');
  }
}

const current = async (): Promise<string> => JSON.stringify(await viewer.saveViewpoint());

/** Of the address's query; '' removes it. */
export function setParameter(name: string, value: string): void {
  const address = new URL(location.href);
  if ((address.searchParams.get(name) ?? '') === value) return;
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, '', address);
}

async function keep(): Promise<void> {
  if (linked) setParameter('by', colouredBy());
  if (linked) setParameter('sides', viewer.doubleSided ? 'both' : '');
  const text = await current();
  if (!linked || text === kept) return;
  kept = text;
  const packed = await pack(text);
  if (linked && text === kept) history.replaceState(null, '', PREFIX + packed);
}

export async function restore(text: Promise<string>): Promise<void> {
  try {
    await viewer.restoreViewpoint(await text);
    document.dispatchEvent(new Event('viewpointchange'));
    changed();
  } catch (error) {
    report(`Cannot restore the view: ${(error as Error).message}`);
  }
}

async function follow(): Promise<void> {
  linked = false;
  if (location.hash.startsWith(PREFIX)) await restore(unpack(location.hash.slice(PREFIX.length)));
  kept = await current();
  linked = true;
}

/** For a model that has just opened. Only the page's first takes the viewpoint in its address. */
export async function linkTo(source: Source, scene?: number): Promise<void> {
  linked = false;
  const address = new URL(location.href);
  if (opened || typeof source !== 'string') address.hash = '';
  if (typeof source !== 'string') address.search = '';
  opened = true;
  history.replaceState(null, '', address);
  if (typeof source === 'string') setParameter('scene', String(scene ?? ''));
  if (typeof source === 'string') await follow();
}

export function setUpLink(): void {
  const keepSoon = (): void => {
    if (!linked || timer) return;
    timer = window.setTimeout(() => {
      timer = 0;
      void keep();
    }, PAUSE);
  };
  onChange(keepSoon);
  viewer.addEventListener('draw', keepSoon);
  addEventListener('hashchange', () => linked && void follow());
  onClick('#copy-link', async () => {
    if (!viewer.model) return;
    if (!linked) return notify('A file from your disk has no link. Save its viewpoint under View.');
    await keep();
    try {
      await navigator.clipboard.writeText(location.href);
      mention('The link to this view is copied.');
    } catch {
      notify('The address bar holds the link to this view.');
    }
  });
  onClick('#save-viewpoint', async () =>
    download(new Blob([JSON.stringify(await viewer.saveViewpoint(), null, 2)]), '.viewpoint.json'),
  );
}
