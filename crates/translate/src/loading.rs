//! What a release changes in its own bitcode as it reads it. Its tools, `llvm-dis` too, never see the file otherwise.

use llconv_ir::{Attribute, AttributeKind, MemoryEffects, MemoryLocation, Module, Payload, Place, Release, intrinsics};

use crate::build::{attribute_types, layout_strings};
use crate::facts::readers::Reader;
use crate::{Context, Options};

/// Makes a module that was just read from bitcode what its own release would hold. The release stays.
pub fn finish_loading(module: &mut Module) {
    module.data_layout = layout_strings::as_loaded(&module.data_layout, module.triple(), module.release);
    if module.release.has(Reader::ResetsIntrinsicAttributes) {
        forget_inferred_attributes(module);
    }
    let options = Options::new(module.release);
    attribute_types::add(&mut Context::new(module, &options), options.target);
}

/// The optimizer derives attributes of declarations from their others, and a reader resets those of intrinsics.
fn forget_inferred_attributes(module: &mut Module) {
    let Module { globals, attributes, release, .. } = module;
    for global in globals.all_mut() {
        if intrinsics::lookup(global.name(), *release).is_some()
            && let Some(function) = global.function_mut()
        {
            function.attributes = attributes.edit(function.attributes, Place::Function, |set| forget(set, *release));
        }
    }
}

fn forget(set: &mut Vec<Attribute>, release: Release) {
    use AttributeKind::*;
    let has = |kind: AttributeKind| set.iter().any(|attribute| attribute.kind() == Some(kind));
    let access = set.iter().find_map(|attribute| match attribute {
        Attribute::Known(ReadNone, _) => Some(0),
        Attribute::Known(ReadOnly, _) => Some(MemoryEffects::READ),
        &Attribute::Known(Memory, Payload::Int(bits)) => {
            Some(MemoryLocation::ALL.iter().fold(0, |access, &location| access | MemoryEffects(bits).access(location)))
        }
        _ => None,
    });
    // Intrinsics get `nofree` and `nosync` of their own only among their default attributes.
    let has_defaults = has(WillReturn) && (has(NoCallback) || !release.has(Reader::DefaultsToNoCallback));
    let infers_no_free = !has_defaults && matches!(access, Some(0 | MemoryEffects::READ));
    let infers_no_sync = !has_defaults && access == Some(0) && !has(Convergent);
    set.retain(|attribute| match attribute.kind() {
        Some(MustProgress) => false,
        Some(NoFree) => !infers_no_free,
        Some(NoSync) => !infers_no_sync,
        _ => true,
    });
}
