#include "render/id/readback.h"

#include "render/id/id_pass.h"

/* Pixels. Rasterisers move a vertex by up to a sixteenth. */
#define ANSWER_REACH 0.125

typedef struct answer {
    gpi_id id;
    gp_hit hit;
} answer;

typedef struct gpi_readback {
    uint32_t number; /* 0 when free */
    GLsync fence;    /* NULL for a pixel outside the view */
    gpi_gl_object buffer;
    answer *answers;
    size_t answer_count;
} gpi_readback;

typedef struct forecast {
    gpi_visitor visitor;
    gpi_memory *memory;
    const gpi_id_request *request;
    gpi_readback *readback;
    gpi_surface surface;
    bool failed;
} forecast;

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    forecast *work = (forecast *)visitor;
    return gpi_surface_init(&work->surface, &work->request->view.filter, posed);
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    forecast *work = (forecast *)visitor;
    gpi_readback *readback = work->readback;
    const gpi_posed_part *posed = work->surface.posed;
    uint32_t kinds = work->surface.filter->cap ? 2 : 1;
    work->failed |=
        !GPI_RESERVE(work->memory, readback->answers, readback->answer_count + count * kinds);
    for (uint32_t i = 0; i < count * kinds && !work->failed; i++) {
        answer *next = &readback->answers[readback->answer_count++];
        next->id = (gpi_id){.part = (uint32_t)(posed->part - posed->placement->parts) + 1,
                            .element = elements[i / kinds],
                            .placement = 2 * (uint32_t)posed->placement->id + i % kinds};
        gpi_hit_on(&work->surface, work->request->pixel, next->id.element, i % kinds, &next->hit);
    }
    return !work->failed;
}

static gpi_readback *find(gp_renderer *renderer, uint32_t number)
{
    for (uint32_t i = 0; i < renderer->readback_count; i++)
        if (renderer->readbacks[i].number == number) return &renderer->readbacks[i];
    return NULL;
}

static gp_status issue(gp_renderer *renderer, const gpi_id_request *request, uint32_t *number)
{
    gpi_gl *gl = &renderer->device.gl;
    gpi_readback *readback = find(renderer, 0);
    if (!readback) {
        if (!GPI_RESERVE(gl->memory, renderer->readbacks, renderer->readback_count + 1))
            return gpi_fail_memory(gl->error);
        readback = &renderer->readbacks[renderer->readback_count++];
        *readback = (gpi_readback){0};
    }
    readback->answer_count = 0;
    if (request->in_view) {
        forecast work = {.visitor = {.enter = enter, .visit = visit},
                         .memory = gl->memory,
                         .request = request,
                         .readback = readback};
        GPI_TRY(gpi_id_request_overlap(renderer, request, ANSWER_REACH, &work.visitor));
        if (work.failed) return gpi_fail_memory(gl->error);
        if (!readback->buffer.name)
            GPI_TRY(gpi_buffer_create(gl, &readback->buffer, GL_PIXEL_PACK_BUFFER, sizeof(gpi_id),
                                      NULL, GL_STREAM_READ));
        GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, readback->buffer.name);
        /* Chromium complains when storage that was once fenced is written again. */
        GL(BufferData)(GL_PIXEL_PACK_BUFFER, sizeof(gpi_id), NULL, GL_STREAM_READ);
        GPI_TRY(gpi_id_request_draw(renderer, request, NULL));
        GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
        readback->fence = GL(FenceSync)(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        GL(Flush)();
    }
    if (++renderer->last_ticket == 0) renderer->last_ticket++;
    *number = readback->number = renderer->last_ticket;
    return GP_OK;
}

gp_status gp_renderer_pick_begin(gp_renderer *renderer, const gp_camera *camera, gp_vec2 pixel,
                                 const gp_gpu_pick_options *options, uint32_t *ticket,
                                 gp_error *error)
{
    gpi_id_request request;
    GPI_TRY(gpi_id_request_init(&request, renderer, camera, pixel, options, error));
    if (!ticket) return GPI_FAIL_ARGUMENT(error, "no ticket was given to fill");
    gp_status status = gpi_renderer_enter(renderer, error);
    if (status == GP_OK) status = issue(renderer, &request, ticket);
    return gpi_renderer_leave(renderer, status);
}

static void use_up(gpi_gl *gl, gpi_readback *readback)
{
    if (readback->fence && !gl->lost) GL(DeleteSync)(readback->fence);
    readback->fence = NULL;
    readback->number = 0;
}

gp_status gp_renderer_pick_poll(gp_renderer *renderer, uint32_t ticket, bool *ready, gp_hit *hit,
                                gp_error *error)
{
    gpi_readback *found = renderer && ticket ? find(renderer, ticket) : NULL;
    if (!found || !ready || !hit)
        return GPI_FAIL_ARGUMENT(error,
                                 found ? "`ready` and `hit` must be given"
                                       : "the ticket is used up, or was lost with the context");
    gpi_gl *gl = &renderer->device.gl;
    GLint state = GL_SIGNALED;
    gpi_id id = {0};
    if (found->fence) GL(GetSynciv)(found->fence, GL_SYNC_STATUS, 1, NULL, &state);
    *ready = state == GL_SIGNALED;
    if (!*ready) return GP_OK;
    if (found->fence) gpi_buffer_read(gl, &found->buffer, &id);
    gpi_miss(hit);
    for (size_t i = 0; i < found->answer_count; i++) {
        const answer *known = &found->answers[i];
        if (known->id.part == id.part && known->id.element == id.element &&
            known->id.placement == id.placement &&
            gpi_scene_find(renderer->scene, known->hit.placement))
            *hit = known->hit;
    }
    use_up(gl, found);
    return GP_OK;
}

void gp_renderer_pick_cancel(gp_renderer *renderer, uint32_t ticket)
{
    gpi_readback *found = renderer ? find(renderer, ticket) : NULL;
    if (found) use_up(&renderer->device.gl, found);
}

void gpi_readbacks_free(gp_renderer *renderer)
{
    for (uint32_t i = 0; i < renderer->readback_count; i++) {
        use_up(&renderer->device.gl, &renderer->readbacks[i]);
        gpi_gl_object_delete(&renderer->device.gl, &renderer->readbacks[i].buffer);
        gpi_free(renderer->readbacks[i].answers);
    }
    gpi_free(renderer->readbacks);
    renderer->readbacks = NULL;
    renderer->readback_count = 0;
}
