#include "gltf.h"
#include "rig.h"

static double time_after(rig *with, double seconds)
{
    int32_t clip;
    double time = NAN;
    rig_frame(with, seconds);
    CHECK_OK(gp_scene_get_animation(with->scene, 1, &clip, &time, NULL));
    return time;
}

/* Its only placement has a clip whose keys are at 2 and 3 seconds. */
static rig with_late_clip(void)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){2, 3});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){0, 0, 0, 1, 0, 0});
    test_gltf_json(&gltf, "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                          "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    gp_model *model = test_gltf_load(&gltf);
    rig with = rig_create(NULL, NULL);
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    CHECK_OK(gp_scene_add(with.scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    CHANGE(&with, playing, true);
    return with;
}

TEST(a_clip_starts_and_loops_at_time_zero)
{
    rig with = with_late_clip();
    CHECK_NEAR(time_after(&with, 0), 0, 0);
    CHECK_NEAR(time_after(&with, 1), 1, 0);
    CHECK_NEAR(time_after(&with, 2.5), 0.5, 0);
    rig_destroy(&with);
}

TEST(a_speed_of_zero_stands_still_and_lets_the_host_sleep)
{
    rig with = with_late_clip();
    time_after(&with, 0);
    time_after(&with, 1);
    CHANGE(&with, has_speed, true);
    CHECK_NEAR(time_after(&with, 1), 1, 0);
    CHECK(rig_frame(&with, 1) == 0 && with.state->settings.playing);
    CHANGE(&with, speed, 0.5);
    time_after(&with, 7);
    CHECK_NEAR(time_after(&with, 1), 1.5, 0);
    rig_destroy(&with);
}
