/* Cameras, and what is seen through them: picks, maps and pictures. */
#include "common.h"

extern "C" {
#include "headless.h"
}

#include <cmath>
#include <vector>

static void bind_camera(nb::module_ &module)
{
    STRUCT(gp_camera_options, "CameraOptions")
        .FIELD(gp_camera_options, width)
        .FIELD(gp_camera_options, height)
        .FIELD(gp_camera_options, up)
        .FIELD(gp_camera_options, fov)
        .FIELD(gp_camera_options, orthographic)
        .FIELD(gp_camera_options, ortho_height)
        .FIELD(gp_camera_options, near_plane)
        .FIELD(gp_camera_options, far_plane);
    STRUCT(gp_camera, "Camera")
        .FIELD(gp_camera, eye)
        .FIELD(gp_camera, right)
        .FIELD(gp_camera, up)
        .FIELD(gp_camera, forward)
        .FIELD(gp_camera, width)
        .FIELD(gp_camera, height)
        .FIELD(gp_camera, fx)
        .FIELD(gp_camera, fy)
        .FIELD(gp_camera, cx)
        .FIELD(gp_camera, cy)
        .FIELD(gp_camera, near_plane)
        .FIELD(gp_camera, far_plane)
        .FIELD(gp_camera, orthographic)
        .def("look_at",
             [](gp_camera &self, gp_vec3 eye, gp_vec3 target, const gp_camera_options &options) {
                 checked([&](gp_error *e) {
                     return gp_camera_look_at(eye, target, &options, &self, e);
                 });
             })
        .def("frame",
             [](gp_camera &self, gp_box box, gp_vec3 direction, const gp_camera_options &options) {
                 checked([&](gp_error *e) {
                     return gp_camera_frame(box, direction, &options, &self, e);
                 });
             })
        .def("rays",
             [](const gp_camera &self, const Input &input, const Output &output) {
                 size_t count = input.size() / 2;
                 auto *pixels = items<const gp_vec2, Input>(input, count);
                 auto *rays = items<gp_ray>(output, count);
                 for (size_t i = 0; i < count; i++) rays[i] = gp_camera_ray(&self, pixels[i]);
             })
        .def("project", [](const gp_camera &self, const Input &input, const Output &output) {
            size_t count = input.size() / 3;
            auto *points = items<const gp_vec3, Input>(input, count);
            auto *pixels = items<gp_vec2>(output, count);
            for (size_t i = 0; i < count; i++)
                if (!gp_camera_project(&self, points[i], &pixels[i])) pixels[i] = {NAN, NAN};
        });
}

static nb::list features_of(const gp_scene *scene, const gp_hit &hit)
{
    std::vector<gp_feature> features(gp_hit_features(scene, &hit, nullptr, 0));
    gp_hit_features(scene, &hit, features.data(), features.size());
    const gp_model *model = gp_scene_model(scene, hit.placement);
    nb::list list;
    for (const gp_feature &feature : features)
        list.append(nb::make_tuple(feature.set, feature.id, text(feature.label), feature.table,
                                   written([&](char *to, size_t capacity) {
                                       return gp_model_properties(model, feature.table, feature.id,
                                                                  to, capacity);
                                   })));
    return list;
}

/* In the order of the package's Hit. */
static nb::tuple tuple_of(const gp_scene *scene, const gp_hit &hit)
{
    const double *weights = hit.barycentric;
    return nb::make_tuple(
        hit.placement, hit.node, hit.instance, hit.primitive, hit.element, hit.material,
        text(hit.name), hit.distance, hit.position, hit.normal, hit.smooth_normal,
        gp_vec3{weights[0], weights[1], weights[2]}, hit.has_uv ? nb::cast(hit.uv) : nb::none(),
        hit.has_feature_id ? nb::cast(hit.feature_id) : nb::none(), hit.back_face,
        features_of(scene, hit), written([&](char *to, size_t capacity) {
            return gp_scene_properties(scene, hit.placement, hit.node, to, capacity);
        }),
        written([&](char *to, size_t capacity) {
            return gp_hit_surface_properties(scene, &hit, to, capacity);
        }));
}

static nb::list pick(Scene &self, const gp_camera &camera, gp_vec2 pixel,
                     const gp_pick_options &options, bool all)
{
    gp_hit nearest{};
    gp_hits hits{};
    Owned<gp_hits, gp_hits_free> owner(&hits);
    without_gil([&](gp_error *error) {
        return all ? gp_drill(self.picker.get(), &camera, pixel, &options, &hits, error)
                   : gp_pick(self.picker.get(), &camera, pixel, &options, &nearest, error);
    });
    nb::list list;
    if (nearest.kind != GP_HIT_NONE) list.append(tuple_of(self.scene.get(), nearest));
    for (size_t i = 0; i < hits.count; i++) list.append(tuple_of(self.scene.get(), hits.items[i]));
    return list;
}

static void map(Scene &self, const gp_camera &camera, const gp_pick_options &pick,
                const nb::dict &outputs, int32_t feature_set, double face_angle)
{
    auto layer = [&](auto *&data, const char *name, size_t width) {
        auto output = nb::cast<std::optional<Output>>(outputs.get(name, nb::none()), false);
        data = items<std::remove_reference_t<decltype(*data)>>(
            output, static_cast<size_t>(camera.width * camera.height) * width);
    };
    gp_map_layers layers{};
    layer(layers.placement, "placement", 1);
    layer(layers.node, "node", 1);
    layer(layers.instance, "instance", 1);
    layer(layers.primitive, "primitive", 1);
    layer(layers.element, "element", 1);
    layer(layers.material, "material", 1);
    layer(layers.depth, "depth", 1);
    layer(layers.position, "position", 3);
    layer(layers.normal, "normal", 3);
    layer(layers.smooth_normal, "smooth_normal", 3);
    layer(layers.barycentric, "barycentric", 3);
    layer(layers.uv, "uv", 2);
    gp_map_options options{};
    options.pick = pick;
    without_gil(
        [&](gp_error *e) { return gp_map(self.picker.get(), &camera, &options, &layers, e); });
    gp_feature_layers more{};
    layer(more.feature, "feature", 1);
    layer(more.face, "face", 1);
    layer(more.piece, "piece", 1);
    if (!more.feature && !more.face && !more.piece) return;
    gp_feature_map_options wanted{};
    wanted.set = feature_set;
    wanted.face.angle = face_angle;
    without_gil([&](gp_error *error) {
        return gp_map_features(self.picker.get(), &layers, static_cast<uint32_t>(camera.width),
                               static_cast<uint32_t>(camera.height), &wanted, &more, error);
    });
}

/* For one thread: the context of the first stays current there until the process ends. */
struct Renderer {
    Owned<gp_renderer, gp_renderer_destroy> renderer;

    explicit Renderer(Scene &scene)
    {
        [[maybe_unused]] static headless *context =
            checked([](gp_error *error) { return headless_create(HEADLESS_ANY, error); });
        gp_renderer_options options{};
        options.get_proc_address = headless_get_proc_address;
        renderer.reset(checked(
            [&](gp_error *e) { return gp_renderer_create(scene.scene.get(), &options, e); }));
    }

    void set_environment(const std::optional<nb::bytes> &hdr)
    {
        checked([&](gp_error *error) {
            return gp_renderer_set_environment(renderer.get(), hdr ? hdr->data() : nullptr,
                                               hdr ? hdr->size() : 0, error);
        });
    }

    void draw(const gp_camera &camera, const Output &output,
              const std::array<double, 4> &background, double exposure, uint32_t samples,
              double point_size, bool z_up)
    {
        gp_draw_options options{};
        std::memcpy(options.background, background.data(), sizeof options.background);
        options.exposure = exposure;
        options.samples = samples;
        options.point_size = point_size;
        options.z_up = z_up;
        auto *rgba = items<uint8_t>(output, static_cast<size_t>(camera.width * camera.height) * 4);
        checked([&](gp_error *error) {
            return gp_renderer_draw_pixels(renderer.get(), &camera, &options, rgba, error);
        });
    }
};

void bind_pictures(nb::module_ &module, nb::class_<Scene> &scene)
{
    bind_camera(module);
    scene.def("pick", pick)
        .def("map", map)
        .def("camera", [](Scene &self, gp_placement placement, int32_t index, gp_vec2 size) {
            gp_camera camera{};
            checked([&](gp_error *error) {
                return gp_scene_camera(self.scene.get(), placement, index, size.x, size.y, &camera,
                                       error);
            });
            return camera;
        });
    nb::class_<Renderer>(module, "Renderer")
        .def(nb::init<Scene &>(), nb::keep_alive<1, 2>())
        .def("set_environment", &Renderer::set_environment)
        .def("draw", &Renderer::draw);
}
