//! Lets a second copy of an agent's library, loaded from another path, defer to the first.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;

use libloading::Library;

use super::boundary::contain;
use super::entry::{Exported, options_text};
use crate::{Error, Result, mutf8};

/// Carries a refusal back. The copies may be different builds, so they share only C types.
pub type Reply = unsafe extern "C" fn(context: *mut c_void, message: *const c_char);

type Offer =
    unsafe extern "C" fn(options: *const c_char, reply: Reply, context: *mut c_void) -> bool;

/// Hands `options` to the [`load_again`](crate::Agent::load_again) of a running copy of this agent,
/// and returns whether there was one. Its refusal comes back as the error.
///
/// `function` is the name given as `peer` to [`export_agent!`](crate::export_agent); choose one that
/// nothing else exports. Of `libraries`, only those that the process has loaded are asked.
pub fn offer_to_peer(
    function: &str,
    libraries: impl IntoIterator<Item = impl AsRef<Path>>,
    options: &str,
) -> Result<bool> {
    unsafe extern "C" fn keep(context: *mut c_void, message: *const c_char) {
        // SAFETY: the context is the `refusal` below, and the message is a C string.
        unsafe { *context.cast() = Some(mutf8::decode(mutf8::bytes(message)).into_owned()) }
    }
    let options = CString::new(options).map_err(Error::other)?;
    for library in libraries
        .into_iter()
        .filter_map(|path| already_loaded(path.as_ref()))
    {
        let mut refusal: Option<String> = None;
        // SAFETY: `export_agent!` gives the function of this name this type.
        let answered = unsafe {
            library
                .get::<Offer>(function)
                .is_ok_and(|offer| offer(options.as_ptr(), keep, (&raw mut refusal).cast()))
        };
        if answered {
            return refusal.map_or(Ok(true), |message| Err(message.into()));
        }
    }
    Ok(false)
}

#[cfg(unix)]
fn already_loaded(path: &Path) -> Option<Library> {
    // SAFETY: with `RTLD_NOLOAD` nothing is loaded, so no initialiser runs.
    let library = unsafe {
        libloading::os::unix::Library::open(Some(path), libc::RTLD_NOLOAD | libc::RTLD_LAZY)
    };
    library.ok().map(Library::from)
}

#[cfg(windows)]
fn already_loaded(path: &Path) -> Option<Library> {
    libloading::os::windows::Library::open_already_loaded(path)
        .ok()
        .map(Library::from)
}

/// Returns false if this copy has no agent: it is the one that asks, or has deferred itself.
///
/// # Safety
/// The arguments are those that [`offer_to_peer`] passes.
pub unsafe fn on_offer<A: Exported>(
    options: *const c_char,
    reply: Reply,
    context: *mut c_void,
) -> bool {
    let Some(loaded) = A::slot().get() else {
        return false;
    };
    // SAFETY: the caller's promise.
    unsafe {
        if let Err(error) = contain(|| {
            loaded
                .agent
                .load_again(loaded.jvmti, options_text(options)?)
        }) {
            reply(context, mutf8::encode(&error.to_string()).as_ptr());
        }
    }
    true
}
