//! One file of bitcode within a container. It may hold several modules, as a split LTO unit does.

use llconv_ir::limits::Allowance;
use llconv_ir::{ConstantKind, GlobalId};

use super::linking::Requests;
use super::symbols::Symbols;
use super::{Rewriter, Rewritten};
use crate::error::Code;
use crate::{Container, Error, LazyModule, Loss, Module, Release};

const OFFLOADING_SECTION: &[u8] = b".llvm.offloading";

impl Rewriter<'_> {
    /// What each file of a container grows by is spent from the container's allowance.
    pub(super) fn bitcode(self, bytes: &[u8]) -> Result<Rewritten, Error> {
        self.spend(0)?;
        let rewritten = self.modules(bytes);
        self.spend(match &rewritten {
            Ok(Rewritten { bytes: Some(written), .. }) => written.len().saturating_sub(bytes.len()),
            // Each of the other files could go as far before it fails.
            Err(error) if self.depth > 0 && error.message().contains(Allowance::EXCEEDED) => usize::MAX,
            _ => 0,
        })?;
        rewritten
    }

    fn modules(self, bytes: &[u8]) -> Result<Rewritten, Error> {
        let (members, target) = (Container::open(bytes, "")?.members, self.options.target.release());
        if let Some(reason) = self.linking.and_then(|linking| linking.lacks_release.as_ref()) {
            return Err(Error::new(Code::Usage, reason));
        }
        let opened = members.iter().map(|member| LazyModule::open_as(&member.bytes, self.options.from));
        let opened = opened.collect::<Result<Vec<_>, _>>()?;
        let mut whole = Rewritten { symbols: Symbols::of_file(bytes), ..Rewritten::default() };
        if self.linking.is_some() {
            opened.iter().for_each(|module| whole.requests.append(Requests::of_module(module.contents().ir)));
            if opened.iter().all(|module| module.contents().release() <= target) {
                opened.iter().for_each(|module| whole.symbols.add(module.contents().ir));
                return Ok(whole);
            }
        }
        let mut modules = Vec::new();
        for lazy in opened {
            let mut module = lazy.finish()?;
            if self.linking.is_none() {
                whole.losses.extend(self.offloaded(&mut module.ir)?);
            }
            let (module, report) = module.translate_alone(self.options)?;
            self.spend(module.ir.allowance.spent())?;
            whole.symbols.add(&module.ir);
            whole.consumer_options.extend(report.consumer_options());
            whole.losses.extend(report.into_losses());
            modules.push(module);
        }
        Ok(Rewritten { bytes: Some(join(&modules, target)?), ..whole })
    }

    /// Translates the offload binaries in a module's variables.
    pub(super) fn offloaded(self, ir: &mut llconv_ir::Module) -> Result<Vec<Loss>, Error> {
        let mut whole = Rewritten::default();
        let carriers = ir.globals.iter().filter(|(_, global)| global.section == OFFLOADING_SECTION);
        for id in carriers.map(|(id, _)| id).collect::<Vec<GlobalId>>() {
            let initializer = ir.globals[id].variable().and_then(|variable| ir.constants.get(variable.initializer?));
            let Some(ConstantKind::Data(bytes)) = initializer.map(|constant| &constant.kind) else { continue };
            self.budget().repeat(bytes.len()).map_err(Error::container)?;
            // A typed pointer to the variable would have to change with its length.
            let rewritten = match ir.typed_pointers {
                true => self.untranslated("the offloading section of a module with typed pointers"),
                false => self.deeper()?.for_device(bytes).map_err(|error| error.within(".llvm.offloading")),
            };
            let Some(bytes) = whole.absorb(rewritten?) else { continue };
            let byte = ir.types.int(8);
            let ty = ir.types.array(byte, bytes.len() as u64);
            let data = ir.constants.leaf(ty, ConstantKind::Data(bytes.into()));
            ir.globals[id].value_type = ty;
            ir.globals[id].variable_mut().into_iter().for_each(|variable| variable.initializer = Some(data));
        }
        Ok(whole.losses)
    }
}

fn join(modules: &[Module], target: Release) -> Result<Vec<u8>, Error> {
    match modules {
        [only] => only.to_bitcode(),
        _ if target.0 < llconv_ir::Release::V4 => {
            Err(Error::new(Code::Unwritable, "several modules in one file need LLVM 4 or later"))
        }
        several => {
            let raw = several.iter().map(|module| module.to_raw_bitcode(false).map(|pieces| pieces.concat()));
            Ok(llconv_container::join_modules(raw.collect::<Result<Vec<_>, _>>()?.iter().map(Vec::as_slice)))
        }
    }
}
