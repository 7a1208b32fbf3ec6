//! The last check, for attributes and calling conventions.

use llconv_ir::{Argument, Attribute, AttributeListId, AttributeSetId, CallingConv, Feature, Payload};

use super::{CONVENTION, Checked, Checker, LEFTOVER};
use crate::facts::verifiers::{Accepts, knowing};

impl Checker<'_> {
    #[inline]
    pub(super) fn attributes(&mut self, list: AttributeListId) -> Checked {
        if std::mem::replace(&mut self.lists[list], true) {
            return Ok(());
        }
        self.module.attributes[list].sets().try_for_each(|(_, set)| self.attribute_set(set))
    }

    pub(super) fn attribute_set(&mut self, set: AttributeSetId) -> Checked {
        self.module.attributes[set].iter().try_for_each(|attribute| match attribute {
            Attribute::String { key: _, value: _ } => {
                self.allow(&LEFTOVER, true, "string attributes", Feature::AttributeGroups)
            }
            Attribute::Known(kind, payload) => {
                self.allow_keyword(&LEFTOVER, kind.keyword(), *kind)?;
                match (payload, kind.argument(self.route.target)) {
                    (Payload::None, _) | (Payload::Int(_), Argument::Int) => Ok(()),
                    (Payload::Ranges(_), Argument::Range | Argument::Ranges) => Ok(()),
                    (Payload::Type(ty), Argument::Type) => self.ty(*ty),
                    (Payload::Int(_) | Payload::Type(_) | Payload::Ranges(_), _) => {
                        Err(LEFTOVER.refuse_anywhere(format!("`{}` with an argument", kind.keyword())))
                    }
                }
            }
        })
    }

    /// A number that the source has no name for is private to its producer, and so means the same to any release.
    #[inline]
    pub(super) fn convention(&self, convention: CallingConv) -> Checked {
        if convention == CallingConv::C {
            return Ok(());
        }
        self.allow(&CONVENTION, convention.0 > 1023, "so high a calling convention", Accepts::HighConventions)?;
        match (convention.keyword(self.route.source), knowing(convention)) {
            (Some(keyword), Some(releases)) => self.allow_keyword(&CONVENTION, keyword, releases),
            _ => Ok(()),
        }
    }
}
