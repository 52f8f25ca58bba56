//! A `RefCell` that threads wait for, and whose writer may put its reference aside to be borrowed again.

use std::cell::UnsafeCell;
use std::error::Error;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Tells the running threads apart.
#[inline]
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Access {
    Read,
    Write,
    /// The writer before it has given up its reference for now. Later borrows are made from that reference.
    PutAside(NonNull<()>),
}

#[derive(Debug, Default)]
struct State {
    /// The live borrows and their threads, oldest first.
    borrows: Vec<(usize, Access)>,
    waiting: usize,
    /// A reference that was put aside came back while a later one was alive.
    poisoned: bool,
}

#[derive(Debug, Default)]
struct Gate {
    state: Mutex<State>,
    released: Condvar,
}

impl Gate {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct GdCell<T> {
    value: Box<UnsafeCell<T>>,
    gate: Gate,
}

// SAFETY: the pointers in the state point into `value`, which goes with them.
unsafe impl<T: Send> Send for GdCell<T> {}
// SAFETY: every borrow is granted under the mutex, and a writer is alone. As in gdext's own cell, `T` need only be
// `Send`, so its `&self` methods must be fit for any thread.
unsafe impl<T: Send> Sync for GdCell<T> {}

impl<T> GdCell<T> {
    pub fn new(value: T) -> Self {
        Self { value: Box::new(UnsafeCell::new(value)), gate: Gate::default() }
    }

    #[inline]
    fn enter(&self, access: Access) -> Result<(NonNull<T>, Entry<'_>), Box<dyn Error>> {
        let (own, mut state) = (this_thread(), self.gate.lock());
        // A thread that has a borrow already is let in or refused at once: it would wait for itself.
        while state.borrows.iter().any(|it| access == Access::Write || it.1 == Access::Write)
            && state.borrows.iter().all(|it| it.0 != own)
        {
            state.waiting += 1;
            state = self.gate.released.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
        }
        match (state.borrows.last().map(|it| it.1), access) {
            _ if state.poisoned => return Err("the cell is poisoned".into()),
            (Some(Access::Write), _) => return Err("it is already borrowed mutably".into()),
            (Some(Access::Read), Access::Write) => return Err("it is already borrowed".into()),
            _ => {}
        }
        let put_aside = state.borrows.iter().rev().find_map(|it| match it.1 {
            Access::PutAside(value) => Some(value.cast()),
            _ => None,
        });
        state.borrows.push((own, access));
        let value = put_aside.unwrap_or_else(|| NonNull::from(&*self.value).cast());
        Ok((value, Entry { gate: &self.gate, thread: own, access }))
    }

    #[inline]
    pub fn borrow(&self) -> Result<RefGuard<'_, T>, Box<dyn Error>> {
        self.enter(Access::Read).map(|(value, entry)| RefGuard { value, _entry: entry })
    }

    #[inline]
    pub fn borrow_mut(&self) -> Result<MutGuard<'_, T>, Box<dyn Error>> {
        self.enter(Access::Write).map(|(value, entry)| MutGuard { value, _entry: entry, _invariant: PhantomData })
    }

    /// Lets this thread borrow it again while `current` is put aside. Other threads go on waiting.
    pub fn make_inaccessible<'cell: 'value, 'value>(
        &'cell self,
        current: &'value mut T,
    ) -> Result<InaccessibleGuard<'value, T>, Box<dyn Error>> {
        let (own, mut state) = (this_thread(), self.gate.lock());
        if !std::ptr::eq(current, self.value.get()) || state.borrows.last() != Some(&(own, Access::Write)) {
            return Err("that is not the reference in use".into());
        }
        let access = Access::PutAside(NonNull::from(current).cast());
        state.borrows.push((own, access));
        let entry = Entry { gate: &self.gate, thread: own, access };
        Ok(InaccessibleGuard { depth: state.borrows.len(), entry, _current: PhantomData })
    }

    pub fn is_currently_bound(&self) -> bool {
        !self.gate.lock().borrows.is_empty()
    }
}

/// A borrow's place in the list, which it gives up when dropped.
#[derive(Debug)]
struct Entry<'a> {
    gate: &'a Gate,
    thread: usize,
    access: Access,
}

impl Drop for Entry<'_> {
    #[inline]
    fn drop(&mut self) {
        let mut state = self.gate.lock();
        if let Some(index) = state.borrows.iter().rposition(|&it| it == (self.thread, self.access)) {
            state.borrows.remove(index);
        }
        if state.waiting > 0 {
            self.gate.released.notify_all();
        }
    }
}

#[derive(Debug)]
pub struct RefGuard<'a, T> {
    value: NonNull<T>,
    _entry: Entry<'a>,
}

#[derive(Debug)]
pub struct MutGuard<'a, T> {
    value: NonNull<T>,
    _entry: Entry<'a>,
    _invariant: PhantomData<&'a mut T>,
}

#[derive(Debug)]
pub struct InaccessibleGuard<'a, T> {
    /// How many borrows there were, counting this one.
    depth: usize,
    entry: Entry<'a>,
    _current: PhantomData<&'a mut T>,
}

impl<T> Deref for RefGuard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: while this borrow is listed no writer is let in, and any earlier one has put its reference aside.
        unsafe { self.value.as_ref() }
    }
}

impl<T> Deref for MutGuard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: a later borrow needs this guard's reference put aside, which keeps the guard itself borrowed.
        unsafe { self.value.as_ref() }
    }
}

impl<T> DerefMut for MutGuard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: it was let in with no other usable reference, and a later one keeps this guard borrowed.
        unsafe { self.value.as_mut() }
    }
}

impl<T> InaccessibleGuard<'_, T> {
    /// Gives the guard back if a later borrow is still alive.
    pub fn try_drop(self) -> Result<(), Self> {
        let is_last = self.entry.gate.lock().borrows.len() == self.depth;
        if is_last { Ok(()) } else { Err(self) }
    }
}

impl<T> Drop for InaccessibleGuard<'_, T> {
    fn drop(&mut self) {
        let mut state = self.entry.gate.lock();
        state.poisoned |= state.borrows.len() != self.depth;
        let poisoned = state.poisoned;
        drop(state);
        // Going on would give the writer its reference back beside another.
        assert!(!poisoned || std::thread::panicking(), "a later borrow outlived the one put aside");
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

    #[test]
    fn a_reference_put_aside_cannot_come_back_beside_a_later_one() {
        let cell = GdCell::new(1);
        let mut writer = cell.borrow_mut().unwrap();
        assert!(cell.make_inaccessible(&mut 1).is_err());
        let aside = cell.make_inaccessible(&mut writer).unwrap();
        let later = cell.borrow().unwrap();
        let aside = aside.try_drop().unwrap_err();
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(aside))).is_err());
        drop((later, writer));
        assert!(cell.borrow().is_err());
    }
}
