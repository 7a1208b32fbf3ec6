//! Branches, loops and exceptions.

use super::types::{I1, I32, I64, PTR, list};
use super::writer::Writer;

const PERSONALITY: &str = "personality ptr @__gxx_personality_v0";

/// Throws its argument, if that is odd.
const THROWER: &str = "
@_ZTIl = external constant ptr
@_ZTIc = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define internal i64 @throw_odd(i64 %number) noinline {
entry:
  %is_odd = trunc i64 %number to i1
  br i1 %is_odd, label %throw, label %return
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %number, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
return:
  ret i64 %number
}";

impl Writer {
    pub fn control(&mut self, depth: u32) {
        match self.dice.u8(..9) {
            0 | 1 => self.branch(depth),
            2 | 3 => self.switch(depth),
            4 | 5 => self.repetition(depth),
            6 => self.assembly_branch(depth),
            7 => self.apart("noinline", |this, name| this.computed_branch(name, depth)),
            _ => self.apart(PERSONALITY, |this, _| this.catch(depth)),
        }
    }

    /// Calls a new function, whose body is given its name.
    fn apart(&mut self, attributes: &str, body: impl FnOnce(&mut Self, &str)) {
        let name = self.checksum_function(attributes, body);
        let sum = self.emit(I64, format!("call i64 {name}(i64 %seed)"));
        self.mix(&sum);
    }

    fn blocks<const N: usize>(&mut self) -> [String; N] {
        [(); N].map(|()| self.name("b"))
    }

    /// Fills each arm and joins them. The block before reaches `join` by `edges` edges of its own.
    fn arms(&mut self, arms: &[&str], join: &str, edges: usize, mut fill: impl FnMut(&mut Self, &str)) {
        let (sum, dominating) = (self.body.sum.clone(), self.body.values.len());
        let mut incoming = vec![format!("[ {}, %{} ]", sum.name, self.body.block); edges];
        for arm in arms {
            self.enter(arm);
            self.body.sum = sum.clone();
            fill(self, arm);
            incoming.push(format!("[ {}, %{} ]", self.body.sum.name, self.body.block));
            self.line(format!("br label %{join}"));
            self.body.values.truncate(dominating);
        }
        self.enter(join);
        self.body.sum = self.emit(I64, format!("phi i64 {}", list(incoming)));
    }

    fn branch(&mut self, depth: u32) {
        let (ty, condition, [taken, join]) = (self.any_type(), self.loaded(I1), self.blocks());
        let (mut values, before) = (vec![self.operand(ty)], self.body.block.clone());
        let weights = self.pick(&["", r#", !prof !{!"branch_weights", i32 1, i32 9}"#, ", !unpredictable !{}"]);
        self.line(format!("br {condition}, label %{taken}, label %{join}{weights}"));
        let mut last = String::new();
        self.arms(&[&taken], &join, 1, |this, _| {
            this.statements(depth);
            values.push(this.operand(ty));
            last = this.body.block.clone();
        });
        let value =
            self.emit(ty, format!("phi {ty} [ {}, %{before} ], [ {}, %{last} ]", values[0].name, values[1].name));
        self.note(&value);
    }

    fn switch(&mut self, depth: u32) {
        let (ty, [first, second, join]) = (self.int_type(&[3, 8, 24, 32, 64, 65, 128]), self.blocks());
        let value = self.loaded(ty);
        let cases = [(0, &second), (1, &join), (-1, &join), (3, &second), (-3, &second)];
        let cases = cases.map(|(number, block)| format!("{ty} {number}, label %{block}")).join(" ");
        self.line(format!("switch {value}, label %{first} [ {cases} ]"));
        self.arms(&[&first, &second], &join, 2, |this, _| this.statements(depth));
    }

    fn computed_branch(&mut self, function: &str, depth: u32) {
        let [first, second, join] = self.blocks();
        let addresses = list([&first, &second].map(|block| format!("ptr blockaddress({function}, %{block})")));
        let (table, index) = (self.global(format!("constant [2 x ptr] [{addresses}]")), self.random(1, I64));
        let entry = self.instruction(format!("getelementptr [2 x ptr], ptr {table}, i64 0, {index}"));
        let address = self.emit(PTR, format!("load ptr, ptr {entry}"));
        self.line(format!("indirectbr {address}, [ label %{first}, label %{second} ]"));
        self.arms(&[&first, &second], &join, 0, |this, _| this.statements(depth));
    }

    fn assembly_branch(&mut self, depth: u32) {
        let (bit, [direct, indirect, join]) = (self.random(1, I32), self.blocks());
        let assembly = r#"asm sideeffect "testl $0, $0; jne ${1:l}", "r,!i,~{flags}""#;
        self.line(format!("callbr void {assembly}({bit}) to label %{direct} [label %{indirect}]"));
        self.arms(&[&direct, &indirect], &join, 0, |this, _| this.statements(depth));
    }

    fn repetition(&mut self, depth: u32) {
        let ([head, latch, exit], [next, last]) = (self.blocks(), ["%next", "%last"].map(|stem| self.name(stem)));
        let (before, limit) = (self.body.block.clone(), self.random(2, I64));
        self.line(format!("br label %{head}"));
        self.enter(&head);
        let index = self.emit(I64, format!("phi i64 [ 0, %{before} ], [ {next}, %{latch} ]"));
        self.body.sum = self.emit(I64, format!("phi i64 [ {}, %{before} ], [ {last}, %{latch} ]", self.body.sum.name));
        self.body.values.push(index.clone());
        self.statements(depth);
        self.line(format!("br label %{latch}"));
        self.enter(&latch);
        self.line(format!("{last} = add {}, 1", self.body.sum));
        self.line(format!("{next} = add nuw nsw {index}, 1"));
        let again = self.compare("ult", &index, &limit);
        self.line(format!("br {again}, label %{head}, label %{exit}"));
        self.enter(&exit);
    }

    /// A function that counts the exceptions that pass through it, and its counter.
    fn cleanup(&mut self) -> (String, String) {
        let (name, counter, [done, pad]) = (self.name("@clean"), self.global("global i64 0"), self.blocks());
        self.function(&format!("internal i64 {name}(i64 %number) {PERSONALITY}"), |this| {
            let value =
                this.emit(I64, format!("invoke i64 @throw_odd(i64 %number) to label %{done} unwind label %{pad}"));
            this.enter(&done);
            this.line(format!("ret {value}"));
            this.enter(&pad);
            let exception = this.instruction("landingpad { ptr, i32 } cleanup");
            let old = this.emit(I64, format!("load i64, ptr {counter}"));
            let new = this.binary_with("add", &old, 1);
            this.line(format!("store {new}, ptr {counter}"));
            this.line(format!("resume {{ ptr, i32 }} {exception}"));
        });
        (name, counter)
    }

    fn catch(&mut self, depth: u32) {
        self.share(THROWER);
        let ((callee, counter), number, [done, pad, join]) = (self.cleanup(), self.loaded(I64), self.blocks());
        let result = self.emit(I64, format!("invoke i64 {callee}({number}) to label %{done} unwind label %{pad}"));
        self.arms(&[&done, &pad], &join, 0, |this, arm| {
            if arm == done {
                return this.note(&result);
            }
            let pair = this.instruction("landingpad { ptr, i32 } catch ptr @_ZTIc catch ptr @_ZTIl");
            let [exception, selector] = [(PTR, 0), (I32, 1)]
                .map(|(ty, index)| this.emit(ty, format!("extractvalue {{ ptr, i32 }} {pair}, {index}")));
            let wanted = this.intrinsic(I32, "eh.typeid.for", ["ptr @_ZTIl"]);
            let is_wanted = this.compare("eq", &selector, &wanted);
            this.note(&is_wanted);
            let object = this.emit(PTR, format!("call ptr @__cxa_begin_catch({exception})"));
            let thrown = this.emit(I64, format!("load i64, {object}"));
            this.line("call void @__cxa_end_catch()");
            this.note(&thrown);
            this.statements(depth);
        });
        let count = self.emit(I64, format!("load i64, ptr {counter}"));
        self.note(&count);
    }
}
