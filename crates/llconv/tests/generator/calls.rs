//! The ways to pass arguments and results.

use super::types::{DOUBLE, FLOAT, I32, I64, PTR, Type, Value, int, list};
use super::writer::Writer;

impl Writer {
    pub fn call(&mut self) {
        match self.dice.u8(..12) {
            0..5 => self.with_numbers(),
            5 | 6 => self.with_aggregate(),
            7 | 8 => self.with_memory(),
            9 => self.variadic(),
            10 => self.assembly(),
            _ => self.trampoline(),
        }
    }

    fn param_type(&mut self) -> Type {
        let element = self.lane_type();
        if self.one_in(4) { self.vector_of(element) } else { self.number_type() }
    }

    /// Some of many arguments come back, as the result or through memory.
    fn with_numbers(&mut self) {
        let types: Vec<Type> = (0..self.dice.usize(1..10)).map(|_| self.param_type()).collect();
        let extend = |ty: &Type| if *ty == ty.element().as_ints() && ty.bits() < 32 { "signext" } else { "" };
        let pass = |values: &[Value]| list(values.iter().map(|x| format!("{} {} {}", x.ty, extend(&x.ty), x.name)));
        let params: Vec<Value> = types.iter().zip(0..).map(|(ty, at)| ty.named(format!("%x{at}"))).collect();
        let (returned, last) = (self.dice.choice(&params).unwrap(), params.last().unwrap());
        let cell = self.global(format!("global {} zeroinitializer, align 64", last.ty));
        // Every release restores all registers but one over the result of a `coldcc` function.
        let cold = if [I32, I64].contains(&returned.ty) { "coldcc" } else { "" };
        let (convention, linkage) = (self.pick(&["", "", "fastcc", cold]), self.pick(&["", "internal"]));
        let (ty, mut callee) = (returned.ty, self.name("@callee"));
        self.function(&format!("{linkage} {convention} {ty} {callee}({}) noinline", pass(&params)), |this| {
            this.line(format!("store {last}, ptr {cell}"));
            this.line(format!("ret {returned}"));
        });
        if self.one_in(3) {
            // A larger result goes through memory, which rules out a tail call.
            let forced = if ty.bits() * ty.count() <= 64 && ty.lanes.is_none() { "musttail" } else { "" };
            let (outer, tail) = (self.name("@callee"), self.pick(&["tail", forced, "notail"]));
            self.function(&format!("{convention} {ty} {outer}({}) noinline", pass(&params)), |this| {
                let value = this.emit(ty, format!("{tail} call {convention} {ty} {callee}({})", pass(&params)));
                this.line(format!("ret {value}"));
            });
            callee = outer;
        }
        if self.one_in(3) {
            let pointer = self.global(format!("global ptr {callee}"));
            callee = self.instruction(format!("load volatile ptr, ptr {pointer}"));
        }
        let is_seen = |param: &Value| param.name == returned.name || param.name == last.name;
        let arguments = params.iter().map(|x| if is_seen(x) { self.operand(x.ty) } else { self.constant(x.ty) });
        let arguments: Vec<Value> = arguments.collect();
        let result = self.emit(ty, format!("call {convention} {ty} {callee}({})", pass(&arguments)));
        let stored = self.emit(last.ty, format!("load {}, ptr {cell}", last.ty));
        self.note(&result);
        self.note(&stored);
    }

    fn with_aggregate(&mut self) {
        let (aggregate, callee) = (self.aggregate(1), self.name("@callee"));
        let ty = &aggregate.ty;
        self.function(&format!("{ty} {callee}(i64 %seed, {ty} %old) noinline"), |this| {
            let new = this.change_a_member(&aggregate, "%old");
            this.line(format!("ret {ty} {new}"));
        });
        let result = self.instruction(format!("call {ty} {callee}(i64 %seed, {ty} {})", aggregate.constant));
        self.note_a_member(&aggregate, &result);
        self.note_a_member(&aggregate, &result);
    }

    /// The callee changes its own copy, and returns that.
    fn with_memory(&mut self) {
        let (aggregate, callee) = (self.aggregate(1), self.name("@callee"));
        let ty = &aggregate.ty;
        let pass = |to: &str, from: &str| format!("ptr sret({ty}) {to}, i64 %seed, ptr byval({ty}) {from}");
        self.function(&format!("void {callee}({}) noinline", pass("%result", "%copy")), |this| {
            let (address, member) = this.member(&aggregate, "%copy");
            let value = this.operand(member);
            this.line(format!("store {value}, ptr {address}, align 1"));
            let whole = this.instruction(format!("load {ty}, ptr %copy"));
            this.line(format!("store {ty} {whole}, ptr %result"));
            this.line("ret void");
        });
        let (original, result) = (self.global(format!("global {ty} {}", aggregate.constant)), self.alloca(ty));
        self.line(format!("call void {callee}({})", pass(&result, &original)));
        for base in [&result, &result, &original] {
            let (address, member) = self.member(&aggregate, base);
            let value = self.emit(member, format!("load {member}, ptr {address}, align 1"));
            self.note(&value);
        }
    }

    fn variadic(&mut self) {
        let types: Vec<Type> = (0..self.dice.usize(1..9)).map(|_| self.pick(&[I32, I64, I64, DOUBLE])).collect();
        let callee = self.name("@callee");
        self.function(&format!("i64 {callee}(i64 %seed, ...) noinline"), |this| {
            this.body.sum = I64.named("%seed");
            let [first, copy] = [(); 2].map(|()| this.alloca("{ i32, i32, ptr, ptr }, align 16"));
            this.line(format!("call void @llvm.va_start(ptr {first})"));
            this.line(format!("call void @llvm.va_copy(ptr {copy}, ptr {first})"));
            for &ty in &types {
                let value = this.emit(ty, format!("va_arg ptr {copy}, {ty}"));
                this.note(&value);
            }
            [copy, first].iter().for_each(|list| this.line(format!("call void @llvm.va_end(ptr {list})")));
            this.line(format!("ret {}", this.body.sum));
        });
        let arguments = list(types.iter().map(|&ty| self.constant(ty)));
        let sum = self.emit(I64, format!("call i64 (i64, ...) {callee}(i64 %seed, {arguments})"));
        self.note(&sum);
    }

    fn assembly(&mut self) {
        let (x, y) = (self.operand(I32), self.loaded(I32));
        let value = match self.dice.u8(..4) {
            0 => self.emit(I32, format!(r#"call i32 asm "subl $2, $0", "=r,0,r,~{{flags}}"({x}, {y})"#)),
            1 => self.emit(int(8), format!(r#"call i8 asm "cmpl $2, $1", "={{@ccb}},r,r,~{{flags}}"({x}, {y})"#)),
            2 => self.emit(FLOAT, format!(r#"call float asm "cvtsi2ssl $1, $0", "=x,r"({y})"#)),
            _ => {
                let cell = self.global("global i32 1");
                let arguments = format!("ptr elementtype(i32) {cell}, {y}, ptr elementtype(i32) {cell}");
                self.line(format!(r#"call void asm sideeffect "addl $1, $0", "=*m,r,*m,~{{flags}}"({arguments})"#));
                self.emit(I32, format!("load i32, ptr {cell}"))
            }
        };
        self.note(&value);
    }

    fn trampoline(&mut self) {
        self.share("declare i32 @mprotect(ptr, i64, i32)");
        let (callee, page) = (self.name("@callee"), self.global("global [4096 x i8] zeroinitializer, align 4096"));
        self.function(&format!("internal i64 {callee}(ptr nest %cell, i64 %x)"), |this| {
            let kept = this.emit(I64, "load i64, ptr %cell");
            let difference = this.binary("sub", &kept, &I64.named("%x"));
            this.line(format!("ret {difference}"));
        });
        let (cell, kept) = (self.alloca(I64), self.operand(I64));
        self.line(format!("store {kept}, ptr {cell}"));
        self.instruction(format!("call i32 @mprotect(ptr {page}, i64 4096, i32 7)"));
        self.line(format!("call void @llvm.init.trampoline(ptr {page}, ptr {callee}, ptr {cell})"));
        self.line(format!("call void @llvm.clear_cache(ptr {page}, ptr getelementptr (i8, ptr {page}, i64 64))"));
        let function = self.intrinsic(PTR, "adjust.trampoline", [PTR.named(page)]);
        let value = self.emit(I64, format!("call i64 {}(i64 %seed)", function.name));
        self.note(&value);
    }
}
