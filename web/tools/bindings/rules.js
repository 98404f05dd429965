// The bindings rely on the conventions atop base.h. These are the declarations that go beyond them.
// A place is written `gp_owner.member`, and a function's result `gp_function.`.

/** Structs that the caller fills, so that every field may be left out. */
export const INPUTS =
  /_options$|_arrays$|_style$|_settings$|_convention$|_streams$|^gp_(rays|points|shape|surface_attributes|stream|matrices|texture_pixels|target|override|section|limits|device_limits|bytes|pixels|image_decoder|threads|map_layers|feature_layers|highlight|overlay|input)$/;
/** Fields of other structs that the caller may leave out. */
export const OPTIONAL = /^gp_camera\.aspect$/;
/** Structs that may come with keys of their own, as three.js's Box3 does. */
export const OPEN = /^gp_(hit|camera|ray|box)$/;
/** Results whose vectors may be objects when they are passed in. */
export const LIKE = /^gp_(ray|box|plane)$/;
/** Indices that a result always has. */
export const NEVER_NONE =
  /^gp_(hit|part)\.(node|mesh|primitive)$|^gp_(selected|object|anchor)\.node$|^gp_feature\.set$|^gp_(need|attribute)\.|\.(children|nodes|joints)$/;
/** Parameters and fields that stay addresses. */
export const ADDRESSES =
  /^gp_raycast\w*\.(hits|counts)$|^gp_ray_hits(_free)?\.|^gp_rays\.from$|^gp_(closest_point|winding_number|contains|signed_distance)\.(closest|positions|numbers|inside|distances)$|^gp_surface_attributes\.|^gp_surface_describe\.points$|^gp_loader_\w+\.needs?$|^gp_accessor_read_\w+\.(accessor|values)$|^gp_scene_get_weights\.weights$|^gp_model_element_vertices\.vertices$|^gp_anchor_to_text\.text$|^gp_model_accessor\.$|\.rgba$|^gp_renderer_read_ids\.ids$|^gp_(map|feature)_layers\.|^gp_node\.weights$|^gp_primitive\.variant_materials$|^gp_primitive_arrays\.|^gp_view_get_state\.$|^gp_view_set_settings\.settings$/;
export const IN_AND_OUT = /^gp_camera_(set_pose|resize)\.camera$/;
export const LEFT_OUT = /\.(reserved|allocator|threads|filter_user|get_proc_address)$/;
/** Functions that a filter must not call, beside those that take a picker or renderer to change. */
export const EDITS =
  /^gp_(scene|geometry)_(add|remove|move|set|reset|clear|update)|^gp_view_(?!get)/;
/** @type {Record<string, string>} */
export const SINGULARS = { children: 'child', indices: 'index', meshes: 'mesh' };
