#include "viewer/ui/state/notification_list.h"

#include <cstddef>
#include <utility>

namespace lume::ui {
namespace {

constexpr std::size_t kMaxNotificationCount = 6;
constexpr double kInfoBaseSeconds = 2;
constexpr double kErrorBaseSeconds = 10;
constexpr double kSecondsPerCharacter = 0.05;

}  // namespace

void NotificationList::add_message(std::string text, NotificationSeverity severity) {
    std::erase_if(messages_, [&](const Notification& message) { return message.text == text; });
    if (messages_.size() == kMaxNotificationCount) messages_.erase(messages_.begin());
    const double base_seconds = severity == NotificationSeverity::kError ? kErrorBaseSeconds : kInfoBaseSeconds;
    const double lifetime_seconds = base_seconds + kSecondsPerCharacter * static_cast<double>(text.size());
    messages_.push_back({std::move(text), severity, lifetime_seconds});
}

void NotificationList::advance_time(double elapsed_seconds) {
    for (Notification& message : messages_) message.remaining_seconds -= elapsed_seconds;
    std::erase_if(messages_, [](const Notification& message) { return message.remaining_seconds <= 0; });
}

}  // namespace lume::ui
