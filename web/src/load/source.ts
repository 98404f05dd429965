// Where a model's bytes come from, and the files that it names.
import { GlpickError, messageOf, refuse } from '../core/error.js';
import type { Chunks } from './host.js';
import type { Job } from './job.js';

/** An address (in Node also a path), one file, bytes, or a model among the files that it names:
 * those of a file input, or a map from paths. */
export type Source =
  string | URL | Blob | BufferSource | Iterable<File> | ReadonlyMap<string, Blob>;

export interface Opened {
  chunks: Chunks;
  sibling(uri: string): Promise<Chunks>;
}

function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

async function readData(job: Job, data: Blob | BufferSource): Promise<Chunks> {
  const whole = data instanceof Blob ? await data.arrayBuffer() : data;
  const bytes = ArrayBuffer.isView(whole)
    ? new Uint8Array(whole.buffer, whole.byteOffset, whole.byteLength)
    : new Uint8Array(whole);
  job.report(bytes.length, bytes.length);
  return [bytes];
}

/** The URI as the web reads it, and failing that as a file name that nobody escaped. */
async function readBeside(
  job: Job,
  base: URL | undefined,
  root: URL | undefined,
  uri: string,
): Promise<Chunks> {
  if (!base || !root)
    throw new Error('a model that is given alone needs the `root` or `resolve` option');
  const read = (reference: string): Promise<Chunks> => {
    const url = new URL(reference, base);
    if (!url.href.startsWith(root.href))
      throw new Error("it lies outside the model's folder; the `root` option widens that");
    return job.host.read(url, { ...job, root });
  };
  const literal = uri.replace(/[%#?]/g, encodeURIComponent);
  try {
    return await read(unescaped(uri) === uri ? uri.replaceAll('%', '%25') : uri);
  } catch (error) {
    if (literal === uri) throw error;
    return read(literal).catch(() => Promise.reject(error as Error));
  }
}

async function openFiles(job: Job, files: [path: string, file: Blob][]): Promise<Opened> {
  const depth = (path: string): number => path.split('/').length;
  const models = files.filter(([path]) => files.length === 1 || /\.(gltf|glb|vrm)$/i.test(path));
  const [path, file] =
    models.sort(([a], [b]) => depth(a) - depth(b))[0] ??
    refuse('none of the files is a .gltf or .glb');
  const folder = path.replace(/[^/]*$/, '');
  // From the exact path down to the bare name, which counts only when it is all that files have.
  const areLoose = files.every(([name]) => name.lastIndexOf('/') < 1);
  const claims = new Map<Blob, string>();
  const keys = [
    (name: string) =>
      name
        .replace(/\\/g, '/')
        .replace(/(^|\/)\.\/|[^/]+\/\.\.\//g, '$1')
        .normalize(),
    (name: string): string => keys[0](name).toLowerCase(),
    (name: string): string => keys[1](name).replace(/.*\//, ''),
  ];
  return {
    chunks: await readData(job, file),
    sibling(uri) {
      for (const key of keys.slice(0, areLoose ? 3 : 2)) {
        const wanted = [unescaped(uri), uri].map((name) => key(folder + name));
        const match = files.find(([name]) => wanted.includes(key(name)));
        if (!match) continue;
        const claim = keys[1](unescaped(folder + uri));
        if ((claims.get(match[1]) ?? claim) !== claim)
          throw new Error('the model names two files of that name: give their whole folder');
        claims.set(match[1], claim);
        return readData(job, match[1]);
      }
      throw new Error('it is not among the files');
    },
  };
}

async function openAlone(job: Job, source: string | URL | Blob | BufferSource): Promise<Opened> {
  const { host, options } = job;
  const given =
    options.root === undefined ? undefined : host.locate(String(options.root).replace(/\/?$/, '/'));
  if (typeof source !== 'string' && !(source instanceof URL))
    return {
      chunks: await readData(job, source),
      sibling: (uri) => readBeside(job, given, given, uri),
    };
  try {
    const url = host.locate(String(source));
    const base = url.pathname.startsWith('/') ? url : given;
    const root = given ?? (base && new URL('.', base));
    return {
      chunks: await host.read(url, job),
      sibling: (uri) => readBeside(job, base, root, uri),
    };
  } catch (error) {
    job.signal.throwIfAborted();
    throw new GlpickError(
      'file',
      `cannot read ${String(source).slice(0, 200)}: ${messageOf(error)}`,
    );
  }
}

function filesOf(source: Source): [string, Blob][] | undefined {
  if (source instanceof Map) return [...(source as Map<string, Blob>)];
  // These tags hold across realms, as `instanceof` does not.
  const kind = Object.prototype.toString.call(source);
  if (/(String|URL|Blob|File|Buffer)]/.test(kind) || ArrayBuffer.isView(source)) return;
  const files = Symbol.iterator in Object(source) && [...(source as Iterable<File>)];
  if (!files || !files.every((file) => file?.name))
    refuse(`a model comes from an address, a Blob, bytes or a list of Files, not from ${kind}`);
  return files.map((file) => [file.webkitRelativePath || file.name, file]);
}

export async function open(job: Job, source: Source): Promise<Opened> {
  const files = filesOf(source ?? refuse('there is no model to load'));
  const opened = await (files ? openFiles(job, files) : openAlone(job, source as Blob));
  const { resolve } = job.options;
  if (resolve) opened.sibling = async (uri) => readData(job, await resolve(uri));
  return opened;
}
