/* What the files of the extension share. It checks no more than it takes to keep within the arrays:
 * the package around it converts, names faults and holds the locks. */
#ifndef GLPICK_PYTHON_COMMON_H
#define GLPICK_PYTHON_COMMON_H

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include <cstring>
#include <glpick/glpick.h>
#include <memory>
#include <string>

namespace nb = nanobind;

template <auto destroy> struct Destroyer {
    template <typename T> void operator()(T *object) const
    {
        destroy(object);
    }
};
template <typename T, auto destroy> using Owned = std::unique_ptr<T, Destroyer<destroy>>;

struct Model {
    Owned<gp_model, gp_model_release> model;
};

struct Scene {
    Owned<gp_scene, gp_scene_destroy> scene;
    Owned<gp_picker, gp_picker_destroy> picker;
    gp_placement next_placement = 0;
};

/* Rows of numbers, any distance apart. */
using Rows = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Input = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<nb::c_contig, nb::device::cpu>;

gp_stream stream_of(const std::optional<Rows> &rows, size_t count);

/* An array's memory as `count` items, or NULL for None. */
template <typename T, typename Array> T *items(const std::optional<Array> &array, size_t count)
{
    if (array && array->nbytes() != count * sizeof(T))
        throw nb::value_error("an array has the wrong size");
    return array ? static_cast<T *>(array->data()) : nullptr;
}

template <typename T> T *items(const Output &array, size_t count)
{
    return items<T, Output>(array, count);
}

/* None for NULL. */
nb::object text(const char *utf8);

/* `write` is like snprintf. */
template <typename Write> nb::object written(Write write)
{
    std::string json(write(nullptr, 0), 0);
    write(json.data(), json.size() + 1);
    return text(json.c_str());
}

[[noreturn]] void raise_error(const gp_error &error);

/* `call` takes a gp_error and returns a gp_status, or NULL for a failure. */
inline bool failed(gp_status status)
{
    return status != GP_OK;
}

inline bool failed(const void *created)
{
    return !created;
}

template <typename Call> auto checked(Call call)
{
    gp_error error{};
    auto result = call(&error);
    if (failed(result)) raise_error(error);
    return result;
}

void reacquire_gil(PyThreadState *state);

/* The same, while other threads run. `call` must not throw or touch Python's objects. */
template <typename Call> auto without_gil(Call call)
{
    return checked([&](gp_error *error) {
        PyThreadState *state = PyEval_SaveThread();
        auto result = call(error);
        reacquire_gil(state);
        return result;
    });
}

namespace nanobind::detail
{
/* Passes a struct of doubles as a flat sequence. */
template <typename T> struct DoublesCaster {
    using Doubles = std::array<double, sizeof(T) / sizeof(double)>;
    using Caster = make_caster<Doubles>;
    NB_TYPE_CASTER(T, Caster::Name)

    bool from_python(handle source, uint32_t flags, cleanup_list *cleanup) noexcept
    {
        Caster caster;
        if (!caster.from_python(source, flags, cleanup)) return false;
        std::memcpy(&value, caster.value.data(), sizeof value);
        return true;
    }

    static handle from_cpp(const T &source, rv_policy policy, cleanup_list *cleanup) noexcept
    {
        Doubles doubles;
        std::memcpy(doubles.data(), &source, sizeof source);
        return Caster::from_cpp(doubles, policy, cleanup);
    }
};

template <> struct type_caster<gp_vec2> : DoublesCaster<gp_vec2> {
};
template <> struct type_caster<gp_vec3> : DoublesCaster<gp_vec3> {
};
template <> struct type_caster<gp_quat> : DoublesCaster<gp_quat> {
};
template <> struct type_caster<gp_box> : DoublesCaster<gp_box> {
};
template <> struct type_caster<gp_mat4> : DoublesCaster<gp_mat4> {
};
} // namespace nanobind::detail

/* A C struct as a class whose fields start at zero. */
#define STRUCT(type, name) nb::class_<type>(module, name).def(nb::init<>())
#define FIELD(type, name) def_rw(#name, &type::name)

void bind_scene(nb::module_ &module, nb::class_<Scene> &scene);
void bind_queries(nb::module_ &module, nb::class_<Scene> &scene);
void bind_pictures(nb::module_ &module, nb::class_<Scene> &scene);
void bind_features(nb::class_<Scene> &scene);

#endif
