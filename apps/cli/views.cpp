// C++ for RapidJSON.
#include "views.h"

#include "number.h"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <strings.h>

namespace
{

using rapidjson::Value;

constexpr unsigned parse_flags =
    rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseIterativeFlag |
    rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;

const struct {
    const char *key;
    double view::*field;
    bool positive, whole;
} number_keys[] = {{"fx", &view::fx, true, false},        {"fy", &view::fy, true, false},
                   {"cx", &view::cx, false, false},       {"cy", &view::cy, false, false},
                   {"width", &view::width, true, true},   {"height", &view::height, true, true},
                   {"time", &view::time, false, false},   {"near", &view::near_plane, false, false},
                   {"far", &view::far_plane, true, false}};

const struct {
    const char *key;
    int view::*field;
    const char *words[2], *fault;
} word_keys[] = {{"axes", &view::axes, {"gltf", "opencv"}, "must be gltf or opencv"},
                 {"projection",
                  &view::projection,
                  {"perspective", "orthographic"},
                  "must be perspective or orthographic"}};

bool read_number(const Value &value, double *number)
{
    if (!value.IsString()) return false;
    const char *end = value.GetString() + value.GetStringLength();
    return app_number_read(value.GetString(), end, number) == end;
}

bool read_numbers(const Value &list, unsigned count, double *numbers, size_t stride)
{
    if (!list.IsArray() || list.Size() != count) return false;
    for (unsigned i = 0; i < count; i++)
        if (!read_number(list[i], numbers + i * stride)) return false;
    return true;
}

// These return what is wrong, or null.
const char *read_pose(const Value &value, gp_mat4 *pose)
{
    *pose = gp_mat4_identity();
    bool by_rows = value.IsArray() && (value.Size() == 3 || value.Size() == 4);
    bool read = by_rows || read_numbers(value, 16, pose->m, 1);
    for (unsigned row = 0; by_rows && read && row < value.Size(); row++)
        read = read_numbers(value[row], 4, pose->m + row, 4);
    if (!read) return "must be 3 or 4 rows of 4 numbers, or 16 numbers by columns";

    double *m = pose->m;
    if (std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1) > 1e-5)
        return by_rows ? "must have 0, 0, 0, 1 as its last row; is it transposed?"
                       : "must have 0, 0, 0, 1 as its last row; 16 numbers are read by columns, "
                         "so write rows as [[...], [...], [...], [...]]";
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    return nullptr;
}

const char *read_member(const char *key, const Value &value, view *into, view_list *views)
{
    if (!strcasecmp(key, "pose")) return read_pose(value, &into->pose);
    for (const auto &known : number_keys) {
        if (strcasecmp(key, known.key) != 0) continue;
        double &number = into->*known.field;
        if (value.IsNull()) return nullptr;
        if (!read_number(value, &number)) return "must be a number";
        if (known.positive && number <= 0) return "must be above 0";
        return known.whole && number != std::floor(number) ? "must be a whole number" : nullptr;
    }
    for (const auto &known : word_keys) {
        if (strcasecmp(key, known.key) != 0) continue;
        for (int i = 0; i < 2 && value.IsString(); i++)
            if (!strcasecmp(value.GetString(), known.words[i])) into->*known.field = i;
        return into->*known.field < 0 ? known.fault : nullptr;
    }
    if (!views->ignored_key[0]) snprintf(views->ignored_key, sizeof views->ignored_key, "%s", key);
    return nullptr;
}

bool add_view(const char *name, size_t line, const Value &object, view_list *views,
              app_error *error)
{
    if (!object.IsObject())
        return app_fail(error, APP_UNUSABLE, "%s, line %zu: expected an object with a \"pose\"",
                        name, line);
    view read = {{}, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, -1, -1, line};
    for (const auto &member : object.GetObject()) {
        const char *key = member.name.GetString();
        if (const char *fault = read_member(key, member.value, &read, views))
            return app_fail(error, APP_UNUSABLE, "%s, line %zu (view %zu): \"%s\" %s", name, line,
                            views->count, key, fault);
    }
    if (read.pose.m[15] == 0)
        return app_fail(error, APP_UNUSABLE, "%s, line %zu (view %zu): there is no \"pose\"", name,
                        line, views->count);
    views->items = static_cast<view *>(app_grow(views->items, views->count, sizeof read));
    views->items[views->count++] = read;
    return true;
}

} // namespace

// Objects may also span lines, or stand in one array, as a JSON formatter leaves them.
bool views_parse(const char *name, const app_text *text, view_list *views, app_error *error)
{
    const char *next = text->data, *counted = next;
    if (strlen(next) != text->size)
        return app_fail(error, APP_UNUSABLE, "%s has zero bytes; save it as UTF-8, not UTF-16",
                        name);
    size_t line = 1;
    for (;;) {
        if (!strncmp(next, "\xef\xbb\xbf", 3)) next += 3;
        next += strspn(next, " \t\r\n,");
        if (!*next) return true;
        if (*next == '#' || !strncmp(next, "//", 2)) {
            next += strcspn(next, "\r\n");
            continue;
        }

        rapidjson::StringStream stream(next);
        rapidjson::Document document;
        document.ParseStream<parse_flags>(stream);
        line += static_cast<size_t>(std::count(counted, next, '\n'));
        counted = next;
        if (document.HasParseError()) {
            const char *place = next + document.GetErrorOffset();
            char excerpt[24];
            snprintf(excerpt, sizeof excerpt, "%.*s", static_cast<int>(strcspn(place, "\r\n")),
                     place);
            return app_fail(error, APP_UNUSABLE, "%s, line %zu: not JSON at '%s': %s", name, line,
                            excerpt, rapidjson::GetParseError_En(document.GetParseError()));
        }
        next += stream.Tell();

        if (!document.IsArray() && !add_view(name, line, document, views, error)) return false;
        for (unsigned i = 0; document.IsArray() && i < document.Size(); i++)
            if (!add_view(name, line, document[i], views, error)) return false;
    }
}
