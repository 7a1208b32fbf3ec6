//! `llconv._native`, which only the package calls. `_native.pyi` has its types.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use llconv::internal::{self, Input, supervise};
use llconv::{Error, Options, Position, Release};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// The package's exception for an error. `shown` is what the command would print.
fn exception(py: Python<'_>, error: &Error, shown: String) -> PyErr {
    let position = error.position().map(|position| match position {
        Position::Text { offset, line, column, .. } => (Some(line), Some(column), Some(offset), None),
        Position::Bit(bit) => (None, None, None, Some(bit)),
        _ => (None, None, None, None),
    });
    let nearest = error.nearest_release().map(|release| release.to_string());
    let facts = (error.status(), shown, error.code(), error.message(), position, nearest);
    let made = py.import("llconv._errors").and_then(|errors| errors.call_method1("make", facts));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// What the package makes of a call's arguments.
#[derive(FromPyObject)]
struct Request<'py> {
    data: Bound<'py, PyBytes>,
    /// Where the data is from, for a thin archive's members.
    path: Option<PathBuf>,
    flags: Vec<OsString>,
    /// In place of the file that `--declare` names.
    declarations: Option<Bound<'py, PyBytes>>,
}

impl Request<'_> {
    /// Other threads run Python meanwhile.
    fn serve<T: Send>(self, work: fn(Input<'_>, &Options) -> Result<T, Error>) -> PyResult<T> {
        let (data, declarations) = (self.data.as_bytes(), self.declarations.as_ref().map(|bytes| bytes.as_bytes()));
        let (flags, path) = (self.flags, self.path.as_deref());
        let read = |path: &Path| declarations.map_or_else(|| std::fs::read(path), |bytes| Ok(bytes.to_vec()));
        let run = || {
            let options = Options::from_flags(flags, read)?;
            let load = path.map(internal::members_beside);
            let input = Input::new(data, &options);
            work(load.as_ref().map_or(input, |load| input.with_members(load)), &options)
        };
        let py = self.data.py();
        let served = py.detach(|| supervise(&Options::new(Release::LATEST.into()), run)?);
        served.map_err(|error| exception(py, &error, error.diagnostic()))
    }
}

/// The output, the report and the summary.
#[pyfunction]
fn convert<'py>(py: Python<'py>, request: Request<'py>) -> PyResult<(Bound<'py, PyBytes>, String, String)> {
    let (report, summary, converted) = request.serve(|input, options| {
        input.convert(options).map(|converted| (converted.report_json(), converted.summary(), converted))
    })?;
    Ok((PyBytes::new(py, converted.bytes()), report, summary))
}

#[pyfunction]
fn info<'py>(py: Python<'py>, request: Request<'py>) -> PyResult<String> {
    let info = request.serve(|input, options| input.info(options))?;
    info.errors().first().map_or_else(|| Ok(info.json()), |first| Err(exception(py, first, info.messages())))
}

/// Raises what `convert` would for these flags, whatever the input.
#[pyfunction]
fn check_flags(request: Request<'_>) -> PyResult<()> {
    request.serve(|_, options| internal::check_options(options))
}

#[pyfunction]
fn run_llconv(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| internal::run_llconv(arguments))
}

#[pyfunction]
fn run_bcinfo(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| internal::run_bcinfo(arguments))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{check_flags, convert, info, run_bcinfo, run_llconv};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // A panic becomes an exception, and needs no printing. The hook is that of this module's own Rust runtime.
        std::panic::set_hook(Box::new(|_| {}));
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
