//! Spreads jobs over threads. Results come back in the jobs' order, whoever did them.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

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
}

pub(super) struct Workers<'a> {
    pub threads: usize,
    pub progress: &'a Progress,
}

impl Workers<'_> {
    /// Does `work` on each job. `share` is the part of the whole bake that they stand for.
    pub fn map<Job: Sync, Answer: Send>(
        &self,
        jobs: &[Job],
        share: Range<f64>,
        work: impl Fn(&Job) -> Answer + Sync,
    ) -> Result<Vec<Answer>, BakeError> {
        let next = AtomicUsize::new(0);
        let take_turns = || {
            let mut answers = Vec::new();
            while let (index, false) = (next.fetch_add(1, Relaxed), self.progress.is_cancelled())
                && let Some(job) = jobs.get(index)
            {
                answers.push((index, work(job)));
                let done = share.start + (share.end - share.start) * (index + 1) as f64 / jobs.len() as f64;
                self.progress.thousandths.fetch_max((done * 1000.0).round() as u32, Relaxed);
            }
            answers
        };
        let mut answers = std::thread::scope(|scope| {
            // Where a thread cannot be had, as on the web, the others do its share.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, take_turns).ok();
            let helpers: Vec<_> = (1..self.threads.min(jobs.len())).filter_map(spawn).collect();
            let mut answers = take_turns();
            for helper in helpers {
                answers.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            answers
        });
        sort_by_number(&mut answers, |answer| answer.0 as f64);
        match self.progress.is_cancelled() {
            true => Err(BakeError::Cancelled),
            false => Ok(answers.into_iter().map(|answer| answer.1).collect()),
        }
    }
}
