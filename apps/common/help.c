#include "help.h"

#include "options.h"

#include <string.h>

typedef struct command_help {
    app_command command;
    const char *name, *operands, *summary, *about, *examples;
} command_help;

static const command_help helps[] = {
    {APP_INFO, "info", "FILE", "list what a file holds",
     "Prints the node tree, the bounds, and every kind of object in the file.\n",
     "  glpick info model.glb\n"
     "  glpick info model.glb --json | jq '.nodes[].name'\n"
     "  glpick info model.glb --animation Walk --time 0.5      # the bounds in that pose\n"},
    {APP_PICK, "pick", "FILE... [X,Y ...]", "say what is under a pixel",
     "Says what the picture shows at each pixel. The origin is the top left corner.\n"
     "With no X,Y it reads lines of `X Y` or `X Y TIME` from standard input, and\n"
     "answers each before it waits for more.\n",
     "  glpick pick model.glb 400,300\n"
     "  glpick pick model.glb 400,300 --all --json --eye 0,1,5 --target 0,1,0\n"
     "  glpick pick model.glb 400,300 --face -o face.png\n"
     "  echo 400 300 1.5 | glpick pick model.glb --animation Walk --json\n"},
    {APP_RENDER, "render", "FILE... -o OUT.png", "draw a picture or a sequence",
     "Draws a PNG, with no window. Frames are numbered: out.png gives out-000000.png,\n"
     "out%04d.png gives out0000.png, and a folder gives DIR/000000.png.\n",
     "  glpick render model.glb -o out.png --highlight wheel --background '#ffffff'\n"
     "  glpick render house.glb -o plan.png --from 0,1,0 --clip 0,-1,0,1.2 --edges\n"
     "  glpick render model.glb -o frames --animation Walk --times 0:2 --fps 25\n"
     "  glpick render table.glb cup.glb --place 0,0.75,0 -o spin.png --turntable 36\n"},
    {APP_SELECT, "select", "FILE... --rect X0,Y0,X1,Y1", "list what a rectangle or lasso holds",
     "Lists the objects that are visible in a region. Triangles decide, not boxes.\n",
     "  glpick select model.glb --rect 100,100,500,400\n"
     "  glpick select model.glb --lasso 100,100,500,120,300,450 --through --inside --json\n"},
    {APP_MEASURE, "measure", "FILE... X,Y X,Y ...", "give distances and angles between points",
     "Snaps each pixel to the model, and gives the distance from each point to the next\n"
     "in the file's metres, and the angle at each point between two others.\n",
     "  glpick measure part.glb 210,340 520,355\n"
     "  glpick measure part.glb 210,340 520,355 515,120 --snap-to vertex --json\n"},
    {APP_LOCATE, "locate", "FILE... ANCHOR...", "find an anchor in another pose or view",
     "Gives the position, normal and pixel of anchors from `glpick pick --anchor`, and\n"
     "whether they are hidden, in one frame or in many.\n",
     "  anchor=$(glpick pick model.glb 400,300 --anchor --json | jq -r '.hits[0].anchor')\n"
     "  glpick locate model.glb \"$anchor\" --animation Walk --times 0:2 --json\n"},
    {APP_MAP, "map", "FILE... -o DIR", "write the pick of every pixel, for NumPy",
     "Writes a .npy file for each layer, preview.png, map.json and objects.json, with\n"
     "no GPU. Frames go to DIR/000000 and so on. The layers are object, placement,\n"
     "node, instance, primitive, element, material, depth, position, normal and uv;\n"
     "color is the picture, and needs GL; all adds it where there is GL. There are also\n"
     "smooth_normal, barycentric, flow and flow_visible, and with --dataset class and amodal.\n",
     "  glpick map model.glb -o maps --layers node,depth,normal\n"
     "  glpick map model.glb -o data --views views.jsonl --range 0:500 --resume\n"
     "  glpick map --dataset --views frames.jsonl -o data --layers color,depth,class,flow\n"},
    {APP_VIEW, "view", "[FILE...]", "open a window", "Opens the desktop viewer, glpick-view.\n",
     "  glpick view model.glb\n"
     "  glpick view model.glb --animation Walk --hide 'screw*'\n"},
};

const char *app_command_name(uint32_t commands)
{
    size_t i = 0;
    while (!(helps[i].command & commands)) i++;
    return helps[i].name;
}

app_command app_command_named(const char *name)
{
    for (size_t i = 0; i < APP_COUNT(helps); i++)
        if (!strcmp(helps[i].name, name)) return helps[i].command;
    return 0;
}

static void pad(app_text *text, size_t line_start, size_t column)
{
    do app_text_add(text, " ", 1);
    while (text->size < line_start + column);
}

static void list_commands(app_text *text)
{
    app_say(text, "glpick loads glTF 2.0, draws it, and says what is under the cursor.\n\n"
                  "Usage: glpick COMMAND FILE [options]\n\n");
    for (size_t i = 0; i < APP_COUNT(helps); i++) {
        size_t start = text->size;
        app_say(text, "  %s", helps[i].name);
        pad(text, start, 11);
        app_say(text, "%s\n", helps[i].summary);
    }
    app_say(text, "\nExamples:\n"
                  "  glpick render model.glb -o picture.png\n"
                  "  glpick pick model.glb 400,300          # a pixel of that picture\n\n"
                  "`glpick COMMAND --help` lists a command's options, and `glpick --version` the\n"
                  "codecs. The exit status is 0 (for a miss too), 1 for a file or device that\n"
                  "cannot be used, and 2 for wrong usage.\n");
}

static void list_options(app_text *text, app_command command)
{
    const char *heading = NULL;
    for (const app_option *option = app_options; option < app_options + app_option_count;
         option++) {
        if (!option->name) heading = option->help;
        if (!(option->commands & command)) continue;
        if (heading) app_say(text, "\n%s:\n", heading);
        heading = NULL;
        size_t start = text->size;
        app_say(text, "  %s--%s %s", strcmp(option->name, "output") ? "" : "-o, ", option->name,
                option->value);
        pad(text, start, 29);
        app_say(text, "%s\n", option->help);
    }
}

void app_help(app_text *text, app_command command)
{
    if (!command) list_commands(text);
    for (const command_help *help = helps; help < helps + APP_COUNT(helps); help++) {
        if (help->command != command) continue;
        app_say(text, "Usage: glpick %s %s [options]\n\n", help->name, help->operands);
        app_text_add_string(text, help->about);
        app_text_add_string(text, "\nExamples:\n");
        app_text_add_string(text, help->examples);
        list_options(text, command);
    }
}
