// What the vertex shader hands to the shading, id and mask passes.

// The flags of a run (gpi_run_flags).
const uint INDEXED = 1u, MIRRORED = 2u, NO_FRONT = 4u, NO_BACK = 8u;

#ifndef FRAGMENT
invariant gl_Position;
#endif

#if defined(POINTS)
#define MARK_RADIUS u_point_radius
#elif defined(LINES)
#define MARK_RADIUS u_line_radius
#endif

#if defined(CAP) || defined(LOG_DEPTH)
centroid
#endif
VARYING vec3 v_position;
flat VARYING vec4 v_base_color;
flat VARYING vec3 v_look; // opacity, the least alpha that counts, and the part's scale
flat VARYING uvec4 v_ids; // material, part, element, placement
flat VARYING uint v_flags; // below its item
#ifdef ID_UV
// The first pairs, which feature ids read. Beyond a triangle's edge it would name another feature.
centroid VARYING vec4 v_id_uv[ID_UV];
#endif
#ifdef CORNER_IDS
VARYING vec3 v_weights; // of the element's vertices
#endif
#ifdef COLORS
VARYING vec4 v_color;
#endif
#ifdef NORMALS
VARYING vec3 v_normal;
#endif
#ifdef TANGENTS
VARYING vec4 v_tangent;
#endif
#if UV_COUNT > 0
VARYING vec4 v_uv[(UV_COUNT + 1) / 2]; // in pairs
#endif
#if defined(POINT_QUADS) || defined(IDS) && (defined(POINTS) || defined(LINES))
#define CAPSULE
VARYING vec3 v_offset; // from the nearest spot, in radii: xy over z
#elif defined(LINES)
VARYING vec3 v_offset; // the same from its middle
flat VARYING float v_half_length;
#endif
