#include "panels.h"

#include "bars.h"
#include "cards.h"
#include "inspector.h"
#include "legend_panel.h"
#include "report.h"
#include "tree_panel.h"
#include "ui_frame.h"

#include <math.h>

void viewer_lay_out(viewer *app)
{
    int pixels[2];
    glfwGetFramebufferSize(app->window, &pixels[0], &pixels[1]);
    glfwGetWindowContentScale(app->window, &app->scale, NULL);
    float width = (float)pixels[0], height = (float)pixels[1];
    float bar = app->shows_panels ? floorf(BAR_HEIGHT * app->scale) : 0;
    /* In a narrow window the sides give way to the picture. */
    float wanted = (app->left_width + app->right_width) * app->scale;
    float squeeze =
        app->shows_panels ? fminf(1, fmaxf(0.7F * width, width - app->asked_width) / wanted) : 0;
    float left = floorf(app->left_width * app->scale * squeeze);
    float right = floorf(app->right_width * app->scale * squeeze);
    float middle = fmaxf(height - 2 * bar, 1);

    ui_rect before = app->picture;
    app->whole = (ui_rect){0, 0, width, height};
    app->top = (ui_rect){0, 0, width, bar};
    app->bottom = (ui_rect){0, bar + middle, width, bar};
    app->left = (ui_rect){0, bar, left, middle};
    app->right = (ui_rect){width - right, bar, right, middle};
    app->picture = (ui_rect){left, bar, fmaxf(width - left - right, 1), middle};
    if (app->view)
        gp_view_resize(app->view, app->picture.width, app->picture.height, app->scale, NULL);
    if (app->view && (before.width != app->picture.width || before.height != app->picture.height))
        report_text(app, "resize", NULL);
}

static void show_lists(viewer *app)
{
    ui_begin_panel("lists", app->left, false);
    ui_edge(1, &app->left_width);
    if (ui_button("Nodes", !app->shows_legend, "Ctrl+1")) app->shows_legend = false;
    ui_beside(2);
    if (ui_button("Properties", app->shows_legend, "Colour, select and hide by one (Ctrl+2)"))
        app->shows_legend = true;
    if (app->shows_legend) show_legend(app);
    else show_tree(app);
    ui_end();
}

void show_panels(viewer *app)
{
    viewer_lay_out(app);
    ui_begin_frame((int)app->whole.width, (int)app->whole.height, app->scale, glfwGetTime());
    if (app->open->renderer) ui_picture(app->open->texture, app->picture);
    if (app->shows_panels) {
        show_toolbar(app);
        show_timeline(app);
        show_lists(app);
        show_inspector(app);
    }
    show_cards(app);
    ui_end_frame();
}

/* ImGui takes up to three of its frames to move the focus, or to size and show a window. */
void viewer_run_panels(viewer *app)
{
    for (int i = 0; i < 3; i++) show_panels(app);
}
