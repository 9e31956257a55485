#include "engine/core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "engine/core/error.h"
#include "tests/support/scratch_directory.h"

// oneTBB catches and rethrows exceptions with the system's libstdc++, while a release build throws them with its own
// static copy. These tests verify that the type and the message are preserved between the two.

namespace lume {
namespace {

TEST(ParallelFor, PropagatesErrorFromAnyIndex) {
    constexpr int kIndexCount = 16;
    for (int failing_index = 0; failing_index < kIndexCount; ++failing_index) {
        const auto body = [&](int index) {
            if (index == failing_index) throw Error("index {} failed", index);
        };
        EXPECT_EQ(test::get_error_message([&] { parallel_for(kIndexCount, body); }),
                  "index " + std::to_string(failing_index) + " failed");
    }
}

TEST(ParallelFor, PropagatesErrorFromWorkerThread) {
    if (get_thread_count() < 2) GTEST_SKIP() << "the thread pool has no worker thread";
    const std::thread::id caller_id = std::this_thread::get_id();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    std::atomic<bool> has_worker_started = false;
    const auto body = [&](int) {
        if (std::this_thread::get_id() != caller_id) {
            has_worker_started = true;
            throw Error("worker failed");
        }
        // Blocking the calling thread forces a worker to execute the other index.
        while (!has_worker_started && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    };
    EXPECT_EQ(test::get_error_message([&] { parallel_for(2, body); }), "worker failed");
}

TEST(ParallelFor, PreservesDerivedErrorTypeThroughNestedLoops) {
    const auto run_inner_loop = [](int) { parallel_for(4, [](int) { throw Cancelled(); }); };
    EXPECT_THROW(run_with_thread_limit(get_thread_count(), [&] { parallel_for(4, run_inner_loop); }), Cancelled);
}

}  // namespace
}  // namespace lume
