// Opening models: by the buttons, by a drop, or by `?src=`.
import type { Model, Source } from 'glpick/viewer';
import { chosen, find, notify, offer, onClick, report, viewer } from './dom.js';
import { linkTo, restore } from './link.js';
import { catalogueOf } from './properties.js';

const progress = find<HTMLProgressElement>('#progress');
const scenes = find<HTMLSelectElement>('#scene');
let latest = 0;

/** A model without its textures looks like a finished one. */
function mentionMissingImages({ warnings }: Model): void {
  const faults = warnings.filter(({ where }) => where.startsWith('/images/'));
  const missing = faults.filter(({ message }) => !message.includes('scaled down'));
  const count = missing.length > 1 ? `${missing.length} textures are` : 'A texture is';
  notify(missing.length ? `${count} missing: ${missing[0].message}` : null);
}

function offerScenes(model: Model, reopen: (scene?: number) => void, scene?: number): void {
  const names = model.names('scene');
  find('#scene-row').hidden = names.length < 2;
  offer(scenes, 'Default', names, 'Scene');
  scenes.value = String(scene ?? '');
  scenes.onchange = () => reopen(chosen(scenes) ?? undefined);
}

/** A file that fails leaves the open model in place. */
export async function open(source: Source, name: string, scene?: number): Promise<void> {
  const attempt = ++latest;
  report(null);
  progress.hidden = false;
  progress.removeAttribute('value');
  try {
    // This page is all tools, so they come along with the model.
    void viewer.ready.then(() => viewer.renderer.loadTools()).catch(() => 0);
    const model = await viewer.load(source, { scene });
    offerScenes(model, (other) => void open(source, name, other), scene);
    find('#file-name').textContent = name;
    document.title = `${name} - glpick`;
    mentionMissingImages(model);
    await linkTo(source, scene);
  } catch (error) {
    if (attempt === latest) report(`Cannot open ${name}: ${(error as Error).message}`);
  }
  if (attempt === latest) progress.hidden = true;
}

/** A viewpoint, or properties by the names of nodes. */
async function openJson(file: File): Promise<void> {
  const text = await file.text();
  try {
    const value = JSON.parse(text) as { format?: unknown } | null;
    if (value?.format === 'glpick-viewpoint') return await restore(Promise.resolve(text));
    if (viewer.model) catalogueOf(viewer.model).attach(text);
    report(null);
    document.dispatchEvent(new Event('propertieschange'));
  } catch (error) {
    report(`Cannot use ${file.name}: ${(error as Error).message}`);
  }
}

function openFiles(files: Map<string, File>): void {
  const all = [...files.values()];
  if (all.length === 1 && /\.hdr$/i.test(all[0].name)) {
    URL.revokeObjectURL(viewer.environment ?? '');
    viewer.environment = URL.createObjectURL(all[0]);
  } else if (all.length === 1 && /\.json$/i.test(all[0].name)) {
    void openJson(all[0]);
  } else if (all.length) {
    void open(files, (all.find(({ name }) => /\.(gltf|glb)$/i.test(name)) ?? all[0]).name);
  }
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
  openFiles(files);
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
      openFiles(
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
  viewer.addEventListener('error', (event) => {
    event.preventDefault();
    report(event.detail.error.message);
  });
}
