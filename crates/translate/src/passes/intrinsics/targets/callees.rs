//! The calls of other intrinsics that a row makes.

use llconv_ir::intrinsics::{self, Pattern};
use llconv_ir::{Op, TypeId, Value};

use super::super::history::Arguments;
use super::evaluation::{Evaluator, Frame, Term};

impl Evaluator<'_, '_, '_> {
    /// `result` is for an overloaded intrinsic. Without it, that is the row's own or, for a generic one, the first
    /// argument's type.
    pub(super) fn intrinsic(
        &mut self,
        frame: &Frame<'_>,
        word: &str,
        result: Option<TypeId>,
        terms: &[Term],
    ) -> Option<Value> {
        let name = frame.full_name(word)?;
        let (full_name, target) = (format!("llvm.{name}"), self.b.support.target());
        if intrinsics::target(full_name.as_bytes()).is_none() {
            let result = result.or_else(|| self.type_of(terms.first()?))?;
            return self.generic(&name, result, terms);
        }
        // If the target lacks it too, the nearest release gives the types for its own rows.
        let releases = intrinsics::releases(full_name.as_bytes()).map(|releases| releases.nearest(target));
        let known = releases.filter_map(|release| intrinsics::by_base_name(&full_name, release));
        let nearest = known
            .filter(|intrinsic| intrinsic.param_count() == terms.len())
            .min_by_key(|intrinsic| (intrinsic.release() as u8).abs_diff(target as u8))?;
        let signature = nearest.signature();
        let result = self.fixed_type(&signature.result).or(result).unwrap_or(frame.result);
        let arguments =
            terms.iter().zip(&signature.params).map(|(term, param)| match self.fixed_type(&param.pattern) {
                Some(ty) => self.convert(term, ty),
                None => term.value(),
            });
        let arguments: Vec<Value> = arguments.collect::<Option<_>>()?;
        let is_constant = |(value, param): (&Value, &intrinsics::Parameter)| !param.immarg || value.is_constant();
        let is_native = nearest.release() == target && arguments.iter().zip(&signature.params).all(is_constant);
        let native = self.attempt(|this| is_native.then(|| this.b.native(&name, result, &arguments))?);
        native.or_else(|| self.apply_rows(&name, result, &arguments, false))
    }

    /// Makes a call like the row's own, of another intrinsic.
    pub(super) fn rename(&mut self, frame: &Frame<'_>, word: &str) -> Option<Value> {
        let terms: Vec<Term> = frame.arguments.iter().copied().map(Term::Value).collect();
        let value = self.intrinsic(frame, word, Some(frame.result), &terms)?;
        let (old, is_outermost) = (self.b.body[self.call].op, self.active.len() == 1);
        if let Some(new) = value.as_inst().filter(|_| is_outermost)
            && let (Op::Call(old), Op::Call(call)) = (old, self.b.body[new].op)
            && call.function_type == old.function_type
            && !frame.arguments.contains(&value)
        {
            self.b.body[new].op = Op::Call(old);
            self.b.body[new].flags = self.b.flags;
            let attachments = self.b.body.attachments(self.call).to_vec();
            self.b.body.set_attachments(self.call, &[]);
            self.b.body.set_attachments(new, &attachments);
        }
        if is_outermost {
            self.heir = Some(value);
        }
        if frame.result == TypeId::VOID { Some(value) } else { self.reinterpret(&Term::Value(value), frame.result) }
    }

    fn generic(&mut self, name: &str, result: TypeId, terms: &[Term]) -> Option<Value> {
        let arguments: Vec<Value> = terms.iter().map(Term::value).collect::<Option<_>>()?;
        // A back end that gave an intrinsic up for a generic one compiles that on these types, if not on all.
        let (support, first) = (self.b.support, arguments.first().map_or(result, |&first| self.b.type_of(first)));
        let is_successor = self.b.era < support.target()
            && !support.is_named(name)
            && support.consumer().compiles_intrinsic(&self.b.module.types, name, first);
        let native = is_successor.then(|| self.b.native(name, result, &arguments)).flatten();
        let value = native.or_else(|| self.b.intrinsic(name, result, &arguments))?;
        let aligned = |(position, term): (usize, &Term)| match *term {
            Term::Aligned(_, bytes) => Some((position, bytes)),
            _ => None,
        };
        if let Some((position, bytes)) = terms.iter().enumerate().find_map(aligned)
            && let Some(id) = value.as_inst().filter(|_| !arguments.contains(&value))
            && let Some(mut call) = Arguments::of_call(self.b, id)
        {
            // The alignment of a masked access was an argument, after the pointer.
            if call.values.len() > arguments.len() {
                let bytes = self.b.module.int(TypeId::I32, bytes as i64);
                *self.b.body.operands_mut(id).get_mut(position + 2)? = bytes;
            } else {
                call.set_alignment(self.b.module, position, Some(bytes));
                let attributes = self.b.module.attributes_mut().list(call.attributes);
                self.b.body[id].op.call_mut()?.attributes = attributes;
            }
        }
        Some(value)
    }

    /// None for what depends on an overloaded type.
    fn fixed_type(&mut self, pattern: &Pattern) -> Option<TypeId> {
        Some(match pattern {
            Pattern::Leaf(ty) => self.b.module.types_mut().intern(ty.clone()),
            Pattern::Vector(lanes, element) => {
                let element = self.fixed_type(element)?;
                self.b.module.types_mut().with_lanes(element, Some(*lanes))
            }
            Pattern::Pointer { space, pointee } => {
                let pointee = pointee.as_ref().map_or(Some(TypeId::I8), |pointee| self.fixed_type(pointee))?;
                self.b.module.pointer_to(pointee, *space)
            }
            Pattern::Struct(fields) => {
                let fields: Vec<TypeId> = fields.iter().map(|field| self.fixed_type(field)).collect::<Option<_>>()?;
                self.b.module.types_mut().tuple(&fields)
            }
            _ => return None,
        })
    }
}
