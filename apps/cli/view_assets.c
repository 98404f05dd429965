#include "view_assets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct asset_reader {
    view_reader *reader;
    view_asset *asset;
    gp_trs trs;
    bool has_trs;
} asset_reader;

/* These return what is wrong, or NULL. */
static const char *read_file(asset_reader *self, const json_value *member)
{
    if (!member->string || !*member->string) return "must be a path";
    free(self->asset->file);
    self->asset->file = view_path_beside(self->reader, member->string);
    return NULL;
}

static const char *read_placement(asset_reader *self, const json_value *member)
{
    double number;
    if (!view_read_number(member, &number) || number != floor(number) || number < 0 ||
        number >= (double)self->reader->settings->file_count)
        return "must be the number of a file on the command line, from 0";
    self->asset->placement = (gp_placement)number;
    return NULL;
}

static const char *read_trs(asset_reader *self, const json_value *member)
{
    double n[4];
    self->has_trs = true;
    if (!strcasecmp(member->key, "rotation")) {
        if (!view_read_numbers(member, 4, n, 1)) return "must be a quaternion: x, y, z, w";
        double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + n[3] * n[3]);
        if (fabs(length - 1) > 0.01) return "must be a quaternion of length 1";
        self->trs.rotation = (gp_quat){n[0] / length, n[1] / length, n[2] / length, n[3] / length};
        return NULL;
    }
    bool scale = !strcasecmp(member->key, "scale");
    if (scale && view_read_number(member, n)) n[1] = n[2] = n[0];
    else if (!view_read_numbers(member, 3, n, 1))
        return scale ? "must be one number or three" : "must be three numbers";
    *(scale ? &self->trs.scale : &self->trs.translation) = (gp_vec3){n[0], n[1], n[2]};
    return NULL;
}

static const char *read_member(asset_reader *self, const json_value *member)
{
    const char *key = member->key;
    view_asset *asset = self->asset;
    if (!strcasecmp(key, "file")) return read_file(self, member);
    if (!strcasecmp(key, "placement")) return read_placement(self, member);
    if (!strcasecmp(key, "name")) return view_read_text(member, &asset->name);
    if (!strcasecmp(key, "class")) return view_read_text(member, &asset->class_name);
    if (!strcasecmp(key, "translation") || !strcasecmp(key, "rotation") ||
        !strcasecmp(key, "scale"))
        return read_trs(self, member);
    if (!strcasecmp(key, "time"))
        return member->type == JSON_NULL || view_read_number(member, &asset->time)
                   ? NULL
                   : "must be a number";
    if (!strcasecmp(key, "animation")) {
        asset->has_animation = true;
        return view_read_text(member, &asset->animation);
    }
    if (!strcasecmp(key, "transform")) {
        asset->has_transform = true;
        return view_read_matrix(member, &asset->transform);
    }
    return "is not a key of an asset, which are file, placement, name, class, animation, time, "
           "transform, translation, rotation and scale";
}

static const char *read_asset(view_reader *reader, const json_value *object, view_asset *asset,
                              const char **key)
{
    asset_reader self = {reader, asset, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, false};
    *asset = (view_asset){.time = NAN, .placement = GP_NONE, .clip = GP_NONE};
    for (size_t i = 0; object->type == JSON_OBJECT && i < object->count; i++) {
        const char *fault = read_member(&self, &object->items[i]);
        if (!fault) continue;
        *key = object->items[i].key;
        return fault;
    }
    if (!asset->file == (asset->placement == GP_NONE))
        return "needs either a \"file\" or a \"placement\"";
    if (!self.has_trs) return NULL;
    if (asset->has_transform)
        return "has a \"transform\", so it takes no translation, rotation or scale";
    asset->transform = gp_mat4_from_trs(&self.trs);
    asset->has_transform = true;
    return NULL;
}

const char *view_assets_read(view_reader *self, const json_value *list, view *into)
{
    if (list->type != JSON_ARRAY) return "must be a list";
    into->assets = app_zeroed(list->count, sizeof(view_asset));
    into->asset_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        const char *key = NULL, *fault = read_asset(self, &list->items[i], &into->assets[i], &key);
        if (!fault) continue;
        if (key) snprintf(self->fault, sizeof self->fault, "item %zu: \"%.40s\" %s", i, key, fault);
        else snprintf(self->fault, sizeof self->fault, "item %zu %s", i, fault);
        return self->fault;
    }
    return NULL;
}
