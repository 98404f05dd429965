#include "ui_fonts.h"

#include "ui_paint.h"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>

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

struct {
    float scale;
    uint32_t texture;
    bool outdated;
    std::set<unsigned> asked;
    FcFontSet *system;                                         // the best match first
    std::map<std::pair<std::string, int>, fallback> fallbacks; // by file and face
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

void find_glyph(unsigned character)
{
    if (!fonts.system) fonts.system = list_system_fonts();
    for (int i = 0; fonts.system && i < fonts.system->nfont; i++) {
        const FcPattern *font = fonts.system->fonts[i];
        if (!can_draw(font, character)) continue;
        FcChar8 *path = nullptr;
        int face = 0;
        FcPatternGetString(font, FC_FILE, 0, &path);
        FcPatternGetInteger(font, FC_INDEX, 0, &face);
        fallback &found = fonts.fallbacks[{(const char *)path, face}];
        if (found.file.empty()) {
            std::ifstream stream((const char *)path, std::ios::binary);
            found.file.assign(std::istreambuf_iterator<char>(stream), {});
        }
        if (found.file.empty()) continue;
        found.ranges.insert(found.ranges.end(), 2, (ImWchar)character);
        fonts.outdated = true;
        return;
    }
}

} // namespace

void ui_need_glyphs(const char *text)
{
    for (unsigned character; *text;) {
        text += ImMax(ImTextCharFromUtf8(&character, text, nullptr), 1);
        if (character > 0x7F && !ImGui::GetFont()->FindGlyphNoFallback((ImWchar)character) &&
            fonts.asked.insert(character).second)
            find_glyph(character);
    }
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
            if (other.file.empty()) continue;
            atlas.AddFontFromMemoryTTF(other.file.data(), (int)other.file.size(),
                                       ImFloor(17 * scale), &config, other.ranges.data());
        }
    }
    if (!atlas.Build() && !fonts.fallbacks.empty()) {
        // One of the system's cannot be read, and placeholders are better than no text.
        fonts.fallbacks.clear();
        fonts.outdated = true;
        ui_load_fonts(scale);
        return;
    }
    for (auto &entry : fonts.fallbacks) entry.second.ranges.pop_back();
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
