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
  onProgress?: (progress: Progress) => void;
  /** The folder that a model's other files must lie in or below: by default its own. A model
   * given as bytes finds them there, and has none without it. */
  root?: string | URL;
  /** Supplies a model's other files by their URIs, in place of `root`. */
  resolve?: (uri: string) => Promise<Blob | BufferSource> | Blob | BufferSource;
  /** For `fetch`: headers, credentials and so on. */
  request?: RequestInit;
  /** The address of `basis_transcoder.js`, with its `.wasm` beside it, for KTX2 images. */
  basisTranscoder?: string | URL;
  limits?: Limits;
}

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
