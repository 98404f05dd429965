#include "json/parse.h"

// Parsing in place allocates nothing, so the C++ runtime need not be linked.
#define RAPIDJSON_NEW(object) nullptr
#define RAPIDJSON_DELETE(object) static_cast<void>(object)
#include <rapidjson/reader.h>

#include <cstring>

namespace
{

struct NoAllocator {
    static void *Realloc(void * /*block*/, size_t /*size*/, size_t /*new_size*/)
    {
        return nullptr;
    }
    static void Free(void * /*block*/)
    {
    }
};

// The values of open containers wait on a stack, which grows down from the end of the array that
// the closed ones fill from its start.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder>
{
  public:
    Builder(gpi_document *document, size_t capacity, uint32_t most_depth)
        : text(document->text), values(document->values), filled(values), top(values + capacity),
          depth_left(most_depth)
    {
    }

    bool Null()
    {
        return push(GPI_JSON_NULL, 0, 0);
    }
    bool Bool(bool value)
    {
        return push(GPI_JSON_BOOL, 0, value ? 1 : 0);
    }
    bool RawNumber(const char *start, uint32_t size, bool /*copy*/)
    {
        return push(GPI_JSON_NUMBER, offset_of(start), size);
    }
    bool String(const char *start, uint32_t size, bool /*copy*/)
    {
        return push(GPI_JSON_STRING, offset_of(start), size);
    }
    bool Key(const char *start, uint32_t /*size*/, bool /*copy*/)
    {
        key = offset_of(start);
        return true;
    }
    bool StartObject()
    {
        return open(GPI_JSON_OBJECT);
    }
    bool StartArray()
    {
        return open(GPI_JSON_ARRAY);
    }
    bool EndObject(uint32_t count)
    {
        return EndArray(count);
    }

    bool EndArray(uint32_t count)
    {
        if (count > GPI_JSON_MAX_SIZE) return false;
        for (uint32_t i = 0; i < count / 2; i++) {
            gpi_json first = top[i];
            top[i] = top[count - 1 - i];
            top[count - 1 - i] = first;
        }
        for (uint32_t i = 0; i < count; i++) filled[i] = top[i];
        top += count;
        top->at = static_cast<uint32_t>(filled - values);
        top->size = count;
        filled += count;
        depth_left++;
        return true;
    }

    const gpi_json *root() const
    {
        return top;
    }
    bool too_deep() const
    {
        return depth_left < 0;
    }

  private:
    uint32_t offset_of(const char *start) const
    {
        return static_cast<uint32_t>(start - text);
    }

    bool push(uint32_t type, uint32_t at, uint32_t size)
    {
        if (size > GPI_JSON_MAX_SIZE || top == filled) return false;
        *--top = gpi_json{key, at, size, type};
        return true;
    }

    bool open(uint32_t type)
    {
        return --depth_left >= 0 && push(type, 0, 0);
    }

    const char *text;
    gpi_json *values, *filled, *top;
    uint32_t key = 0;
    int64_t depth_left;
};

const char *describe(rapidjson::ParseErrorCode code)
{
    switch (code) {
    case rapidjson::kParseErrorDocumentRootNotSingular: return "more text follows the document";
    case rapidjson::kParseErrorObjectMissName: return "a name in quotes is expected";
    case rapidjson::kParseErrorObjectMissColon: return "a colon is expected";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket: return "a comma or } is expected";
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket: return "a comma or ] is expected";
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
    case rapidjson::kParseErrorStringEscapeInvalid: return "a string has a bad escape or control";
    case rapidjson::kParseErrorStringMissQuotationMark: return "a string is not closed";
    case rapidjson::kParseErrorNumberTooBig: return "a number is too large";
    default: return "a value is expected";
    }
}

} // namespace

gpi_parse_result gpi_json_parse(gpi_document *document, size_t capacity, uint32_t most_depth)
{
    // RapidJSON's own conversion of numbers is not exact.
    constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseNanAndInfFlag;
    NoAllocator allocator;
    rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, NoAllocator> reader(&allocator);
    rapidjson::InsituStringStream stream(document->text);
    Builder builder(document, capacity, most_depth);
    rapidjson::ParseResult result = reader.Parse<flags>(stream, builder);
    if (!result.IsError()) {
        document->root = builder.root();
        return {GPI_PARSED, nullptr, 0};
    }
    auto outcome = GPI_PARSE_INVALID;
    if (result.Code() == rapidjson::kParseErrorTermination)
        outcome = builder.too_deep() ? GPI_PARSE_TOO_DEEP : GPI_PARSE_TOO_LARGE;
    return {outcome, describe(result.Code()), result.Offset()};
}
