//! Intrinsics that inform the optimiser, or give back what they are given.

use super::operands::WORDS;
use super::types::{I1, I64, PTR, Value};
use super::writer::Writer;

const NAMES: &str = "assume expect expect.with.probability annotation is.constant objectsize lifetime.start \
    invariant.start launder.invariant.group strip.invariant.group ptr.annotation var.annotation prefetch sideeffect \
    donothing fake.use pseudoprobe experimental.noalias.scope.decl allow.runtime.check allow.ubsan.check \
    trap debugtrap ubsantrap";

const NOTE: &str = "ptr @format, ptr @format, i32 1";

impl Writer {
    pub fn hint(&mut self) {
        let (name, ty) = (self.pick(&NAMES.split(' ').collect::<Vec<_>>()), self.int_type(WORDS));
        if !self.has(name) {
            return self.hint();
        }
        let x = self.loaded(ty);
        let value = match name {
            "expect" => self.intrinsic(ty, name, [format!("{x}, {ty} 1")]),
            "expect.with.probability" => self.intrinsic(ty, name, [format!("{x}, {ty} 1, double 0.75")]),
            "annotation" => self.intrinsic(ty, name, [format!("{x}, {NOTE}")]),
            "is.constant" => self.intrinsic(I1, name, [ty.named(5)]),
            "allow.runtime.check" => self.either_way(name, "metadata !\"check\"", &x),
            "allow.ubsan.check" => self.either_way(name, "i8 1", &x),
            "assume" | "trap" | "debugtrap" | "ubsantrap" => return self.never(name, &x),
            "sideeffect" | "donothing" => return self.line(format!("call void @llvm.{name}()")),
            "fake.use" => return self.line(format!("call void (...) @llvm.fake.use({x})")),
            "pseudoprobe" => {
                self.share("!llvm.pseudo_probe_desc = !{!5}\n!5 = !{i64 1, i64 1, !\"probed\"}");
                return self.line("call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)");
            }
            "experimental.noalias.scope.decl" => {
                self.share("!2 = !{!3}\n!3 = distinct !{!3, !4}\n!4 = distinct !{!4}");
                return self.line(format!("call void @llvm.{name}(metadata !2)"));
            }
            _ => self.about_memory(name, &x),
        };
        self.note(&value);
    }

    /// The answer may be either, so both lead to the same value.
    fn either_way(&mut self, name: &str, arguments: &str, x: &Value) -> Value {
        let answer = self.intrinsic(I1, name, [arguments]);
        let slot = self.alloca(x.ty);
        self.line(format!("store volatile {x}, ptr {slot}"));
        let same = self.emit(x.ty, format!("load volatile {}, ptr {slot}", x.ty));
        self.select(&answer, x, &same)
    }

    /// Assumes that `x` is not 77, which no edge value is, or traps if it is.
    fn never(&mut self, name: &str, x: &Value) {
        let holds = self.compare("ne", x, &x.ty.splat(77));
        if name == "assume" {
            let bundle = self.pick(&["", r#"[ "align"(ptr @state, i64 8) ]"#, r#"[ "nonnull"(ptr @state) ]"#]);
            let holds = if bundle.is_empty() { holds } else { I1.named(true) };
            return self.line(format!("call void @llvm.assume({holds}) {bundle}"));
        }
        let [onward, trap] = [(); 2].map(|()| self.name("b"));
        self.line(format!("br {holds}, label %{onward}, label %{trap}"));
        self.enter(&trap);
        self.line(format!("call void @llvm.{name}({})", if name == "ubsantrap" { "i8 3" } else { "" }));
        self.line("unreachable");
        self.enter(&onward);
    }

    /// `x` goes through a slot that the intrinsic is called on.
    fn about_memory(&mut self, name: &str, x: &Value) -> Value {
        let mut slot = PTR.named(self.alloca(I64));
        if name == "lifetime.start" {
            self.line(format!("call void @llvm.{name}({slot})"));
        }
        self.line(format!("store {x}, {slot}"));
        let mut end = None;
        match name {
            "lifetime.start" => end = Some(format!("lifetime.end({slot})")),
            "invariant.start" => {
                let marker = self.intrinsic(PTR, name, [format!("i64 1, {slot}")]);
                end = Some(format!("invariant.end({marker}, i64 1, {slot})"));
            }
            "prefetch" => self.line(format!("call void @llvm.prefetch({slot}, i32 0, i32 3, i32 1)")),
            "var.annotation" => self.line(format!("call void @llvm.{name}({slot}, {NOTE}, ptr null)")),
            "ptr.annotation" => slot = self.intrinsic(PTR, name, [format!("{slot}, {NOTE}, ptr null")]),
            "objectsize" => {
                // It may not know, and then says more.
                let size = self.intrinsic(I64, name, [format!("{slot}, i1 false, i1 true, i1 false")]);
                let is_enough = self.compare("uge", &size, &I64.named(8));
                self.note(&is_enough);
            }
            _ => slot = self.intrinsic(PTR, name, [slot]),
        }
        let value = self.emit(x.ty, format!("load {}, {slot}", x.ty));
        end.into_iter().for_each(|end| self.line(format!("call void @llvm.{end}")));
        value
    }
}
