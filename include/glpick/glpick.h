/* glpick loads glTF 2.0, draws it, and says what is under the cursor. This header includes the
 * rest. The conventions that they all follow are at the top of base.h. */
#ifndef GLPICK_GLPICK_H
#define GLPICK_GLPICK_H

#include "anchor.h"
#include "base.h"
#include "build.h"
#include "camera.h"
#include "catalog.h"
#include "distortion.h"
#include "face.h"
#include "feature.h"
#include "flow.h"
#include "geometry.h"
#include "load.h"
#include "map.h"
#include "material.h"
#include "measure.h"
#include "model.h"
#include "override.h"
#include "pick.h"
#include "proximity.h"
#include "raycast.h"
#include "region.h"
#include "render.h"
#include "scene.h"
#include "view.h"
#include "viewpoint.h"

#endif
