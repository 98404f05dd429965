// The GLES 3.0 functions that the renderer imports, over one WebGL2 context.
import { u32 } from '../core/codec.js';
import type { Imports, Instance } from '../core/instance.js';
import type { Address } from '../core/values.js';

/** These take numbers alone and go straight through. The build checks that every import is named
 * somewhere in this file. */
export const PLAIN = `activeTexture blendEquationSeparate blendFuncSeparate blitFramebuffer checkFramebufferStatus
  clear clearBufferfi clearColor clearDepth clearStencil colorMask cullFace depthFunc depthMask disable
  disableVertexAttribArray drawArrays drawArraysInstanced drawElements drawElementsInstanced enable
  enableVertexAttribArray flush frontFace generateMipmap getError getFramebufferAttachmentParameter pixelStorei polygonOffset
  renderbufferStorageMultisample scissor stencilFuncSeparate stencilMaskSeparate stencilOpSeparate
  texParameteri texStorage2D vertexAttribDivisor vertexAttribIPointer vertexAttribPointer viewport`;

/** Those with an object among their parameters, by its position. */
const OBJECT_AT = [
  'bindVertexArray compileShader linkProgram samplerParameteri uniform1i useProgram',
  'bindBuffer bindFramebuffer bindRenderbuffer bindSampler bindTexture',
  'bindBufferBase bindBufferRange',
  'framebufferRenderbuffer framebufferTexture2D',
];

/** genBuffers deleteBuffers genFramebuffers deleteFramebuffers genRenderbuffers deleteRenderbuffers
 * genSamplers deleteSamplers genTextures deleteTextures genVertexArrays deleteVertexArrays */
const IN_BULK = /^(gen|delete)(\w+)s$/;

/** WebGL wants the array that matches a pixel type: UNSIGNED_INT, FLOAT, HALF_FLOAT, else bytes. */
const ARRAYS: Record<number, Pixels | undefined> = {
  0x1405: Uint32Array,
  0x1406: Float32Array,
  0x140b: Uint16Array,
};
/** Of RED, RED_INTEGER, RG, RG_INTEGER and RGB; the other formats have four. */
const CHANNELS: Record<number, number | undefined> = {
  0x1903: 1,
  0x8d94: 1,
  0x8227: 2,
  0x8228: 2,
  0x1907: 3,
};
const FIRST_VERTEX_CONVENTION = 0x8e4d;

type Pixels = new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView;
type Method = (...parameters: unknown[]) => unknown;

export interface GlImports {
  imports: Imports;
  /** For a context that is back from being lost. */
  reset: () => void;
}

export function glImports(
  instance: Instance,
  gl: WebGL2RenderingContext,
  module: WebAssembly.Module,
): GlImports {
  const methods = gl as unknown as Record<string, Method>;
  const objects = new Map<number, object | null>();
  let lastName = 0;
  let strings: Address = 0;

  const get = (name: number): object => (objects.get(name) ?? null) as object;
  const keep = (object: unknown): number => (
    objects.set(++lastName, object as object | null),
    lastName
  );
  const drop = (name: number): object => {
    const object = get(name);
    objects.delete(name);
    return object;
  };
  const setInteger = (at: Address, value: unknown): void =>
    instance.data.setInt32(at, Number(value), true);
  const setIntegers = (at: Address, value: unknown): void =>
    (ArrayBuffer.isView(value) ? [...(value as Int32Array)] : [value]).forEach((item, i) =>
      setInteger(at + 4 * i, item),
    );
  const setText = (text: unknown, size: number, at: Address): Address => {
    const { written } = new TextEncoder().encodeInto(
      String(text),
      instance.bytes.subarray(at, at + size - 1),
    );
    instance.bytes[at + written] = 0;
    return at;
  };
  // A browser may write to all of a view that it is given, so each has its exact size.
  const span = (at: Address, size: number): Uint8Array => instance.bytes.subarray(at, at + size);
  /** Rows are tightly packed. */
  const texels = (count: number, format: number, type: number, at: Address): Uint8Array =>
    new (ARRAYS[type] ?? Uint8Array)(
      instance.bytes.buffer,
      at,
      count * (CHANNELS[format] ?? 4),
    ) as Uint8Array;

  const special: Imports = {
    attachShader: (program, shader) => gl.attachShader(get(program), get(shader)),
    bufferData: (target, size, at, usage) =>
      at ? gl.bufferData(target, span(at, size), usage) : gl.bufferData(target, size, usage),
    bufferSubData: (target, offset, size, at) => gl.bufferSubData(target, offset, span(at, size)),
    clearBufferfv: (buffer, index, at) =>
      gl.clearBufferfv(buffer, index, new Float32Array(instance.bytes.buffer, at, 4)),
    clearBufferuiv: (buffer, index, at) =>
      gl.clearBufferuiv(buffer, index, new Uint32Array(instance.bytes.buffer, at, 4)),
    createProgram: () => keep(gl.createProgram()),
    createShader: (type) => keep(gl.createShader(type)),
    deleteProgram: (name) => gl.deleteProgram(drop(name)),
    deleteShader: (name) => gl.deleteShader(drop(name)),
    deleteSync: (name) => gl.deleteSync(drop(name)),
    fenceSync: (condition, flags) => keep(gl.fenceSync(condition, flags)),
    getBufferSubData: (target, offset, size, at) =>
      gl.getBufferSubData(target, offset, span(at, size)),
    getFramebufferAttachmentParameteriv: (target, attachment, name, at) =>
      setInteger(at, gl.getFramebufferAttachmentParameter(target, attachment, name)),
    getIntegeri_v: (name, index, at) => setInteger(at, gl.getIndexedParameter(name, index)),
    getIntegerv: (name, at) => setIntegers(at, gl.getParameter(name)),
    getInternalformativ: (target, format, name, _room, at) =>
      setIntegers(at, gl.getInternalformatParameter(target, format, name)),
    getProgramInfoLog: (name, size, _length, at) =>
      setText(gl.getProgramInfoLog(get(name)), size, at),
    getProgramiv: (name, what, at) => setInteger(at, gl.getProgramParameter(get(name), what)),
    getShaderInfoLog: (name, size, _length, at) =>
      setText(gl.getShaderInfoLog(get(name)), size, at),
    getShaderiv: (name, what, at) => setInteger(at, gl.getShaderParameter(get(name), what)),
    // GL_VENDOR, GL_RENDERER and GL_VERSION are consecutive, and each has its own room.
    getString: (name) =>
      setText(gl.getParameter(name), 128, (strings ||= instance.allocate(512)) + 128 * (name & 3)),
    getSynciv: (sync, what, _size, _length, at) =>
      setInteger(at, gl.getSyncParameter(get(sync), what)),
    getUniformLocation: (program, name) =>
      keep(gl.getUniformLocation(get(program), instance.text(name))),
    readPixels(x, y, width, height, format, type, at) {
      if (gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING))
        gl.readPixels(x, y, width, height, format, type, at);
      else
        gl.readPixels(x, y, width, height, format, type, texels(width * height, format, type, at));
    },
    shaderSource(shader, count, chunks) {
      let source = '';
      for (let i = 0; i < count; i++) source += instance.text(u32.read(instance, chunks + 4 * i));
      gl.shaderSource(get(shader), source);
    },
    texImage2D: (target, level, storage, width, height, border, format, type, at) =>
      gl.texImage2D(
        target,
        level,
        storage,
        width,
        height,
        border,
        format,
        type,
        at ? texels(width * height, format, type, at) : null,
      ),
    texSubImage2D: (target, level, x, y, width, height, format, type, at) =>
      gl.texSubImage2D(
        target,
        level,
        x,
        y,
        width,
        height,
        format,
        type,
        texels(width * height, format, type, at),
      ),
  };

  const general = (name: string): Imports[string] => {
    const [, verb, kind] = IN_BULK.exec(name) ?? [];
    if (verb === 'gen') return (_one, at) => setInteger(at, keep(methods[`create${kind}`]()));
    if (verb) return (_one, at) => methods[verb + kind](drop(u32.read(instance, at)));
    const method = methods[name].bind(gl);
    const byPosition: Imports[string][] = [
      (a, b, c) => method(get(a), b, c),
      (a, b) => method(a, get(b)),
      (a, b, c, d, e) => method(a, b, get(c), d, e),
      (a, b, c, d, e) => method(a, b, c, get(d), e),
    ];
    return byPosition[OBJECT_AT.findIndex((names) => names.split(' ').includes(name))] ?? method;
  };

  const imports: Imports = {};
  for (const { name } of WebAssembly.Module.imports(module)) {
    if (!name.startsWith('gl')) continue;
    const method = name[2].toLowerCase() + name.slice(3);
    imports[name] = special[method] ?? general(method);
  }
  const reset = (): void => {
    objects.clear();
    gl.getExtension('EXT_color_buffer_float');
    gl.getExtension('EXT_color_buffer_half_float');
    // Metal and Direct3D take flat varyings from the first vertex, and emulate the last slowly.
    // The shaders give all vertices of a primitive the same ones.
    (
      gl.getExtension('WEBGL_provoking_vertex') as Record<string, Method> | null
    )?.provokingVertexWEBGL(FIRST_VERTEX_CONVENTION);
  };
  reset();
  return { imports, reset };
}
