//! What is lost when other instructions take the place of one.

use llconv_ir::{Builder, Edit, InstId, TypeId, Value};

use crate::{Log, rules};

rules! {
    ATTACHMENT: Dropped "attachment-of-replaced" [..] case "intrinsic_attachments",
        "attachments on an intrinsic, atomic or arithmetic operation that becomes other instructions", "";
}

/// The edit that puts a value in an instruction's place. For one of type `void`, the value may be any.
pub(crate) fn replace(b: &mut Builder<'_>, log: &mut Log, id: InstId, value: Value) -> Edit {
    for attachment in b.body.attachments(id) {
        let kind = String::from_utf8_lossy(b.module.metadata.kind_name(attachment.kind));
        log.report(&ATTACHMENT, &format!("`!{kind}` attachment"));
    }
    if b.body[id].ty == TypeId::VOID { Edit::Done } else { b.replace(id, value) }
}
