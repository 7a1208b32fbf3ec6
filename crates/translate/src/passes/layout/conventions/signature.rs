//! Works out the signature that puts each value where the source's back end did.

use llconv_ir::{
    AppendOnly, AttributeKind, AttributeListId, Body, CallingConv, FloatKind, GlobalId, IdSet, InstId, Layouts, Module,
    Place, Triple, Type, TypeId, Types,
};

use super::carriers::{Carrier, Carriers};
use super::{results, stack};
use crate::build::members::is_aggregate;
use crate::facts::attributes::releases_at;
use crate::facts::conventions::{Class, WideArguments};
use crate::{Context, Route};

/// A function's, or a call's with the arguments for its `...` among the parameters.
pub(super) struct Signature {
    pub(super) result: TypeId,
    pub(super) params: Vec<TypeId>,
    /// How many parameters stand before `...`, if there is one.
    pub(super) fixed: Option<usize>,
    pub(super) is_call: bool,
    pub(super) attributes: AttributeListId,
    pub(super) convention: CallingConv,
}

/// What stands in one place of a bridged parameter list. A number is a position in the old list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Whole(usize),
    /// The low half of an `i128`, and the high one, which follows it.
    Low(usize),
    High(usize),
    Padding(TypeId),
}

/// How one signature becomes another.
pub(super) struct Bridge {
    pub(super) function_type: TypeId,
    pub(super) slots: Vec<Slot>,
    /// By position in the old list.
    pub(super) params: Vec<Carrier>,
    pub(super) result: Carrier,
}

/// The kind of value that moves and that nothing can keep in place.
pub(super) struct Unbridged(pub(super) &'static str);

/// All that differs between the source's back end and the target's.
pub(super) struct Conventions {
    route: Route,
    triple: Triple,
    layouts: Layouts,
    carriers: Carriers,
    /// The results that the target would store wrongly.
    misstored: IdSet<TypeId>,
}

impl Signature {
    pub(super) fn of_function(module: &Module, id: GlobalId) -> Option<Signature> {
        let (function, (result, params, vararg)) =
            (module.globals[id].function()?, module.types.signature(module.globals[id].value_type)?);
        let (attributes, convention) = (function.attributes, function.convention);
        Some(Signature {
            result,
            params: params.into(),
            fixed: vararg.then_some(params.len()),
            is_call: false,
            attributes,
            convention,
        })
    }

    pub(super) fn of_call(module: &Module, body: &Body, id: InstId) -> Option<Signature> {
        let (call, arguments) = (body[id].op.call()?, body.call_parts(id, &module.types)?.arguments);
        let (result, fixed, vararg) = module.types.signature(call.function_type)?;
        let params = arguments.iter().map(|&argument| module.type_in(body, argument)).collect();
        let (attributes, convention) = (call.attributes, call.convention);
        Some(Signature { result, params, fixed: vararg.then_some(fixed.len()), is_call: true, attributes, convention })
    }

    pub(super) fn is_that_of(&self, module: &Module, function: GlobalId) -> bool {
        let declared = module.types.signature(module.globals[function].value_type);
        declared.is_some_and(|(result, params, _)| (result, params) == (self.result, &self.params[..]))
    }
}

impl Conventions {
    pub(super) fn new(cx: &Context<'_>) -> Conventions {
        let (route, triple) = (cx.route(), cx.triple());
        Conventions {
            route,
            triple,
            layouts: cx.layouts(),
            carriers: Carriers::new(route, triple),
            misstored: results::misstored(cx),
        }
    }

    fn moves_on_x86_64_stack(&self) -> bool {
        let has_changed =
            self.route.crosses(WideArguments::Whole) || self.route.crosses(WideArguments::LeaveLastRegister);
        has_changed && self.triple.is_x86_64()
    }

    fn moves_on_i386_stack(&self) -> bool {
        self.route.crosses(WideArguments::AlignedOnI386) && self.triple.is_x86() && !self.triple.is_x86_64()
    }

    fn ignores_stack_alignment(&self) -> bool {
        (self.triple.is_aarch64() || self.triple.is_arm())
            && self.route.loses(releases_at(AttributeKind::AlignStack, Place::Param(0)))
    }

    /// Whether a signature with a value of this type needs a closer look.
    pub(super) fn may_move(&self, types: &Types, ty: TypeId) -> bool {
        let moves = |ty: TypeId| match types[ty] {
            Type::Int(65..) if self.moves_on_x86_64_stack() || self.moves_on_i386_stack() => true,
            Type::Float(FloatKind::Fp128) if self.moves_on_i386_stack() => true,
            _ => self.carriers.moved_class(types, ty).is_some(),
        };
        let may_be_aligned = self.ignores_stack_alignment() && is_aggregate(types, ty);
        moves(ty)
            || may_be_aligned
            || self.misstored.contains(&ty)
            || (is_aggregate(types, ty) && types[ty].children().any(moves))
    }

    pub(super) fn fp128_if_moved(&self, types: &Types) -> Option<TypeId> {
        let fp128 = types.find(&Type::Float(FloatKind::Fp128))?;
        (self.moves_on_i386_stack() || self.carriers.moved_class(types, fp128) == Some(Class::Fp128)).then_some(fp128)
    }

    /// What can be bridged, if anything moves, and what cannot.
    pub(super) fn bridge(
        &mut self,
        module: &mut AppendOnly,
        signature: &Signature,
    ) -> (Option<Bridge>, Option<Unbridged>) {
        let unbridged = match self.bridge_all(module, signature) {
            Ok(bridge) => return (bridge, None),
            Err(unbridged) => unbridged,
        };
        let result_alone = self.stored_result(module, signature).map(|result| {
            let fixed = &signature.params[..signature.fixed.unwrap_or(signature.params.len())];
            Bridge {
                function_type: module.types_mut().function(result.ty, fixed, signature.fixed.is_some()),
                slots: (0..signature.params.len()).map(Slot::Whole).collect(),
                params: signature.params.iter().copied().map(Carrier::unchanged).collect(),
                result,
            }
        });
        (result_alone, Some(unbridged))
    }

    fn stored_result(&mut self, module: &mut AppendOnly, signature: &Signature) -> Option<Carrier> {
        let &ty = self.misstored.get(&signature.result)?;
        let size = self.layouts.of(&module.types, ty)?.size;
        Carrier::in_memory(module.types_mut(), ty, size)
    }

    fn bridge_all(&mut self, module: &mut AppendOnly, signature: &Signature) -> Result<Option<Bridge>, Unbridged> {
        let result = match self.stored_result(module, signature) {
            Some(carrier) => carrier,
            None => self.carriers.of(module.types_mut(), signature.result, true)?,
        };
        let params = signature.params.iter().map(|&ty| self.carriers.of(module.types_mut(), ty, false));
        let params: Vec<Carrier> = params.collect::<Result<_, _>>()?;
        let carried: Vec<TypeId> = params.iter().map(|param| param.ty).collect();
        let in_order: Vec<Slot> = (0..params.len()).map(Slot::Whole).collect();
        let (is_x86_64, is_i386) = (self.moves_on_x86_64_stack(), self.moves_on_i386_stack());
        let ignores_alignment = self.ignores_stack_alignment();
        let mut arguments = stack::Arguments { module, layouts: &mut self.layouts, signature, types: &carried };
        let slots = match (is_x86_64, is_i386) {
            (true, _) => arguments.on_x86_64(self.route, self.triple)?,
            (_, true) => arguments.on_i386(self.route)?,
            _ if ignores_alignment && self.triple.is_arm() => arguments.on_arm().map(|()| None)?,
            _ if ignores_alignment => arguments.on_aarch64(self.triple.is_darwin())?,
            _ => None,
        };
        if slots.is_none() && result.ty == signature.result && carried == signature.params {
            return Ok(None);
        }
        let slots = slots.unwrap_or(in_order);
        let type_of = |slot: &Slot| match *slot {
            Slot::Whole(position) => carried[position],
            Slot::Low(_) | Slot::High(_) => TypeId::I64,
            Slot::Padding(ty) => ty,
        };
        // A call keeps the type of its callee, unless arguments before the `...` have moved.
        let is_unmoved = |&fixed: &usize| (0..fixed).all(|position| slots[position] == Slot::Whole(position));
        let count = signature.fixed.filter(is_unmoved).unwrap_or(slots.len());
        let types: Vec<TypeId> = slots[..count].iter().map(type_of).collect();
        let function_type = module.types_mut().function(result.ty, &types, signature.fixed.is_some());
        Ok(Some(Bridge { function_type, slots, params, result }))
    }
}
