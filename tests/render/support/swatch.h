/* A square of one material that fills the rig's view, written as a glTF file. */
#ifndef TEST_SWATCH_H
#define TEST_SWATCH_H

#include "device.h"

/* It is material 0 on node 0, and variant 0 shows material 1. Camera 0 sees what the rig does. */
typedef struct swatch {
    const char *material, *variant; /* their members */
    uint8_t texel[4];               /* of texture 0's left half; its right half is white */
    bool furnace;                   /* else the environment is black */
    gp_vec3 light;                  /* toward light 0, of intensity 1; zero for none */
    bool wall;                      /* node 1, behind: unlit, and white below y = 0 */
    bool tangents;
    double lean;         /* of the normals, in radians toward +y */
    const char *pointer; /* what animation 0 takes from zeros to `key` in a second */
    float key[4];
    const char *key_type;
} swatch;

rig *rig_of_swatch(swatch of);

/* Against linear red, green and blue, to within `tolerance` of 255 in sRGB. */
void check_light(const uint8_t *got, const double wanted[3], int tolerance);

#define CHECK_LIGHT(got, ...) check_light(got, (const double[]){__VA_ARGS__}, 2)

#endif
