#include "screenshot.h"

#include "actions.h"
#include "cards.h"
#include "events.h"
#include "panels.h"
#include "png_file.h"
#include "report.h"
#include "ui_frame.h"

#include <GLES3/gl3.h>

#include <stdlib.h>

/* `over` is premultiplied, and `under` is not. */
static void blend(const uint8_t *over, uint8_t *under)
{
    if (!over[3]) return;
    uint32_t kept = under[3] * (255U - over[3]) / 255, alpha = over[3] + kept;
    for (int i = 0; i < 3; i++) under[i] = (uint8_t)((over[i] * 255U + under[i] * kept) / alpha);
    under[3] = (uint8_t)alpha;
}

static void add_values(viewer *app, uint8_t *rgba, size_t width, size_t height)
{
    uint32_t texture = 0, framebuffer;
    uint8_t *cards = app_zeroed(width * height, 4);
    viewer_run_panels(app);
    ui_fill_texture(&texture, (int)app->whole.width, (int)app->whole.height, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    ui_present_cards(VALUE_CARD);
    glReadPixels((int)app->picture.x, (int)(app->whole.height - app->picture.y) - (int)height,
                 (int)width, (int)height, GL_RGBA, GL_UNSIGNED_BYTE, cards);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            blend(cards + 4 * ((height - 1 - y) * width + x), rgba + 4 * (y * width + x));
    free(cards);
}

void viewer_screenshot(viewer *app)
{
    app->wants_screenshot = false;
    if (!app->open->stage.count) return;
    viewer_lay_out(app);
    gp_view_pointer(app->view, GP_POINTER_LEAVE, 0, GP_BUTTON_LEFT, 0, 0, 0);
    viewer_end_camera_move(app);
    uint32_t width = (uint32_t)app->picture.width, height = (uint32_t)app->picture.height;
    uint8_t *rgba = app_zeroed((size_t)width * height, 4);
    gp_error cause;
    use_context(app->open->context);
    gp_status status = gp_view_draw_pixels(app->view, rgba, &cause);
    use_context(app->window);
    if (app->state->measurement_count) add_values(app, rgba, width, height);
    viewer_resume_hover(app);

    app_numbered name = viewer_output_name(app, ".png");
    app_error error;
    if (status != GP_OK) {
        viewer_check(app, status, &cause);
    } else if (app_write_numbered_png(&name, rgba, width, height, &error)) {
        viewer_notify(app, "Saved %s", name.path);
        report_text(app, "screenshot", name.path);
    } else {
        viewer_complain(app, &error);
    }
    free(rgba);
}
