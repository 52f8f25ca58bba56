//! A bake on another thread.

use std::num::NonZero;
use std::sync::Arc;
use std::thread::JoinHandle;

use foothold_reach::{BakeError, Map, Progress, Survey};

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

pub(super) struct Job {
    pub progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<Map, BakeError>>>,
}

impl Job {
    pub fn start(survey: Survey, threads: usize) -> Result<Self, String> {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread =
            std::thread::Builder::new().name("Foothold bake".into()).spawn(move || survey.bake(threads, &shared));
        let thread = thread.map_err(|error| format!("no thread could be started ({error}); use bake()"))?;
        Ok(Self { progress, thread: Some(thread) })
    }

    /// The result, once and only when there is one.
    pub fn take_result(&mut self) -> Option<Result<Map, BakeError>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        // A panic has already been logged.
        Some(thread.join().unwrap_or(Err(BakeError::Cancelled)))
    }
}

impl Drop for Job {
    /// No thread may outlive the library.
    fn drop(&mut self) {
        self.progress.cancel();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
