/* The models' punctual lights, in a picture's table as lights.glsl reads them. */
#ifndef GPI_RENDER_DRAW_LIGHTS_H
#define GPI_RENDER_DRAW_LIGHTS_H

#include "render/draw/draw_list.h"

/* The most that they give a surface by default, in lux: about half of what the studio does. */
#define GPI_LIGHT_LIMIT 1.6

bool gpi_scene_has_lights(const gp_scene *scene);

/* For a list that holds the scene. Unless `physical`, each model's are dimmed together until the
 * strongest gives that limit at the model's middle, which keeps their balance and their falloff. */
gp_status gpi_lights_add(gpi_gl *gl, const gp_scene *scene, gpi_draw_list *list, bool physical);

#endif
