/* ImGui's side of a frame: input in, triangles out. */
#ifndef DESKTOP_UI_FRAME_H
#define DESKTOP_UI_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GLFWwindow GLFWwindow;
void ui_create(GLFWwindow *window);
void ui_destroy(void);
void ui_feed_pointer(float x, float y);
void ui_feed_button(int button, bool down);
void ui_feed_wheel(float notches);
void ui_feed_key(int glfw_key, bool down);
void ui_feed_character(uint32_t character);
bool ui_is_typing(void);
bool ui_has_popup(void);
void ui_begin_frame(int width, int height, float scale, double now);
void ui_end_frame(void);
void ui_present(void); /* paints the last frame */
/* Paints only the cards whose ids begin so, premultiplied, into the framebuffer that is bound. */
void ui_present_cards(const char *prefix);

#ifdef __cplusplus
}
#endif

#endif
