// C++ for RapidJSON.
#include "json_value.h"

#include "number.h"

extern "C" {
#include "files.h"
}

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr int deepest = 64;
constexpr size_t largest_file = size_t{1} << 30;
constexpr unsigned parse_flags =
    rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNumbersAsStringsFlag |
    rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNanAndInfFlag;

// Unlike StringStream, the reader does not copy it, so its place is always current.
struct stream : rapidjson::StringStream {
    using rapidjson::StringStream::StringStream;
};

char *copy(const char *text, size_t size)
{
    return static_cast<char *>(memcpy(app_zeroed(size + 1, 1), text, size));
}

struct builder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, builder> {
    builder(json_value *value, const stream *source) : next(value), input(source)
    {
    }

    json_value *next; // the root, or the member whose key was just read
    const stream *input;
    json_value *open[deepest] = {};
    int depth = 0;

    json_value *append()
    {
        json_value *list = open[depth - 1];
        list->items = static_cast<json_value *>(app_grow(list->items, list->count, sizeof *list));
        return &(list->items[list->count++] = json_value{});
    }

    json_value *add(json_type type, double number = 0)
    {
        json_value *value = next ? next : append();
        next = nullptr;
        value->type = type;
        value->number = number;
        value->place = input->src_;
        return value;
    }

    bool begin(json_type type)
    {
        if (depth == deepest) return false;
        json_value *value = add(type);
        open[depth++] = value;
        return true;
    }

    bool Null()
    {
        return add(JSON_NULL);
    }
    bool Bool(bool value)
    {
        return add(JSON_BOOL, value);
    }
    bool StartObject()
    {
        return begin(JSON_OBJECT);
    }
    bool StartArray()
    {
        return begin(JSON_ARRAY);
    }
    bool EndObject(unsigned /*count*/)
    {
        return depth--;
    }
    bool EndArray(unsigned /*count*/)
    {
        return depth--;
    }

    bool RawNumber(const char *text, unsigned size, bool /*copy*/)
    {
        double number = 0;
        return add(JSON_NUMBER, app_number_read(text, text + size, &number) ? number : NAN);
    }

    bool String(const char *text, unsigned size, bool /*copy*/)
    {
        add(JSON_STRING)->string = copy(text, size);
        return true;
    }

    bool Key(const char *text, unsigned size, bool /*copy*/)
    {
        next = append();
        next->key = copy(text, size);
        return true;
    }
};

} // namespace

const char *json_parse(const char **text, json_value *value)
{
    *value = json_value{};
    stream input(*text);
    builder handler(value, &input);
    rapidjson::ParseResult result = rapidjson::Reader().Parse<parse_flags>(input, handler);
    *text += result ? input.Tell() : result.Offset();
    if (result.Code() == rapidjson::kParseErrorTermination) return "It is nested too deeply.";
    return result ? nullptr : rapidjson::GetParseError_En(result.Code());
}

json_value json_read_file(const char *path)
{
    json_value value{};
    app_text text{};
    app_error ignored;
    char first = 0;
    if (app_peek_file(path, 0, &first, 1, nullptr) &&
        app_read_file(path, largest_file, &text, &ignored)) {
        const char *next = text.data;
        if (json_parse(&next, &value)) json_free(&value);
    }
    app_text_free(&text);
    return value;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read.
void json_free(json_value *value)
{
    for (size_t i = 0; i < value->count; i++) json_free(&value->items[i]);
    free(value->items);
    free(value->key);
    free(value->string);
    *value = json_value{};
}

const json_value *json_get(const json_value *object, const char *key)
{
    static const json_value absent{};
    for (size_t i = 0; object->type == JSON_OBJECT && i < object->count; i++)
        if (!strcmp(object->items[i].key, key)) return &object->items[i];
    return &absent;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited when the text is read.
bool json_equal(const json_value *one, const json_value *other, double share)
{
    if (one->type != other->type || one->count != other->count) return false;
    if (one->string) return !strcmp(one->string, other->string);
    for (size_t i = 0; i < one->count; i++) {
        const json_value *item = &one->items[i];
        if (!json_equal(item, item->key ? json_get(other, item->key) : &other->items[i], share))
            return false;
    }
    return std::abs(one->number - other->number) <= share * (1 + std::abs(one->number));
}
