use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::{Env, Result};

type Release = Box<dyn FnOnce() + Send>;

static RELEASES: Mutex<Vec<Release>> = Mutex::new(Vec::new());

/// A place in the agent for the classes, methods and fields that it looks up once.
///
/// Fill it in `vm_init`. The content is dropped at unload, which frees its global references,
/// unless a daemon thread is then still inside a callback.
#[derive(Debug)]
pub struct Handles<T>(AtomicPtr<T>, PhantomData<T>);

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Handles(AtomicPtr::new(null_mut()), PhantomData)
    }
}

impl<T: Send + Sync> Handles<T> {
    /// The content, once it has been set.
    #[inline]
    pub fn get<'l>(&'l self, _: Env<'l>) -> Option<&'l T> {
        // SAFETY: the content is freed only when no callback runs, and the `Env` shows that one does.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }

    /// Sets the content. Fails if there is one.
    pub fn set(&'static self, content: T) -> Result<()> {
        let content = Box::into_raw(Box::new(content));
        if self
            .0
            .compare_exchange(null_mut(), content, Ordering::AcqRel, Ordering::Acquire)
            .is_err()
        {
            // SAFETY: the box was made above and has not been shared.
            drop(unsafe { Box::from_raw(content) });
            return Err("the handles are already set".into());
        }
        // SAFETY: the box was stored above, and `release_all` runs this when nothing borrows it.
        let release = || drop(unsafe { Box::from_raw(self.0.swap(null_mut(), Ordering::AcqRel)) });
        RELEASES
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Box::new(release));
        Ok(())
    }
}

/// # Safety
/// No callback is running, and none will begin.
pub(super) unsafe fn release_all() {
    let releases = std::mem::take(&mut *RELEASES.lock().unwrap_or_else(PoisonError::into_inner));
    releases.into_iter().for_each(|release| release());
}
