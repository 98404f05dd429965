/* Reads JSON values into C ones, by tables. */
#ifndef GPI_GLTF_FIELDS_H
#define GPI_GLTF_FIELDS_H

#include "gltf/state.h"

/* Members of JSON objects are read by tables of these, which end with a NULL name. A member that
 * is missing or null leaves its destination as it is, and so does a faulty one, with a warning.
 * Only a fault in one that is required or essential fails the object that it is in. */
typedef enum gpi_field_type {
    GPI_FIELD_TEXT,    /* const char *; NULL when empty */
    GPI_FIELD_BOOL,    /* bool */
    GPI_FIELD_U32,     /* uint32_t */
    GPI_FIELD_U64,     /* uint64_t */
    GPI_FIELD_INDEX,   /* int32_t, into the gp_kind `argument` */
    GPI_FIELD_WORD,    /* uint32_t, the place in `detail`, a list of words that ends with "" */
    GPI_FIELD_DOUBLES, /* `argument` of them; a lone number when that is 1 */
    GPI_FIELD_ARRAY,   /* const gpi_json * */
    GPI_FIELD_OBJECT,  /* const gpi_json * */
    GPI_FIELD_NESTED   /* an object that is read by the table `detail` */
} gpi_field_type;

enum { GPI_IS_OPTIONAL, GPI_IS_REQUIRED, GPI_IS_ESSENTIAL /* where it is given */ };

typedef struct gpi_field {
    const char *name;
    const void *detail;
    uint16_t offset;
    uint8_t argument;
    uint8_t type : 6;
    uint8_t need : 2;
} gpi_field;

/* These take their offsets in the type that is defined as OWNER. */
#define GPI_FIELD(name, type, member, argument)                                                    \
    {                                                                                              \
        name, NULL, offsetof(OWNER, member), argument, GPI_FIELD_##type, GPI_IS_OPTIONAL           \
    }
#define GPI_REQUIRED(name, type, member, argument)                                                 \
    {                                                                                              \
        name, NULL, offsetof(OWNER, member), argument, GPI_FIELD_##type, GPI_IS_REQUIRED           \
    }
#define GPI_ESSENTIAL(name, type, member, argument)                                                \
    {                                                                                              \
        name, NULL, offsetof(OWNER, member), argument, GPI_FIELD_##type, GPI_IS_ESSENTIAL          \
    }
#define GPI_WORD(name, member, words, need)                                                        \
    {                                                                                              \
        name, words, offsetof(OWNER, member), 0, GPI_FIELD_WORD, need                              \
    }
#define GPI_NESTED(name, ...)                                                                      \
    {                                                                                              \
        name, (const gpi_field[]){__VA_ARGS__, {0}}, 0, 0, GPI_FIELD_NESTED, GPI_IS_OPTIONAL       \
    }

/* Fails with "this must be `wanted`", and the value as it was written. */
__attribute__((cold)) bool gpi_wrong_value(gp_loader *loader, const gpi_json *value,
                                           const char *wanted);

bool gpi_read_fields(gp_loader *loader, const gpi_json *object, const gpi_field *fields, void *to);
bool gpi_read_index(gp_loader *loader, const gpi_json *value, gp_kind kind, int32_t *index);
bool gpi_read_doubles(gp_loader *loader, const gpi_json *array, uint32_t count, double *values);

/* An array of indices, which may be NULL. */
bool gpi_read_indices(gp_loader *loader, const gpi_json *array, gp_kind kind,
                      const int32_t **indices, uint32_t *count);

/* The doubles that the rest of a JSON pointer names, and their offset. NULL for anything else. */
const gpi_field *gpi_find_field(const gpi_field *fields, const char *pointer, uint32_t *offset);

/* Steps past `prefix` where the text starts with it. */
bool gpi_skip(const char **text, const char *prefix);

/* An extension of an object. Both may be NULL. */
const gpi_json *gpi_extension(const gp_loader *loader, const gpi_json *object, const char *name);

static inline const gpi_json *gpi_member(const gp_loader *loader, const gpi_json *object,
                                         const char *name)
{
    return gpi_json_member(loader->document, object, name);
}

static inline const gpi_json *gpi_item(const gp_loader *loader, const gpi_json *list, uint32_t i)
{
    return gpi_json_item(loader->document, list, i);
}

#endif
