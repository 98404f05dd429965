#include "glue.h"

#include "import.h"

IMPORT("release") void js_release(void *user);
IMPORT("filter") gp_verdict js_filter(void *user, const gp_part *part);
IMPORT("warn") void js_warn(void *user, const gp_warning *warning);
IMPORT("uploadImage")
bool js_upload_image(void *user, const gp_model *model, int32_t image, uint32_t internal_format,
                     uint32_t max_size);

static void release_bytes(void *user, const void *data)
{
    (void)data;
    js_release(user);
}

static bool accepts_image(void *user, const char *media_type)
{
    (void)user, (void)media_type;
    return true;
}

gp_web_callback *gp_web_release(void)
{
    return (gp_web_callback *)js_release;
}

gp_web_callback *gp_web_release_bytes(void)
{
    return (gp_web_callback *)release_bytes;
}

gp_web_callback *gp_web_accepts_image(void)
{
    return (gp_web_callback *)accepts_image;
}

gp_web_callback *gp_web_filter(void)
{
    return (gp_web_callback *)js_filter;
}

gp_web_callback *gp_web_renderer_upload_image(void)
{
    return (gp_web_callback *)js_upload_image;
}

gp_web_callback *gp_web_renderer_warn(void)
{
    return (gp_web_callback *)js_warn;
}
