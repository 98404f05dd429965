// Turns the C API into TypeScript types and the tables that src/core marshals by. It relies on the
// conventions atop base.h; the few declarations that go beyond them are listed first.

/** @import {Api, Declaration, Enumeration, Field, Parameter, Routine, Struct} from './headers.js' */
/** @typedef {{codec: string, type: string}} Mapping */

/** Structs that the caller fills, so that every field may be left out. */
const INPUTS =
  /_options$|_arrays$|_style$|_settings$|^gp_(target|override|section|limits|device_limits|bytes|pixels|image_decoder|threads|map_layers|highlight|overlay|input)$/;
/** Indices that a result always has. */
const NEVER_NONE =
  /^gp_(hit|part)\.(node|mesh|primitive)$|^gp_(selected|object|anchor)\.node$|^gp_(need|attribute)\.|\.(children|nodes|joints)$/;
/** Parameters and fields that stay addresses. */
const ADDRESSES =
  /^gp_loader_\w+\.needs?$|^gp_accessor_read_\w+\.(accessor|values)$|^gp_scene_get_weights\.weights$|^gp_model_element_vertices\.vertices$|^gp_anchor_to_text\.text$|^gp_model_accessor\.$|\.rgba$|^gp_renderer_read_ids\.ids$|^gp_map_layers\.|^gp_node\.weights$|^gp_primitive\.variant_materials$|^gp_primitive_arrays\.|^gp_view_get_state\.$|^gp_view_set_settings\.settings$/;
const IN_AND_OUT = /^gp_camera_(set_pose|resize)\.camera$/;
const LEFT_OUT = /\.(reserved|allocator|threads|filter_user|get_proc_address)$/;
/** @type {Record<string, string>} */
const SINGULARS = { children: 'child', indices: 'index', meshes: 'mesh' };

/** @type {Record<string, Mapping>} */
const BASICS = {
  bool: { codec: 'bool', type: 'boolean' },
  _Bool: { codec: 'bool', type: 'boolean' },
  int32_t: { codec: 'index', type: 'number | null' },
  gp_placement: { codec: 'index', type: 'number' },
  uint32_t: { codec: 'u32', type: 'number' },
  size_t: { codec: 'u32', type: 'number' },
  uint64_t: { codec: 'u64', type: 'number' },
  float: { codec: 'f32', type: 'number' },
  double: { codec: 'f64', type: 'number' },
  gp_vec2: { codec: 'vec2', type: 'Vec2' },
  gp_vec3: { codec: 'vec3', type: 'Vec3' },
  gp_quat: { codec: 'vec4', type: 'Vec4' },
  gp_mat4: { codec: 'mat4', type: 'Mat4' },
};
/** @type {Mapping} */
const ADDRESS = { codec: 'k.u32', type: 'Address' };
const PURE = '/* @__PURE__ */ ';

/** @type {(name: string) => string} */
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @type {(name: string) => string} */
const typeName = (name) => camel(name.slice(2));
/** @type {(type: string) => string} */
const pointee = (type) => type.replace(/^const | \*$/g, '');
/** @type {(comment: string, indent?: string) => string} */
const doc = (comment, indent = '') =>
  comment &&
  `${indent}/** ${comment.replace(/GP_NONE|NULL/g, 'null').replace(/\b(?!gp_)[a-z]+(_[a-z]+)+\b/g, camel)} */\n`;

/**
 * @param {Api} api
 * @param {string} type
 * @param {string} place As `gp_owner.member`.
 * @returns {Mapping}
 */
function map(api, type, place) {
  if (type.endsWith('*') && ADDRESSES.test(place)) return ADDRESS;
  if (type === 'int32_t' && (NEVER_NONE.test(place) || INPUTS.test(place.split('.')[0])))
    return { codec: 'k.index', type: 'number' };
  if (type in BASICS) return { ...BASICS[type], codec: `k.${BASICS[type].codec}` };
  if (api.enums.has(type) || api.structs.has(type)) return { codec: type, type: typeName(type) };
  if (type === 'const char *') return { codec: 'k.text', type: 'string | null' };
  if (/^char ?\[/.test(type)) return { codec: 'k.inlineText', type: 'string' };
  const [, element, length] = /^(\w+) ?\[(\d+)\]$/.exec(type) ?? [];
  if (element) {
    const item = map(api, element, place);
    const tuple = element === 'double' && Number(length) <= 4;
    return {
      codec: `${PURE}k.array(${item.codec}, ${length})`,
      type: tuple ? `Vec${length}` : `readonly (${item.type})[]`,
    };
  }
  if (!isData(api, type)) return ADDRESS;
  const item = map(api, pointee(type), place);
  if (/^(u?int|float|double)/.test(pointee(type))) return listOf(item);
  return { codec: `${PURE}k.pointer(${item.codec})`, type: `${item.type} | null` };
}

/** @type {(api: Api, type: string) => boolean} Whether it points at something that can be read. */
function isData(api, type) {
  const target = pointee(type);
  return (
    type.endsWith(' *') && (target in BASICS || api.structs.has(target) || api.enums.has(target))
  );
}

/** @type {(item: Mapping) => Mapping} */
const listOf = (item) => ({
  codec: `${PURE}k.list(${item.codec})`,
  type: item.type === 'number' ? 'Numbers' : `readonly (${item.type})[]`,
});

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
  if (place === 'gp_pick_options.filter')
    return { codec: `${PURE}k.filter(gp_part, gp_verdict)`, type: '(part: Part) => Verdict' };
  if (place === 'gp_face.outline')
    return { codec: `${PURE}k.list(${PURE}k.array(k.vec3, 2))`, type: 'readonly [Vec3, Vec3][]' };
  if (countOf(struct, field) && field.type.endsWith('*'))
    return listOf(map(api, pointee(field.type), place));
  const mapping = map(api, field.type, place);
  const nullable = flagOf(struct, field) && !INPUTS.test(struct.name);
  return nullable ? { ...mapping, type: `${mapping.type} | null` } : mapping;
}

/** @type {(api: Api, struct: Struct) => string} */
function emitStruct(api, struct) {
  const companions = struct.fields.flatMap((field) => [
    countOf(struct, field),
    flagOf(struct, field),
  ]);
  const name = typeName(struct.name);
  let members = '';
  let table = '';
  for (const field of struct.fields) {
    if (companions.includes(field) || LEFT_OUT.test(`${struct.name}.${field.name}`)) continue;
    const { codec, type } = mapField(api, struct, field);
    const key = camel(field.name);
    members += doc(type === 'Address' ? '@internal' : field.comment, '  ');
    members += `  ${key}${INPUTS.test(struct.name) ? '?' : ''}: ${type};\n`;
    const places = [field.offset, countOf(struct, field)?.offset, flagOf(struct, field)?.offset];
    table += `  ${key}: [${codec}, ${places.join().replace(/,+$/, '')}],\n`;
  }
  const offsets = struct.fields.map((field) => `${camel(field.name)} = ${field.offset}`);
  return (
    `${doc(struct.comment)}export interface ${name} {\n${members}}\n` +
    `/** @internal */\nexport const enum ${name}At { ${offsets.join(', ')}, sizeOf = ${struct.size} }\n` +
    `/** @internal */\nexport const ${struct.name} = ${PURE}k.struct<${name}>(${struct.size}, {\n${table}});\n`
  );
}

/** @type {(enumeration: Enumeration) => string} */
function emitEnum({ name, comment, values }) {
  const words = values.map(([constant]) => constant.toLowerCase().replace('error_', '').split('_'));
  const shared = words[0].findIndex((word, index) => words.some((other) => other[index] !== word));
  const keys = words.map((parts) => camel(parts.slice(shared).join('_')));
  const table = keys.map((key, index) => `${key}: ${values[index][1]}`);
  return (
    `${doc(comment)}export type ${typeName(name)} = ${keys.map((key) => `'${key}'`).join(' | ')};\n` +
    `/** @internal */\nexport const enum ${typeName(name)}Value { ${table.join(', ').replaceAll(':', ' =')} }\n` +
    `/** @internal */\nexport const ${name} = ${PURE}k.enumeration<${typeName(name)}>({ ${table.join(', ')} });\n`
  );
}

/**
 * How one parameter travels, and whether it takes the count after it along.
 * @param {Api} api
 * @param {Routine} routine
 * @param {number} position
 * @returns {{step: string, input?: string, output?: string, paired?: boolean}}
 */
function planParameter(api, routine, position) {
  const { name, type } = routine.parameters[position];
  const place = `${routine.name}.${name}`;
  const next = routine.parameters[position + 1]?.name;
  const target = pointee(type);
  if (type === 'gp_error *') return { step: 'p.error' };
  if (next === 'capacity' && target === 'char')
    return { step: 'p.filledText', output: 'string', paired: true };
  if (!isData(api, type) || ADDRESSES.test(place)) {
    const { codec, type: input } = map(api, type, place);
    const copied = api.structs.has(type);
    return { step: copied ? `${PURE}p.copy(${codec})` : codec, input };
  }
  const item = map(api, target, place);
  if (next === 'capacity')
    return {
      step: `${PURE}p.filled(${item.codec})`,
      output: `${item.type.replace(' | null', '')}[]`,
      paired: true,
    };
  if (IN_AND_OUT.test(place))
    return { step: `${PURE}p.changed(${item.codec})`, input: item.type, output: item.type };
  if (!type.startsWith('const ')) {
    const free = api.routines.find((other) => other.name === `${target}_free`);
    return {
      step: `${PURE}p.out(${item.codec}${free ? `, '${free.name}'` : ''})`,
      output: item.type,
    };
  }
  if (next === 'count')
    return {
      step: `${PURE}p.counted(${item.codec})`,
      input: `${listOf(item).type} | Numbers | null`,
      paired: true,
    };
  const { codec, type: input } = map(api, type, place);
  return { step: codec, input: `${input} | null | undefined` };
}

/** @type {(api: Api, routine: Routine) => string} */
function emitRoutine(api, routine) {
  const steps = [];
  const inputs = [];
  const outputs = [];
  const { name, result, parameters } = routine;
  const returned = map(api, result, `${name}.`);
  if (api.structs.has(result)) {
    steps.push(`${PURE}p.out(${returned.codec})`);
    outputs.push(returned.type);
  }
  for (let position = 0; position < parameters.length; position++) {
    const { step, input, output, paired } = planParameter(api, routine, position);
    steps.push(step);
    if (input) inputs.push(`${camel(parameters[position].name)}_: ${input}`);
    if (output) outputs.push(output);
    if (paired) position++;
  }
  let type = outputs.length > 1 ? `[${outputs.join(', ')}]` : outputs[0];
  const silent = result === 'void' || result === 'gp_status';
  const answers = !silent && (!type || returned.type === 'boolean');
  if (answers) type = type ? `${type} | null` : returned.type;
  return (
    `/** @internal */\nexport const ${camel(name.slice(3))} = ` +
    `${PURE}p.bind<[${inputs.join(', ')}], ${type ?? 'void'}>` +
    `('${name}', [${steps.join(', ')}]${answers ? `, ${returned.codec}` : ''});\n`
  );
}

/**
 * @param {Api} api
 * @param {(declaration: Declaration) => boolean} wanted
 * @param {string} [base] The module that has the other headers' declarations.
 * @returns {string} A TypeScript module.
 */
export function emitBindings(api, wanted, base) {
  const structs = [...api.structs.values()].filter(({ name }) => !(name in BASICS));
  const enums = [...api.enums.values()];
  const foreign = [...enums, ...structs].filter((declaration) => !wanted(declaration));
  const imports = foreign.map(({ name }) => `${name}, type ${typeName(name)}`).join(', ');
  return [
    '// Generated from the C headers by tools/bindings.js.',
    "import * as p from '../core/call.js';",
    "import * as k from '../core/codec.js';",
    "import type { Address, Mat4, Numbers, Vec2, Vec3, Vec4 } from '../core/values.js';",
    base ? `import { ${imports} } from '${base}';` : '',
    ...(base ? [] : api.constants).map(
      ([name, value]) => `/** @internal */\nexport const ${name} = ${value};`,
    ),
    ...enums.filter(wanted).map(emitEnum),
    ...structs.filter(wanted).map((struct) => emitStruct(api, struct)),
    ...api.routines.filter(wanted).map((routine) => emitRoutine(api, routine)),
  ].join('\n');
}
