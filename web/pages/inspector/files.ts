// Opening models and what goes with them: by the buttons, by a drop, or by the page's address.
import type { Model, Source } from 'glpick/viewer';
import { chosen, find, mention, notify, offer, onClick, report, viewer } from './dom.js';
import { linkTo, restore, setParameter } from './link.js';
import { counted } from './text.js';

const progress = find<HTMLProgressElement>('#progress');
const scenes = find<HTMLSelectElement>('#scene');
let latest = 0;
/** The JSON of the open model's properties. */
let properties: string | null = null;

/** A model without its textures or its schema looks like a finished one. */
function mentionMissingFiles({ warnings }: Model): void {
  const faults = warnings.filter(({ where }) => where.startsWith('/images/'));
  const images = faults.filter(({ message }) => !message.includes('scaled down'));
  const count = images.length > 1 ? `${images.length} textures are` : 'A texture is';
  const schema = warnings.find(({ where }) => where.endsWith('/schemaUri'));
  const notes = [
    images.length && `${count} missing: ${images[0].message}`,
    schema && `The schema is missing: ${schema.message}`,
  ];
  notify(notes.filter(Boolean).join('. '));
}

function offerScenes(model: Model, reopen: (scene?: number) => void, scene?: number): void {
  const names = model.names('scene');
  find('#scene-row').hidden = names.length < 2;
  offer(scenes, 'Default', names, 'Scene');
  scenes.value = String(scene ?? '');
  scenes.onchange = () => reopen(chosen(scenes) ?? undefined);
}

/** Properties that name none of the nodes are refused, and the last ones stay. */
function attach(model: Model, json: string): number {
  const count = model.setProperties(json);
  if (!count) {
    model.setProperties(properties);
    throw new Error('it is no viewpoint, and none of its keys is the name of a node');
  }
  properties = json;
  document.dispatchEvent(new Event('propertieschange'));
  return count;
}

/** Reports a failure under the file's name. */
async function use(name: string, work: () => Promise<void>): Promise<void> {
  await work().catch((error: Error) => report(`Cannot use ${name}: ${error.message}`));
}

/** Returns whether it opened. A file that fails leaves the open model in place. */
export async function open(source: Source, name: string, scene?: number): Promise<boolean> {
  const attempt = ++latest;
  report(null);
  progress.hidden = false;
  progress.removeAttribute('value');
  try {
    // This page is all tools, so they come along with the model.
    void viewer.ready.then(() => viewer.renderer.loadTools()).catch(() => 0);
    const model = await viewer.load(source, { scene });
    properties = null;
    offerScenes(model, (other) => void reopen(source, name, other), scene);
    find('#file-name').textContent = name;
    document.title = `${name} - glpick`;
    mentionMissingFiles(model);
    await linkTo(source, scene);
    return attempt === latest;
  } catch (error) {
    if (attempt === latest) report(`Cannot open ${name}: ${(error as Error).message}`);
    return false;
  } finally {
    if (attempt === latest) progress.hidden = true;
  }
}

/** Another scene of the same file keeps its properties. */
async function reopen(source: Source, name: string, scene?: number): Promise<void> {
  const json = properties;
  if ((await open(source, name, scene)) && json && viewer.model) attach(viewer.model, json);
}

/** The page's `?src=`, with its `scene` and `properties`. */
export async function openAddress(query: URLSearchParams, fallback: string): Promise<void> {
  // A file that was chosen while the page started comes first.
  if (latest) return;
  const nameOf = (address: string): string => address.replace(/[?#].*/, '').replace(/.*\//, '');
  const [src, scene, address] = ['src', 'scene', 'properties'].map((key) => query.get(key));
  const opened = await open(
    src ?? fallback,
    nameOf(src ?? fallback),
    scene ? Number(scene) : undefined,
  );
  const { model } = viewer;
  if (opened && model && address)
    await use(nameOf(address), async () => {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const json = await response.text();
      if (model === viewer.model) attach(model, json);
    });
}

/** An environment, a viewpoint, or properties by the names of nodes. */
async function openExtra(file: File): Promise<void> {
  if (/\.hdr$/i.test(file.name)) {
    URL.revokeObjectURL(viewer.environment ?? '');
    viewer.environment = URL.createObjectURL(file);
    return;
  }
  const text = await file.text();
  if (/"format"\s*:\s*"glpick-viewpoint"/.test(text)) return restore(Promise.resolve(text));
  if (!viewer.model) throw new Error('open its model first');
  const count = attach(viewer.model, text);
  setParameter('properties', '');
  if (find('#notice').hidden) mention(`${file.name} has properties for ${counted(count, 'node')}.`);
}

async function openFiles(files: Map<string, File>): Promise<void> {
  const depth = (path: string): number => path.split('/').length;
  const all = [...files].sort(([a], [b]) => depth(a) - depth(b));
  let extras = all.filter(([path]) => /\.(json|hdr)$/i.test(path));
  if (!all.length) return;
  report(null);
  if (extras.length < all.length) {
    // Of several models, the viewer loads the one nearest the top.
    const [path, { name }] = all.find(([path]) => /\.(gltf|glb|vrm)$/i.test(path)) ?? all[0];
    if (!(await open(files, name))) return;
    const schema = viewer.model?.json('/extensions/EXT_structural_metadata/schemaUri');
    if (typeof schema === 'string')
      extras = extras.filter(
        ([, { name }]) => ![name, encodeURI(name)].includes(schema.replace(/.*\//, '')),
      );
    // A folder may hold anything, so there only what is beside the model and named after it counts.
    if (all.some(([path]) => path.lastIndexOf('/') > 0))
      extras = extras.filter(([extra]) => extra.startsWith(path.replace(/\w+$/, '')));
  }
  for (const [, extra] of extras) await use(extra.name, () => openExtra(extra));
}

async function gather(entry: FileSystemEntry, files: Map<string, File>): Promise<void> {
  if (entry.isFile) {
    files.set(
      entry.fullPath,
      await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!batch.length) return;
    for (const child of batch) await gather(child, files);
  }
}

async function openDropped({ items }: DataTransfer): Promise<void> {
  // The items are only there until this first waits.
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const files = new Map<string, File>();
  for (const [entry, file] of dropped) {
    if (entry) await gather(entry, files);
    else if (file) files.set(file.name, file);
  }
  await openFiles(files);
}

export function setUpFiles(): void {
  for (const [button, selector] of [
    ['#open-file', '#files'],
    ['#open-folder', '#folder'],
    ['#open-properties', '#json'],
  ]) {
    const input = find<HTMLInputElement>(selector);
    onClick(button, () => input.click());
    input.addEventListener('change', () => {
      void openFiles(
        new Map(
          [...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]),
        ),
      );
      input.value = '';
    });
  }
  const veil = find('#drop');
  addEventListener('dragover', (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer?.types.includes('Files');
  });
  addEventListener('dragleave', (event) => (veil.hidden ||= !event.relatedTarget));
  addEventListener('drop', (event) => {
    event.preventDefault();
    veil.hidden = true;
    if (event.dataTransfer)
      openDropped(event.dataTransfer).catch((error: Error) => report(error.message));
  });
  onClick('#problem button', () => report(null));
  onClick('#notice button', () => notify(null));
  viewer.addEventListener(
    'progress',
    ({ detail: { loaded, total } }) => (progress.value = total && loaded / total),
  );
}
