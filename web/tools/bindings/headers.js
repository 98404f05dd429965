// Asks the compiler what the C headers declare, and how it lays their structs out for wasm.
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';

/**
 * @typedef {{name: string, type: string}} Parameter
 * @typedef {Parameter & {offset: number, comment: string}} Field
 * @typedef {{name: string, header: string, comment: string}} Declaration
 * @typedef {Declaration & {size: number, fields: Field[]}} Struct
 * @typedef {Declaration & {values: [string, number][]}} Enumeration
 * @typedef {Declaration & {result: string, parameters: Parameter[]}} Routine
 * @typedef {{structs: Map<string, Struct>, enums: Map<string, Enumeration>, routines: Routine[], constants: string[][]}} Api
 *
 * @typedef {object} AstNode
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [text]
 * @property {string} [value]
 * @property {boolean} [completeDefinition]
 * @property {{qualType: string}} [type]
 * @property {AstNode[]} [inner]
 * @property {{file?: string}} [loc]
 */

/** @type {(node: AstNode, kind: string) => AstNode[]} */
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/** @type {(node: AstNode) => string} */
const textOf = (node) => node.text ?? (node.inner ?? []).map(textOf).join(' ');

/** @type {(node: AstNode) => string} */
const commentOf = (node) =>
  children(node, 'FullComment').map(textOf).join(' ').replace(/\s+/g, ' ').trim();

/** @type {(node: AstNode) => Parameter} */
const typed = (node) => ({ name: node.name ?? '', type: node.type?.qualType ?? '' });

/** @type {(node: AstNode) => string | undefined} */
const valueOf = (node) => node.value ?? node.inner?.map(valueOf).find((value) => value);

/** @type {(node: AstNode) => [string, number][]} */
function enumValues(node) {
  let next = 0;
  return children(node, 'EnumConstantDecl').map((constant) => {
    next = Number(valueOf(constant) ?? next) + 1;
    return [constant.name ?? '', next - 1];
  });
}

/** @type {(dump: string) => Map<string, {size: number, offsets: number[]}>} */
function parseLayouts(dump) {
  const layouts = dump.matchAll(/Type: struct (gp_\w+)\n.*?Size:(\d+).*?FieldOffsets: \[(.*?)\]/gs);
  return new Map(
    [...layouts].map(([, name, bits, offsets]) => [
      name,
      { size: Number(bits) / 8, offsets: offsets.split(',').map((offset) => Number(offset) / 8) },
    ]),
  );
}

/**
 * @param {string} header One that includes all the others.
 * @param {string} includeFolder
 * @returns {Api}
 */
export function readHeaders(header, includeFolder) {
  /** @type {(...flags: string[]) => string} */
  const compile = (...flags) =>
    execFileSync('emcc', ['-xc', `-I${includeFolder}`, ...flags, header], {
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
  const layouts = parseLayouts(
    compile(
      '-fsyntax-only',
      '-Xclang',
      '-fdump-record-layouts-complete',
      '-Xclang',
      '-fdump-record-layouts-simple',
    ),
  );
  /** @type {AstNode} */
  const tree = JSON.parse(
    compile('-fsyntax-only', '-fparse-all-comments', '-Xclang', '-ast-dump=json'),
  );
  const macros = compile('-E', '-dM').matchAll(/^#define GP_(\w+) (\d+)$/gm);
  const constants = [...macros].map((match) => match.slice(1));
  /** @type {Api} */
  const api = { structs: new Map(), enums: new Map(), routines: [], constants };
  let file = '';
  for (const node of tree.inner ?? []) {
    // The dump names a file only where it changes, and an export macro changes it for a moment.
    file = node.loc?.file ?? file;
    const name = node.name ?? '';
    if (!name.startsWith('gp_')) continue;
    const declaration = { name, header: basename(file), comment: commentOf(node) };
    const layout = layouts.get(name);
    if (node.kind === 'RecordDecl' && node.completeDefinition && layout) {
      const fields = children(node, 'FieldDecl').map((field, index) => ({
        ...typed(field),
        offset: layout.offsets[index],
        comment: commentOf(field),
      }));
      api.structs.set(name, { ...declaration, size: layout.size, fields });
    } else if (node.kind === 'EnumDecl') {
      api.enums.set(name, { ...declaration, values: enumValues(node) });
    } else if (node.kind === 'FunctionDecl') {
      const result = typed(node).type.replace(/ ?\(.*/, '');
      api.routines.push({
        ...declaration,
        result,
        parameters: children(node, 'ParmVarDecl').map(typed),
      });
    }
  }
  return api;
}
