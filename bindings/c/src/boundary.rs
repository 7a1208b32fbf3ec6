//! What every call from C needs.

use std::ffi::{CString, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use llconv::{Error, Options, Release};

/// Runs `work` so that no panic reaches C, or standard error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    static IS_SILENT: AtomicBool = AtomicBool::new(false);
    // This library has a copy of Rust's runtime to itself, so the hook is nobody else's.
    if !IS_SILENT.swap(true, Ordering::Relaxed) {
        std::panic::set_hook(Box::new(|_| {}));
    }
    llconv::internal::supervise(&Options::new(Release::LATEST.into()), work)?
}

/// Null is taken for empty.
///
/// # Safety
///
/// Unless it is null, `data` must point to `size` bytes that stay as they are for `'a`.
pub unsafe fn bytes<'a>(data: *const c_void, size: usize) -> &'a [u8] {
    // SAFETY: The caller's promise.
    if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), size) } }
}

/// Up to the first NUL, which is all that C would see.
pub fn c_string(bytes: impl Into<Vec<u8>>) -> CString {
    let mut bytes = bytes.into();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    CString::new(bytes).unwrap_or_default()
}
