/* Compiled programs depend on the size of each public struct. A new field takes its room from the
 * struct's `reserved`, and a new struct gets a line here. */
#include <glpick/glpick.h>

/* With 64-bit pointers, and with the 32-bit ones of WebAssembly. */
#if UINTPTR_MAX > UINT32_MAX
#define KEEPS_SIZE(type, wide, narrow) _Static_assert(sizeof(type) == (wide), #type " changed size")
#else
#define KEEPS_SIZE(type, wide, narrow)                                                             \
    _Static_assert(sizeof(type) == (narrow) || _Alignof(double) < 8, #type " changed size")
#endif

KEEPS_SIZE(gp_accessor, 56, 48);
KEEPS_SIZE(gp_allocator, 24, 12);
KEEPS_SIZE(gp_anchor, 88, 88);
KEEPS_SIZE(gp_anchor_state, 104, 104);
KEEPS_SIZE(gp_animation, 56, 48);
KEEPS_SIZE(gp_attribute, 16, 12);
KEEPS_SIZE(gp_box, 48, 48);
KEEPS_SIZE(gp_buffer, 48, 40);
KEEPS_SIZE(gp_buffer_view, 56, 56);
KEEPS_SIZE(gp_bytes, 32, 16);
KEEPS_SIZE(gp_camera, 200, 200);
KEEPS_SIZE(gp_camera_options, 112, 112);
KEEPS_SIZE(gp_channel, 40, 32);
KEEPS_SIZE(gp_device_limits, 56, 56);
KEEPS_SIZE(gp_distortion, 136, 136);
KEEPS_SIZE(gp_draco_attribute, 16, 16);
KEEPS_SIZE(gp_draco_stream, 40, 32);
KEEPS_SIZE(gp_draw_options, 208, 200);
KEEPS_SIZE(gp_error, 544, 544);
KEEPS_SIZE(gp_face, 112, 96);
KEEPS_SIZE(gp_face_options, 48, 48);
KEEPS_SIZE(gp_feature, 40, 32);
KEEPS_SIZE(gp_feature_layers, 56, 48);
KEEPS_SIZE(gp_feature_map_options, 88, 88);
KEEPS_SIZE(gp_feature_options, 112, 104);
KEEPS_SIZE(gp_file_camera, 80, 72);
KEEPS_SIZE(gp_file_scene, 40, 32);
KEEPS_SIZE(gp_flow_layers, 48, 40);
KEEPS_SIZE(gp_geometry_options, 120, 96);
KEEPS_SIZE(gp_geometry_streams, 304, 224);
KEEPS_SIZE(gp_gpu_pick_options, 152, 144);
KEEPS_SIZE(gp_highlight, 80, 72);
KEEPS_SIZE(gp_highlight_style, 104, 104);
KEEPS_SIZE(gp_highlights, 48, 40);
KEEPS_SIZE(gp_hit, 216, 208);
KEEPS_SIZE(gp_hits, 48, 40);
KEEPS_SIZE(gp_holder, 24, 24);
KEEPS_SIZE(gp_id, 32, 32);
KEEPS_SIZE(gp_image, 64, 48);
KEEPS_SIZE(gp_image_decoder, 40, 32);
KEEPS_SIZE(gp_light, 88, 80);
KEEPS_SIZE(gp_limits, 56, 56);
KEEPS_SIZE(gp_load_options, 192, 176);
KEEPS_SIZE(gp_map_layers, 152, 112);
KEEPS_SIZE(gp_map_options, 160, 152);
KEEPS_SIZE(gp_mat4, 128, 128);
KEEPS_SIZE(gp_material, 2144, 2144);
KEEPS_SIZE(gp_matrices, 48, 40);
KEEPS_SIZE(gp_matrix_convention, 40, 40);
KEEPS_SIZE(gp_measure_point, 136, 136);
KEEPS_SIZE(gp_measurement, 144, 144);
KEEPS_SIZE(gp_mesh, 48, 40);
KEEPS_SIZE(gp_mesh_arrays, 56, 48);
KEEPS_SIZE(gp_meshopt_stream, 32, 24);
KEEPS_SIZE(gp_model_arrays, 120, 96);
KEEPS_SIZE(gp_morph_streams, 96, 80);
KEEPS_SIZE(gp_morph_target, 24, 20);
KEEPS_SIZE(gp_need, 152, 120);
KEEPS_SIZE(gp_node, 176, 160);
KEEPS_SIZE(gp_node_arrays, 64, 56);
KEEPS_SIZE(gp_object, 16, 16);
KEEPS_SIZE(gp_orbit_options, 88, 88);
KEEPS_SIZE(gp_overlay, 112, 112);
KEEPS_SIZE(gp_override, 112, 112);
KEEPS_SIZE(gp_part, 32, 32);
KEEPS_SIZE(gp_part_options, 96, 88);
KEEPS_SIZE(gp_pick_options, 112, 104);
KEEPS_SIZE(gp_picker_options, 112, 104);
KEEPS_SIZE(gp_picker_stats, 80, 80);
KEEPS_SIZE(gp_pixels, 56, 40);
KEEPS_SIZE(gp_placement_options, 80, 80);
KEEPS_SIZE(gp_plane, 32, 32);
KEEPS_SIZE(gp_points, 88, 72);
KEEPS_SIZE(gp_primitive, 64, 56);
KEEPS_SIZE(gp_primitive_arrays, 136, 112);
KEEPS_SIZE(gp_property, 16, 8);
KEEPS_SIZE(gp_property_group, 64, 56);
KEEPS_SIZE(gp_property_list, 48, 40);
KEEPS_SIZE(gp_property_table, 40, 32);
KEEPS_SIZE(gp_quat, 32, 32);
KEEPS_SIZE(gp_query_options, 200, 192);
KEEPS_SIZE(gp_ray, 48, 48);
KEEPS_SIZE(gp_ray_hits, 56, 48);
KEEPS_SIZE(gp_rays, 144, 104);
KEEPS_SIZE(gp_region_options, 168, 160);
KEEPS_SIZE(gp_renderer_options, 160, 144);
KEEPS_SIZE(gp_renderer_stats, 96, 96);
KEEPS_SIZE(gp_sampler, 40, 40);
KEEPS_SIZE(gp_scene_options, 88, 80);
KEEPS_SIZE(gp_section, 232, 232);
KEEPS_SIZE(gp_selected, 48, 40);
KEEPS_SIZE(gp_selection, 48, 40);
KEEPS_SIZE(gp_shape, 152, 152);
KEEPS_SIZE(gp_skin, 48, 40);
KEEPS_SIZE(gp_snap_options, 168, 160);
KEEPS_SIZE(gp_snapped, 320, 312);
KEEPS_SIZE(gp_stream, 24, 16);
KEEPS_SIZE(gp_surface_attributes, 104, 88);
KEEPS_SIZE(gp_surface_point, 48, 48);
KEEPS_SIZE(gp_target, 48, 48);
KEEPS_SIZE(gp_texture, 32, 32);
KEEPS_SIZE(gp_texture_pixels, 128, 112);
KEEPS_SIZE(gp_texture_use, 72, 72);
KEEPS_SIZE(gp_threads, 40, 32);
KEEPS_SIZE(gp_trs, 80, 80);
KEEPS_SIZE(gp_vec2, 16, 16);
KEEPS_SIZE(gp_vec3, 24, 24);
KEEPS_SIZE(gp_view_settings, 864, 840);
KEEPS_SIZE(gp_view_state, 2232, 2168);
KEEPS_SIZE(gp_warning, 32, 24);
