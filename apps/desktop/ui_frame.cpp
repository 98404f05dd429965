#include "ui_frame.h"

#include "ui_fonts.h"
#include "ui_widgets.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

static_assert(sizeof(ImDrawVert) == sizeof(ui_vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t));

namespace
{

struct {
    GLFWwindow *window;
    GLFWcursor *resize_cursor;
    ui_painter painter;
    float scale;
    double now;
} ui;

} // namespace

void ui_create(GLFWwindow *window)
{
    static const int keys[][2] = {{ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                  {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                  {ImGuiKey_Home, GLFW_KEY_HOME},
                                  {ImGuiKey_End, GLFW_KEY_END},
                                  {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                  {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                  {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                  {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                  {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                  {ImGuiKey_A, GLFW_KEY_A},
                                  {ImGuiKey_C, GLFW_KEY_C},
                                  {ImGuiKey_V, GLFW_KEY_V},
                                  {ImGuiKey_X, GLFW_KEY_X},
                                  {ImGuiKey_Z, GLFW_KEY_Z},
                                  {ImGuiKey_Space, GLFW_KEY_SPACE}};
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // it would need frames while nothing changes
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    for (const auto &key : keys) io.KeyMap[key[0]] = key[1];
    io.SetClipboardTextFn = [](void *, const char *text) { glfwSetClipboardString(nullptr, text); };
    io.GetClipboardTextFn = [](void *) { return glfwGetClipboardString(nullptr); };
    ui.window = window;
    ui.resize_cursor = glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR);
    ui_painter_create(&ui.painter);
}

void ui_destroy(void)
{
    ImGui::DestroyContext();
    ui_free_fonts();
}

void ui_feed_pointer(float x, float y)
{
    ImGui::GetIO().MousePos = {x, y};
}

void ui_feed_button(int button, bool down)
{
    ImGui::GetIO().MouseDown[button] = down;
}

void ui_feed_wheel(float notches)
{
    ImGui::GetIO().MouseWheel += notches;
}

void ui_feed_key(int glfw_key, bool down)
{
    if (glfw_key >= 0 && glfw_key <= GLFW_KEY_LAST) ImGui::GetIO().KeysDown[glfw_key] = down;
}

void ui_feed_character(uint32_t character)
{
    ImGui::GetIO().AddInputCharacter(character);
}

bool ui_is_typing(void)
{
    return ImGui::GetIO().WantTextInput;
}

bool ui_has_popup(void)
{
    return !GImGui->OpenPopupStack.empty();
}

void ui_begin_frame(int width, int height, float scale, double now)
{
    ImGuiIO &io = ImGui::GetIO();
    ui_load_fonts(scale);
    if (scale != ui.scale) ui_apply_theme(scale);
    io.DisplaySize = {(float)width, (float)height};
    io.DeltaTime = (float)ImClamp(now - ui.now, 1e-6, 1.0);
    ui.scale = scale;
    ui.now = now;
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    ImGui::NewFrame();
}

void ui_end_frame(void)
{
    ImGui::Render();
}

static void paint(const float background[4], const char *prefix)
{
    const ImDrawData &data = *ImGui::GetDrawData();
    ui_paint_begin(&ui.painter, (int)data.DisplaySize.x, (int)data.DisplaySize.y, background);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        if (strncmp(list._OwnerName, prefix, strlen(prefix)) != 0) continue;
        ui_paint_upload((const ui_vertex *)list.VtxBuffer.Data, list.VtxBuffer.Size,
                        list.IdxBuffer.Data, list.IdxBuffer.Size);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            const ImVec4 &clip = command.ClipRect;
            ui_paint(&ui.painter, (uint32_t)(uintptr_t)command.TextureId,
                     {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y}, command.VtxOffset,
                     command.IdxOffset, command.ElemCount);
        }
    }
}

void ui_present(void)
{
    static const float grey[4] = {0.16F, 0.17F, 0.19F, 1};
    bool resizes = ImGui::GetMouseCursor() == ImGuiMouseCursor_ResizeEW;
    glfwSetCursor(ui.window, resizes ? ui.resize_cursor : nullptr);
    paint(grey, "");
}

void ui_present_cards(const char *prefix)
{
    static const float clear[4] = {};
    paint(clear, prefix);
}
