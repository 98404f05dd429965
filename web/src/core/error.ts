import type { Status } from '../generated/api.js';

/** What every failing call throws. */
export class GlpickError extends Error {
  override name = 'GlpickError';
  /** For programs to branch on. */
  readonly status: Exclude<Status, 'ok'>;
  /** A JSON pointer such as `/accessors/3/count`, or empty. */
  readonly where: string;

  constructor(status: Exclude<Status, 'ok'>, message: string, where = '') {
    super(where ? `${where}: ${message}` : message);
    this.status = status;
    this.where = where;
  }
}

export function refuse(message: string): never {
  throw new GlpickError('argument', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
