import type { Kinds } from '../core/checks.js';
import { GlpickError } from '../core/error.js';
import type { Instance } from '../core/instance.js';
import type { Limits } from '../generated/api.js';
import type { Host, Transfer } from './host.js';

export interface Progress {
  /** Bytes so far, of the model and the files that it names. */
  loaded: number;
  /** Bytes known of so far. It grows as more files are found. */
  total: number;
}

export interface LoadOptions {
  /** Cancels the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** If it throws, the load stops and rejects with that. */
  onProgress?: (progress: Progress) => void;
  /** The folder that a model's other files must lie in or below: by default its own. A model
   * given as bytes finds them there, and has none without it. */
  root?: string | URL;
  /** Supplies a model's other files by their URIs, in place of `root`. */
  resolve?: (uri: string) => Promise<Blob | BufferSource> | Blob | BufferSource;
  /** For `fetch`: headers, credentials and so on. */
  request?: RequestInit;
  limits?: Limits;
}

/** @internal */
export const LOAD_OPTIONS: Kinds<LoadOptions> = {
  signal: 'object',
  onProgress: 'function',
  root: 'string or object',
  resolve: 'function',
  request: 'object',
  limits: 'object',
};

export interface Warning {
  /** A JSON pointer, or empty. */
  where: string;
  message: string;
}

/** One load in progress. */
export interface Job extends Transfer {
  instance: Instance;
  host: Host;
  options: LoadOptions;
  warnings: Warning[];
}

/** @internal `controller` stops the load, as the caller's own signal does. */
export function startJob(
  instance: Instance,
  host: Host,
  options: LoadOptions,
  controller: AbortController,
): Job {
  const signal = AbortSignal.any([controller.signal, options.signal ?? controller.signal]);
  let loaded = 0;
  let total = 0;
  const report = (more: number, expected: number): void => {
    loaded += more;
    total += expected;
    try {
      if (total > instance.limit)
        throw new GlpickError(
          'memory',
          `the files have ${total} bytes or more, and the memory ends at ${instance.limit}`,
        );
      if (!signal.aborted) options.onProgress?.({ loaded, total });
    } catch (error) {
      // Thrown from here, it would pass for a fault of the file that is being read.
      controller.abort(error);
    }
  };
  return { instance, host, options, signal, report, request: options.request, warnings: [] };
}
