//! Read-only handles for all that a module holds, the same for every release.
//!
//! Start at [`Module::contents`](crate::Module::contents). A handle borrows its module and is `Copy`. Two are equal
//! if they stand for the same part of the same module, so they serve as keys. Clippy's `mutable_key_type` may object
//! to the caches behind them, which no hash depends on.
//!
//! ```
//! let text = "define i32 @twice(i32 %x) {\n  %sum = add nsw i32 %x, %x\n  ret i32 %sum\n}";
//! let module = llconv::Module::read(text.as_bytes())?;
//! let function = module.contents().function("twice").unwrap();
//! let add = function.instructions().next().unwrap();
//! assert_eq!((add.opcode(), add.flags()), ("add", vec!["nsw"]));
//! assert_eq!(add.operands().next(), function.params().next().unwrap().as_value());
//! assert_eq!(add.as_value().users().next().unwrap().to_string(), "ret i32 %sum");
//! # Ok::<(), llconv::Error>(())
//! ```
//!
//! The view shows what the file has, so pointers may be typed and intrinsics may have their old names. To see one
//! dialect whatever the input, [translate](crate::Module::translate) first. Opcodes, linkages and the like are the
//! words that text has for them, so a new release adds no variant to match. Names come with replacement characters
//! where they are not UTF-8.
//!
//! Each handle displays as the IR that [`write_text`](crate::Module::write_text) has for it, with the same numbers.
//! The first one that is displayed numbers the whole module, and a [`LazyModule`](crate::LazyModule) does so anew
//! after each change.

/// Equality and hashing by module and by these fields, and a `Debug` that displays.
macro_rules! handle {
    ($name:ident by $($field:ident),+) => {
        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.module.ir, other.module.ir) $(&& self.$field == other.$field)+
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                $(self.$field.hash(state);)+
            }
        }
    };
    ($name:ident by $($field:ident),+; debug as $method:ident) => {
        handle!($name by $($field),+);

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.$method()).finish()
            }
        }
    };
}

mod attribute;
mod block;
mod cache;
mod call;
mod constant;
mod function;
mod global;
mod instruction;
mod location;
mod metadata;
mod module;
mod ty;
mod value;

pub use attribute::Attribute;
pub use block::Block;
pub(crate) use cache::Cache;
pub use call::Call;
pub use constant::{Constant, ConstantKind, InlineAsm};
pub use function::{Function, Param};
pub use global::{Global, GlobalKind};
pub use instruction::{Atomic, DebugRecord, Instruction};
pub use location::Location;
pub use metadata::{Field, Metadata, MetadataKind};
pub use ty::{Type, TypeKind};
pub use value::{Value, ValueKind};

/// None for an empty one.
fn name(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(bytes))
}
