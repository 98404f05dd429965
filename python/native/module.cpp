#include "common.h"

#include <unistd.h>

gp_stream stream_of(const std::optional<Rows> &rows, size_t count)
{
    gp_stream stream{};
    if (!rows) return stream;
    if (rows->dtype() == nb::dtype<double>()) stream.format = GP_FORMAT_FLOAT64;
    else if (rows->dtype() == nb::dtype<float>()) stream.format = GP_FORMAT_FLOAT32;
    else throw nb::type_error("a stream must hold float32 or float64");
    bool is_packed = !count || rows->shape(1) == 1 || rows->stride(1) == 1;
    if (rows->shape(0) != count || !is_packed || (count > 1 && rows->stride(0) < 0))
        throw nb::value_error("a stream has the wrong length or strides");
    stream.data = rows->data();
    stream.width = rows->shape(1);
    stream.stride = count > 1 ? rows->stride(0) * rows->itemsize() : 0;
    stream.repeat = count > 1 && !stream.stride;
    return stream;
}

nb::object text(const char *utf8)
{
    if (!utf8) return nb::none();
    PyObject *decoded = PyUnicode_DecodeUTF8(utf8, std::strlen(utf8), "replace");
    if (!decoded) throw nb::python_error();
    return nb::steal(decoded);
}

void raise_error(const gp_error &error)
{
    nb::module_::import_("glpick._errors")
        .attr("raise_status")(gp_status_name(error.status), text(error.where), text(error.message));
    throw nb::value_error(error.message);
}

/* Before 3.14, Python ends a daemon thread here when it exits, by unwinding its stack. That would
 * abort the process at the first frame that may not throw, so the thread waits instead. */
void reacquire_gil(PyThreadState *state)
{
    try {
        PyEval_RestoreThread(state);
    } catch (...) {
        for (;;) pause();
    }
}

NB_MODULE(_native, module)
{
    nb::set_leak_warnings(false);
    module.attr("version") = gp_version();
    nb::class_<Scene> scene(module, "Scene");
    bind_scene(module, scene);
    bind_queries(module, scene);
    bind_pictures(module, scene);
    bind_features(scene);
}
