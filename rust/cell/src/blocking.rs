//! gdext's single-threaded cell, behind a lock that a thread may take again.

use std::error::Error;
use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use checked_cell::panicking as checked;

/// Tells the running threads apart.
#[inline]
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

#[derive(Debug, Default)]
struct Borrowers {
    /// The thread of each borrow, and whether it writes.
    borrows: Vec<(usize, bool)>,
    waiting: usize,
}

#[derive(Debug, Default)]
struct Gate {
    borrowers: Mutex<Borrowers>,
    released: Condvar,
}

impl Gate {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Borrowers> {
        self.borrowers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn enter<Inner>(
        &self,
        writes: bool,
        borrow: impl FnOnce() -> Result<Inner, Box<dyn Error>>,
    ) -> Result<Guard<'_, Inner>, Box<dyn Error>> {
        let (own, mut borrowers) = (this_thread(), self.lock());
        // A thread that has a borrow already is let in, or refused by the inner cell: it would wait for itself.
        while borrowers.borrows.iter().any(|&(_, other)| writes || other)
            && borrowers.borrows.iter().all(|it| it.0 != own)
        {
            borrowers.waiting += 1;
            borrowers = self.released.wait(borrowers).unwrap_or_else(PoisonError::into_inner);
            borrowers.waiting -= 1;
        }
        let inner = borrow()?;
        borrowers.borrows.push((own, writes));
        Ok(Guard { inner: Some(inner), gate: self, entry: Some((own, writes)) })
    }
}

pub struct GdCell<T> {
    inner: checked::GdCell<T>,
    gate: Gate,
}

// SAFETY: the inner cell's counts are changed only under the gate's mutex, and are read without it only by a writer,
// whom no other thread can join. As in gdext's own cell, `T` need only be `Send`, so its `&self` methods must be fit
// for any thread.
unsafe impl<T: Send> Sync for GdCell<T> {}

impl<T> GdCell<T> {
    pub fn new(value: T) -> Self {
        Self { inner: checked::GdCell::new(value), gate: Gate::default() }
    }

    #[inline]
    pub fn borrow(&self) -> Result<RefGuard<'_, T>, Box<dyn Error>> {
        self.gate.enter(false, || self.inner.borrow())
    }

    #[inline]
    pub fn borrow_mut(&self) -> Result<MutGuard<'_, T>, Box<dyn Error>> {
        self.gate.enter(true, || self.inner.borrow_mut())
    }

    /// Lets this thread borrow it again while `current` is put aside. Other threads go on waiting.
    pub fn make_inaccessible<'cell: 'value, 'value>(
        &'cell self,
        current: &'value mut T,
    ) -> Result<InaccessibleGuard<'value, T>, Box<dyn Error>> {
        let _counts = self.gate.lock();
        Ok(Guard { inner: Some(self.inner.make_inaccessible(current)?), gate: &self.gate, entry: None })
    }

    pub fn is_currently_bound(&self) -> bool {
        let _counts = self.gate.lock();
        self.inner.is_currently_bound()
    }
}

/// One of the inner cell's guards, which is dropped under the gate's mutex.
#[derive(Debug)]
pub struct Guard<'a, Inner> {
    /// None only while it is dropped.
    inner: Option<Inner>,
    gate: &'a Gate,
    entry: Option<(usize, bool)>,
}

pub type RefGuard<'a, T> = Guard<'a, checked::RefGuard<'a, T>>;
pub type MutGuard<'a, T> = Guard<'a, checked::MutGuard<'a, T>>;
pub type InaccessibleGuard<'a, T> = Guard<'a, checked::InaccessibleGuard<'a, T>>;

impl<Inner: Deref> Deref for Guard<'_, Inner> {
    type Target = Inner::Target;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.inner.as_ref().expect("it is not being dropped")
    }
}

impl<Inner: DerefMut> DerefMut for Guard<'_, Inner> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.inner.as_mut().expect("it is not being dropped")
    }
}

impl<T> InaccessibleGuard<'_, T> {
    /// Gives the guard back if a later borrow is still alive.
    pub fn try_drop(self) -> Result<(), Self> {
        if self.inner.as_ref().is_some_and(checked::InaccessibleGuard::can_drop) { Ok(()) } else { Err(self) }
    }
}

impl<Inner> Drop for Guard<'_, Inner> {
    #[inline]
    fn drop(&mut self) {
        let mut borrowers = self.gate.lock();
        self.inner = None;
        if let Some(index) = borrowers.borrows.iter().rposition(|&entry| Some(entry) == self.entry) {
            borrowers.borrows.swap_remove(index);
        }
        if borrowers.waiting > 0 {
            self.gate.released.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::GdCell;

    #[test]
    fn threads_wait_for_each_other_and_see_no_half_made_write() {
        let cell = GdCell::new([0_u32; 2]);
        let work = || {
            for _ in 0..5000 {
                let mut pair = cell.borrow_mut().unwrap();
                pair[0] += 1;
                let aside = cell.make_inaccessible(&mut pair).unwrap();
                cell.borrow_mut().unwrap()[1] += 1;
                assert!(aside.try_drop().is_ok());
                drop(pair);
                let (pair, again) = (cell.borrow().unwrap(), cell.borrow().unwrap());
                assert_eq!(pair[0], again[1]);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
        assert_eq!(*cell.borrow().unwrap(), [20_000; 2]);
    }

    #[test]
    fn readers_share_it_and_a_thread_never_waits_for_itself() {
        let cell = GdCell::new(1);
        let reader = cell.borrow().unwrap();
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| *cell.borrow().unwrap()).join().unwrap()), 1);
        assert!(cell.borrow_mut().is_err() && cell.is_currently_bound());
        drop(reader);
        let _writer = cell.borrow_mut().unwrap();
        assert!(cell.borrow().is_err());
    }
}
