/* The panels' fonts. Characters that those lack, such as CJK, come from the system's others. */
#ifndef DESKTOP_UI_FONTS_H
#define DESKTOP_UI_FONTS_H

#include <string>

/* Takes note of the characters in some text that cannot be drawn yet. ImGui's have 16 bits, so
 * those past U+FFFF give way to private ones, or with no font for them to their numbers. */
std::string ui_drawable(const char *text);

/* Between frames: builds the atlas again if the scale has changed or characters are wanted. */
void ui_load_fonts(float scale);

void ui_free_fonts();

#endif
