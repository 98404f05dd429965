// Turns the C API into a TypeScript module: its types, and the code that marshals them.
import { emitRoutine } from './routines.js';
import { ADDRESSES, INPUTS, LEFT_OUT, OPEN, OPTIONAL, SINGULARS } from './rules.js';
import { arrayOf, BASICS, camel, listOf, map, pointee, typeName } from './types.js';

/**
 * @import {Api, Declaration, Enumeration, Field, Struct} from './headers.js'
 * @import {Mapping} from './types.js'
 */

const INTERNAL = '/** @internal */\nexport';

/** @type {(comment: string, indent?: string) => string} */
const doc = (comment, indent = '') =>
  comment &&
  `${indent}/** ${comment.replace(/GP_NONE|NULL/g, 'null').replace(/\b(?!gp_)[a-z]+(_[a-z]+)+\b/g, camel)} */\n`;

/** @type {(struct: Struct, field: Field) => Field | undefined} */
function countOf(struct, field) {
  if (!/[*\]]$/.test(field.type) || ADDRESSES.test(`${struct.name}.${field.name}`))
    return undefined;
  const singular = SINGULARS[field.name] ?? field.name.replace(/s$/, '');
  const name = field.name === 'items' ? 'count' : `${singular}_count`;
  return struct.fields.find((other) => other.name === name);
}

/** @type {(struct: Struct, field: Field) => Field | undefined} */
const flagOf = (struct, field) => struct.fields.find(({ name }) => name === `has_${field.name}`);

/** @type {(api: Api, struct: Struct, field: Field) => Mapping} */
function mapField(api, struct, field) {
  const place = `${struct.name}.${field.name}`;
  if (field.name === 'filter' && field.type.startsWith('gp_verdict'))
    return {
      type: '(part: Part) => Verdict',
      size: 4,
      read: () => 'undefined',
      write: (at, value) => `k.putFilter(i, ${at}, ${value}, readPart, gp_verdict)`,
    };
  if (place === 'gp_face.outline')
    return { ...listOf(arrayOf(BASICS.gp_vec3, 2)), type: 'readonly [Vec3, Vec3][]' };
  if (countOf(struct, field) && field.type.endsWith('*'))
    return listOf(map(api, pointee(field.type), place));
  const mapping = map(api, field.type, place);
  if (INPUTS.test(struct.name))
    return mapping.type.startsWith('Mat4') ? { ...mapping, type: mapping.input ?? '' } : mapping;
  return flagOf(struct, field) ? { ...mapping, type: `${mapping.type} | null` } : mapping;
}

/** @type {(field: Field) => string} */
const addressOf = ({ offset }) => (offset ? `at + ${offset}` : 'at');

/** @type {(api: Api, struct: Struct, field: Field) => Record<'key' | 'member' | 'read' | 'write', string>} */
function emitField(api, struct, field) {
  const mapping = mapField(api, struct, field);
  const [key, count, flag] = [camel(field.name), countOf(struct, field), flagOf(struct, field)];
  let read = mapping.read(addressOf(field), count && `k.getU32(i, ${addressOf(count)})`);
  let write = mapping.write(addressOf(field), `v.${key}`, `'${key}'`);
  if (count) write = `k.putU32(i, ${addressOf(count)}, ${write}, '')`;
  if (flag) {
    read = `k.getBool(i, ${addressOf(flag)}) ? ${read} : null`;
    write += `, k.putFlag(i, ${addressOf(flag)}, v.${key})`;
  }
  const optional = INPUTS.test(struct.name) || OPTIONAL.test(`${struct.name}.${field.name}`);
  const comment = doc(mapping.type === 'Address' ? '@internal' : field.comment, '  ');
  return {
    key: `'${key}', `,
    member: `${comment}  ${key}${optional ? '?' : ''}: ${mapping.type};\n`,
    read: `    ${key}: ${read},\n`,
    write: write && `  ${write};\n`,
  };
}

/** @type {(api: Api, struct: Struct) => string} */
function emitStruct(api, struct) {
  const companions = struct.fields.flatMap((field) => [
    countOf(struct, field),
    flagOf(struct, field),
  ]);
  const fields = struct.fields
    .filter((field) => !companions.includes(field))
    .filter((field) => !LEFT_OUT.test(`${struct.name}.${field.name}`))
    .map((field) => emitField(api, struct, field));
  /** @type {(part: keyof typeof fields[0]) => string} */
  const all = (part) => fields.map((field) => field[part]).join('');
  const name = typeName(struct.name);
  const offsets = struct.fields.map((field) => `${camel(field.name)} = ${field.offset}`);
  const literal = `{\n${all('read')}  }`;
  const [model, value] =
    struct.name === 'gp_hit'
      ? [
          '  /** Not enumerable. */\n  readonly model: Model;\n',
          `k.withModel(i, ${literal} as Hit)`,
        ]
      : ['', `${literal} as unknown as ${name}`];
  return `${doc(struct.comment)}export interface ${name} {\n${all('member')}${model}}
${INTERNAL} const enum ${name}At { ${offsets.join(', ')}, sizeOf = ${struct.size} }
${INTERNAL} function read${name}(i: Instance, at: Address): ${name} {
  return ${value};
}
const keysOf${name}: string[] = [${all('key')}];
${INTERNAL} function write${name}(i: Instance, at: Address, v: unknown, name: string): void {
  if (!q.given(v, name${OPEN.test(struct.name) ? '' : `, keysOf${name}`})) return;
${all('write')}}
${INTERNAL} const ${struct.name} = { size: ${struct.size}, read: read${name} };
`;
}

/** @type {(enumeration: Enumeration) => string} */
function emitEnum({ name, comment, values: all }) {
  // These size arrays in C, and are nothing to choose.
  const values = all.filter(([constant]) => !/_(COUNT|CAPACITY)$/.test(constant));
  const words = values.map(([constant]) => constant.toLowerCase().replace('error_', '').split('_'));
  const shared = words[0].findIndex((word, index) => words.some((other) => other[index] !== word));
  const keys = words.map((parts) => camel(parts.slice(shared).join('_')));
  const table = keys.map((key, index) => `'${key}': ${values[index][1]}`);
  const type = typeName(name);
  return `${doc(comment)}export type ${type} = ${keys.map((key) => `'${key}'`).join(' | ')};
${INTERNAL} const enum ${type}Value { ${table.join(', ').replaceAll(':', ' =')} }
${INTERNAL} const ${name} = /* @__PURE__ */ k.enumeration<${type}>({ ${table.join(', ')} });
`;
}

/**
 * @param {Api} api
 * @param {(declaration: Declaration) => string} moduleOf The module that each goes into.
 * @param {string} module The one to emit. All but `api` may use what `api` has.
 * @returns {string}
 */
export function emitBindings(api, moduleOf, module) {
  const structs = [...api.structs.values()].filter(({ name }) => !(name in BASICS));
  const enums = [...api.enums.values()];
  /** @type {<T extends Declaration>(declarations: T[], wanted?: string) => T[]} */
  const within = (declarations, wanted = module) =>
    declarations.filter((declaration) => moduleOf(declaration) === wanted);
  const imports = [
    ...within(enums, 'api').map(({ name }) => `${name}, type ${typeName(name)}`),
    ...within(structs, 'api').map(({ name }) =>
      'type *, read*, write*'.replaceAll('*', typeName(name)),
    ),
  ];
  const head =
    module === 'api'
      ? api.constants.map(([name, value]) => `${INTERNAL} const ${name} = ${value};`)
      : [`import { ${imports.join(', ')} } from './api.js';`];
  return [
    '// Generated from the C headers by tools/bindings.',
    "import * as q from '../core/checks.js';",
    "import * as k from '../core/codec.js';",
    "import type { Instance } from '../core/instance.js';",
    "import type { Address, Like, Mat4, Mat4Like, Numbers, Vec2, Vec2Like, Vec3, Vec3Like, Vec4 } from '../core/values.js';",
    "import type { Model } from '../model.js';",
    ...head,
    ...within(enums).map(emitEnum),
    ...within(structs).map((struct) => emitStruct(api, struct)),
    ...within(api.routines).map((routine) => emitRoutine(api, routine)),
  ].join('\n');
}
