//! A bake in the background: on another thread or, where there is none, in a slice of each frame.

use std::num::NonZero;
use std::sync::Arc;
use std::thread::JoinHandle;

use foothold_reach::{BakeCache, BakeError, Map, Progress, SlicedBake, Survey};
use godot::classes::Time;
use godot::prelude::*;

/// How long a bake with no thread works in each frame, in microseconds.
const SLICE: u64 = 6000;

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

enum Worker {
    Thread(Option<JoinHandle<Result<Map, BakeError>>>),
    Slices(SlicedBake),
}

pub(super) struct Job {
    pub progress: Arc<Progress>,
    worker: Worker,
}

impl Job {
    /// With no `threads`, it goes on only in [`take_result`](Self::take_result).
    pub fn start(survey: Survey, threads: usize, cache: Arc<BakeCache>) -> Self {
        let progress = Arc::new(Progress::default());
        let thread = (threads > 0 && !cfg!(target_family = "wasm")).then(|| {
            let (survey, progress, cache) = (survey.clone(), progress.clone(), cache.clone());
            let bake = move || survey.bake_with(threads, &progress, &cache);
            std::thread::Builder::new().name("Foothold bake".into()).spawn(bake)
        });
        let worker = match thread {
            Some(Ok(thread)) => Worker::Thread(Some(thread)),
            _ => Worker::Slices(SlicedBake::new(survey, progress.clone(), cache)),
        };
        Self { progress, worker }
    }

    /// The result, once and only when there is one. Call it on each frame.
    pub fn take_result(&mut self) -> Option<Result<Map, BakeError>> {
        match &mut self.worker {
            Worker::Thread(thread) => {
                let thread = thread.take_if(|thread| thread.is_finished())?;
                // A panic has already been logged.
                Some(thread.join().unwrap_or(Err(BakeError::Cancelled)))
            }
            Worker::Slices(bake) => {
                let time = Time::singleton();
                let end = time.get_ticks_usec() + SLICE;
                bake.advance(|| time.get_ticks_usec() < end)
            }
        }
    }
}

impl Drop for Job {
    /// No thread may outlive the library.
    fn drop(&mut self) {
        self.progress.cancel();
        if let Worker::Thread(thread) = &mut self.worker {
            drop(thread.take().map(JoinHandle::join));
        }
    }
}
