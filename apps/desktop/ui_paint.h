/* Draws the panels' triangles. */
#ifndef DESKTOP_UI_PAINT_H
#define DESKTOP_UI_PAINT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef struct ui_vertex {
    float position[2], uv[2];
    uint32_t color;
} ui_vertex;

typedef struct ui_painter {
    uint32_t program, vertex_array, buffers[2];
    int height;
} ui_painter;

void ui_painter_create(ui_painter *painter);
void ui_paint_begin(ui_painter *painter, int width, int height, const float background[4]);
void ui_paint_upload(const ui_vertex *vertices, int vertex_count, const uint16_t *indices,
                     int index_count);
void ui_paint(const ui_painter *painter, uint32_t texture, ui_rect clip, uint32_t first_vertex,
              uint32_t first_index, uint32_t index_count);
/* Makes the texture when it is 0. `rgba` may be NULL. */
void ui_fill_texture(uint32_t *texture, int width, int height, const void *rgba);

#ifdef __cplusplus
}
#endif

#endif
