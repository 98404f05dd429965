/* Models, and the edits of a scene. */
#include "common.h"

#include <nanobind/stl/vector.h>

static gp_load_options load_options(const std::optional<nb::bytes> &root, uint64_t memory,
                                    uint64_t amplification)
{
    gp_load_options options{};
    options.root = root ? root->c_str() : nullptr;
    options.limits.memory = memory;
    options.limits.amplification = amplification;
    return options;
}

static nb::object bytes_or_none(const void *data, size_t size)
{
    return data ? nb::object(nb::bytes(data, size)) : nb::none();
}

static nb::object model_json(const Model &self, const char *pointer)
{
    return written([&](char *to, size_t capacity) {
        return gp_model_json(self.model.get(), pointer, to, capacity);
    });
}

/* The vertices of each triangle, which are none for lines and points. */
static nb::bytes model_triangles(const Model &self, int32_t mesh, int32_t primitive)
{
    std::vector<uint32_t> found;
    uint32_t corners[3];
    while (gp_model_element_vertices(self.model.get(), mesh, primitive, found.size() / 3,
                                     corners) == 3)
        found.insert(found.end(), corners, corners + 3);
    return nb::bytes(found.data(), found.size() * sizeof(uint32_t));
}

template <typename Describe> static nb::list list_of(const Model &self, gp_kind kind, Describe each)
{
    nb::list list;
    for (uint32_t i = 0; i < gp_model_count(self.model.get(), kind); i++)
        list.append(each(self.model.get(), i));
    return list;
}

static void bind_model(nb::module_ &module)
{
    nb::enum_<gp_kind>(module, "Kind")
        .value("scene", GP_KIND_SCENE)
        .value("node", GP_KIND_NODE)
        .value("camera", GP_KIND_CAMERA)
        .value("animation", GP_KIND_ANIMATION)
        .value("variant", GP_KIND_VARIANT);

    nb::class_<Model>(module, "Model")
        .def_static("open",
                    [](const nb::bytes &path, const std::optional<nb::bytes> &root, uint64_t memory,
                       uint64_t amplification) {
                        gp_load_options options = load_options(root, memory, amplification);
                        const char *name = path.c_str();
                        return Model{{without_gil([&](gp_error *error) {
                                          return gp_model_open(name, &options, error);
                                      }),
                                      {}}};
                    })
        .def_static("load",
                    [](const nb::bytes &file, const std::optional<nb::bytes> &root, uint64_t memory,
                       uint64_t amplification) {
                        gp_load_options options = load_options(root, memory, amplification);
                        gp_bytes bytes{file.data(), file.size(), nullptr, nullptr};
                        return Model{{without_gil([&](gp_error *error) {
                                          return gp_model_load(bytes, &options, error);
                                      }),
                                      {}}};
                    })
        .def("json", model_json)
        .def("triangles", model_triangles)
        .def("names",
             [](const Model &self, gp_kind kind) {
                 return list_of(self, kind, [=](const gp_model *model, int32_t i) {
                     return text(gp_model_name(model, kind, i));
                 });
             })
        .def("nodes",
             [](const Model &self) {
                 return list_of(self, GP_KIND_NODE, [](const gp_model *model, int32_t i) {
                     const gp_node *node = gp_model_node(model, i);
                     const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
                     return nb::make_tuple(node->parent, node->mesh,
                                           mesh ? mesh->primitive_count : 0, node->instance_count);
                 });
             })
        .def("durations",
             [](const Model &self) {
                 return list_of(self, GP_KIND_ANIMATION, [](const gp_model *model, int32_t i) {
                     return gp_model_animation(model, i)->end;
                 });
             })
        .def("buffers",
             [](const Model &self) {
                 return list_of(self, GP_KIND_BUFFER, [](const gp_model *model, int32_t i) {
                     const gp_buffer *buffer = gp_model_buffer(model, i);
                     return bytes_or_none(buffer->data, buffer->size);
                 });
             })
        .def("image_files",
             [](const Model &self) {
                 return list_of(self, GP_KIND_IMAGE, [](const gp_model *model, int32_t i) {
                     const gp_image *image = gp_model_image(model, i);
                     return bytes_or_none(image->uri ? image->data : nullptr, image->size);
                 });
             })
        .def("feature_sets",
             [](const Model &self) {
                 nb::list list;
                 uint32_t count = gp_model_feature_set_count(self.model.get());
                 for (uint32_t i = 0; i < count; i++)
                     list.append(text(gp_model_feature_set_label(self.model.get(), int32_t(i))));
                 return list;
             })
        .def("tables",
             [](const Model &self) {
                 nb::list list;
                 for (int32_t i = 0; auto *table = gp_model_property_table(self.model.get(), i);
                      i++)
                     list.append(nb::make_tuple(text(table->name), text(table->class_name),
                                                table->row_count));
                 return list;
             })
        .def("row",
             [](const Model &self, int32_t table, uint32_t row) {
                 return written([&](char *to, size_t capacity) {
                     return gp_model_properties(self.model.get(), table, row, to, capacity);
                 });
             })
        .def("column",
             [](const Model &self, int32_t table, const char *name) {
                 return written([&](char *to, size_t capacity) {
                     return gp_model_property_column(self.model.get(), table, name, to, capacity);
                 });
             })
        .def("warnings", [](const Model &self) {
            nb::list list;
            for (int32_t i = 0; const gp_warning *found = gp_model_warning(self.model.get(), i);
                 i++)
                list.append(nb::make_tuple(text(found->where), text(found->message)));
            return list;
        });
}

/* The arrays of a dict. They are the dict's own, so they last as long as it does. */
static gp_geometry_streams geometry_streams(const nb::dict &arrays)
{
    auto rows = [&](const char *name) {
        return nb::cast<std::optional<Rows>>(arrays.get(name, nb::none()), false);
    };
    gp_geometry_streams streams{};
    size_t count = rows("vertices").value().shape(0);
    streams.vertex_count = count;
    streams.positions = stream_of(rows("vertices"), count);
    streams.normals = stream_of(rows("normals"), count);
    streams.colors = stream_of(rows("colors"), count);
    streams.uvs = stream_of(rows("uvs"), count);
    if (auto faces = nb::cast<std::optional<Input>>(arrays.get("faces", nb::none()), false)) {
        streams.index_count = faces->size();
        streams.indices.data = items<const uint32_t>(faces, streams.index_count);
    }
    return streams;
}

using Texture = nb::ndarray<const uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;

static gp_appearance *make_appearance(const std::array<double, 4> &color,
                                      const std::optional<Texture> &texture)
{
    gp_material material;
    gp_material_init(&material);
    std::memcpy(material.base_color, color.data(), sizeof material.base_color);
    material.alpha_mode = color[3] < 1 ? GP_ALPHA_BLEND : GP_ALPHA_OPAQUE;
    material.metallic = 0;
    material.roughness = 0.6;
    gp_texture_pixels source{};
    if (texture) {
        material.textures[GP_TEXTURE_BASE_COLOR].has_texture = true;
        material.textures[GP_TEXTURE_BASE_COLOR].texture = 0;
        source.pixels.height = texture->shape(0);
        source.pixels.width = texture->shape(1);
        source.pixels.rgba = {texture->data(), texture->size(), nullptr, nullptr};
    }
    return checked([&](gp_error *error) {
        return gp_appearance_create(&material, &source, texture ? 1 : 0, nullptr, error);
    });
}

static void add_geometry(Scene &self, const nb::dict &arrays, int mode, int sides,
                         const std::array<double, 4> &color, const std::optional<Texture> &texture)
{
    gp_geometry_streams streams = geometry_streams(arrays);
    gp_geometry_options options{};
    options.has_mode = true;
    options.mode = static_cast<gp_mode>(mode);
    Owned<gp_geometry, gp_geometry_release> geometry(without_gil(
        [&](gp_error *error) { return gp_geometry_create(&streams, &options, error); }));
    Owned<gp_appearance, gp_appearance_release> appearance(make_appearance(color, texture));
    gp_part_options part{};
    part.appearance = appearance.get();
    part.sides = static_cast<gp_sides>(sides);
    checked([&](gp_error *error) {
        return gp_scene_add_geometry(self.scene.get(), geometry.get(), &part, nullptr, error);
    });
    self.next_placement++;
}

static void add_model(Scene &self, const Model &model, int32_t file_scene)
{
    gp_placement_options options{};
    options.has_scene = file_scene != GP_NONE;
    options.scene = file_scene;
    without_gil([&](gp_error *error) {
        return gp_scene_add(self.scene.get(), model.model.get(), &options, nullptr, error);
    });
    self.next_placement++;
}

/* Uses up placement numbers, so that a copy of a scene has the original's. */
static void skip_to(Scene &self, gp_placement next)
{
    if (self.next_placement >= next) return;
    static const float origin[3] = {};
    gp_geometry_streams streams{};
    streams.vertex_count = 1;
    streams.positions.data = origin;
    Owned<gp_geometry, gp_geometry_release> nothing(
        checked([&](gp_error *error) { return gp_geometry_create(&streams, nullptr, error); }));
    while (self.next_placement < next) {
        checked([&](gp_error *error) {
            return gp_scene_add_geometry(self.scene.get(), nothing.get(), nullptr, nullptr, error);
        });
        gp_scene_remove(self.scene.get(), self.next_placement++, nullptr);
    }
}

/* A method for a C function that takes the scene, plain values and an error. */
template <auto function, typename... Values> static void edit(Scene &self, Values... values)
{
    checked([&](gp_error *error) { return function(self.scene.get(), values..., error); });
}

static gp_space space_of(bool world)
{
    return world ? GP_SPACE_WORLD : GP_SPACE_LOCAL;
}

void bind_scene(nb::module_ &module, nb::class_<Scene> &scene)
{
    bind_model(module);
    scene
        .def("__init__",
             [](Scene *self) {
                 Scene made;
                 made.scene.reset(checked([](gp_error *e) { return gp_scene_create(nullptr, e); }));
                 made.picker.reset(checked(
                     [&](gp_error *e) { return gp_picker_create(made.scene.get(), nullptr, e); }));
                 new (self) Scene(std::move(made));
             })
        .def("add_geometry", add_geometry)
        .def("add_model", add_model)
        .def("skip_to", skip_to)
        .def("remove", edit<gp_scene_remove, gp_placement>)
        .def("has_node",
             [](Scene &self, gp_placement placement, int32_t node) {
                 return gp_scene_has_node(self.scene.get(), placement, node);
             })
        .def("update_geometry",
             [](Scene &self, gp_placement placement, const nb::dict &arrays) {
                 gp_geometry_streams streams = geometry_streams(arrays);
                 gp_geometry *geometry = gp_scene_get_geometry(self.scene.get(), placement);
                 without_gil(
                     [&](gp_error *e) { return gp_geometry_update(geometry, &streams, e); });
             })
        .def("set_animation", edit<gp_scene_set_animation, gp_placement, int32_t, double>)
        .def("set_variant", edit<gp_scene_set_variant, gp_placement, int32_t>)
        .def("set_properties",
             [](Scene &self, gp_placement placement, const char *json) {
                 checked([&](gp_error *e) {
                     return gp_scene_set_properties(self.scene.get(), placement, json,
                                                    std::strlen(json), nullptr, e);
                 });
             })
        .def("set_layers", edit<gp_scene_set_layers, gp_placement, uint32_t>)
        .def("set_visible",
             [](Scene &self, gp_placement placement, int32_t node, bool visible) {
                 edit<gp_scene_set_flag>(self, placement, node, GP_NODE_VISIBLE, visible);
             })
        .def("set_transform",
             [](Scene &self, gp_placement placement, int32_t node, bool world, gp_mat4 matrix) {
                 edit<gp_scene_set_transform>(self, placement, node, space_of(world), &matrix);
             })
        .def("get_transform",
             [](Scene &self, gp_placement placement, int32_t node, bool world) {
                 gp_mat4 matrix;
                 edit<gp_scene_get_transform>(self, placement, node, space_of(world), &matrix);
                 return matrix;
             })
        .def("set_weights",
             [](Scene &self, gp_placement placement, int32_t node, const std::vector<double> &all) {
                 edit<gp_scene_set_weights>(self, placement, node, all.data(), all.size());
             })
        .def("reset",
             [](Scene &self, gp_placement placement, int32_t node) {
                 edit<gp_scene_reset>(self, placement, node, GP_RESET_ALL);
             })
        .def("bounds", [](Scene &self, gp_placement placement, int32_t node) {
            gp_box box;
            without_gil([&](gp_error *error) {
                return gp_scene_bounds(self.scene.get(), placement, node, &box, error);
            });
            return box;
        });
}
