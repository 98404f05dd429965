/* The few widgets that the panels are made of, as C over Dear ImGui. Positions and rectangles are
 * in framebuffer pixels, and widths in points. Any text may be a file's, except ids and labels. */
#ifndef DESKTOP_UI_WIDGETS_H
#define DESKTOP_UI_WIDGETS_H

#include "ui_paint.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

void ui_apply_theme(float scale);

/* A texture that GL has drawn, behind the panels. */
void ui_picture(uint32_t texture, ui_rect where);

void ui_begin_panel(const char *id, ui_rect where, bool is_bar);
/* As large as its contents, with the given fractions of its size left of and above (x, y), and
 * moved to lie in `within` if need be. The pointer goes through it. */
void ui_begin_card(const char *id, float x, float y, float left, float above, ui_rect within);
/* A card in the middle of the window, whose text shrinks until a width and some lines fit. */
void ui_begin_sheet(const char *id, ui_rect within, float width, float line_count);
void ui_end(void);

/* The draggable edge of the current panel. `side` is 1 for its right edge and -1 for its left. */
void ui_edge(int side, float *width);

typedef enum ui_tone { UI_PLAIN, UI_DIM, UI_TITLE, UI_VALUE, UI_ALERT } ui_tone;

void ui_text(ui_tone tone, const char *text);
void ui_rule(void);
void ui_heading(const char *text);
/* A name and, from `column` points on, a value. */
void ui_pair(const char *name, float column, const char *value);
__attribute__((format(printf, 2, 3))) void ui_field(const char *name, const char *format, ...);
/* The same for a long name, which wraps. */
void ui_property(const char *name, bool indented, const char *value);
void ui_swatch(const char *name, const double color[3]);

/* Keeps the next widget on this line, after a gap, or at a distance from the right edge. */
void ui_beside(float gap);
void ui_at_right(float width);

/* `label` is the text, and `tip` may be NULL. In a panel, buttons flow onto the next line. */
bool ui_button(const char *label, bool on, const char *tip);
bool ui_play_button(bool playing);
bool ui_check(const char *label, bool *value);
/* As wide as there is room. */
bool ui_slider(const char *id, double *value, double low, double high, const char *format);
/* True when one has been typed, and Enter pressed. */
bool ui_number(const char *label, double *value, const char *unit);
/* True when the text changed. Escape empties it. */
bool ui_search(char *text, size_t size, const char *hint, bool focus, bool *entered);

/* A button with a list under it. Call ui_end_menu when it gives true. */
bool ui_begin_menu(const char *id, const char *text, float width);
bool ui_menu_item(int id, const char *text, const char *keys, bool checked);
void ui_end_menu(void);

/* Fills the rest of the panel, and gives the range of rows that can be seen. `reveal` is a row to
 * scroll to, or negative. */
void ui_begin_list(size_t count, ptrdiff_t reveal, size_t *first, size_t *end);
void ui_end_list(size_t count);

typedef struct ui_row {
    const char *text;
    const char *note;    /* at the right, or NULL */
    const double *color; /* linear RGB, for a swatch in place of the arrow; or NULL */
    uint32_t depth;
    bool has_children, open, selected, focused, hovered, dim, has_no_eye;
    bool hidden, partly; /* the second: only some of it is */
} ui_row;

typedef enum ui_row_action {
    UI_ROW_NONE,
    UI_ROW_POINTED,
    UI_ROW_CLICKED,
    UI_ROW_DOUBLE_CLICKED,
    UI_ROW_FOLDED, /* its arrow was clicked */
    UI_ROW_EYE
} ui_row_action;

ui_row_action ui_list_row(size_t index, const ui_row *row);

#ifdef __cplusplus
}
#endif

#endif
