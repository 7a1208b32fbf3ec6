//! llconv for the page. Each method takes the flags of `llconv convert`, and fails with the command's message.

mod comparison;

use std::io::ErrorKind;

use js_sys::Function;
use llconv::{Error, Options, Release, internal};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use crate::comparison::Comparison;

/// The name of each release, and then of each profile.
#[wasm_bindgen]
pub fn targets() -> Vec<String> {
    let profiles = ["nvvm", "spir", "qir-1", "qir-2"].map(str::to_owned).into_iter();
    let android = (11..=24).map(|api| format!("android-{api}"));
    Release::all().map(|release| release.to_string()).chain(profiles).chain(android).collect()
}

fn failure(error: Error) -> JsError {
    JsError::new(&error.diagnostic())
}

/// A listener that fails must not end the work.
fn tell(progress: &Function, first: impl Into<JsValue>, second: impl Into<JsValue>) {
    _ = progress.call2(&JsValue::NULL, &first.into(), &second.into());
}

/// A file of any kind that the command takes.
#[wasm_bindgen]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
}

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, bytes: Vec<u8>) -> Source {
        Source { name, bytes }
    }

    fn options(&self, flags: Vec<String>) -> Result<Options, JsError> {
        // As the command does for an output that is named `.bc` or `.ll`.
        let is_stated = flags.iter().any(|flag| flag.starts_with("--output="));
        let flags = flags.into_iter().chain((!is_stated).then(|| "--output=module".to_owned()));
        let mut options = Options::from_flags(flags, |_| Err(ErrorKind::Unsupported.into())).map_err(failure)?;
        options.name = Some(self.name.clone());
        Ok(options)
    }

    /// What `info --json` prints, and what it prints on standard error.
    pub fn info(&self, flags: Vec<String>) -> Result<Vec<String>, JsError> {
        let info = llconv::info(&self.bytes, &self.options(flags)?).map_err(failure)?;
        Ok(vec![info.json(), info.messages()])
    }

    /// Whether it can be written again with all of its modules translated.
    #[wasm_bindgen(js_name = isRewritable)]
    pub fn is_rewritable(&self) -> bool {
        internal::is_rewritable(&self.bytes)
    }

    /// What `check --to all --json` prints.
    pub fn survey(&self, flags: Vec<String>, progress: &Function) -> Result<String, JsError> {
        internal::survey(&self.bytes, &self.options(flags)?, &|done, all| tell(progress, done, all)).map_err(failure)
    }

    pub fn convert(&self, flags: Vec<String>) -> Result<Vec<u8>, JsError> {
        Ok(llconv::convert(&self.bytes, &self.options(flags)?).map_err(failure)?.into_bytes())
    }

    /// One module beside its translation, or alone if that is refused.
    pub fn compare(&self, flags: Vec<String>, progress: &Function) -> Result<Comparison, JsError> {
        let mut options = self.options(flags)?;
        options.as_text = true;
        tell(progress, "Printing the module", 0.05);
        // Text is printed too, so that the two sides differ only by what translating changed.
        let before = internal::disassemble(&self.bytes, &options).map_err(failure)?;
        tell(progress, "Translating it", 0.25);
        let converted = llconv::convert(&self.bytes, &options);
        tell(progress, "Comparing the two", 0.5);
        let after = converted.as_ref().ok().map(|converted| String::from_utf8_lossy(converted.bytes()));
        Ok(Comparison {
            report: converted.as_ref().ok().map(|converted| converted.report_json()),
            refusal: converted.as_ref().err().map(Error::diagnostic),
            ..Comparison::new(&String::from_utf8_lossy(&before), after.as_deref())
        })
    }
}
