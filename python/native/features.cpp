/* Features, faces and pieces: finding them, and changing how they look. */
#include "common.h"

#include <algorithm>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

/* Placement, node, instance, primitive, element and barycentric weights. */
using Spot = std::tuple<gp_placement, int32_t, int32_t, int32_t, uint32_t, gp_vec3>;

/* Node, instance, primitive, feature set and elements. An index that does not apply is -1. */
using Part = std::tuple<int32_t, int32_t, int32_t, int32_t, Input>;

static gp_hit hit_of(const Spot &spot)
{
    gp_hit hit{};
    gp_vec3 weights;
    hit.kind = GP_HIT_TRIANGLE;
    std::tie(hit.placement, hit.node, hit.instance, hit.primitive, hit.element, weights) = spot;
    std::memcpy(hit.barycentric, &weights, sizeof weights);
    return hit;
}

static std::vector<gp_highlight> highlights_of(gp_placement placement,
                                               const std::vector<Part> &parts)
{
    std::vector<gp_highlight> all;
    for (const auto &[node, instance, primitive, set, elements] : parts) {
        gp_highlight &item = all.emplace_back();
        item.target.placement = placement;
        item.target.has_node = item.target.without_subtree = node != GP_NONE;
        item.target.node = node;
        item.target.has_instance = instance != GP_NONE;
        item.target.instance = instance;
        item.target.has_primitive = primitive != GP_NONE;
        item.target.primitive = primitive;
        item.has_feature_set = set != GP_NONE;
        item.feature_set = set;
        item.element_count = elements.size();
        item.elements = items<const uint32_t, Input>(elements, item.element_count);
    }
    return all;
}

/* In the order of the package's Selected. */
template <typename Find> static nb::list listed(Find find)
{
    gp_highlights found{};
    Owned<gp_highlights, gp_highlights_free> owner(&found);
    without_gil([&](gp_error *error) { return find(&found, error); });
    nb::list list;
    for (const gp_highlight *item = found.items; item < found.items + found.count; item++) {
        const gp_target &target = item->target;
        list.append(nb::make_tuple(target.placement, target.has_node ? target.node : GP_NONE,
                                   target.has_instance ? target.instance : GP_NONE,
                                   target.has_primitive ? target.primitive : GP_NONE,
                                   nb::bytes(item->elements, item->element_count * 4),
                                   item->has_feature_set ? item->feature_set : GP_NONE));
    }
    return list;
}

static nb::list find_features(Scene &self, gp_placement placement, int32_t node, int32_t table,
                              int32_t set, const Input &ids)
{
    gp_feature_options options{};
    options.target.placement = placement;
    options.target.has_node = node != GP_NONE;
    options.target.node = node;
    options.has_table = table != GP_NONE;
    options.table = table;
    options.set = set;
    options.id_count = ids.size();
    options.ids = items<const uint32_t, Input>(ids, options.id_count);
    return listed([&](gp_highlights *found, gp_error *error) {
        return gp_features_find(self.scene.get(), &options, found, error);
    });
}

static nb::list search(Scene &self, const char *query)
{
    Owned<gp_catalog, gp_catalog_destroy> catalog(
        without_gil([&](gp_error *e) { return gp_catalog_create(self.scene.get(), e); }));
    std::vector<uint32_t> holders(gp_catalog_search(catalog.get(), query, nullptr, 0));
    gp_catalog_search(catalog.get(), query, holders.data(), holders.size());
    /* A Selected cannot name a material. */
    holders.erase(std::remove_if(holders.begin(), holders.end(),
                                 [&](uint32_t holder) {
                                     return gp_catalog_holder(catalog.get(), holder)->material !=
                                            GP_NONE;
                                 }),
                  holders.end());
    return listed([&](gp_highlights *found, gp_error *error) {
        return gp_catalog_find(catalog.get(), holders.data(), holders.size(), found, error);
    });
}

/* With no angle, the piece. */
static nb::tuple find_face(Scene &self, const Spot &spot, std::optional<double> angle,
                           bool ignore_ids)
{
    gp_hit hit = hit_of(spot);
    gp_face face{};
    Owned<gp_face, gp_face_free> owner(&face);
    gp_face_options options{};
    options.angle = angle.value_or(0);
    options.ignore_ids = ignore_ids;
    without_gil([&](gp_error *error) {
        return angle ? gp_face_find(self.picker.get(), &hit, &options, &face, error)
                     : gp_piece_find(self.picker.get(), &hit, &face, error);
    });
    return nb::make_tuple(nb::bytes(face.elements, face.element_count * sizeof *face.elements),
                          face.area,
                          nb::bytes(face.outline, 2 * face.outline_count * sizeof *face.outline));
}

/* For each point, its id in a set and that set's table, or -1. */
static void describe_features(Scene &self, const Input &records, int32_t set, const Output &output)
{
    size_t count = records.nbytes() / sizeof(gp_surface_point);
    auto *points = items<const gp_surface_point, Input>(records, count);
    auto *results = items<std::array<int64_t, 2>>(output, count);
    std::vector<gp_feature> features(static_cast<size_t>(set) + 1);
    without_gil([&](gp_error *) {
        for (size_t i = 0; i < count; i++) {
            const gp_surface_point &at = points[i];
            results[i] = {GP_NONE, GP_NONE};
            if (at.kind == GP_HIT_NONE) continue;
            gp_hit hit = hit_of({at.placement, at.node, at.instance, at.primitive, at.element,
                                 gp_vec3{1.0 - at.u - at.v, at.u, at.v}});
            size_t found =
                gp_hit_features(self.scene.get(), &hit, features.data(), features.size());
            for (size_t k = 0; k < found && k < features.size(); k++)
                if (features[k].set == set) results[i] = {features[k].id, features[k].table};
        }
        return GP_OK;
    });
}

void bind_features(nb::class_<Scene> &scene)
{
    scene.def("find_features", find_features)
        .def("find_face", find_face)
        .def("search", search)
        .def("describe_features", describe_features)
        .def("find_feature",
             [](Scene &self, const Spot &spot, int32_t set) {
                 gp_hit hit = hit_of(spot);
                 return listed([&](gp_highlights *found, gp_error *error) {
                     return gp_feature_find(self.scene.get(), &hit, set, found, error);
                 });
             })
        .def("set_color",
             [](Scene &self, gp_placement placement, const std::vector<Part> &parts,
                std::optional<gp_vec3> color) {
                 std::vector<gp_highlight> all = highlights_of(placement, parts);
                 without_gil([&](gp_error *error) {
                     return gp_scene_set_color(self.scene.get(), all.data(), all.size(),
                                               color ? &*color : nullptr, error);
                 });
             })
        .def("set_opacity",
             [](Scene &self, gp_placement placement, const std::vector<Part> &parts,
                double opacity) {
                 std::vector<gp_highlight> all = highlights_of(placement, parts);
                 without_gil([&](gp_error *error) {
                     return gp_scene_set_opacity(self.scene.get(), all.data(), all.size(), opacity,
                                                 error);
                 });
             })
        .def("set_presence",
             [](Scene &self, gp_placement placement, const std::vector<Part> &parts, int presence) {
                 std::vector<gp_highlight> all = highlights_of(placement, parts);
                 without_gil([&](gp_error *error) {
                     return gp_scene_set_visibility(self.scene.get(), all.data(), all.size(),
                                                    static_cast<gp_presence>(presence), error);
                 });
             })
        .def("clear_colors", [](Scene &self, gp_placement placement) {
            checked([&](gp_error *e) {
                return gp_scene_clear_overrides(self.scene.get(), placement, e);
            });
        });
}
