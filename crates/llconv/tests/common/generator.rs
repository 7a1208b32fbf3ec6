//! Makes a valid program of LLVM 22 from a seed. It has no undefined behaviour, and prints a checksum of its values.

use std::fmt::Write;

use fastrand::Rng;

const HEADER: &str = r#"target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%node = type { i8, i64, ptr, [3 x i16] }

@format = private constant [6 x i8] c"%llx\0A\00"
@first = internal global %node { i8 1, i64 2, ptr @second, [3 x i16] [i16 3, i16 4, i16 5] }
@second = internal global %node { i8 6, i64 7, ptr @first, [3 x i16] zeroinitializer }
@counter = global i32 9, align 4

declare i32 @printf(ptr noundef captures(none), ...) nounwind

!notes = !{!0}
!0 = !{!"generated", ptr @counter, i32 7, !1}
!1 = !{!0}
"#;

const WIDTHS: [u32; 6] = [8, 16, 24, 32, 64, 128];

struct Generator {
    dice: Rng,
    text: String,
    /// The `i64` values that dominate the point reached.
    values: Vec<String>,
    block: String,
    names: u32,
    /// How many functions may be called.
    functions: u32,
}

pub fn program(seed: u64) -> String {
    let (dice, text) = (Rng::with_seed(seed), HEADER.to_owned());
    let mut generator = Generator { dice, text, values: Vec::new(), block: String::new(), names: 0, functions: 0 };
    for _ in 0..generator.dice.u32(1..4) {
        generator.function();
    }
    let (last, start) = (generator.functions - 1, generator.dice.i64(..));
    generator.text
        + &format!(
            "\ndefine i32 @main() {{\n  %sum = call i64 @f{last}(i64 {start}, ptr @first)\n  \
             call i32 (ptr, ...) @printf(ptr @format, i64 %sum)\n  ret i32 0\n}}\n"
        )
}

impl Generator {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn emit(&mut self, instruction: &str) -> String {
        let name = self.name("%v");
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn enter(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.to_owned();
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.dice.choice(choices).unwrap()
    }

    fn resize(&mut self, value: &str, from: u32, to: u32) -> String {
        let cast = if to < from { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == to { value.to_owned() } else { self.emit(&format!("{cast} i{from} {value} to i{to}")) }
    }

    fn operand(&mut self, bits: u32) -> String {
        if self.dice.u8(..5) == 0 {
            return self.dice.choice([0, 1, -1, 127, -128]).unwrap().to_string();
        }
        let value = self.dice.choice(&self.values).unwrap().clone();
        self.resize(&value, 64, bits)
    }

    fn function(&mut self) {
        let attributes = self.pick(&["", "nounwind", "noinline uwtable", "mustprogress nofree willreturn"]);
        writeln!(self.text, "\ndefine internal i64 @f{}(i64 %seed, ptr noundef %node) {attributes} {{", self.functions)
            .unwrap();
        self.values = vec!["%seed".to_owned()];
        self.enter("entry");
        self.line("%slot = alloca %node, align 8");
        let sum = self.statements(2);
        self.line(&format!("ret i64 {sum}"));
        self.text.push_str("}\n");
        self.functions += 1;
    }

    /// Returns a value that depends on all that they computed.
    fn statements(&mut self, depth: u32) -> String {
        let mut sum = self.values.last().unwrap().clone();
        for _ in 0..self.dice.u32(2..7) {
            let value = match self.dice.u8(..10) {
                0 if depth > 0 => self.choice(depth - 1),
                1 if depth > 0 => self.repetition(depth - 1),
                2 => self.memory(),
                3 => self.floats(),
                4 => self.vectors(),
                5 => self.call(),
                6 | 7 => self.intrinsic(),
                _ => self.arithmetic(),
            };
            let scaled = self.emit(&format!("mul i64 {sum}, 1099511628211"));
            sum = self.emit(&format!("xor i64 {scaled}, {value}"));
            self.values.extend([value, sum.clone()]);
        }
        sum
    }

    fn arithmetic(&mut self) -> String {
        let bits = self.dice.choice(WIDTHS).unwrap();
        let (left, right) = (self.operand(bits), self.operand(bits));
        let instruction = match self.dice.u8(..4) {
            0 => format!(
                "{} i{bits} {left}, {}",
                self.pick(&["shl", "lshr", "ashr", "udiv", "srem"]),
                self.dice.u32(1..8)
            ),
            1 => {
                let predicate = self.pick(&["eq", "slt", "uge"]);
                let test = self.emit(&format!("icmp {predicate} i{bits} {left}, {right}"));
                format!("select i1 {test}, i{bits} {left}, i{bits} {right}")
            }
            2 => format!("freeze i{bits} {left}"),
            _ => format!("{} i{bits} {left}, {right}", self.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        let result = self.emit(&instruction);
        self.resize(&result, bits, 64)
    }

    fn intrinsic(&mut self) -> String {
        let bits = self.dice.choice(WIDTHS).unwrap();
        let [a, b, c] = [(); 3].map(|()| format!("i{bits} {}", self.operand(bits)));
        let (name, arguments) = match self.dice.u8(..4) {
            0 => (self.pick(&["ctpop", "bitreverse"]), a),
            1 => (self.pick(&["abs", "ctlz", "cttz"]), format!("{a}, i1 false")),
            2 => (self.pick(&["fshl", "fshr"]), format!("{a}, {b}, {c}")),
            _ => (self.pick(&["smax", "umin", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]), format!("{a}, {b}")),
        };
        let result = self.emit(&format!("call i{bits} @llvm.{name}.i{bits}({arguments})"));
        self.resize(&result, bits, 64)
    }

    fn floats(&mut self) -> String {
        let ty = self.pick(&["float", "double", "x86_fp80"]);
        let [left, right] = [(); 2].map(|()| {
            let small = self.operand(8);
            self.emit(&format!("sitofp i8 {small} to {ty}"))
        });
        let (negated, operation) = (self.emit(&format!("fneg {ty} {left}")), self.pick(&["fadd", "fmul nnan", "fsub"]));
        let result = self.emit(&format!("{operation} {ty} {negated}, {right}"));
        self.emit(&format!("fptosi {ty} {result} to i64"))
    }

    fn vectors(&mut self) -> String {
        let (whole, step) = (self.operand(64), self.dice.i16(..));
        let lanes = self.emit(&format!("bitcast i64 {whole} to <4 x i16>"));
        let added = self.emit(&format!("add <4 x i16> {lanes}, splat (i16 {step})"));
        let mask = [(); 4].map(|()| format!("i32 {}", self.dice.u8(..8))).join(", ");
        let mixed = self.emit(&format!("shufflevector <4 x i16> {lanes}, <4 x i16> {added}, <4 x i32> <{mask}>"));
        let operation = self.pick(&["add", "xor", "umax"]);
        let reduced = self.emit(&format!("call i16 @llvm.vector.reduce.{operation}.v4i16(<4 x i16> {mixed})"));
        self.resize(&reduced, 16, 64)
    }

    fn memory(&mut self) -> String {
        if self.dice.bool() {
            let (operation, value) =
                (self.pick(&["add", "xchg", "nand", "umax", "uinc_wrap", "usub_sat"]), self.operand(32));
            let old = self.emit(&format!("atomicrmw {operation} ptr @counter, i32 {value} seq_cst"));
            let pair = self.emit(&format!("cmpxchg ptr @counter, i32 {value}, i32 {old} acq_rel monotonic"));
            let seen = self.emit(&format!("extractvalue {{ i32, i1 }} {pair}, 0"));
            return self.resize(&seen, 32, 64);
        }
        self.line("call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr align 8 %node, i64 32, i1 false)");
        let link = self.emit("getelementptr inbounds nuw %node, ptr %slot, i32 0, i32 2");
        let next = self.emit(&format!("load ptr, ptr {link}, align 8, !nonnull !{{}}"));
        let (field, value) = (self.emit(&format!("getelementptr i8, ptr {next}, i64 8")), self.operand(16));
        self.line(&format!("store i16 {value}, ptr {field}, align 2"));
        self.emit(&format!("load i64, ptr {field}, align 8"))
    }

    fn call(&mut self) -> String {
        let Some(callee) = self.dice.choice(0..self.functions) else { return self.arithmetic() };
        let (argument, node) = (self.operand(64), self.pick(&["%node", "@second"]));
        self.emit(&format!("call i64 @f{callee}(i64 {argument}, ptr {node})"))
    }

    fn choice(&mut self, depth: u32) -> String {
        let (value, [first, second, join]) = (self.operand(8), ["first", "second", "join"].map(|stem| self.name(stem)));
        let low = self.emit(&format!("and i8 {value}, 3"));
        let mut incoming = vec![format!("[ 5, %{} ]", self.block)];
        self.line(&format!("switch i8 {low}, label %{first} [ i8 1, label %{second}  i8 2, label %{join} ]"));
        for arm in [first, second] {
            let dominating = self.values.len();
            self.enter(&arm);
            incoming.push(format!("[ {}, %{} ]", self.statements(depth), self.block));
            self.line(&format!("br label %{join}"));
            self.values.truncate(dominating);
        }
        self.enter(&join);
        self.emit(&format!("phi i64 {}", incoming.join(", ")))
    }

    fn repetition(&mut self, depth: u32) -> String {
        let [head, latch, exit, next] = ["head", "latch", "exit", "%next"].map(|stem| self.name(stem));
        let before = self.block.clone();
        self.line(&format!("br label %{head}"));
        self.enter(&head);
        let index = self.emit(&format!("phi i64 [ 0, %{before} ], [ {next}, %{latch} ]"));
        self.values.push(index.clone());
        let sum = self.statements(depth);
        self.line(&format!("br label %{latch}"));
        self.enter(&latch);
        self.line(&format!("{next} = add nuw nsw i64 {index}, 1"));
        let again = self.emit(&format!("icmp samesign ult i64 {next}, 3"));
        self.line(&format!("br i1 {again}, label %{head}, label %{exit}"));
        self.enter(&exit);
        sum
    }
}
