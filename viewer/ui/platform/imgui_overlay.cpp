#include "viewer/ui/platform/imgui_overlay.h"

#include <imgui_impl_vulkan.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include "viewer/ui/widgets/theme.h"

namespace lume::ui {
namespace {

constexpr float kTitleFontSizePx = 34;

gpu::Handle<VkDescriptorPool> create_overlay_descriptor_pool(VkDevice device) {
    // From ImGui 1.92 the font atlas grows on demand, and a replaced texture lives until its frames have completed.
    constexpr std::uint32_t kMaxSetCount = 16;
    constexpr std::array<VkDescriptorPoolSize, 3> kPoolSizes{{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kMaxSetCount},
                                                              {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kMaxSetCount},
                                                              {VK_DESCRIPTOR_TYPE_SAMPLER, kMaxSetCount}}};
    return gpu::create_handle(
        device, vkCreateDescriptorPool, vkDestroyDescriptorPool,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
         kMaxSetCount, kPoolSizes.size(), kPoolSizes.data()});
}

void initialise_vulkan_back_end(Window& window, VkDescriptorPool descriptor_pool) {
    gpu::CommandList& commands = window.get_commands();
    const gpu::Device& device = commands.device();
    VkRenderPass render_pass = commands.pipeline_cache().get_render_pass(window.get_swapchain().format());
    ImGui_ImplVulkan_InitInfo info{};
    info.Instance = device.instance();
    info.PhysicalDevice = device.physical_device();
    info.Device = device.get();
    info.QueueFamily = device.queue_family_index();
    info.Queue = device.queue();
    info.DescriptorPool = descriptor_pool;
    info.MinImageCount = info.ImageCount = 2;
    info.CheckVkResultFn = [](VkResult result) { gpu::check_result(result, "draw the panels"); };
#if IMGUI_VERSION_NUM >= 19240
    info.ApiVersion = VK_API_VERSION_1_1;
    info.PipelineInfoMain.RenderPass = render_pass;
    ImGui_ImplVulkan_Init(&info);
#elif IMGUI_VERSION_NUM >= 19030
    info.RenderPass = render_pass;
    ImGui_ImplVulkan_Init(&info);
#else
    ImGui_ImplVulkan_Init(&info, render_pass);
#endif
#if IMGUI_VERSION_NUM < 19000
    ImGui_ImplVulkan_CreateFontsTexture(commands.get_command_buffer());
    commands.submit_and_wait();
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
}

/// Overrides the mouse state that the SDL back end has reported.
void set_mouse_state(glm::vec2 position, const std::array<bool, 3>& buttons) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    // The event loops already give each button event its own frame, so ImGui need not spread them out.
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(position.x, position.y);
    for (int i = 0; i < std::ssize(buttons); ++i) io.AddMouseButtonEvent(i, buttons[i]);
#else
    io.MousePos = to_imvec2(position);
    std::ranges::copy(buttons, io.MouseDown);
#endif
}

}  // namespace

SizedFont get_large_font() {
    ImFont* font = ImGui::GetIO().Fonts->Fonts.back();
#if IMGUI_VERSION_NUM >= 19200
    return {font, font->LegacySize};
#else
    return {font, font->FontSize};
#endif
}

ImGuiOverlay::ImGuiOverlay(Window& window, std::optional<float> large_font_px)
    : window_(window),
      scale_(window.get_ui_scale()),
      descriptor_pool_(create_overlay_descriptor_pool(window.get_commands().device().get())) {
    // Each window has its own context; a show may have two windows.
    ImGui::SetCurrentContext(ImGui::CreateContext());
    ImGui::GetIO().IniFilename = nullptr;
    apply_theme(scale_);
#if IMGUI_VERSION_NUM >= 19280
    ImGui::GetStyle().Colors[ImGuiCol_CheckboxSelectedBg] = ImGui::GetStyleColorVec4(ImGuiCol_FrameBg);
#endif
    add_font(large_font_px.value_or(kTitleFontSizePx * scale_));
    ImGui_ImplSDL2_InitForVulkan(window.get_sdl_window());
    initialise_vulkan_back_end(window, descriptor_pool_.get());
}

ImGuiOverlay::~ImGuiOverlay() {
    vkDeviceWaitIdle(window_.get_commands().device().get());
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void ImGuiOverlay::handle_event(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    // Track the mouse from events. The back end polls it, which on a slow frame reports a press at a later position.
    if (event.type == SDL_MOUSEMOTION) mouse_position_ = {event.motion.x, event.motion.y};
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        mouse_position_ = {event.button.x, event.button.y};
        const int button_index = event.button.button == SDL_BUTTON_LEFT    ? 0
                                 : event.button.button == SDL_BUTTON_RIGHT ? 1
                                                                           : 2;
        mouse_buttons_[button_index] = event.type == SDL_MOUSEBUTTONDOWN;
    }
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE &&
        mouse_buttons_ == std::array<bool, 3>{}) {
        mouse_position_ = kOffScreenPosition;
    }
}

void ImGuiOverlay::begin_frame() {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(window_.get_drawable_size().width),
                      static_cast<float>(window_.get_drawable_size().height)};
    io.DisplayFramebufferScale = {1, 1};
    set_mouse_state(mouse_position_ * window_.get_pixel_ratio(), mouse_buttons_);
    ImGui::NewFrame();
}

void ImGuiOverlay::draw_frame(const gpu::Texture& target) {
    ImGui::Render();
    ImDrawData* draw_data = ImGui::GetDrawData();
    // During a resize, the swapchain image may not yet have the window's size.
    draw_data->DisplaySize = {static_cast<float>(target.size.width), static_cast<float>(target.size.height)};
    if (draw_data->TotalVtxCount == 0) return;
    window_.get_commands().record_render_pass(
        target, Rect::from_size(target.size),
        [&](VkCommandBuffer command_buffer) { ImGui_ImplVulkan_RenderDrawData(draw_data, command_buffer); });
}

}  // namespace lume::ui
