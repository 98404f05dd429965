// What every shader shares: the pass's uniforms (gpi_uniforms) and the table of the draw list.
// Positions are in world axes, measured from the eye.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
#endif

const float PI = 3.14159265;

layout(std140) uniform Frame {
    mat4 u_clip;
    mat3 u_rays; // from gl_FragCoord to its ray at depth 1, or its start when orthographic
    vec4 u_planes[6];
    vec4 u_background; // premultiplied
    vec4 u_arguments[6]; // for the passes that cover the viewport
    vec3 u_eye; // from the table's origin
    bool u_orthographic;
    vec3 u_forward;
    float u_pixel_size; // at depth 1
    vec2 u_half_window; // pixels
    float u_point_radius;
    float u_line_radius;
    float u_nearest;
    float u_farthest;
    float u_reach;
    uint u_tie_step;
    vec3 u_depth_map;
    float u_atlas_size;
    uint u_light_count;
    uint u_plane_count;
    float u_point_size; // in the target's pixels
    float u_snap; // pixels: what the rasterizer's grid may put between two surfaces
    vec3 u_anchor; // from the table's origin: the point at u_pivot on the ray through u_middle
    float u_pivot; // a depth before all that is drawn
    vec2 u_middle;
    float u_tie_scale; // from a depth beyond u_pivot to what the depth buffer holds
    float u_extent; // of an orthographic view, else 0
    float u_light_limit; // lux
    uint u_lights; // in the table
    bool u_z_up;
};

// gpi_tie_step
const uint FAR_ENDS = 1u, WINNERS = 3u, UNDERLAY = 4u, TEST = 5u;

uniform usampler2D u_table;

ivec2 texel_at(uint at) {
    return ivec2(at % ROW, at / ROW);
}

uvec4 table_words(uint at) {
    return texelFetch(u_table, texel_at(at), 0);
}

vec4 table(uint at) {
    return uintBitsToFloat(table_words(at));
}

float depth_of(vec3 position) {
    return dot(u_forward, position);
}

// What the depth buffer holds for a depth.
float buffer_depth(float depth) {
#ifdef LOG_DEPTH
    return u_depth_map.x * log2(max((depth - u_depth_map.y) / u_depth_map.z, 1.0));
#else
    return dot(u_depth_map, vec3(depth, 1.0, u_orthographic ? 0.0 : 1.0 / depth));
#endif
}

// Along the ray through a position, for each unit of depth.
vec3 ray_through(vec3 position) {
    return u_orthographic ? u_forward : position / depth_of(position);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Normalises vectors of any size, and leaves zero alone.
vec3 unit(vec3 v) {
    float size = largest(abs(v));
    return size > 0.0 ? normalize(v / size) : vec3(0.0);
}

// The inverse of the octahedral map, from the square of side 2 around the origin. Not unit length.
vec3 unfold(vec2 p) {
    float z = 1.0 - abs(p.x) - abs(p.y);
    return vec3(p + min(z, 0.0) * (step(0.0, p) * 2.0 - 1.0), z);
}
