//! The instructions that a row can emit. Each checks its types, since a module may declare an intrinsic in any way.

use llconv_ir::{
    Access, Align, AttributeKind, AttributeList, BinaryOp, CastOp, Feature, Op, Ordering, Place, Predicate, RmwOp,
    SyncScope, TypeId, Value,
};

use super::evaluation::{Evaluator, Term};
use crate::build::inline_asm::{Effects, call_assembly};
use crate::build::numbers::Numbers;
use crate::build::signs::sign_bits;

impl Evaluator<'_, '_, '_> {
    pub(super) fn operation(&mut self, name: &str, terms: &[Term]) -> Option<Value> {
        let (binary, cast) = (BinaryOp::from_keyword(name.as_bytes()), CastOp::from_keyword(name.as_bytes()));
        match (binary, cast, terms) {
            (Some(op), _, [left, right]) => self.binary(op, left, right),
            (_, Some(op), [value, Term::Type(ty)]) => self.cast(op, value.value()?, *ty),
            _ => self
                .on_values(name, terms)
                .or_else(|| self.on_memory(name, terms))
                .or_else(|| self.annotate(name, terms)),
        }
    }

    fn on_values(&mut self, name: &str, terms: &[Term]) -> Option<Value> {
        Some(match (name, terms) {
            ("as", [term, Term::Type(ty)]) => self.convert(term, *ty)?,
            ("fneg", &[Term::Value(value)]) => {
                let ty = self.b.type_of(value);
                self.b.kind(ty)?;
                if self.b.support.target().has(Feature::FNeg) {
                    return Some(self.b.emit(Op::FNeg, ty, &[value]).into());
                }
                // Rows negate only what they go on to compute with, and old back ends fuse this form.
                let negative_zero = sign_bits(self.b, ty, ty);
                self.b.binary(BinaryOp::FSub, negative_zero, value)
            }
            ("cmp", [Term::Word(predicate), left, right]) => {
                let (predicate, [left, right]) =
                    (Predicate::from_keyword(predicate.as_bytes())?, self.pair(left, right)?);
                (predicate.is_float() == self.b.kind(self.b.type_of(left)).is_some()).then_some(())?;
                self.b.cmp(predicate, left, right)
            }
            ("select", [Term::Value(condition), yes, no]) => {
                let [yes, no] = self.pair(yes, no)?;
                let ty = self.b.type_of(yes);
                [TypeId::I1, self.b.shaped_like(ty, TypeId::I1)].contains(&self.b.type_of(*condition)).then_some(())?;
                self.b.select(*condition, yes, no)
            }
            ("extract", [Term::Value(vector), lane]) => {
                let (element, lane) = self.lane_of(*vector, lane)?;
                self.extract(*vector, lane, element)
            }
            ("insert", [Term::Value(vector), element, lane]) => {
                let ((scalar, lane), ty) = (self.lane_of(*vector, lane)?, self.b.type_of(*vector));
                let element = self.operand(element, scalar)?;
                self.b.emit(Op::InsertElement, ty, &[*vector, element, lane]).into()
            }
            ("field", &[Term::Value(aggregate), Term::Number(index)]) => {
                self.b.module.types.struct_body(self.b.type_of(aggregate))?;
                self.b.module.types.member(self.b.type_of(aggregate), index as u64)?;
                self.b.extract_value(aggregate, index as u32)
            }
            ("tuple", [Term::Type(ty), fields @ ..]) => {
                let fields = fields.iter().zip(0..).map(|(field, index)| {
                    let ty = self.b.module.types.member(*ty, index)?;
                    self.operand(field, ty)
                });
                let fields: Vec<Value> = fields.collect::<Option<_>>()?;
                self.b.build_aggregate(*ty, &fields)
            }
            ("asm" | "asm_volatile", [Term::Type(ty), Term::Word(text), Term::Word(constraints), operands @ ..]) => {
                let operands: Vec<Value> = operands.iter().map(Term::value).collect::<Option<_>>()?;
                let effects = if name == "asm_volatile" { Effects::Memory } else { Effects::Unstated };
                call_assembly(self.b, *ty, text, constraints, &operands, effects)
            }
            _ => return None,
        })
    }

    fn on_memory(&mut self, name: &str, terms: &[Term]) -> Option<Value> {
        Some(match (name, terms) {
            ("slot", &[Term::Type(ty)]) => self.b.stack_slot(ty),
            ("load", [Term::Type(ty), pointer]) => {
                let (pointer, access) = self.access(pointer)?;
                self.b.load(*ty, pointer, access)
            }
            ("store", [Term::Value(value), pointer]) => {
                let (pointer, access) = self.access(pointer)?;
                self.b.store(*value, pointer, access).into()
            }
            ("atomic", [Term::Word(op), Term::Word(scope), Term::Word(ordering), volatile, pointer, operands @ ..]) => {
                let scope = self.b.module.sync_scopes.iter().position(|known| known == scope.as_bytes())?;
                let (scope, ordering) =
                    (SyncScope(scope.try_into().ok()?), Ordering::from_keyword(ordering.as_bytes())?);
                let (pointer, access) = self.access(pointer)?;
                let access = Access { volatile: self.number(volatile)? != 0, ordering, scope, ..access };
                let ty = self.type_of(operands.first()?)?;
                let mut values = vec![self.b.pointing_to(pointer, ty)];
                for operand in operands {
                    values.push(self.operand(operand, ty)?);
                }
                let (op, ty) = match RmwOp::from_keyword(op.as_bytes()) {
                    Some(op) => (Op::AtomicRmw { op, access, elementwise: false }, ty),
                    None => {
                        let pair = self.b.module.types_mut().tuple(&[ty, TypeId::I1]);
                        (Op::CmpXchg { access, failure: ordering, weak: false }, pair)
                    }
                };
                self.b.emit(op, ty, &values).into()
            }
            _ => return None,
        })
    }

    /// These give their last argument, and leave alone what is no new instruction.
    fn annotate(&mut self, name: &str, terms: &[Term]) -> Option<Value> {
        let value = terms.last()?.value()?;
        let is_given = self.b.body.operands(self.call).contains(&value);
        let new = value.as_inst().filter(|_| !is_given);
        match (name, terms, new) {
            ("named" | "heir" | "marked", _, None) => {}
            ("named", [Term::Word(name), _], _) => self.b.body.set_name(value, name.as_bytes()),
            ("heir", [_], _) => self.heir = Some(value).filter(|_| self.active.len() == 1).or(self.heir),
            ("marked", [Term::Word(kind), _], Some(id)) => {
                let attachments = [self.b.body.attachments(id), &[*self.marks.get(kind.as_str())?]].concat();
                self.b.body.set_attachments(id, &attachments);
            }
            ("convergent", [_], Some(id)) => {
                let (attributes, mut list) = (self.b.module.attributes_mut(), AttributeList::default());
                list.set(Place::Function, attributes.set(vec![AttributeKind::Convergent.into()]));
                let list = attributes.list(list);
                self.b.body[id].op.call_mut()?.attributes = list;
            }
            _ => return None,
        }
        Some(value)
    }

    fn access(&self, pointer: &Term) -> Option<(Value, Access)> {
        let &Term::Aligned(pointer, bytes) = pointer else { return None };
        self.b.module.types.address_space(self.b.type_of(pointer))?;
        Some((pointer, Access::plain(Some(Align::from_bytes(bytes)?))))
    }

    /// The type of a vector's elements, and the index of one.
    fn lane_of(&mut self, vector: Value, lane: &Term) -> Option<(TypeId, Value)> {
        let ty = self.b.type_of(vector);
        self.b.module.types.lanes(ty)?;
        let lane = lane.value().or_else(|| self.operand(lane, TypeId::I64))?;
        self.b.module.types.int_bits(self.b.type_of(lane))?;
        Some((self.b.module.types.scalar(ty), lane))
    }
}
