//! What a module holds, as a whole. `view` has the ways to its parts.

use std::borrow::Cow;

use llconv_ir::GlobalKind;

use crate::android::Script;
use crate::module::Origin;
use crate::{Error, Release, Wrapper};

/// What a module holds, and the way to the [`view`](crate::view) of its parts. Names that are not UTF-8 come with replacement characters.
#[derive(Clone, Copy)]
pub struct Contents<'m> {
    pub(crate) ir: &'m llconv_ir::Module,
    pub(crate) origin: &'m Origin,
}

/// How many globals of each kind a module has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Defined or only declared.
    pub functions: usize,
    /// Those functions that have a body.
    pub defined_functions: usize,
    /// Defined or only declared.
    pub variables: usize,
    /// Aliases and ifuncs.
    pub aliases: usize,
}

impl<'m> Contents<'m> {
    /// The module's release.
    pub fn release(self) -> Release {
        Release(self.ir.release)
    }

    /// The identification string, which bitcode has from LLVM 3.8 on.
    pub fn producer(self) -> Option<Cow<'m, str>> {
        self.origin.producer.as_deref().map(String::from_utf8_lossy)
    }

    /// The compilers that `!llvm.ident` names.
    pub fn compilers(self) -> Vec<Cow<'m, str>> {
        let metadata = &self.ir.metadata;
        let nodes = metadata.find_named(b"llvm.ident").into_iter().flat_map(|named| &named.operands).flatten();
        let mut names: Vec<&[u8]> =
            nodes.filter_map(|&node| metadata.string((*metadata.elements(node).first()?)?)).collect();
        names.dedup_by(|a, b| std::ptr::eq(*a, *b) || a == b);
        // A hostile list repeats a few long names.
        let mut allowance = self.ir.allowance;
        names.retain(|name| {
            allowance.spend(name.len());
            !allowance.is_exceeded()
        });
        names.into_iter().map(String::from_utf8_lossy).collect()
    }

    /// The wrapper that the module was read with, or was given by an Android profile.
    pub fn wrapper(self) -> Option<&'m Wrapper> {
        self.origin.wrapper.as_ref()
    }

    /// Empty if the module has none.
    pub fn triple(self) -> Cow<'m, str> {
        String::from_utf8_lossy(&self.ir.triple)
    }

    /// Empty if the module has none.
    pub fn data_layout(self) -> Cow<'m, str> {
        String::from_utf8_lossy(&self.ir.data_layout)
    }

    /// The name of the source file, which modules have from LLVM 3.9 on.
    pub fn source_filename(self) -> Option<Cow<'m, str>> {
        self.ir.source_filename.as_deref().map(String::from_utf8_lossy)
    }

    /// Whether the module lists a compile unit.
    pub fn has_debug_info(self) -> bool {
        self.ir.metadata.named.iter().any(|named| named.name.starts_with(b"llvm.dbg.") && !named.operands.is_empty())
    }

    /// Counts the globals.
    pub fn counts(self) -> Counts {
        let mut counts = Counts::default();
        for (_, global) in self.ir.globals.iter() {
            match global.kind {
                GlobalKind::Function(_) => counts.functions += 1,
                GlobalKind::Variable(_) => counts.variables += 1,
                GlobalKind::Alias(_) | GlobalKind::IFunc(_) => counts.aliases += 1,
            }
            counts.defined_functions += usize::from(global.function().is_some() && !global.is_declaration());
        }
        counts
    }

    /// Whether the module has Android's wrapper or any of RenderScript's metadata.
    pub fn is_render_script(self) -> bool {
        let is_scripts = |name: &[u8]| name == b"#pragma" || name.starts_with(b"#rs_");
        self.wrapper().is_some_and(|wrapper| wrapper.target_api().is_some())
            || self.ir.metadata.named.iter().any(|named| is_scripts(&named.name))
    }

    /// What the module exports as a RenderScript script. For any other module, that is Android's defaults.
    pub fn render_script(self) -> Result<Script, Error> {
        self.render_script_as_bytes().map(Script::into_strings)
    }

    /// As [`Contents::render_script`], with each name as the bytes that the script has.
    pub fn render_script_as_bytes(self) -> Result<Script<Vec<u8>>, Error> {
        Script::read(self.ir, self.wrapper().map_or(0, Wrapper::compiler_version))
    }
}

impl std::fmt::Debug for Contents<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Contents").field("release", &self.release()).finish_non_exhaustive()
    }
}
