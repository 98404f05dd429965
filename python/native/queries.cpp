/* Rays, points, shapes and regions. Results go into the caller's arrays. */
#include "common.h"

struct Rays {
    Rows origins, directions;
    std::optional<Rows> near_limits, far_limits;
    std::optional<Input> from;

    gp_rays streams() const
    {
        gp_rays rays{};
        rays.count = origins.shape(0);
        rays.origins = stream_of(origins, rays.count);
        rays.directions = stream_of(directions, rays.count);
        rays.near_limits = stream_of(near_limits, rays.count);
        rays.far_limits = stream_of(far_limits, rays.count);
        rays.from = items<const gp_surface_point>(from, rays.count);
        return rays;
    }
};

struct Points {
    Rows positions;
    std::optional<Rows> radii;

    gp_points streams() const
    {
        gp_points points{};
        points.count = positions.shape(0);
        points.positions = stream_of(positions, points.count);
        points.radii = stream_of(radii, points.count);
        return points;
    }
};

template <auto query, typename Batch, typename Result>
static void one_each(Scene &self, const Batch &batch, const gp_query_options &options,
                     const Output &output)
{
    auto streams = batch.streams();
    Result *results = items<Result>(output, streams.count);
    without_gil(
        [&](gp_error *e) { return query(self.picker.get(), &streams, &options, results, e); });
}

static nb::tuple raycast_all(Scene &self, const Rays &batch, const gp_query_options &options)
{
    gp_rays rays = batch.streams();
    gp_ray_hits hits{};
    Owned<gp_ray_hits, gp_ray_hits_free> owner(&hits);
    without_gil(
        [&](gp_error *e) { return gp_raycast_all(self.picker.get(), &rays, &options, &hits, e); });
    return nb::make_tuple(nb::bytes(hits.items, hits.count * sizeof *hits.items),
                          nb::bytes(hits.offsets, (rays.count + 1) * sizeof *hits.offsets));
}

static void closest_point(Scene &self, const Points &batch, const gp_query_options &options,
                          const Output &records, const Output &places)
{
    gp_points points = batch.streams();
    auto *closest = items<gp_surface_point>(records, points.count);
    auto *positions = items<gp_vec3>(places, points.count);
    without_gil([&](gp_error *error) {
        return gp_closest_point(self.picker.get(), &points, &options, closest, positions, error);
    });
}

static void describe(Scene &self, const Input &records, const nb::dict &outputs)
{
    auto output = [&](const char *name) {
        return nb::cast<std::optional<Output>>(outputs.get(name, nb::none()), false);
    };
    size_t count = records.nbytes() / sizeof(gp_surface_point);
    auto *points = items<const gp_surface_point, Input>(records, count);
    gp_surface_attributes attributes{};
    attributes.positions = items<gp_vec3>(output("position"), count);
    attributes.normals = items<gp_vec3>(output("normal"), count);
    attributes.smooth_normals = items<gp_vec3>(output("smooth_normal"), count);
    attributes.uvs = items<gp_vec2>(output("uv"), count);
    attributes.feature_ids = items<int64_t>(output("feature_id"), count);
    without_gil([&](gp_error *error) {
        return gp_surface_describe(self.picker.get(), points, count, &attributes, error);
    });
}

template <typename Select> static nb::list selected(Select select)
{
    gp_selection selection{};
    Owned<gp_selection, gp_selection_free> owner(&selection);
    without_gil([&](gp_error *error) { return select(&selection, error); });
    nb::list list;
    for (const gp_selected *item = selection.items; item < selection.items + selection.count;
         item++)
        list.append(nb::make_tuple(item->placement, item->node, item->instance, item->primitive,
                                   nb::bytes(item->elements, item->element_count * 4), GP_NONE));
    return list;
}

static void bind_structs(nb::module_ &module)
{
    STRUCT(gp_pick_options, "PickOptions")
        .FIELD(gp_pick_options, back_faces)
        .FIELD(gp_pick_options, layers)
        .FIELD(gp_pick_options, has_placement)
        .FIELD(gp_pick_options, placement);
    STRUCT(gp_query_options, "QueryOptions")
        .FIELD(gp_query_options, pick)
        .FIELD(gp_query_options, as_picked)
        .FIELD(gp_query_options, heed_sides)
        .FIELD(gp_query_options, radius)
        .FIELD(gp_query_options, threads);
    STRUCT(gp_region_options, "RegionOptions")
        .FIELD(gp_region_options, pick)
        .FIELD(gp_region_options, through)
        .FIELD(gp_region_options, inside)
        .FIELD(gp_region_options, elements);
    nb::enum_<gp_shape_kind>(module, "ShapeKind")
        .value("sphere", GP_SHAPE_SPHERE)
        .value("box", GP_SHAPE_BOX)
        .value("capsule", GP_SHAPE_CAPSULE);
    STRUCT(gp_shape, "Shape")
        .FIELD(gp_shape, kind)
        .FIELD(gp_shape, center)
        .FIELD(gp_shape, end)
        .FIELD(gp_shape, radius)
        .FIELD(gp_shape, half_sizes)
        .FIELD(gp_shape, rotation);
    nb::class_<Rays>(module, "Rays")
        .def(
            nb::init<Rows, Rows, std::optional<Rows>, std::optional<Rows>, std::optional<Input>>());
    nb::class_<Points>(module, "Points").def(nb::init<Rows, std::optional<Rows>>());
}

void bind_queries(nb::module_ &module, nb::class_<Scene> &scene)
{
    bind_structs(module);
    scene.def("raycast", one_each<gp_raycast, Rays, gp_surface_point>)
        .def("raycast_any", one_each<gp_raycast_any, Rays, bool>)
        .def("raycast_count", one_each<gp_raycast_count, Rays, uint32_t>)
        .def("raycast_all", raycast_all)
        .def("closest_point", closest_point)
        .def("contains", one_each<gp_contains, Points, bool>)
        .def("winding_number", one_each<gp_winding_number, Points, double>)
        .def("signed_distance", one_each<gp_signed_distance, Points, double>)
        .def("describe", describe)
        .def(
            "overlap",
            [](Scene &self, const gp_shape &shape, bool elements, const gp_query_options &options) {
                return selected([&](gp_selection *found, gp_error *error) {
                    return gp_overlap(self.picker.get(), &shape, elements, &options, found, error);
                });
            })
        .def("select_rect",
             [](Scene &self, const gp_camera &camera, gp_vec2 corner, gp_vec2 opposite,
                const gp_region_options &options) {
                 return selected([&](gp_selection *found, gp_error *error) {
                     return gp_select_rect(self.picker.get(), &camera, corner, opposite, &options,
                                           found, error);
                 });
             })
        .def("select_lasso", [](Scene &self, const gp_camera &camera, const Input &outline,
                                const gp_region_options &options) {
            size_t count = outline.size() / 2;
            auto *points = items<const gp_vec2, Input>(outline, count);
            return selected([&](gp_selection *found, gp_error *error) {
                return gp_select_lasso(self.picker.get(), &camera, points, count, &options, found,
                                       error);
            });
        });
}
