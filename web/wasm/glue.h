/* What the TypeScript layer is bound to: the public API, and callbacks to hand to it. */
#ifndef GLPICK_WEB_GLUE_H
#define GLPICK_WEB_GLUE_H

#include <glpick/glpick.h>

typedef void gp_web_callback(void);

/* For gp_image_decoder: it accepts every image, and the scripts decline those that fail. */
gp_web_callback *gp_web_accepts_image(void);

/* These call the JavaScript imports of the same names. */
gp_web_callback *gp_web_release(void);
gp_web_callback *gp_web_release_bytes(void); /* `release`, in the shape that gp_bytes wants */
gp_web_callback *gp_web_filter(void);
gp_web_callback *gp_web_renderer_upload_image(void);
gp_web_callback *gp_web_renderer_warn(void);

#endif
