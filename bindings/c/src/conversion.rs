//! libllconv. The doc comments become those of `llconv.h`, which has the rules for pointers.

use std::ffi::{CStr, CString, OsString, c_char, c_int, c_void};

use llconv::internal::usage_error;
use llconv::{Error, Options};

use crate::boundary::{bytes, c_string, guarded};

/// The status of a call that succeeded.
pub const LLCONV_OK: c_int = 0;
/// The input is damaged, invalid, beyond a limit, or not LLVM IR.
pub const LLCONV_INVALID_INPUT: c_int = 1;
/// An option makes no sense.
pub const LLCONV_USAGE: c_int = 2;
/// The target cannot express the module.
pub const LLCONV_REFUSED: c_int = 3;
/// llconv has a bug. The host can go on, and call it again.
pub const LLCONV_INTERNAL: c_int = 4;

/// What a call gave. It owns all that its accessors point to, and any number of threads may read it at once.
#[derive(Default)]
pub struct llconv_result {
    status: c_int,
    /// With a NUL after them.
    bytes: Vec<u8>,
    code: CString,
    message: CString,
    summary: CString,
    report: CString,
}

impl llconv_result {
    fn of_bytes(mut bytes: Vec<u8>) -> llconv_result {
        bytes.reserve_exact(1);
        bytes.push(0);
        llconv_result { status: LLCONV_OK, bytes, ..llconv_result::default() }
    }

    fn of_error(error: &Error) -> llconv_result {
        let status = match error.kind() {
            llconv::ErrorKind::Input => LLCONV_INVALID_INPUT,
            llconv::ErrorKind::Usage => LLCONV_USAGE,
            llconv::ErrorKind::Refused => LLCONV_REFUSED,
            _ => LLCONV_INTERNAL,
        };
        let (code, message) = (c_string(error.code()), c_string(error.diagnostic()));
        llconv_result { status, code, message, ..llconv_result::of_bytes(Vec::new()) }
    }
}

#[cfg(unix)]
fn flag(option: &CStr) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(option.to_bytes().to_vec())
}

#[cfg(not(unix))]
fn flag(option: &CStr) -> OsString {
    option.to_string_lossy().into_owned().into()
}

/// # Safety
///
/// The arguments are as `llconv_convert` describes them.
unsafe fn call(
    (data, size): (*const c_void, usize),
    (options, option_count): (*const *const c_char, usize),
    work: fn(&[u8], Vec<OsString>) -> Result<llconv_result, Error>,
) -> *mut llconv_result {
    let checked = || {
        if (data.is_null() && size != 0) || (options.is_null() && option_count != 0) {
            return Err(usage_error("a pointer is null, but its count is not 0"));
        }
        // SAFETY: The array has that many entries, and each that is not null is a string.
        let entry = |index| unsafe { (*options.add(index)).as_ref().map(|start| flag(CStr::from_ptr(start))) };
        let flags = (0..option_count).map(entry).collect::<Option<_>>();
        // SAFETY: The data has that size.
        work(unsafe { bytes(data, size) }, flags.ok_or_else(|| usage_error("an option is null"))?)
    };
    Box::into_raw(Box::new(guarded(checked).unwrap_or_else(|error| llconv_result::of_error(&error))))
}

fn parse(flags: Vec<OsString>) -> Result<Options, Error> {
    Options::from_flags(flags, |path| std::fs::read(path))
}

/// Does what `llconv convert` does to the `size` bytes at `data`: bitcode, text or a container.
///
/// `options` are `option_count` of the command's flags, such as "--to=14", "--strict", "-S" or "-j1". The only file
/// that is read is the one that "--declare" names. Nothing is kept of the arguments, and either array may be null if
/// it is empty.
///
/// The result is never null. Pass it to llconv_result_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llconv_convert(
    data: *const c_void,
    size: usize,
    options: *const *const c_char,
    option_count: usize,
) -> *mut llconv_result {
    let convert = |input: &[u8], flags| {
        let converted = llconv::convert(input, &parse(flags)?)?;
        let (summary, report) = (c_string(converted.summary()), c_string(converted.report_json()));
        Ok(llconv_result { summary, report, ..llconv_result::of_bytes(converted.into_bytes()) })
    };
    // SAFETY: The caller's promise.
    unsafe { call((data, size), (options, option_count), convert) }
}

/// Does what `llconv info --json` does, with the arguments of llconv_convert. The JSON is both the result's bytes and
/// its report.
///
/// If only some modules of a container cannot be read, the result has their error and also the JSON of the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llconv_info(
    data: *const c_void,
    size: usize,
    options: *const *const c_char,
    option_count: usize,
) -> *mut llconv_result {
    let describe = |input: &[u8], mut flags: Vec<OsString>| {
        flags.retain(|flag| flag != "--json");
        let info = llconv::info(input, &parse(flags)?)?;
        let (json, messages) = (info.json(), c_string(info.messages()));
        let result = llconv_result { report: c_string(&*json), ..llconv_result::of_bytes(json.into_bytes()) };
        Ok(match info.errors().first().map(llconv_result::of_error) {
            Some(llconv_result { status, code, .. }) => llconv_result { status, code, message: messages, ..result },
            None => llconv_result { summary: messages, ..result },
        })
    };
    // SAFETY: The caller's promise.
    unsafe { call((data, size), (options, option_count), describe) }
}

/// The command's exit status: LLCONV_OK, or why the call failed. For a null result it is LLCONV_USAGE.
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_status(result: Option<&llconv_result>) -> c_int {
    result.map_or(LLCONV_USAGE, |result| result.status)
}

/// The output, which is empty after a failure. Its size is stored in `length`, unless that is null.
/// A NUL follows it and is not counted, so that text can be used as a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llconv_result_bytes(result: Option<&llconv_result>, length: *mut usize) -> *const c_void {
    let bytes = result.map_or(&[0][..], |result| &result.bytes);
    if !length.is_null() {
        // SAFETY: It points to a size_t, which may be uninitialised.
        unsafe { length.write(bytes.len() - 1) };
    }
    bytes.as_ptr().cast()
}

fn string(result: Option<&llconv_result>, field: fn(&llconv_result) -> &CString) -> *const c_char {
    result.map_or(c"", |result| field(result)).as_ptr()
}

/// The command's error, in UTF-8 and without the last newline, or "" if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_message(result: Option<&llconv_result>) -> *const c_char {
    string(result, |result| &result.message)
}

/// The error's code, such as "invalid-bitcode", or "" if there is none. Unlike a message, a code never changes.
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_code(result: Option<&llconv_result>) -> *const c_char {
    string(result, |result| &result.code)
}

/// What the command says on standard error when it succeeds, such as what was lost, or "".
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_summary(result: Option<&llconv_result>) -> *const c_char {
    string(result, |result| &result.summary)
}

/// The JSON that the command writes for `--report`, or "" after a failure.
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_report(result: Option<&llconv_result>) -> *const c_char {
    string(result, |result| &result.report)
}

/// Frees a result, and with it all that its accessors returned. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn llconv_result_free(result: Option<Box<llconv_result>>) {
    drop(result);
}

/// The version of the library that is loaded, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn llconv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
