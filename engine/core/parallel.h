#pragma once

#include <functional>

namespace lume {

/// Calls `body(index)` in parallel for each index in [0, count), and rethrows the first exception. For a result that is
/// independent of scheduling, write one output element per index and reduce the elements afterwards.
void parallel_for(int count, const std::function<void(int)>& body);

/// Calls `body(job_index, worker_index)` in parallel for each job index in [0, job_count). Calls with the same worker
/// index, which is less than `worker_count`, never overlap, so each worker can own a scratch buffer.
void parallel_for_with_workers(int job_count, int worker_count, const std::function<void(int, int)>& body);

/// Runs `job` with its parallel loops limited to `max_thread_count` threads.
void run_with_thread_limit(int max_thread_count, const std::function<void()>& job);

/// Returns the maximum number of threads that a parallel loop started by the calling thread can use.
[[nodiscard]] int get_thread_count();

}  // namespace lume
