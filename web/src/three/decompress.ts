// A compressed texture's pixels, which only the GPU can decode.
import {
  Camera,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  SRGBColorSpace,
  WebGLRenderTarget,
  type Texture,
  type WebGLRenderer,
} from 'three';

/** RGBA rows from v = 0. Undefined without a WebGLRenderer, since WebGPU reads back only later. */
export function decompress(texture: Texture, given?: object): Uint8Array | undefined {
  if (!given || !('isWebGLRenderer' in given)) return undefined;
  const renderer = given as unknown as WebGLRenderer;
  const { width, height } = texture.image as { width: number; height: number };
  const encode = texture.colorSpace === SRGBColorSpace ? 'sRGBTransferOETF' : '';
  const material = new ShaderMaterial({
    uniforms: { map: { value: texture } },
    vertexShader: 'void main(){gl_Position=vec4(position,1);}',
    fragmentShader: `uniform sampler2D map;void main(){gl_FragColor=${encode}(texelFetch(map,ivec2(gl_FragCoord),0));}`,
  });
  const quad = new Mesh(new PlaneGeometry(2, 2), material);
  const target = new WebGLRenderTarget(width, height, { depthBuffer: false });
  const pixels = new Uint8Array(4 * width * height);
  const [before, { enabled }] = [renderer.getRenderTarget(), renderer.xr];
  renderer.xr.enabled = quad.frustumCulled = false;
  try {
    renderer.setRenderTarget(target);
    renderer.render(quad, new Camera());
    renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  } finally {
    renderer.xr.enabled = enabled;
    renderer.setRenderTarget(before);
    for (const item of [target, material, quad.geometry]) item.dispose();
  }
  return pixels;
}
