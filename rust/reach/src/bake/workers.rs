//! Spreads jobs over threads. Results come back in the jobs' order, whoever did them.
//!
//! A bake is a future only so that it can [`pause`] and go on later. It waits for nothing, and needs no executor.

use std::ops::Range;
use std::pin::{Pin, pin};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::task::{Context, Poll, Waker};

use super::BakeError;
use foothold_sim::level::order::sort_by_number;

/// How far a bake has come, and the way to stop it from another thread.
#[derive(Debug, Default)]
pub struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from(self.thousandths.load(Relaxed)) / 1000.0
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Runs `work` to its next pause.
    pub(super) fn resume<T>(&self, work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<Result<T, BakeError>> {
        match self.is_cancelled() {
            true => Poll::Ready(Err(BakeError::Cancelled)),
            false => work.poll(&mut Context::from_waker(Waker::noop())).map(Ok),
        }
    }

    /// Runs `work` to its end.
    pub(super) fn finish<T>(&self, work: impl Future<Output = T>) -> Result<T, BakeError> {
        let mut work = pin!(work);
        loop {
            if let Poll::Ready(result) = self.resume(work.as_mut()) {
                return result;
            }
        }
    }
}

/// A place where a bake may be cancelled, or put off until a later slice.
pub(super) async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
        .await
}

pub(super) struct Workers<'a> {
    pub threads: usize,
    pub progress: &'a Progress,
}

impl Workers<'_> {
    /// Does `work` on each job. `share` is the part of the whole bake that they stand for.
    pub async fn map<Job: Sync, Answer: Send>(
        &self,
        jobs: &[Job],
        share: Range<f64>,
        work: impl AsyncFn(&Job) -> Answer + Sync,
    ) -> Result<Vec<Answer>, BakeError> {
        let next = AtomicUsize::new(0);
        let take_turns = async || {
            let mut answers = Vec::new();
            while let index = next.fetch_add(1, Relaxed)
                && let Some(job) = jobs.get(index)
            {
                answers.push((index, work(job).await));
                let done = share.start + (share.end - share.start) * (index + 1) as f64 / jobs.len() as f64;
                self.progress.thousandths.fetch_max((done * 1000.0).round() as u32, Relaxed);
                pause().await;
            }
            answers
        };
        let mut answers = match self.threads.min(jobs.len()) {
            0 | 1 => take_turns().await,
            threads => on_threads(threads, || self.progress.finish(take_turns()))?,
        };
        sort_by_number(&mut answers, |answer| answer.0 as f64);
        Ok(answers.into_iter().map(|answer| answer.1).collect())
    }
}

/// Joins what `work` gives on each of `count` threads, the caller's among them.
fn on_threads<T: Send>(count: usize, work: impl Fn() -> Result<Vec<T>, BakeError> + Sync) -> Result<Vec<T>, BakeError> {
    std::thread::scope(|scope| {
        // Where a thread cannot be had, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> = (1..count).filter_map(spawn).collect();
        let mut answers = work()?;
        for helper in helpers {
            answers.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(answers)
    })
}
