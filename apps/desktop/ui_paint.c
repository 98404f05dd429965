/* Debian ships ImGui's own backends only as documentation, which slim
 * installations leave out. */
#include "ui_paint.h"

#include <GLES3/gl3.h>

static const char vertex_source[] = "#version 300 es\n"
                                    "layout(location = 0) in vec4 position_and_uv;\n"
                                    "layout(location = 1) in vec4 color;\n"
                                    "uniform vec2 size;\n"
                                    "out vec2 uv;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "    vec2 at = 2.0 * position_and_uv.xy / size - 1.0;\n"
                                    "    gl_Position = vec4(at.x, -at.y, 0, 1);\n"
                                    "    uv = position_and_uv.zw;\n"
                                    "    tint = color;\n"
                                    "}\n";

static const char fragment_source[] = "#version 300 es\n"
                                      "precision highp float;\n"
                                      "uniform sampler2D image;\n"
                                      "in vec2 uv;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 color;\n"
                                      "void main() { color = tint * texture(image, uv); }\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void ui_painter_create(ui_painter *painter)
{
    painter->program = glCreateProgram();
    attach(painter->program, GL_VERTEX_SHADER, vertex_source);
    attach(painter->program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(painter->program);
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(2, painter->buffers);
}

void ui_fill_texture(uint32_t *texture, int width, int height, const void *rgba)
{
    if (!*texture) glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
}

void ui_paint_begin(ui_painter *painter, int width, int height, const float background[4])
{
    painter->height = height;
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(background[0], background[1], background[2], background[3]);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(painter->program);
    glUniform2f(glGetUniformLocation(painter->program, "size"), (float)width, (float)height);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->buffers[1]);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void ui_paint_upload(const ui_vertex *vertices, int vertex_count, const uint16_t *indices,
                     int index_count)
{
    glBufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *vertices, vertices,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * (GLsizeiptr)sizeof *indices, indices,
                 GL_STREAM_DRAW);
}

void ui_paint(const ui_painter *painter, uint32_t texture, ui_rect clip, uint32_t first_vertex,
              uint32_t first_index, uint32_t index_count)
{
    if (clip.width <= 0 || clip.height <= 0) return;
    size_t start = first_vertex * sizeof(ui_vertex);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(ui_vertex), (void *)start);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ui_vertex),
                          (void *)(start + offsetof(ui_vertex, color)));
    glScissor((int)clip.x, painter->height - (int)(clip.y + clip.height), (int)clip.width,
              (int)clip.height);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_SHORT,
                   (void *)(first_index * sizeof(uint16_t)));
}
