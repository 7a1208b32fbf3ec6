//! A second printer of instructions, which has only the public view's parts to go by.

use std::fmt::Display;

use llconv::Release;
use llconv::view::{Constant, ConstantKind, Instruction, Type, TypeKind, Value};

use crate::common::release;

pub struct Speller(pub Release);

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Each after a space.
fn words(words: impl IntoIterator<Item = impl Display>) -> String {
    words.into_iter().map(|word| format!(" {word}")).collect()
}

fn is_array(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::Array { .. })
}

impl Speller {
    fn since(&self, name: &str) -> bool {
        self.0 >= release(name)
    }

    fn types(&self, types: Vec<Type<'_>>) -> impl Iterator<Item = String> {
        types.into_iter().map(|ty| self.ty(ty))
    }

    fn ty(&self, ty: Type<'_>) -> String {
        // Names are quoted or numbered, which only the module's whole text settles.
        if ty.to_string().starts_with('%') && !matches!(ty.kind(), TypeKind::Pointer { .. } | TypeKind::Function { .. })
        {
            return ty.to_string();
        }
        match ty.kind() {
            TypeKind::Void => "void".to_owned(),
            TypeKind::Int(bits) => format!("i{bits}"),
            TypeKind::Float(word) | TypeKind::Other(word) => word.to_owned(),
            TypeKind::Pointer { pointee, address_space, .. } => {
                let space = if address_space == 0 { String::new() } else { format!(" addrspace({address_space})") };
                pointee.map_or(format!("ptr{space}"), |pointee| format!("{}{space}*", self.ty(pointee)))
            }
            TypeKind::Array { element, len, .. } => format!("[{len} x {}]", self.ty(element)),
            TypeKind::Vector { element, len, is_scalable, .. } => {
                format!("<{}{len} x {}>", if is_scalable { "vscale x " } else { "" }, self.ty(element))
            }
            TypeKind::Struct { fields: Some(fields), .. } if fields.is_empty() => ty.to_string(),
            TypeKind::Struct { fields: Some(fields), is_packed, .. } => {
                let plain = format!("{{ {} }}", joined(self.types(fields)));
                if is_packed { format!("<{plain}>") } else { plain }
            }
            TypeKind::Function { result, params, is_vararg, .. } => {
                format!("{} ({})", self.ty(result), joined(self.types(params).chain(is_vararg.then(|| "...".into()))))
            }
            other => panic!("no test has {other:?}"),
        }
    }

    fn constant(&self, constant: Constant<'_>) -> String {
        let members = || self.list(constant.operands());
        match (constant.kind(), constant.ty().kind()) {
            (ConstantKind::Int, TypeKind::Int(1)) => (constant.as_u64() == Some(1)).to_string(),
            (ConstantKind::Int, _) if constant.as_i64().is_some() => constant.as_i64().unwrap().to_string(),
            (ConstantKind::Null, TypeKind::Other("token")) => "none".to_owned(),
            (ConstantKind::Null, TypeKind::Pointer { .. }) => "null".to_owned(),
            (ConstantKind::Undef, _) => "undef".to_owned(),
            (ConstantKind::Poison, _) => "poison".to_owned(),
            (ConstantKind::Splat, _) => format!("splat ({})", members()),
            (ConstantKind::Aggregate, TypeKind::Vector { .. }) => {
                let first = constant.operands().next().unwrap();
                let is_splat = constant.operands().all(|lane| self.value(lane) == self.value(first));
                if is_splat && self.since("20") {
                    format!("splat ({})", self.typed(first))
                } else {
                    format!("<{}>", members())
                }
            }
            (ConstantKind::Aggregate, TypeKind::Struct { is_packed: false, .. }) => format!("{{ {} }}", members()),
            (ConstantKind::Expression { opcode, flags, predicate, element_type, .. }, _)
                if !constant.to_string().contains("inrange") =>
            {
                let source =
                    element_type.filter(|_| self.since("3.7")).map(|ty| self.ty(ty) + ", ").unwrap_or_default();
                let cast = if constant.operands().count() == 1 {
                    format!(" to {}", self.ty(constant.ty()))
                } else {
                    "".into()
                };
                format!("{opcode}{}{} ({source}{}{cast})", self.flags(flags), words(predicate), members())
            }
            // Floats, strings and assembly have a spelling for each release.
            _ => constant.as_value().untyped(),
        }
    }

    fn value(&self, value: Value<'_>) -> String {
        value.as_constant().map_or_else(|| value.untyped(), |constant| self.constant(constant))
    }

    fn typed(&self, value: Value<'_>) -> String {
        format!("{} {}", self.ty(value.ty()), self.value(value))
    }

    fn list<'m>(&self, values: impl IntoIterator<Item = Value<'m>>) -> String {
        joined(values.into_iter().map(|value| self.typed(value)))
    }

    fn flags(&self, flags: Vec<&str>) -> String {
        words(flags).replace("reassoc nnan ninf nsz arcp contract afn", "fast")
    }

    fn call(&self, inst: Instruction<'_>) -> String {
        let call = inst.as_call().unwrap();
        let forwards = inst.flags().contains(&"musttail") && inst.function().is_vararg() && self.since("3.6");
        let TypeKind::Function { result, is_vararg, .. } = call.function_type().kind() else { panic!() };
        let returns_function = matches!(result.kind(), TypeKind::Pointer { pointee: Some(pointee), .. }
            if matches!(pointee.kind(), TypeKind::Function { .. }));
        let shown = match self.since("3.7") {
            true if is_vararg => call.function_type(),
            false if is_vararg || returns_function => call.callee().ty(),
            _ => result,
        };
        let argument = |(position, value): (usize, Value<'_>)| {
            format!("{}{} {}", self.ty(value.ty()), words(call.argument_attributes(position)), self.value(value))
        };
        let bundles = joined(call.bundles().map(|(tag, operands)| format!("{tag:?}({})", self.list(operands))));
        format!(
            "{}{} {} {}({}){}{}",
            words(Some(call.calling_convention()).filter(|convention| convention != "ccc")),
            words(call.result_attributes()),
            self.ty(shown),
            self.value(call.callee()),
            joined(call.arguments().enumerate().map(argument).chain(forwards.then(|| "...".into()))),
            words(call.attributes()),
            if bundles.is_empty() { bundles } else { format!(" [ {bundles} ]") },
        )
    }

    fn exception(&self, inst: Instruction<'_>, operands: &[Value<'_>]) -> String {
        let unwind = inst.unwind_target().map_or("to caller".to_owned(), |block| self.typed(block.as_value()));
        match inst.opcode() {
            "landingpad" => {
                let (personality, clauses) = operands.split_at(usize::from(!self.since("3.7")));
                let personality = personality.iter().map(|&function| format!("personality {}", self.typed(function)));
                let clause =
                    |&value| format!("{} {}", if is_array(value) { "filter" } else { "catch" }, self.typed(value));
                format!(
                    " {}{}{}{}",
                    self.ty(inst.ty()),
                    words(personality),
                    words(inst.flags()),
                    words(clauses.iter().map(clause))
                )
            }
            "catchswitch" => {
                let handlers = &operands[1..operands.len() - usize::from(inst.unwind_target().is_some())];
                format!(" within {} [{}] unwind {unwind}", self.value(operands[0]), self.list(handlers.to_vec()))
            }
            "catchret" => format!(" from {} to {}", self.value(operands[0]), self.typed(operands[1])),
            "cleanupret" => format!(" from {} unwind {unwind}", self.value(operands[0])),
            _ => format!(" within {} [{}]", self.value(operands[0]), self.list(operands[1..].to_vec())),
        }
    }

    /// What follows the opcode and its flags.
    fn operation(&self, inst: Instruction<'_>) -> String {
        let operands: Vec<Value<'_>> = inst.operands().collect();
        let (all, ty) = (self.list(inst.operands()), self.ty(inst.ty()));
        let stated = |ty: String| if self.since("3.7") { format!(" {ty},") } else { String::new() };
        match (inst.opcode(), &operands[..]) {
            ("unreachable" | "unwind" | "fence", []) => String::new(),
            ("ret", []) => " void".to_owned(),
            ("call", _) => self.call(inst),
            ("invoke", &[.., normal, unwind]) => {
                format!("{} to {} unwind {}", self.call(inst), self.typed(normal), self.typed(unwind))
            }
            ("callbr", _) => {
                let call = inst.as_call().unwrap();
                let targets = &operands[1 + call.arguments().count()..];
                format!("{} to {} [{}]", self.call(inst), self.typed(targets[0]), self.list(targets[1..].to_vec()))
            }
            ("switch", [value, default, cases @ ..]) => {
                let cases = cases.chunks(2).map(|case| self.list(case.to_vec()));
                format!(" {} [{} ]", self.list([*value, *default]), words(cases))
            }
            ("indirectbr", [address, targets @ ..]) => {
                format!(" {}, [{}]", self.typed(*address), self.list(targets.to_vec()))
            }
            ("phi", _) => {
                let edge = |pair: &[Value<'_>]| format!("[ {}, {} ]", self.value(pair[0]), self.value(pair[1]));
                format!(" {ty} {}", joined(operands.chunks(2).map(edge)))
            }
            ("alloca" | "malloc", [count]) => {
                let is_plain = self.typed(*count) == "i32 1";
                format!(
                    " {}{}",
                    self.ty(inst.element_type().unwrap()),
                    if is_plain { "".into() } else { format!(", {all}") }
                )
            }
            ("load", _) => format!("{} {all}", stated(ty)),
            ("getelementptr", _) => format!("{} {all}", stated(self.ty(inst.element_type().unwrap()))),
            ("va_arg", _) => format!(" {all}, {ty}"),
            ("landingpad" | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad", _) => {
                self.exception(inst, &operands)
            }
            ("ret" | "br" | "resume" | "free" | "fneg" | "freeze" | "select" | "store", _)
            | ("cmpxchg" | "atomicrmw" | "extractelement" | "insertelement" | "shufflevector", _)
            | ("extractvalue" | "insertvalue", _) => {
                format!(
                    " {}",
                    joined(
                        operands
                            .iter()
                            .map(|&value| self.typed(value))
                            .chain(inst.indices().map(|index| index.to_string()))
                    )
                )
            }
            (_, [_]) => format!(" {all} to {ty}"),
            (_, &[left, right]) => format!("{} {}, {}", words(inst.predicate()), self.typed(left), self.value(right)),
            (opcode, _) => panic!("no test has {opcode}"),
        }
    }

    /// On one line, and with attributes in place of their group.
    pub fn instruction(&self, inst: Instruction<'_>) -> String {
        let mut text =
            if inst.ty().kind() == TypeKind::Void { String::new() } else { inst.as_value().untyped() + " =" };
        let leads = |flag: &&str| flag.ends_with("tail") || (*flag == "volatile" && !self.since("3.0"));
        let (before, after): (Vec<_>, Vec<_>) =
            inst.flags().into_iter().filter(|&flag| flag != "cleanup").partition(leads);
        let atomic = inst.atomic();
        let says_atomic = atomic.is_some() && matches!(inst.opcode(), "load" | "store");
        text += &format!(
            "{} {}{}{}",
            words(before),
            inst.opcode(),
            words(says_atomic.then_some("atomic")),
            self.flags(after)
        );
        text += &(words(atomic.as_ref().and_then(|atomic| atomic.operation)) + &self.operation(inst));
        if let Some(atomic) = atomic {
            text += &words(
                atomic.scope.map(|name| if self.since("5") { format!("syncscope({name:?})") } else { name.into() }),
            );
            text += &words([atomic.ordering].into_iter().chain(atomic.failure_ordering.filter(|_| self.since("3.5"))));
        }
        text.extend(inst.alignment().map(|bytes| format!(", align {bytes}")));
        text.extend(inst.attachments().map(|(kind, node)| format!(", !{kind} {node}")));
        text
    }
}
