#include "viewer/ui/platform/window.h"

#include <SDL_vulkan.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/render/renderer.h"
#include "viewer/ui/viewer.h"

namespace lume::ui {
namespace {

/// Initialises SDL's video subsystem. Returns false if that fails, or if SDL falls back to a headless driver.
bool initialise_video() {
    // Probing for Wayland prints an error if there is no desktop session, so check the environment first.
    if (std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"},
                             SDL_getenv))
        return false;
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver != "offscreen" && driver != "dummy") return true;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return false;
}

std::shared_ptr<SDL_Window> create_sdl_window(std::optional<Size> requested_size) {
    if (!initialise_video()) throw Error("there is no display to open a window on; \"chronolume render\" needs none");
    SDL_Rect display_bounds{0, 0, 1600, 900};
    SDL_GetDisplayUsableBounds(0, &display_bounds);
    const Size size = requested_size.value_or(Size{display_bounds.w * 5 / 6, display_bounds.h * 5 / 6});
    SDL_Window* window =
        SDL_CreateWindow("Chronolume", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                         SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window == nullptr) {
        throw Error("could not open a window ({}); install your graphics card's Vulkan driver, or mesa-vulkan-drivers",
                    SDL_GetError());
    }
    return {window, [](SDL_Window* handle) {
                SDL_DestroyWindow(handle);
                SDL_QuitSubSystem(SDL_INIT_VIDEO);
            }};
}

gpu::Handle<VkSurfaceKHR> create_window_surface(SDL_Window* window, VkInstance instance) {
    VkSurfaceKHR handle{};
    if (SDL_Vulkan_CreateSurface(window, instance, &handle) != SDL_TRUE)
        throw Error("could not create a Vulkan surface for the window: {}", SDL_GetError());
    return {handle, [instance](VkSurfaceKHR surface) { vkDestroySurfaceKHR(instance, surface, nullptr); }};
}

}  // namespace

bool has_display() {
    if (!initialise_video()) return false;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return true;
}

Window::Window(std::optional<Size> size)
    : window_(create_sdl_window(size)),
      instance_(gpu::enumerate_items<const char*>(SDL_Vulkan_GetInstanceExtensions, get_sdl_window())),
      surface_(create_window_surface(get_sdl_window(), instance_.get())),
      device_(instance_, surface_.get()),
      commands_(device_, render::embedded_shaders()),
      swapchain_(commands_, surface_.get()) {}

Size Window::get_drawable_size() const {
    Size size;
    SDL_Vulkan_GetDrawableSize(get_sdl_window(), &size.width, &size.height);
    return size;
}

float Window::get_pixel_ratio() const {
    int width = 0;
    SDL_GetWindowSize(get_sdl_window(), &width, nullptr);
    return static_cast<float>(get_drawable_size().width) / static_cast<float>(std::max(width, 1));
}

float Window::get_ui_scale() const {
    if (const char* scale_text = SDL_getenv("LUME_SCALE"); scale_text != nullptr && SDL_atof(scale_text) > 0) {
        return std::clamp(static_cast<float>(SDL_atof(scale_text)), 0.5F, 4.0F);
    }
    if (get_pixel_ratio() > 1.1F) return std::round(get_pixel_ratio() * 4) / 4;
    float dots_per_inch = 96;
    SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(get_sdl_window()), nullptr, &dots_per_inch, nullptr);
    return std::clamp(std::floor(dots_per_inch / 96 * 4) / 4, 1.0F, 3.0F);
}

bool Window::is_visible() const {
    return (SDL_GetWindowFlags(get_sdl_window()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) == 0;
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(get_sdl_window())) SDL_SetWindowTitle(get_sdl_window(), title.c_str());
}

bool Window::is_full_screen() const {
    return (SDL_GetWindowFlags(get_sdl_window()) & SDL_WINDOW_FULLSCREEN) != 0;
}

void Window::set_full_screen(bool is_enabled) {
    SDL_SetWindowFullscreen(get_sdl_window(), is_enabled ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

}  // namespace lume::ui
