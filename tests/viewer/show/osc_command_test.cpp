#include "viewer/show/osc/osc_command.h"

#include <gmock/gmock.h>

#include <string>
#include <variant>
#include <vector>

#include "engine/core/text.h"
#include "tests/support/scratch_directory.h"

namespace lume::test {
namespace {

using namespace std::string_view_literals;

TEST(OscCommand, ParsesAddressesIntoTypedCommands) {
    EXPECT_EQ(std::get<show::StepCueCommand>(show::parse_osc_command({"/cue/previous"}, 3)).direction, -1);
    EXPECT_EQ(std::get<show::GoToCueCommand>(show::parse_osc_command({"/cue/go", "3"}, 3)).cue_index, 2);
    EXPECT_FALSE(std::get<show::BlackoutCommand>(show::parse_osc_command({"/blackout", "0"}, 3)).is_enabled);
    EXPECT_TRUE(std::holds_alternative<show::ButtonReleaseCommand>(show::parse_osc_command({"/reset", "0"}, 3)));
    const auto command = std::get<show::SettingCommand>(show::parse_osc_command({"/sun/gain", "2"}, 3));
    EXPECT_EQ(command.setting->key, "sun.gain");
    EXPECT_EQ(std::get<double>(command.value), 2);
}

TEST(OscCommand, RejectsUnknownAddressesAndValuesOutOfRange) {
    for (const show::OscMessage& message :
         std::vector<show::OscMessage>{{"/cue/go", "4"}, {"/sun/gain", "9"}, {"/sun/gain"}, {"/sun/gian", "1"}})
        EXPECT_NE(get_error_message([&] { return show::parse_osc_command(message, 3); }), "") << message.address;
}

TEST(OscPacket, DecodesNumbersAndBooleansAndRejectsTwoArguments) {
    const auto decode_argument = [](std::string_view packet) {
        std::string argument;
        show::for_each_osc_message(as_byte_span(packet), [&](const show::OscMessage& message) {
            argument = message.argument.value_or("none");
        });
        return argument;
    };
    EXPECT_EQ(decode_argument("/a\0\0,\0\0\0"sv), "none");
    EXPECT_EQ(decode_argument("/a\0\0,F\0\0"sv), "0");
    EXPECT_EQ(decode_argument("/a\0\0,i\0\0\0\0\0\x07"sv), "7");
    EXPECT_EQ(decode_argument("/a\0\0,f\0\0\x3F\0\0\0"sv), "0.5");
    EXPECT_THAT(get_error_message([&] { return decode_argument("/a\0\0,TT\0"sv); }), testing::HasSubstr("2 arguments"));
}

}  // namespace
}  // namespace lume::test
