#include "viewer/cli/console.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <format>
#include <future>
#include <print>

namespace lume::cli {
namespace {

std::atomic<Progress*> cancellable_progress = nullptr;

/// During its lifetime, SIGINT and SIGTERM cancel the job that reports to `progress`.
class CancelOnSignal {
public:
    explicit CancelOnSignal(Progress& progress) {
        cancellable_progress = &progress;
        install_handler([](int signal_number) {
            std::signal(signal_number, SIG_DFL);
            if (Progress* active_progress = cancellable_progress) active_progress->cancel();
        });
    }
    ~CancelOnSignal() {
        install_handler(SIG_DFL);
        cancellable_progress = nullptr;
    }
    CancelOnSignal(const CancelOnSignal&) = delete;
    CancelOnSignal& operator=(const CancelOnSignal&) = delete;

private:
    static void install_handler(void (*handler)(int)) {
        for (const int signal_number : {SIGINT, SIGTERM}) std::signal(signal_number, handler);
    }
};

void draw_progress_bar(const Progress::Snapshot& snapshot) {
    constexpr int kCellCount = 24;
    const int filled_count = static_cast<int>(snapshot.fraction * kCellCount);
    const long remaining_seconds = std::lround(std::ceil(snapshot.remaining_seconds.value_or(0)));
    std::print(stderr, "[{:=<{}}{: <{}}] {:3.0f}%  {}{}", "", filled_count, "", kCellCount - filled_count,
               snapshot.fraction * 100, snapshot.stage,
               snapshot.remaining_seconds
                   ? std::format(", {}:{:02} remaining", remaining_seconds / 60, remaining_seconds % 60)
                   : "");
}

}  // namespace

std::string escape_control_characters(std::string_view text) {
    std::string result;
    for (const char character : text) {
        const auto code = static_cast<unsigned char>(character);
        result += code < 0x20 || code == 0x7f ? std::format("\\x{:02x}", code) : std::string(1, character);
    }
    return result;
}

void run_with_progress_bar(const std::function<void(Progress&)>& job) {
    constexpr const char* kEraseLine = "\r\033[K";
    constexpr std::chrono::milliseconds kRefreshInterval(100);
    Progress progress;
    const CancelOnSignal cancel_on_signal(progress);
    const bool is_terminal = isatty(STDERR_FILENO) != 0;
    auto result = std::async(std::launch::async, job, std::ref(progress));
    for (bool is_done = false; !is_done;) {
        is_done = result.wait_for(kRefreshInterval) == std::future_status::ready;
        if (is_terminal) std::fputs(kEraseLine, stderr);
        for (const std::string& note : progress.take_notes())
            std::println(stderr, "{}", escape_control_characters(note));
        if (is_terminal && !is_done) draw_progress_bar(progress.get_snapshot());
    }
    result.get();
}

}  // namespace lume::cli
