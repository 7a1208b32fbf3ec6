//! LLVM IR as the union of releases 2.7 to 23. Internal to llconv: nothing here is a stable API.
//!
//! Readers guarantee a module's *shape*: every id is in range, and every instruction and constant has the operands
//! that its documentation lists. Types and meaning are the verifier's business.

#[macro_use]
mod tables;

mod append_only;
mod attribute_kinds;
mod attributes;
mod body;
mod builder;
mod calling_conv;
mod constants;
mod data_layout;
mod debug_info;
mod detours;
pub mod dwarf;
mod emit;
pub mod expression;
mod feature;
mod flags;
mod fold;
mod forks;
mod globals;
mod hashing;
mod instruction;
pub mod intrinsics;
mod keywords;
mod layered;
mod location;
mod memo;
mod memory_effects;
mod metadata;
mod metadata_kinds;
mod module;
mod names;
mod node;
mod paged;
pub mod parallel;
mod release;
mod storage;
pub mod summary;
pub mod threads;
mod triple;
mod types;
mod value;
mod value_map;
mod verify;

pub use append_only::AppendOnly;
pub use attribute_kinds::{Argument, AttributeKind};
pub use attributes::{
    Attribute, AttributeList, AttributeListId, AttributeSetId, Attributes, IntRanges, ParamSets, Payload, Place,
};
pub use body::{Block, BlockId, BlockInsts, Body, CallParts, Group, GroupId, InstId, LocalName, Param};
pub use builder::{Builder, Edit};
pub use calling_conv::CallingConv;
pub use constants::{ConstId, Constant, ConstantKind, Constants, InRange, InlineAsm};
pub use data_layout::{DataLayout, Layouts, TypeLayout};
pub use debug_info::{Field, FieldSpec, FieldType, NodeKind, NumberSlot, Presence, Slot};
pub use detours::Detours;
pub use feature::Feature;
pub use flags::Flags;
pub use fold::Folder;
pub use forks::Lent;
pub use globals::{Comdat, ComdatId, Definition, Function, Global, GlobalId, GlobalKind, Globals, Sanitizer, Variable};
pub use hashing::{IdMap, IdSet};
pub use instruction::{Access, Align, CallInfo, Inst, Op, SyncScope};
pub use keywords::{
    BinaryOp, CastOp, CodeModel, DebugRecord, DllStorage, FloatKind, Linkage, Ordering, Predicate, RmwOp, Selection,
    TailKind, ThreadLocal, UnnamedAddr, Visibility,
};
pub use llconv_limits as limits;
pub use location::{Location, Position};
pub use memory_effects::{MemoryEffects, MemoryLocation};
pub use metadata::{Attachment, Locations, MdId, Metadata, NamedMetadata};
pub use metadata_kinds::KindId;
pub use module::{AsmFragment, Module, Skipped};
pub use names::renamed_repeats;
pub use node::{Draft, Md, Node};
pub use release::{Release, Releases};
pub use storage::{Arena, Id, IdTable, Span, Vacancy};
pub use triple::{Architecture, Environment, ObjectFormat, System, Triple, Vendor};
pub use types::{Lanes, Shape, StructBody, Type, TypeId, Types};
pub use value::{Value, ValueKind};
pub use value_map::ValueMap;
pub use verify::{Fault, Graph, Site, repair, verify};
