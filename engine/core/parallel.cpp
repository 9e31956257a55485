#include "engine/core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace lume {

void parallel_for(int count, const std::function<void(int)>& body) {
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot observe oneTBB's synchronisation, so this build uses standard threads. Adjacent indices
    // run on different threads, which exposes data races between them.
    const auto run_alternate_indices = [&](int first_index) {
        for (int index = first_index; index < count; index += 2) body(index);
    };
    auto odd_indices = std::async(count > 1 ? std::launch::async : std::launch::deferred, run_alternate_indices, 1);
    run_alternate_indices(0);
    odd_indices.get();
#else
    tbb::parallel_for(0, count, body);
#endif
}

void parallel_for_with_workers(int job_count, int worker_count, const std::function<void(int, int)>& body) {
    std::atomic<int> next_job_index = 0;
    parallel_for(std::min(job_count, worker_count), [&](int worker_index) {
        for (int index = next_job_index++; index < job_count; index = next_job_index++) body(index, worker_index);
    });
}

void run_with_thread_limit(int max_thread_count, const std::function<void()>& job) {
    tbb::task_arena(max_thread_count).execute(job);
}

int get_thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

}  // namespace lume
