#include <gmock/gmock.h>

#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/card_scene.h"
#include "tests/fixtures/viewer_window.h"
#include "viewer/ui/show/show_input.h"

namespace lume::test {
namespace {

/// A kiosk with a time-lapse cue and a shape-time cue, which reads its events from SDL's queue.
class KioskInput : public testing::Test {
protected:
    void SetUp() override {
        scene::save_scene(BallScene{}.build_scene(), directory / "ball.lume");
        scene::save_scene(CardSceneBuilder{}.build(), directory / "cards.lume");
        ASSERT_TRUE(wait_for_cue(0));
        get_settings().time.frame = 0;
    }

    void advance_time(double elapsed_seconds) {
        now_seconds += elapsed_seconds;
        controller.advance_time(now_seconds);
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) input.handle_event(event, now_seconds);
        input.advance_time(now_seconds);
    }

    [[nodiscard]] bool wait_for_cue(int index) {
        return wait_until([&] {
            advance_time(0);
            return controller.active_cue && controller.active_cue->index == index;
        });
    }

    void send_event(SDL_Event event) {
        SDL_PushEvent(&event);
        advance_time(0);
    }

    void send_finger_event(SDL_EventType type, SDL_FingerID finger_id, float x, float y) {
        send_event({.tfinger = {.type = type, .fingerId = finger_id, .x = x, .y = y}});
    }

    void tap_screen(glm::vec2 position) {
        send_finger_event(SDL_FINGERDOWN, 7, position.x, position.y);
        // SDL also reports a touch as mouse events, which must not count as a second tap.
        for (const SDL_EventType type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP})
            send_event({.button = {.type = type, .which = SDL_TOUCH_MOUSEID, .button = SDL_BUTTON_LEFT}});
        send_finger_event(SDL_FINGERUP, 7, position.x, position.y);
    }

    void tap_button(std::string_view label) {
        for (const show::VisitorButton& button : input.visitor_input.make_buttons()) {
            if (button.label == label) return tap_screen((button.min_corner + button.max_corner) / 2.0F);
        }
        FAIL() << "no button " << label;
    }

    void attach_game_controller() {
        joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                              SDL_CONTROLLER_BUTTON_MAX, 0));
        ASSERT_NE(joystick, nullptr) << SDL_GetError();
        advance_time(0);
        set_stick_x(0);
    }

    void set_stick_x(Sint16 axis_value) {
        SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTX, axis_value);
        advance_time(0);
    }

    void press_button(SDL_GameControllerButton button) {
        for (const Uint8 state : {Uint8{SDL_PRESSED}, Uint8{SDL_RELEASED}}) {
            SDL_JoystickSetVirtualButton(joystick, button, state);
            advance_time(0);
        }
    }

    [[nodiscard]] settings::Settings& get_settings() { return controller.active_cue->session.get_settings(); }

    ScratchDirectory directory;
    show::ShowController controller{
        {.cues = {{.path = directory / "ball.lume", .autoplay = false}, {.path = directory / "cards.lume"}}},
        true,
        [](std::string_view) {}};
    ui::ShowInput input{controller, true};
    SDL_Joystick* joystick = nullptr;
    double now_seconds = 0;
};

TEST_F(KioskInput, TouchDragsTimeAndSunAndTogglesTheLayerOrder) {
    send_finger_event(SDL_FINGERDOWN, 1, 0.2F, 0.5F);
    send_finger_event(SDL_FINGERMOTION, 1, 0.7F, 0.5F);
    send_finger_event(SDL_FINGERUP, 1, 0.7F, 0.5F);
    EXPECT_NEAR(get_settings().time.frame, controller.active_cue->session.get_scene_info().get_last_frame() / 2, 1e-3);

    tap_button("Drag sun");
    send_finger_event(SDL_FINGERDOWN, 2, 0.5F, 0.9F);
    send_finger_event(SDL_FINGERMOTION, 2, 0.5F, -0.1F);
    EXPECT_TRUE(get_settings().timelapse.sun_free);
    EXPECT_EQ(get_settings().timelapse.sun_elevation, 89);

    tap_button("→");
    ASSERT_TRUE(wait_for_cue(1));
    tap_screen({0.5F, 0.5F});
    EXPECT_EQ(get_settings().shape.order, settings::ShapeOrder::kBack);
}

TEST_F(KioskInput, AHotPluggedGameControllerHasTheSameControls) {
    attach_game_controller();
    set_stick_x(SDL_JOYSTICK_AXIS_MAX);
    advance_time(0.2);
    EXPECT_NEAR(get_settings().time.frame, 0.06 * controller.active_cue->session.get_scene_info().get_last_frame(),
                0.01);
    press_button(SDL_CONTROLLER_BUTTON_A);
    advance_time(0.2);
    EXPECT_TRUE(get_settings().timelapse.sun_free);
    set_stick_x(0);

    press_button(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    ASSERT_TRUE(wait_for_cue(1));
    press_button(SDL_CONTROLLER_BUTTON_A);
    EXPECT_EQ(get_settings().shape.order, settings::ShapeOrder::kBack);
    press_button(SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    EXPECT_TRUE(wait_for_cue(0));
}

TEST_F(KioskInput, AReleasedOrDetachedStickDoesNotPreventTheIdleTimeout) {
    attach_game_controller();
    set_stick_x(SDL_JOYSTICK_AXIS_MAX);
    send_event({.key = {.type = SDL_KEYDOWN, .keysym = {.sym = SDLK_F10, .mod = KMOD_CTRL | KMOD_SHIFT}}});
    ASSERT_TRUE(input.panels_visible);
    set_stick_x(0);
    advance_time(61);
    EXPECT_FALSE(controller.has_interaction());
    EXPECT_FALSE(input.panels_visible);

    set_stick_x(SDL_JOYSTICK_AXIS_MAX);
    EXPECT_TRUE(controller.has_interaction());
    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    advance_time(61);
    EXPECT_FALSE(controller.has_interaction());
}

}  // namespace
}  // namespace lume::test
