//! `x86_mmx`, from LLVM 2.9 to 19.

use llconv_ir::{Feature, Lanes, Type, TypeId};

use crate::build::retype::replace_types;
use crate::{Context, Pass, Refusal, rules};

rules! {
    MMX: Rewritten "mmx-type" [..] case "mmx",
        "`x86_mmx`, outside LLVM 2.9 to 19", "`<1 x i64>`.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/mmx", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if let Some(mmx) = cx.module.types.find(&Type::X86Mmx).filter(|_| cx.lacks(Feature::MmxType)) {
        cx.log.applied(&MMX);
        let lanes = Some(Lanes { count: 1, scalable: false });
        replace_types(cx.module, |types, id| (id == mmx).then(|| types.with_lanes(TypeId::I64, lanes)));
    }
    Ok(())
}
