/** Whether reading a context's pixels gives what was drawn. A browser that resists fingerprinting
 * gives noise. */
export function readsBack(gl: WebGL2RenderingContext): boolean {
  const known = Uint8Array.from({ length: 16 }, (_, i) => 17 * i);
  return readTexture(gl, 4, 1, known).every((value, i) => value === known[i]);
}

/** Uploads an image and reads it back. The context's bindings are left as they were. */
export function readTexture(
  gl: WebGL2RenderingContext,
  width: number,
  height: number,
  source: ImageBitmap | Uint8Array,
): Uint8Array {
  const { TEXTURE_2D, READ_FRAMEBUFFER, RGBA, UNSIGNED_BYTE } = gl;
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  const data = new Uint8Array(4 * width * height);
  const before = [gl.TEXTURE_BINDING_2D, gl.READ_FRAMEBUFFER_BINDING].map(
    (name) => gl.getParameter(name) as object,
  );
  gl.bindTexture(TEXTURE_2D, texture);
  gl.texImage2D(TEXTURE_2D, 0, RGBA, width, height, 0, RGBA, UNSIGNED_BYTE, source as ImageBitmap);
  gl.bindFramebuffer(READ_FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, data);
  gl.bindTexture(TEXTURE_2D, before[0]);
  gl.bindFramebuffer(READ_FRAMEBUFFER, before[1]);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return data;
}
