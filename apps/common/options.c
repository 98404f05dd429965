#include "options.h"

#include <float.h>
#include <string.h>

#define ANY 0xff
#define QUERIES (APP_PICK | APP_SELECT | APP_MEASURE | APP_LOCATE)
#define BATCHES (APP_RENDER | APP_MAP)
#define SEQUENCES (QUERIES | BATCHES)
#define DRAWN (ANY & ~APP_INFO)
#define POINTED (APP_PICK | APP_MEASURE)
#define AT(field) offsetof(app_settings, field)
#define HEADING(text)                                                                              \
    {                                                                                              \
        NULL, NULL, 0, NULL, 0, text, NULL                                                         \
    }

/* clang-format off */
static const app_value_kind
    flag = {app_read_flag, NULL, 0, 0, 0},
    name = {app_read_name, "a number or a name", 0, 0, 0},
    word = {app_read_word, "a value", 0, 0, 0},
    words = {app_read_words, "a value", 0, 0, 0},
    choice = {app_read_choice, NULL, 0, 0, 0},
    choices = {app_read_choices, NULL, 0, 0, 0},
    real = {app_read_real, "a number", -DBL_MAX, DBL_MAX, 0},
    positive = {app_read_real, "a number above 0", DBL_MIN, DBL_MAX, 0},
    stops = {app_read_real, "a number from -64 to 64", -64, 64, 0},
    width = {app_read_real, "a number above 0 and up to 256", DBL_MIN, 256, 0},
    outline = {app_read_real, "a number from 0 to 16", 0, 16, 0},
    radius = {app_read_threshold, "a number that is not negative", 0, DBL_MAX, 0},
    alpha = {app_read_threshold, "a number from 0 to 1", 0, 1, 0},
    degrees = {app_read_degrees, "degrees between 0 and 180", 1e-12, 180 - 1e-9, 0},
    count = {app_read_count, "a whole number above 0", 1, UINT32_MAX, 0},
    samples = {app_read_count, "a whole number from 1 to 16", 1, 16, 0},
    set = {app_read_count, "a whole number from 0 to 65535", 0, 65535, 0},
    threads = {app_read_count, "a whole number from 0 to 1024", 0, 1024, 0},
    amount = {app_read_amount, "an amount such as 5000000, 500M or 16G", 1, 0x1p62, 0},
    size = {app_read_size, "a width and a height in whole pixels, such as 800x600", 1, 1e9, 0},
    point = {app_read_vector, "three numbers, such as 0,1.5,-2", 0, 0, 0},
    direction = {app_read_vector, "three numbers that are not all zero", DBL_MIN, 0, 0},
    four = {app_read_list, "four numbers with commas between them", 4, 4, APP_LIST_REPLACE},
    six = {app_read_list, "six numbers: a point, then a direction", 6, 6, APP_LIST_REPLACE},
    rays = {app_read_list, "six numbers: an origin, then a direction", 6, 6, APP_LIST_APPEND},
    polygon = {app_read_list, "X,Y for three corners or more", 6, DBL_MAX, APP_LIST_REPLACE},
    times = {app_read_span, "seconds as START:END, with END not before START", -DBL_MAX, DBL_MAX, 0},
    range = {app_read_span, "frame numbers as FIRST:END, FIRST:, :END or one number", 0, 1e15, 1},
    map_range = {app_read_map_range, "frame numbers as FIRST:END, FIRST:, :END or one number, or -", 0, 1e15, 1},
    class_name = {app_read_class, "a name", 0, 0, 0},
    color = {app_read_color, "'#RRGGBB' (in quotes, for the shell), '#RRGGBBAA' or transparent", 0, 0, 0},
    clip = {app_read_clip, "four numbers with A, B and C not all zero, and at most six times", 0, 0, 0},
    move = {app_read_transform, "X,Y,Z or an affine matrix of 16 numbers, by columns", 0, 0, APP_MOVE},
    rotate = {app_read_transform, "three angles in degrees, such as -90,0,0", 0, 0, APP_ROTATE},
    scale = {app_read_transform, "one number or three", 0, 0, APP_SCALE},
    only = {app_read_edit, "a value", 0, 0, GP_PRESENCE_SHOWN},
    hide = {app_read_edit, "a value", 0, 0, GP_PRESENCE_HIDDEN},
    ghost = {app_read_edit, "a value", 0, 0, GP_PRESENCE_GHOST},
    pass = {app_read_edit, "a value", 0, 0, GP_PRESENCE_PASSIVE},
    block = {app_read_edit, "a value", 0, 0, GP_PRESENCE_BLOCKING},
    recolor = {app_read_edit, "parts and a colour, such as wheel=#ff8000", 0, 0, APP_EDIT_COLOR},
    opacity = {app_read_edit, "parts and a number from 0 to 1, such as door=0.3", 0, 1, APP_EDIT_OPACITY};

static const char *const methods[] = {"cpu", "gpu", NULL};
static const char *const snap_kinds[] = {"vertex", "midpoint", "edge", "surface", NULL};
static const char *const tone_mappings[] = {"neutral", "none", NULL};
static const char *const shows[] = {"picture", "objects", "elements", NULL};
static const char *const worlds[] = {"y-up", "z-up", NULL};
static const char *const axes[] = {"gltf", "opencv", NULL};
static const char *const layers[] = {
    "object", "placement", "node", "instance", "primitive", "element", "material",
    "depth", "position", "normal", "uv", "smooth_normal", "barycentric", "flow", "flow_visible",
    "class", "amodal", "feature", "face", "piece", "color", "all", NULL};

const app_option app_options[] = {
    HEADING("Options"),
    {"output", "OUT.png", APP_RENDER, &word, AT(output), "the picture to write; - is standard output", NULL},
    {"output", "DIR", APP_MAP, &word, AT(output), "the folder to write into", NULL},
    {"output", "OUT.png", QUERIES, &word, AT(output), "also draw the picture, with the answer marked", NULL},
    {"json", NULL, APP_INFO | QUERIES, &flag, AT(json), "print JSON, with exact numbers", NULL},
    {"json", NULL, APP_VIEW, &flag, AT(json), "print a line of JSON for each hover, selection and measurement", NULL},
    {"method", "cpu|gpu", POINTED | APP_SELECT | APP_MAP, &choice, AT(method), "cast rays (the default), or read the GPU's id buffer", methods},
    {"all", NULL, APP_PICK, &flag, AT(all), "every surface under the pixel, nearest first", NULL},
    {"details", NULL, APP_INFO | APP_PICK, &flag, AT(details), "tell more, with extras and extensions", NULL},
    {"face", NULL, APP_PICK, &flag, AT(face), "add the face that the triangle belongs to", NULL},
    {"face-angle", "DEGREES", DRAWN, &degrees, AT(faces.angle), "go by this bend at an edge alone (else 30, and fillets)", NULL},
    {"ignore-ids", NULL, DRAWN, &flag, AT(faces.ignore_ids), "find faces by angle even where the file has ids", NULL},
    {"properties", "FILE.json", DRAWN, &word, AT(properties), "give nodes properties by their names, for picks and where:", NULL},
    {"viewpoint", "FILE.json", APP_VIEW, &word, AT(viewpoint), "start from a viewpoint that a viewer saved", NULL},
    {"piece", NULL, APP_PICK, &flag, AT(piece), "add all that is connected to the triangle", NULL},
    {"anchor", NULL, APP_PICK, &flag, AT(anchor), "add an anchor, for `glpick locate`", NULL},
    {"snap", NULL, POINTED, &flag, AT(snap), "snap to a vertex, midpoint or edge in reach", NULL},
    {"no-snap", NULL, APP_MEASURE, &flag, AT(snap), "measure between the points as picked", NULL},
    {"snap-radius", "PX", POINTED, &positive, AT(snaps.radius), "how far snapping reaches (10)", NULL},
    {"snap-to", "KINDS", POINTED, &choices, AT(snaps.kinds), "some of vertex,midpoint,edge,surface (all)", snap_kinds},
    {"ray", "X,Y,Z,DX,DY,DZ", APP_PICK, &rays, AT(rays), "pick along a world-space ray; may be repeated", NULL},
    {"plane", "A,B,C,D", APP_PICK, &four, AT(plane), "add the pixel's point on Ax + By + Cz + D = 0", NULL},
    {"axis", "X,Y,Z,DX,DY,DZ", APP_PICK, &six, AT(axis), "add the point of this axis nearest to the pixel", NULL},
    {"rect", "X0,Y0,X1,Y1", APP_SELECT, &four, AT(rect), "a rectangle, by two opposite corners", NULL},
    {"lasso", "X,Y,X,Y,...", APP_SELECT, &polygon, AT(lasso), "a polygon, by its corners", NULL},
    {"through", NULL, APP_SELECT, &flag, AT(through), "also what is behind other things or faces away", NULL},
    {"inside", NULL, APP_SELECT, &flag, AT(inside), "only what lies wholly inside", NULL},
    {"triangles", NULL, APP_SELECT, &flag, AT(triangles), "list triangles, lines and points, not objects", NULL},
    {"layers", "NAMES", APP_MAP, &choices, AT(layers), "the layers to write (object to uv)", layers},
    {"no-preview", NULL, APP_MAP, &flag, AT(no_preview), "leave out preview.png", NULL},
    {"dataset", NULL, APP_MAP, &flag, AT(dataset), "compress, label each asset and write COCO (color,depth,placement)", NULL},
    {"class", "NAME", APP_MAP, &class_name, 0, "the class of the file named last (its file name)", NULL},
    {"classes", "NAMES", APP_MAP, &word, AT(classes), "all classes, in the order of their ids (alphabetical)", NULL},
    {"threads", "N", POINTED | APP_SELECT | APP_MAP, &threads, AT(threads), "the most threads to use (one for each core)", NULL},
    {"quiet", NULL, ANY, &flag, AT(quiet), "no warnings and no progress", NULL},
    {"help", NULL, ANY, &flag, AT(help), "this text", NULL},

    HEADING("Camera (with none, the model is framed, alike in every command)"),
    {"size", "WxH", ANY, &size, AT(lens), "the viewport, in pixels (800x600)", NULL},
    {"eye", "X,Y,Z", ANY, &point, AT(eye), "where the camera is", NULL},
    {"target", "X,Y,Z", ANY, &point, AT(target), "what it looks at (the model's centre)", NULL},
    {"up", "X,Y,Z", ANY, &direction, AT(lens.up), "the direction that is up (0,1,0)", NULL},
    {"from", "X,Y,Z", ANY, &direction, AT(from), "frame the model from this side, such as 0,1,0", NULL},
    {"frame", "PARTS", ANY, &word, AT(frame), "frame these nodes, not the whole model", NULL},
    {"fov", "DEGREES", ANY, &degrees, AT(lens.fov), "the vertical field of view (45)", NULL},
    {"ortho", "HEIGHT", ANY, &positive, AT(lens.ortho_height), "an orthographic view of this full height", NULL},
    {"near", "DISTANCE", ANY, &real, AT(lens.near_plane), "see nothing nearer", NULL},
    {"far", "DISTANCE", ANY, &positive, AT(lens.far_plane), "see nothing further", NULL},
    {"camera", "N", ANY, &name, 0, "one of the file's cameras, by number or name", NULL},

    HEADING("Scene and pose"),
    {"scene", "N", ANY, &name, 0, "one of the file's scenes, by number or name", NULL},
    {"animation", "N", ANY, &name, 0, "a clip, by number or name (the rest pose)", NULL},
    {"time", "SECONDS", ANY, &real, AT(time), "the time in that clip, or in the file's only one (0)", NULL},
    {"variant", "N", ANY, &name, 0, "a material variant, by number or name", NULL},
    {"world", "y-up|z-up", ANY & ~APP_VIEW, &choice, AT(world), "z-up stands each model on the XY plane, as Blender does", worlds},
    {"scale", "S|X,Y,Z", ANY, &scale, 0, "scale the file named last", NULL},
    {"rotate", "X,Y,Z", ANY, &rotate, 0, "turn it, in degrees about X, then Y, then Z", NULL},
    {"place", "X,Y,Z", ANY, &move, 0, "move it; these three apply in the order given", NULL},

    HEADING("Parts (a node's number, name or 'pattern*', mesh:NAME, material:NAME, feature:ID, where:K=V, NODE:face:N)"),
    {"hide", "PARTS", ANY, &hide, 0, "leave out", NULL},
    {"only", "PARTS", ANY, &only, 0, "leave out all else", NULL},
    {"ghost", "PARTS", ANY, &ghost, 0, "draw faintly, and let the ray through", NULL},
    {"pass", "PARTS", ANY, &pass, 0, "draw as usual, and let the ray through", NULL},
    {"block", "PARTS", ANY, &block, 0, "draw as usual, stop the ray and report nothing", NULL},
    {"feature-set", "N", DRAWN, &set, AT(feature_set), "the set of ids that feature:ID and the feature layer mean (0)", NULL},
    {"color", "PARTS=#RRGGBB", ANY, &recolor, 0, "replace the base colour", NULL},
    {"opacity", "PARTS=A", ANY, &opacity, 0, "multiply the alpha", NULL},

    HEADING("What is hit"),
    {"clip", "A,B,C,D", ANY, &clip, AT(section), "keep Ax + By + Cz + D >= 0; up to six planes", NULL},
    {"cap", NULL, ANY, &flag, AT(section.cap), "fill the opaque solids that --clip cuts", NULL},
    {"double-sided", NULL, DRAWN, &flag, AT(double_sided), "draw and hit both sides of every material", NULL},
    {"hidden", NULL, ANY, &flag, AT(pick.include_hidden), "include the nodes that the file marks invisible", NULL},
    {"hover", NULL, DRAWN, &flag, AT(hover), "heed hoverability in place of selectability", NULL},
    {"through-glass", NULL, DRAWN, &flag, AT(pick.through_glass), "let the ray through transmissive materials", NULL},
    {"back-faces", NULL, DRAWN, &flag, AT(pick.back_faces), "hit the backs of single-sided triangles too", NULL},
    {"radius", "PX", DRAWN, &radius, AT(pick.radius), "the reach for points and lines; 0 skips them (4)", NULL},
    {"blend-threshold", "A", DRAWN, &alpha, AT(pick.blend_threshold), "the least alpha at which BLEND is hit (0.05)", NULL},

    HEADING("Picture"),
    {"background", "COLOR", DRAWN, &color, AT(draw.background), "transparent (the default) or '#RRGGBB'", NULL},
    {"highlight", "PARTS", DRAWN, &words, AT(highlights), "tint and outline; may be repeated", NULL},
    {"highlight-fill", "COLOR", DRAWN, &color, AT(highlight_style.fill), "'#RRGGBBAA' tints, '#RRGGBB' is solid", NULL},
    {"highlight-outline", "COLOR", DRAWN, &color, AT(highlight_style.outline), "the outline's colour", NULL},
    {"highlight-width", "PX", DRAWN, &outline, AT(highlight_style.outline_width), "the outline's width (2)", NULL},
    {"environment", "FILE.hdr", DRAWN, &word, AT(environment), "light by this panorama (a built-in studio)", NULL},
    {"exposure", "STOPS", DRAWN, &stops, AT(draw.exposure), "brighter or darker (0)", NULL},
    {"physical-lights", NULL, DRAWN, &flag, AT(draw.physical_lights), "take the files' lights in lux and candela, undimmed", NULL},
    {"tone-mapping", "NAME", DRAWN, &choice, AT(draw.tone_mapping), "neutral (Khronos PBR Neutral, the default) or none", tone_mappings},
    {"edges", NULL, DRAWN, &flag, AT(draw.edges), "draw creases, silhouettes and the borders of parts", NULL},
    {"cut-outlines", NULL, DRAWN, &flag, AT(draw.cut_outlines), "outline what --clip cuts", NULL},
    {"ground-shadow", NULL, DRAWN, &flag, AT(draw.ground_shadow), "draw a soft shadow under the scene", NULL},
    {"samples", "N", DRAWN, &samples, AT(draw.samples), "antialiasing; 1 is none (4)", NULL},
    {"point-size", "PX", DRAWN, &width, AT(draw.point_size), "how large points are drawn (3)", NULL},
    {"line-width", "PX", DRAWN, &width, AT(draw.line_width), "how wide lines are drawn (1)", NULL},
    {"show", "WHAT", DRAWN, &choice, AT(draw.show), "picture, or the ids of objects or elements", shows},

    HEADING("Frames"),
    {"times", "START:END", SEQUENCES, &times, AT(times), "a frame for each step of the clip, both ends included", NULL},
    {"fps", "N", SEQUENCES, &positive, AT(fps), "steps a second for --times (30)", NULL},
    {"turntable", "N", SEQUENCES, &count, AT(turntable), "N frames once around the model", NULL},
    {"views", "FILE", SEQUENCES, &word, AT(views), "a frame for each JSON line, or from NeRF's or COLMAP's files", NULL},
    {"axes", "gltf|opencv", SEQUENCES, &choice, AT(axes), "poses look down -Z, Y up (the default) or +Z, Y down", axes},
    {"range", "FIRST:END", APP_MAP, &map_range, AT(range), "only these frames, not END; - reads numbers from standard input", NULL},
    {"range", "FIRST:END", APP_RENDER | APP_LOCATE, &range, AT(range), "only these frames; END is not included", NULL},
    {"range", "N", POINTED | APP_SELECT, &range, AT(range), "the one frame to answer in", NULL},
    {"resume", NULL, BATCHES, &flag, AT(resume), "keep this run's whole frames, and refuse another run's", NULL},

    HEADING("Files and limits"),
    {"root", "DIR", ANY, &word, AT(load.root), "the folder a model may read from (its own)", NULL},
    {"max-memory", "BYTES", ANY, &amount, AT(load.limits.memory), "decoded data in a model (8G)", NULL},
    {"max-json-depth", "N", ANY, &count, AT(load.limits.json_depth), "nesting in its JSON (256)", NULL},
    {"max-image-size", "PX", ANY, &count, AT(load.limits.image_size), "a side of one of its images (16384)", NULL},
    {"max-objects", "N", ANY, &count, AT(load.limits.objects), "primitives drawn, counting instances (16 million)", NULL},
    {"max-amplification", "N", ANY, &amount, AT(load.limits.amplification), "work that a file may ask for, against its size (64)", NULL},
    {"max-pixels", "N", SEQUENCES, &amount, AT(pixel_limit), "pixels in a picture or map (64M, as in 8192x8192)", NULL},
};
/* clang-format on */

const size_t app_option_count = APP_COUNT(app_options);
_Static_assert(APP_COUNT(app_options) <= 128, "`given` has a bit for each option");
_Static_assert(sizeof(gp_show) == sizeof(uint32_t), "choices are stored as 32 bits");

const app_option *app_find_option(const char *text, size_t length, uint32_t commands)
{
    for (const app_option *option = app_options; option < app_options + app_option_count; option++)
        if (option->commands & commands && !strncmp(option->name, text, length) &&
            !option->name[length])
            return option;
    return NULL;
}

bool app_given(const app_settings *settings, const char *option)
{
    const app_option *found = app_find_option(option, strlen(option), settings->command);
    size_t index = found ? (size_t)(found - app_options) : 0;
    return found && settings->given[index / 64] >> index % 64 & 1;
}

const char *app_layer_name(app_layer layer)
{
    return layers[layer];
}
