// The theme and the widgets. A file's text is never an ImGui label, where "##" would mean
// something.
#include "ui_widgets.h"

#include "ui_fonts.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace
{

constexpr ImU32 rgb(uint32_t hex, uint32_t alpha = 255)
{
    return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}

constexpr ImU32 text_color = rgb(0xe4e6ea), dim_color = rgb(0x8f96a3), accent = rgb(0x3b78e7);
constexpr ImU32 selected_color = rgb(0xffa233);
constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav;

float points(float count)
{
    return ImFloor(count * ImGui::GetFontSize() / 15);
}

float row_height()
{
    return points(22);
}

ImVec4 encoded(const double linear[3])
{
    auto channel = [&](int i) { return ImPow(ImSaturate((float)linear[i]), 1 / 2.2F); };
    return {channel(0), channel(1), channel(2), 1};
}

void show_tip(const char *tip)
{
    if (tip && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", ui_drawable(tip).c_str());
}

// Cut short with an ellipsis where it would pass `right`.
void put_text(ImVec2 at, float right, ImU32 color, const char *given)
{
    std::string drawable = ui_drawable(given);
    const char *text = drawable.c_str(), *end = text + drawable.size();
    ImVec2 size = ImGui::CalcTextSize(text, end);
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), at, {right, at.y + size.y}, right, right,
                              text, end, &size);
    ImGui::PopStyleColor();
}

// Names often differ only at their ends, so one that is too long loses its middle.
void put_name(ImVec2 at, float right, ImU32 color, const char *given)
{
    std::string drawable = ui_drawable(given);
    const char *text = drawable.c_str(), *end = text + drawable.size(), *tail = end;
    float tail_width = 0;
    if (right > at.x && at.x + ImGui::CalcTextSize(text, end).x > right) {
        while (tail_width < 0.45F * (right - at.x)) {
            do tail--;
            while (tail > text && (*tail & 0xC0) == 0x80);
            tail_width = ImGui::CalcTextSize(tail, end).x;
        }
        ImGui::GetWindowDrawList()->AddText({right - tail_width, at.y}, color, tail, end);
    }
    put_text(at, right - tail_width, color, text);
}

} // namespace

void ui_apply_theme(float scale)
{
    static const ImU32 colors[][2] = {
        {ImGuiCol_Text, text_color},
        {ImGuiCol_TextDisabled, dim_color},
        {ImGuiCol_WindowBg, rgb(0x1b1d22)},
        {ImGuiCol_PopupBg, rgb(0x15171b)},
        {ImGuiCol_Border, rgb(0x33373f)},
        {ImGuiCol_Separator, rgb(0x2c3037)},
        {ImGuiCol_FrameBg, rgb(0x2a2d34)},
        {ImGuiCol_FrameBgHovered, rgb(0xffffff, 36)},
        {ImGuiCol_FrameBgActive, rgb(0xffffff, 36)},
        {ImGuiCol_Button, rgb(0x2a2d34)},
        {ImGuiCol_ButtonHovered, rgb(0x3a3f49)},
        {ImGuiCol_ButtonActive, accent},
        {ImGuiCol_HeaderHovered, rgb(0x30343c)},
        {ImGuiCol_HeaderActive, accent},
        {ImGuiCol_SliderGrab, 0},
        {ImGuiCol_SliderGrabActive, 0},
        {ImGuiCol_CheckMark, rgb(0x6499f5)},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, rgb(0x3a3f49)},
    };
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    for (const auto &color : colors) style.Colors[color[0]] = ImColor(color[1]);
    style.WindowPadding = {12, 9};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {6, 6};
    style.WindowMinSize = {8, 8};
    style.FrameRounding = style.GrabRounding = 4;
    style.PopupRounding = 6;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
}

void ui_picture(uint32_t texture, ui_rect where)
{
    ImGui::GetBackgroundDrawList()->AddImage((ImTextureID)(uintptr_t)texture, {where.x, where.y},
                                             {where.x + where.width, where.y + where.height},
                                             {0, 1}, {1, 0});
}

void ui_begin_panel(const char *id, ui_rect where, bool is_bar)
{
    ImGui::SetNextWindowPos({where.x, where.y});
    ImGui::SetNextWindowSize({where.width, where.height});
    ImGui::Begin(
        id, nullptr,
        fixed | ImGuiWindowFlags_NoBringToFrontOnFocus |
            (is_bar ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0));
    ImGui::PushTextWrapPos(is_bar ? -1 : 0);
    if (is_bar) ImGui::AlignTextToFramePadding();
}

void ui_begin_card(const char *id, float x, float y, float left, float above, ui_rect within)
{
    const ImGuiWindow *window = ImGui::FindWindowByName(id);
    ImVec2 size = window ? window->Size : ImVec2();
    x = ImMax(ImMin(x - left * size.x, within.x + within.width - size.x), within.x);
    y = ImMax(ImMin(y - above * size.y, within.y + within.height - size.y), within.y);
    ImGui::SetNextWindowPos({x, y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, points(6));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {points(10), points(7)});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
    ImGui::Begin(id, nullptr,
                 fixed | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollbar);
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
    ImGui::PushTextWrapPos(ImMin(points(640), within.width - points(20)));
}

void ui_begin_sheet(const char *id, ui_rect within, float width, float line_count)
{
    float line = (within.height - points(20)) / line_count - ImGui::GetStyle().ItemSpacing.y;
    float fit = ImClamp(ImMin(within.width / points(width), line / points(15)), 0.4F, 1.0F);
    ui_begin_card(id, within.width / 2, within.height / 2, 0.5F, 0.5F, within);
    ImGui::SetWindowFontScale(fit);
}

void ui_end(void)
{
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void ui_edge(int side, float *width)
{
    ImGuiWindow *window = ImGui::GetCurrentWindow();
    ImRect edge = window->Rect();
    if (side > 0) edge.Min.x = edge.Max.x - points(6);
    else edge.Max.x = edge.Min.x + points(6);
    ImGuiID id = window->GetID("edge");
    bool hovered, held;
    ImGui::PushClipRect(edge.Min, edge.Max, false);
    ImGui::KeepAliveID(id);
    ImGui::ButtonBehavior(edge, id, &hovered, &held);
    ImGui::PopClipRect();
    if (hovered || held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    float moved = ImGui::GetIO().MouseDelta.x * 15 / ImGui::GetFontSize();
    if (held) *width = ImClamp(*width + (float)side * moved, 160.0F, 800.0F);
}

void ui_text(ui_tone tone, const char *text)
{
    static const ImU32 colors[] = {text_color, dim_color, text_color, rgb(0xffd84a), rgb(0xff8a80)};
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[tone == UI_TITLE || tone == UI_VALUE]);
    ImGui::PushStyleColor(ImGuiCol_Text, colors[tone]);
    ImGui::TextUnformatted(ui_drawable(text).c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void ui_rule(void)
{
    ImGui::Separator();
}

void ui_heading(const char *text)
{
    if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY()) {
        ImGui::Spacing();
        ImGui::Separator();
        ImGui::Spacing();
    }
    ui_text(UI_TITLE, text);
}

void ui_pair(const char *name, float column, const char *value)
{
    ui_text(UI_DIM, name);
    ImGui::SameLine(points(column));
    ui_text(UI_PLAIN, value);
}

void ui_property(const char *name, bool indented, const char *value)
{
    float column = ImFloor(ImGui::GetWindowWidth() * 0.45F);
    if (indented) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + points(8));
    ImGui::PushTextWrapPos(column - points(6));
    ui_text(UI_DIM, name);
    ImGui::PopTextWrapPos();
    ImGui::SameLine(column);
    ui_text(UI_PLAIN, value);
}

void ui_field(const char *name, const char *format, ...)
{
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    ui_pair(name, 100, value);
}

void ui_swatch(const char *name, const double color[3])
{
    ui_field(name, "%.2f, %.2f, %.2f", color[0], color[1], color[2]);
    ImGui::SameLine();
    ImGui::ColorButton(name, encoded(color), ImGuiColorEditFlags_NoTooltip,
                       {points(15), points(15)});
}

void ui_beside(float gap)
{
    ImGui::SameLine(0, points(gap));
}

void ui_at_right(float width)
{
    ImGui::SameLine();
    float x = ImGui::GetWindowContentRegionMax().x - points(width);
    ImGui::SetCursorPosX(ImMax(x, ImGui::GetCursorPosX()));
}

bool ui_button(const char *label, bool on, const char *tip)
{
    const ImGuiWindow *window = ImGui::GetCurrentWindow();
    float width =
        ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (!(window->Flags & ImGuiWindowFlags_NoScrollbar) && width > ImGui::GetContentRegionAvail().x)
        ImGui::NewLine();
    if (on) ImGui::PushStyleColor(ImGuiCol_Button, accent);
    if (on) ImGui::PushStyleColor(ImGuiCol_ButtonHovered, accent);
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(on ? 2 : 0);
    show_tip(tip);
    return pressed;
}

bool ui_play_button(bool playing)
{
    bool pressed = ImGui::Button(playing ? "❚❚###play" : "▶###play", {points(36), 0});
    show_tip("Play or pause (Space)");
    return pressed;
}

bool ui_check(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool ui_slider(const char *id, double *value, double low, double high, const char *format)
{
    // A filled bar, since a knob would cover the text.
    ImVec2 from = ImGui::GetCursorScreenPos();
    float width = ImGui::GetContentRegionAvail().x, rounding = ImGui::GetStyle().FrameRounding;
    ImRect bar = {from, {from.x + width, from.y + ImGui::GetFrameHeight()}};
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(bar.Min, bar.Max, ImGui::GetColorU32(ImGuiCol_Button), rounding);
    if (high > low)
        ImGui::RenderRectFilledRangeH(list, bar, rgb(0x2f5fb8), 0,
                                      ImSaturate((float)((*value - low) / (high - low))), rounding);
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
    bool changed =
        ImGui::SliderScalar(id, ImGuiDataType_Double, value, &low, &high, format,
                            ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    return changed;
}

bool ui_number(const char *label, double *value, const char *unit)
{
    char text[48];
    snprintf(text, sizeof text, "%.*g", ImAbs(*value) < 1 ? 4 : 7, *value);
    ImGui::AlignTextToFramePadding();
    ui_text(UI_DIM, label);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(points(110));
    bool entered =
        ImGui::InputText("##number", text, sizeof text,
                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    ui_text(UI_DIM, unit);
    // Many keypads type a comma.
    if (char *comma = strchr(text, ',')) *comma = '.';
    char *end;
    double typed = strtod(text, &end);
    if (!entered || end == text || *end) return false;
    *value = typed;
    return true;
}

bool ui_search(char *text, size_t size, const char *hint, bool focus, bool *entered)
{
    if (focus) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    bool changed = ImGui::InputTextWithHint("##search", hint, text, size);
    ui_drawable(text);
    *entered = ImGui::IsItemDeactivated() && ImGui::IsKeyPressedMap(ImGuiKey_Enter);
    if (!ImGui::IsItemDeactivated() || !ImGui::IsKeyPressedMap(ImGuiKey_Escape)) return changed;
    *text = 0;
    return true;
}

bool ui_begin_menu(const char *id, const char *text, float width)
{
    ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    ImGui::PushID(id);
    if (ImGui::Button("##menu", {points(width), 0})) ImGui::OpenPopup("list");
    ImVec2 end = ImGui::GetItemRectMax();
    put_text({at.x + padding.x, at.y + padding.y}, end.x - points(20), text_color, text);
    put_text({end.x - points(16), at.y + padding.y}, end.x, dim_color, "▾");
    ImVec2 screen = ImGui::GetIO().DisplaySize;
    bool upward = at.y > screen.y / 2, leftward = at.x > screen.x / 2;
    ImGui::SetNextWindowPos(
        {leftward ? end.x : at.x, upward ? at.y - points(4) : end.y + points(4)}, ImGuiCond_Always,
        {(float)leftward, (float)upward});
    ImGui::SetNextWindowSizeConstraints({points(width), 0}, {points(480), screen.y - points(60)});
    if (ImGui::BeginPopup("list", ImGuiWindowFlags_NoMove)) return true;
    ImGui::PopID();
    return false;
}

bool ui_menu_item(int id, const char *text, const char *keys, bool checked)
{
    ImVec2 at = ImGui::GetCursorScreenPos();
    float right = at.x + ImGui::GetContentRegionAvail().x;
    float keys_width = keys ? ImGui::CalcTextSize(keys).x : 0;
    float width = points(44) + ImGui::CalcTextSize(text).x + keys_width;
    ImGui::PushID(id);
    bool chosen = ImGui::Selectable("##item", false, ImGuiSelectableFlags_SpanAvailWidth,
                                    {width, points(17)});
    ImGui::PopID();
    if (checked) put_text(at, right, rgb(0x6499f5), "✓");
    put_text({at.x + points(20), at.y}, right - keys_width, text_color, text);
    if (keys) put_text({right - keys_width, at.y}, right + 1, dim_color, keys);
    return chosen;
}

void ui_end_menu(void)
{
    if (ImGui::IsKeyPressedMap(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    ImGui::PopID();
}

void ui_begin_list(size_t count, ptrdiff_t reveal, size_t *first, size_t *end)
{
    ImGui::BeginChild("list", {0, 0}, false, ImGuiWindowFlags_NoNav);
    float top = ImGui::GetScrollY(), height = ImGui::GetWindowHeight();
    float wanted = (float)reveal * row_height();
    if (reveal >= 0 && (wanted < top || wanted + row_height() > top + height))
        ImGui::SetScrollY(ImMax(wanted - ImFloor(height / 2 / row_height()) * row_height(), 0.0F));
    *first = ImMin((size_t)(top / row_height()), count);
    *end = ImMin((size_t)((top + height) / row_height()) + 1, count);
}

void ui_end_list(size_t count)
{
    ImGui::SetCursorPosY((float)count * row_height());
    ImGui::EndChild();
}

ui_row_action ui_list_row(size_t index, const ui_row *row)
{
    ImGui::SetCursorPosY((float)index * row_height());
    ImGui::PushID((int)index);
    ImGui::InvisibleButton("row", {ImMax(ImGui::GetContentRegionAvail().x, 1.0F), row_height()});
    ImGui::PopID();
    ImVec2 from = ImGui::GetItemRectMin(), to = ImGui::GetItemRectMax();
    bool pointed = ImGui::IsItemHovered(), clicked = ImGui::IsItemClicked();
    // However deep it lies, most of the width is left for the name.
    float arrow = from.x + ImMin((float)row->depth * points(9), ImFloor((to.x - from.x) * 0.4F));
    float name = arrow + points(row->has_no_eye ? 6
                                : row->note     ? 18
                                                : 16),
          eye = to.x - points(20), y = from.y + points(3);
    if (row->selected || row->hovered || pointed)
        ImGui::GetWindowDrawList()->AddRectFilled(
            from, to, row->selected ? rgb(0xffa233, 45) : rgb(0x3b78e7, 60), points(4));
    if (row->focused) ImGui::GetWindowDrawList()->AddRect(from, to, selected_color, points(4));
    if (row->has_children) put_text({arrow + points(4), y}, to.x, dim_color, row->open ? "▾" : "▸");
    if (row->color)
        ImGui::GetWindowDrawList()->AddRectFilled({arrow + points(3), y + points(3)},
                                                  {arrow + points(13), y + points(13)},
                                                  ImColor(encoded(row->color)), points(2));
    if (row->has_no_eye) eye = to.x;
    float note = row->note ? eye - ImGui::CalcTextSize(row->note).x : eye;
    if (row->note) put_text({note, y}, to.x, dim_color, row->note);
    put_name({name, y},
             row->note                ? note - points(6)
             : pointed || row->hidden ? eye
                                      : to.x,
             row->selected ? selected_color
             : row->dim    ? dim_color
                           : text_color,
             row->text);
    if (!row->has_no_eye && (pointed || row->hidden))
        put_text({eye + points(3), y}, to.x, dim_color,
                 !row->hidden  ? "◉"
                 : row->partly ? "◐"
                               : "○");
    if (!pointed) return UI_ROW_NONE;

    float x = ImGui::GetMousePos().x;
    if (x >= eye) show_tip(row->hidden ? "Show" : "Hide");
    else if (name + ImGui::CalcTextSize(row->text).x > note) show_tip(row->text);
    if (!clicked) return UI_ROW_POINTED;
    if (x >= eye) return UI_ROW_EYE;
    if (x < name && row->has_children) return UI_ROW_FOLDED;
    return ImGui::IsMouseDoubleClicked(0) ? UI_ROW_DOUBLE_CLICKED : UI_ROW_CLICKED;
}
