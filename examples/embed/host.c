#include "host.h"

#include <GLES3/gl3.h>
#include <math.h>

/* Instance 0 is the floor, and the rest are pillars. Each is a cube, as one strip. */
static const char vertex_shader[] =
    "#version 300 es\n"
    "uniform mat4 to_clip;\n"
    "out vec3 place;\n"
    "void main() {\n"
    "    vec3 corner = vec3(ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID & 1);\n"
    "    vec3 foot = vec3(float(gl_InstanceID) * 2.5 - 7.6, 0.0, 2.4);\n"
    "    place = gl_InstanceID == 0 ? (corner - vec3(0.5, 1.0, 0.5)) * vec3(13.0, 0.2, 9.0)\n"
    "                               : foot + corner * vec3(0.2, 1.5, 0.2);\n"
    "    gl_Position = to_clip * vec4(place, 1.0);\n"
    "}\n";

static const char fragment_shader[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "in vec3 place;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));\n"
    "    float square = mod(floor(place.x + 0.51) + floor(place.z + 0.51), 2.0);\n"
    "    vec3 paint = place.y > 0.001 ? vec3(0.25, 0.6, 0.65) : vec3(0.62 + 0.08 * square);\n"
    "    color = vec4(paint * (0.7 + 0.3 * dot(normal, vec3(0.3, 0.9, 0.3))), 1.0);\n"
    "}\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* This state is set once and relied on in every frame: glpick leaves it as it finds it. */
void host_create(void)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.16F, 0.19F, 0.24F, 1);
}

void host_matrices(double aspect, gp_mat4 *view, gp_mat4 *projection)
{
    const double near = 0.5, far = 50, focal = 1 / tan(0.35);
    gp_trs orbit = {{0, -0.5, -12}, gp_quat_from_axis_angle((gp_vec3){1, 0, 0}, 0.5), {1, 1, 1}};
    *view = gp_mat4_from_trs(&orbit);
    *projection = (gp_mat4){{[0] = focal / aspect,
                             [5] = focal,
                             [10] = (far + near) / (near - far),
                             [11] = -1,
                             [14] = 2 * far * near / (near - far)}};
}

void host_draw(const gp_mat4 *view, const gp_mat4 *projection)
{
    gp_mat4 product = gp_mat4_multiply(projection, view);
    GLfloat to_clip[16];
    GLint program;
    for (int i = 0; i < 16; i++) to_clip[i] = (GLfloat)product.m[i];
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniformMatrix4fv(glGetUniformLocation((GLuint)program, "to_clip"), 1, GL_FALSE, to_clip);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, 6);
}
