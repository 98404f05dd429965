/* The inspector's lists of fields: the properties of features and of nodes, extras and vectors. */
#ifndef DESKTOP_PROPERTIES_H
#define DESKTOP_PROPERTIES_H

#include "viewer.h"

void show_features(viewer *app, const gp_hit *hit);
void show_found_row(viewer *app);
void show_node_properties(viewer *app, gp_placement placement, int32_t node);

/* Those of the thing at a JSON pointer, if it has any. */
void show_extras(viewer *app, const char *heading, const gp_model *model, const char *format, ...)
    APP_FORMAT(4);

void show_vector(const char *name, gp_vec3 value);

#endif
