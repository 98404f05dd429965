/* The libFuzzer target, which run.sh builds and runs. */
#include "base/table.h"
#include "sample.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* Writes the tests' sample where run.sh says, as one more seed. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *path = getenv("GLPICK_SAMPLE");
    FILE *file = path ? fopen(path, "wb") : NULL;
    if (!file) return 0;
    test_text sample = test_sample();
    fwrite(sample.data, 1, sample.size, file);
    free(sample.data);
    return fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int hits = 0;
    test_exercise(data, size, (gp_allocator){0}, &hits);
    return 0;
}

/* Swaps the next number of the JSON for another. Returns by how much the text grew. */
static int change_number(uint8_t *at, uint8_t *json_end, uint8_t *end, uint64_t random)
{
    static const char *const odd[] = {"-1",     "0.5",        "255",        "65535", "65536",
                                      "1e-320", "1e-40",      "1e38",       "1e300", "-1e300",
                                      "NaN",    "4294967295", "2147483647", "5120",  "5121",
                                      "5122",   "5123",       "5125",       "5126",  "null"};
    while (at < json_end && !(isdigit(*at) && strchr(":[,/ ", at[-1]))) at++;
    uint8_t *after = at;
    while (after < json_end && (isdigit(*after) || *after == '.')) after++;
    char text[16];
    int length = random % 2
                     ? snprintf(text, sizeof text, "%d", (int)(random / 2 % (random & 2 ? 6 : 32)))
                     : snprintf(text, sizeof text, "%s", odd[random / 2 % COUNT_OF(odd)]);
    memmove(at + length, after, (size_t)(end - after));
    memcpy(at, text, (size_t)length);
    return length - (int)(after - at);
}

/* Changing bytes blindly mostly breaks the JSON, so half of the changes keep the file's shape. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const float odd[] = {NAN,    INFINITY, -INFINITY, 3e38F, -3e38F,
                                1e-45F, 1e-20F,   1e20F,     0,     -1};
    uint64_t random = gpi_hash(seed), place = gpi_hash(random);
    if (size < 32 || size + 16 > capacity || random % 2)
        return LLVMFuzzerMutate(data, size, capacity);
    uint32_t lengths[2] = {0}; /* of a GLB, and of its JSON */
    bool glb = memcmp(data, "glTF", 4) == 0;
    memcpy(lengths, data + 8, sizeof lengths);
    size_t json_end = glb && lengths[1] < size - 20 ? 20 + lengths[1] : size;
    if (random & 2 && json_end + 12 < size) {
        memcpy(data + json_end + 8 + place % ((size - json_end - 8) / 4) * 4,
               &odd[random / 4 % COUNT_OF(odd)], 4);
        return size;
    }
    int growth = change_number(data + 19 + place % (json_end - 19), data + json_end, data + size,
                               random / 4);
    lengths[0] += (uint32_t)growth;
    lengths[1] += (uint32_t)growth;
    if (glb) memcpy(data + 8, lengths, sizeof lengths);
    return size + (size_t)growth;
}
