// Lets the stencil be written where the sum of count_faces.glsl is positive.
uniform sampler2D u_scene;

void main() {
    if (texelFetch(u_scene, ivec2(gl_FragCoord.xy), 0).r < 0.5) discard;
}
