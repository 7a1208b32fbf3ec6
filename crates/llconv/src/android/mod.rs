//! What Android's libbcinfo offers beside the [`Wrapper`](crate::Wrapper): the translator for old RenderScript
//! bitcode, and the metadata of a script, which [`Contents::render_script`](crate::Contents::render_script) reads.

mod script;
mod translator;

pub use script::{ForEach, Precision, Reduce, Script};
pub use translator::{Translation, translate};
