//! Parses the instructions that allocate, access or order memory.

use llconv_ir::{Access, Align, Feature, Op, Ordering, RmwOp, SyncScope, TypeId};

use super::error::{Parse, invalid};
use super::function::Operation;
use super::parser::Parser;
use crate::dialect::Accepted;

/// What follows the type of an `alloca` or `malloc`, besides the count.
#[derive(Default)]
struct Placement {
    align: Option<Align>,
    space: u32,
}

impl Parser<'_> {
    fn placement(&mut self) -> Parse<Placement> {
        let mut placement = Placement::default();
        while self.eat_operand_comma() {
            let at = self.position;
            if self.eat_keyword("align") {
                placement.align = self.optional_alignment()?;
            } else if let Some(space) = self.address_space()? {
                self.require_form(Feature::AllocaAddressSpaces, at, "an address space for an `alloca`")?;
                placement.space = space;
            } else if self.stack.is_empty() {
                self.push_typed()?;
            } else {
                return Err(self.expected("`align` or `addrspace`"));
            }
        }
        if self.stack.is_empty() {
            self.stack.push(self.module.int(TypeId::I32, 1));
        }
        Ok(placement)
    }

    pub fn alloca(&mut self) -> Parse<Operation> {
        let inalloca = self.eat_feature("inalloca", Feature::InAlloca)?;
        let swifterror = self.eat_feature("swifterror", Feature::SwiftError)?;
        let (allocated, Placement { align, space }) = (self.value_type()?, self.placement()?);
        Ok(Operation::plain(
            Op::Alloca { allocated, align, inalloca, swifterror },
            self.module.pointer_to(allocated, space),
        ))
    }

    pub fn malloc(&mut self) -> Parse<Operation> {
        let allocated = self.value_type()?;
        self.placement()?;
        Ok(Operation::plain(Op::Malloc { allocated }, self.module.pointer_to(allocated, 0)))
    }

    /// What follows a leading `volatile`.
    pub fn volatile_access(&mut self) -> Parse<Operation> {
        if self.eat_keyword("load") {
            self.load(true)
        } else if self.eat_keyword("store") {
            self.store(true)
        } else {
            Err(self.expected("`load` or `store`"))
        }
    }

    /// Whether `atomic` and `volatile` are next.
    #[inline]
    fn access_keywords(&mut self) -> Parse<(bool, bool)> {
        Ok((self.eat_feature("atomic", Feature::Atomics)?, self.eat_feature("volatile", Accepted::VolatileLast)?))
    }

    fn sync_scope(&mut self) -> Parse<SyncScope> {
        let at = self.position;
        if self.eat_feature("singlethread", Accepted::SingleThread)? {
            Ok(SyncScope::SINGLE_THREAD)
        } else if self.eat_feature("syncscope", Feature::NamedSyncScopes)? {
            let name = self.parenthesized(Self::string)?;
            self.module
                .sync_scope(&name)
                .ok_or_else(|| invalid(at, "the module has more synchronisation scopes than the limit"))
        } else {
            Ok(SyncScope::SYSTEM)
        }
    }

    fn optional_ordering(&mut self) -> Parse<Option<Ordering>> {
        self.table_keyword(|word| Ordering::from_keyword(word).filter(|&ordering| ordering != Ordering::NotAtomic))
    }

    /// The scope and ordering, if the access is atomic.
    #[inline]
    fn access(&mut self, atomic: bool, volatile: bool) -> Parse<Access> {
        let mut access = Access { volatile, ..Access::plain(None) };
        if atomic {
            access.scope = self.sync_scope()?;
            access.ordering =
                self.optional_ordering()?.ok_or_else(|| self.expected("an ordering, such as `seq_cst`"))?;
        }
        Ok(access)
    }

    #[inline]
    fn aligned(&mut self, mut access: Access) -> Parse<Access> {
        while self.eat_operand_comma() {
            self.expect_keyword("align")?;
            access.align = self.optional_alignment()?;
        }
        Ok(access)
    }

    pub fn load(&mut self, volatile_first: bool) -> Parse<Operation> {
        let (atomic, volatile) = self.access_keywords()?;
        let (ty, pointer_type) = self.explicit_and_pointer_type()?;
        self.push_value(pointer_type)?;
        let access = self.access(atomic, volatile || volatile_first)?;
        Ok(Operation::plain(Op::Load(self.aligned(access)?), ty))
    }

    pub fn store(&mut self, volatile_first: bool) -> Parse<Operation> {
        let (atomic, volatile) = self.access_keywords()?;
        self.push_typed()?;
        self.push_next()?;
        let access = self.access(atomic, volatile || volatile_first)?;
        Ok(Operation::plain(Op::Store(self.aligned(access)?), TypeId::VOID))
    }

    pub fn fence(&mut self) -> Parse<Operation> {
        let Access { ordering, scope, .. } = self.access(true, false)?;
        Ok(Operation::plain(Op::Fence { ordering, scope }, TypeId::VOID))
    }

    fn aligned_atomic(&mut self, access: Access) -> Parse<Access> {
        let (at, access) = (self.position, self.aligned(access)?);
        if access.align.is_some() {
            self.require_form(Feature::AlignedAtomics, at, "an alignment for this instruction")?;
        }
        Ok(access)
    }

    pub fn compare_exchange(&mut self) -> Parse<Operation> {
        let (weak, volatile) = (self.eat_feature("weak", Feature::CmpXchgPair)?, self.eat_keyword("volatile"));
        self.push_typed()?;
        let ty = self.push_next()?;
        self.push_next()?;
        let (at, access) = (self.position, self.access(true, volatile)?);
        let (failure, ty) = if let Some(failure) = self.optional_ordering()? {
            self.require_form(Feature::CmpXchgPair, at, "`cmpxchg` with two orderings")?;
            (failure, self.module.types.tuple(&[ty, TypeId::I1]))
        } else {
            self.require_form(Accepted::SingleOrdering, at, "`cmpxchg` with one ordering")?;
            (access.ordering.on_failure(), ty)
        };
        Ok(Operation::plain(Op::CmpXchg { access: self.aligned_atomic(access)?, failure, weak }, ty))
    }

    pub fn read_modify_write(&mut self) -> Parse<Operation> {
        let volatile = self.eat_keyword("volatile");
        let elementwise = self.eat_feature("elementwise", Feature::ElementwiseAtomics)?;
        let op = self.expect_from("an operation, such as `add`", RmwOp::from_keyword)?;
        self.push_typed()?;
        let (ty, access) = (self.push_next()?, self.access(true, volatile)?);
        Ok(Operation::plain(Op::AtomicRmw { op, access: self.aligned_atomic(access)?, elementwise }, ty))
    }
}
