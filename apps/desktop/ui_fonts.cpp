#include "ui_fonts.h"

#include "ui_paint.h"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <stb_truetype.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <unistd.h>
#include <vector>

namespace
{

struct fallback {
    std::vector<char> file;
    std::vector<ImWchar> ranges; // pairs of a first and a last character
};

// A character past U+FFFF.
struct stand_in {
    std::string text;
    ImWchar character; // 0 where the text is its number
    stbtt_fontinfo font;
};

constexpr ImWchar first_private = 0xE000, last_private = 0xF8FF;

struct {
    float scale;
    uint32_t texture;
    bool outdated;
    std::set<unsigned> asked;
    FcFontSet *system;                                         // the best match first
    std::map<std::pair<std::string, int>, fallback> fallbacks; // by file and face
    std::map<unsigned, stand_in> stand_ins;
} fonts;

FcFontSet *list_system_fonts()
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif");
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *sorted = FcFontSort(nullptr, pattern, FcFalse, nullptr, &result);
    FcPatternDestroy(pattern);
    return sorted;
}

// ImGui reads plain TrueType and CFF outlines.
bool can_draw(const FcPattern *font, unsigned character)
{
    auto is = [&](const char *property) {
        FcBool value = FcFalse;
        FcPatternGetBool(font, property, 0, &value);
        return value;
    };
    FcCharSet *characters = nullptr;
    FcChar8 *wrapped = nullptr;
    int face = 0;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    FcPatternGetString(font, FC_FILE, 0, &wrapped);
    FcPatternGetInteger(font, FC_INDEX, 0, &face);
    const char *suffix = wrapped ? strrchr((const char *)wrapped, '.') : nullptr;
    return suffix && strcasestr(".ttf .ttc .otf .otc", suffix) && face <= 0xFFFF && !is(FC_COLOR) &&
           !is(FC_VARIABLE) && characters && FcCharSetHasChar(characters, character);
}

fallback *find_font(unsigned character, int *face)
{
    if (!fonts.system) fonts.system = list_system_fonts();
    for (int i = 0; fonts.system && i < fonts.system->nfont; i++) {
        const FcPattern *font = fonts.system->fonts[i];
        if (!can_draw(font, character)) continue;
        FcChar8 *path = nullptr;
        FcPatternGetString(font, FC_FILE, 0, &path);
        FcPatternGetInteger(font, FC_INDEX, 0, face);
        fallback &found = fonts.fallbacks[{(const char *)path, *face}];
        if (found.file.empty()) {
            std::ifstream stream((const char *)path, std::ios::binary);
            found.file.assign(std::istreambuf_iterator<char>(stream), {});
        }
        if (found.file.empty()) continue;
        fonts.outdated = true;
        return &found;
    }
    return nullptr;
}

const std::string &stand_in_for(unsigned character)
{
    stand_in &made = fonts.stand_ins[character];
    if (!made.text.empty()) return made.text;
    int face = 0;
    size_t count = fonts.stand_ins.size();
    const fallback *found =
        count <= last_private - first_private ? find_font(character, &face) : nullptr;
    const auto *file = found ? (const unsigned char *)found->file.data() : nullptr;
    int start = file ? stbtt_GetFontOffsetForIndex(file, face) : -1;
    char text[16];
    if (start >= 0 && stbtt_InitFont(&made.font, file, start)) {
        made.character = (ImWchar)(last_private - count);
        fonts.asked.insert(made.character);
        ImTextCharToUtf8(text, made.character);
    } else {
        snprintf(text, sizeof text, "[U+%X]", character);
    }
    return made.text = text;
}

float scale_of(const stand_in &one, float scale)
{
    return stbtt_ScaleForMappingEmToPixels(&one.font, ImFloor(13 * scale));
}

// Returns the rectangles, for each font in turn.
std::vector<int> reserve_stand_ins(ImFontAtlas &atlas, float scale)
{
    std::vector<int> rectangles;
    for (ImFont *font : atlas.Fonts) {
        for (const auto &[character, one] : fonts.stand_ins) {
            if (!one.character) continue;
            float size = scale_of(one, scale);
            int advance, left, top, right, bottom;
            stbtt_GetCodepointHMetrics(&one.font, (int)character, &advance, nullptr);
            stbtt_GetCodepointBitmapBox(&one.font, (int)character, size, size, &left, &top, &right,
                                        &bottom);
            rectangles.push_back(atlas.AddCustomRectFontGlyph(
                font, one.character, right - left + 1, bottom - top + 1, (float)advance * size,
                {(float)left, (float)top + ImFloor(12 * scale)}));
        }
    }
    return rectangles;
}

void draw_stand_ins(ImFontAtlas &atlas, float scale, const std::vector<int> &rectangles)
{
    for (auto next = rectangles.begin(); next != rectangles.end();) {
        for (const auto &[character, one] : fonts.stand_ins) {
            if (!one.character) continue;
            const ImFontAtlasCustomRect &at = *atlas.GetCustomRectByIndex(*next++);
            stbtt_MakeCodepointBitmap(
                &one.font, atlas.TexPixelsAlpha8 + (ptrdiff_t)at.Y * atlas.TexWidth + at.X,
                at.Width - 1, at.Height - 1, atlas.TexWidth, scale_of(one, scale),
                scale_of(one, scale), (int)character);
        }
    }
}

} // namespace

std::string ui_drawable(const char *text)
{
    std::string drawable;
    for (const char *at = text; *at;) {
        const char *start = at;
        unsigned character = (unsigned char)*at++;
        while ((*at & 0xC0) == 0x80) character = character << 6 | (*at++ & 0x3F);
        if (at - start == 4) {
            drawable += stand_in_for(character & 0x1FFFFF);
            continue;
        }
        drawable.append(start, at);
        character &= at - start == 2 ? 0x7FF : 0xFFFF;
        int face = 0;
        if (at - start == 1 || ImGui::GetFont()->FindGlyphNoFallback((ImWchar)character) ||
            !fonts.asked.insert(character).second)
            continue;
        if (fallback *found = find_font(character, &face))
            found->ranges.insert(found->ranges.end(), 2, (ImWchar)character);
    }
    return drawable;
}

void ui_load_fonts(float scale)
{
    // Latin, Greek, Cyrillic, punctuation, arrows and symbols.
    static const ImWchar common[] = {0x20, 0x52F, 0x1E00, 0x1EFF, 0x2010, 0x27BF, 0};
    if (scale == fonts.scale && !fonts.outdated) return;
    fonts.scale = scale;
    fonts.outdated = false;
    ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    for (auto &entry : fonts.fallbacks) entry.second.ranges.push_back(0);
    for (const char *path : {DESKTOP_FONT, DESKTOP_BOLD_FONT}) {
        ImFontConfig config;
        config.SizePixels = ImFloor(15 * scale);
        config.OversampleH = 2;
        if (access(path, R_OK) == 0)
            atlas.AddFontFromFileTTF(path, config.SizePixels, &config, common);
        else atlas.AddFontDefault(&config);
        config.MergeMode = true;
        config.FontDataOwnedByAtlas = false;
        for (auto &entry : fonts.fallbacks) {
            fallback &other = entry.second;
            config.FontNo = entry.first.second;
            if (other.ranges.size() == 1) continue;
            atlas.AddFontFromMemoryTTF(other.file.data(), (int)other.file.size(),
                                       ImFloor(17 * scale), &config, other.ranges.data());
        }
    }
    std::vector<int> rectangles = reserve_stand_ins(atlas, scale);
    if (!atlas.Build() && !fonts.fallbacks.empty()) {
        // One of the system's cannot be read, and placeholders are better than no text.
        fonts.fallbacks.clear();
        for (auto &entry : fonts.stand_ins) entry.second.character = 0;
        fonts.outdated = true;
        ui_load_fonts(scale);
        return;
    }
    for (auto &entry : fonts.fallbacks) entry.second.ranges.pop_back();
    draw_stand_ins(atlas, scale, rectangles);
    unsigned char *pixels;
    int width, height;
    atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
    ui_fill_texture(&fonts.texture, width, height, pixels);
    atlas.SetTexID((ImTextureID)(uintptr_t)fonts.texture);
    atlas.ClearTexData();
}

void ui_free_fonts()
{
    if (!fonts.system) return;
    FcFontSetDestroy(fonts.system);
    FcFini();
}
