//! Edits to sets of attributes.

use llconv_ir::{Attribute, AttributeKind, GlobalId, Module, Payload, Place};

/// A set that is being edited. Of two attributes with one key, the later counts once it is interned.
#[derive(Default)]
pub(crate) struct SetEditor {
    pub(crate) attributes: Vec<Attribute>,
}

impl SetEditor {
    pub(crate) fn has(&self, kind: AttributeKind) -> bool {
        self.attributes.iter().any(|attribute| attribute.kind() == Some(kind))
    }

    pub(crate) fn add(&mut self, kind: AttributeKind) {
        self.attributes.push(kind.into());
    }

    pub(crate) fn add_int(&mut self, kind: AttributeKind, number: u64) {
        self.attributes.push(Attribute::Known(kind, Payload::Int(number)));
    }

    pub(crate) fn add_string(&mut self, key: &str, value: &[u8]) {
        self.attributes.push(Attribute::string(key.as_bytes(), value));
    }

    pub(crate) fn string(&self, wanted: &str) -> Option<&[u8]> {
        self.strings().find(|&(key, _)| key == wanted.as_bytes()).map(|(_, value)| value)
    }

    /// Each key with its value.
    pub(crate) fn strings(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.attributes.iter().filter_map(|attribute| match attribute {
            Attribute::String { key, value } => Some((&**key, &**value)),
            Attribute::Known(..) => None,
        })
    }

    pub(crate) fn take(&mut self, kind: AttributeKind) -> Option<Payload> {
        let position = self.attributes.iter().position(|attribute| attribute.kind() == Some(kind))?;
        if let Attribute::Known(_, payload) = self.attributes.remove(position) { Some(payload) } else { None }
    }

    pub(crate) fn take_int(&mut self, kind: AttributeKind) -> Option<u64> {
        self.take(kind).map(|payload| if let Payload::Int(number) = payload { number } else { 0 })
    }

    pub(crate) fn take_string(&mut self, wanted: &str) -> Option<Box<[u8]>> {
        let is_wanted =
            |attribute: &Attribute| matches!(attribute, Attribute::String { key, .. } if **key == *wanted.as_bytes());
        let position = self.attributes.iter().position(is_wanted)?;
        if let Attribute::String { value, .. } = self.attributes.remove(position) { Some(value) } else { None }
    }
}

/// Edits the attributes at one place of a function. None for any other global.
pub(crate) fn edit_attributes<T>(
    module: &mut Module,
    function: GlobalId,
    place: Place,
    edit: impl FnOnce(&mut SetEditor) -> T,
) -> Option<T> {
    let (old, mut result) = (module.globals[function].function()?.attributes, None);
    let new = module.attributes.edit(old, place, |attributes| {
        let mut set = SetEditor { attributes: std::mem::take(attributes) };
        result = Some(edit(&mut set));
        *attributes = set.attributes;
    });
    module.globals[function].function_mut()?.attributes = new;
    result
}
