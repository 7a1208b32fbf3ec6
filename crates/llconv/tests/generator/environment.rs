//! Constrained floating point, under each rounding mode.

use llconv_ir::intrinsics;

use super::types::{I32, Type, Value, int, list};
use super::writer::Writer;

impl Writer {
    /// The operation gets a function of its own, because such a function may have no plain arithmetic.
    pub fn constrained(&mut self, name: &str, predicate: Option<&str>, operands: &[Value], ty: Type) -> Value {
        let params: Vec<Value> = operands.iter().zip(0..).map(|(x, at)| x.ty.named(format!("%x{at}"))).collect();
        let mut arguments: Vec<String> = params.iter().map(Value::to_string).collect();
        arguments.extend(predicate.map(|predicate| format!("metadata !\"{predicate}\"")));
        let count = intrinsics::by_base_name(&format!("llvm.{name}"), self.release).unwrap().param_count();
        if arguments.len() + 2 == count {
            arguments.push("metadata !\"round.dynamic\"".to_owned());
        }
        arguments.push("metadata !\"fpexcept.strict\"".to_owned());
        let function = self.name("@strict");
        let is_on_x87 = |ty: Type| ty.bits() == 80 || (ty.is_float() && ty.count() == 3);
        let uses_x87 = is_on_x87(ty) || operands.iter().any(|x| is_on_x87(x.ty));
        self.function(&format!("{ty} {function}(i32 %mode, {}) noinline strictfp", list(params)), |this| {
            let restore = this.set_rounding(uses_x87);
            let value = this.emit(ty, format!("call {ty} @llvm.{name}({}) strictfp", list(arguments)));
            // The store keeps it from sinking past the change of mode.
            let slot = this.alloca(ty);
            this.line(format!("store volatile {value}, ptr {slot}"));
            this.line(format!("call void @llvm.{restore} strictfp"));
            this.line(format!("ret {value}"));
        });
        let mode = self.random(2, I32);
        self.emit(ty, format!("call {ty} {function}({mode}, {})", list(operands)))
    }

    /// Returns the call that undoes it.
    ///
    /// LLVM's own `set.fpenv` spoils numbers in x87 registers, and its `reset.fpenv` marks them all as taken.
    fn set_rounding(&mut self, uses_x87: bool) -> String {
        let parts = [("rounding", I32), ("fpmode", int(64)), ("fpenv", int(256))];
        let (part, ty) = self.pick(&parts[..if uses_x87 { 2 } else { 3 }]);
        let restore = match part == "fpmode" && self.dice.bool() {
            true => "reset.fpmode()".to_owned(),
            false => format!("set.{part}({})", self.emit(ty, format!("call {ty} @llvm.get.{part}() strictfp"))),
        };
        self.line("call void @llvm.set.rounding(i32 %mode) strictfp");
        restore
    }
}
