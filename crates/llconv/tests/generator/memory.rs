//! Aggregates, addresses, and the intrinsics that access memory.

use std::fmt::Write;

use llconv_ir::Feature;

use super::types::{I1, I8, I32, I64, PTR, Type, Value, int, list};
use super::writer::Writer;

/// Sums the 128 bytes of a buffer.
const DIGEST: &str = "
define internal i64 @digest(ptr %buffer) noinline {
entry:
  br label %again
again:
  %index = phi i64 [ 0, %entry ], [ %next, %again ]
  %sum = phi i64 [ 0, %entry ], [ %new, %again ]
  %address = getelementptr inbounds nuw i8, ptr %buffer, i64 %index
  %byte = load volatile i8, ptr %address
  %wide = zext i8 %byte to i64
  %scaled = mul i64 %sum, 131
  %new = add i64 %scaled, %wide
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp eq i64 %next, 128
  br i1 %is_done, label %done, label %again
done:
  ret i64 %new
}";

/// A struct or an array, with a constant of it and the path to each number in it.
pub struct Aggregate {
    pub ty: String,
    pub constant: String,
    pub leaves: Vec<(Vec<u32>, Type)>,
}

impl Writer {
    pub fn memory(&mut self) {
        match self.dice.u8(..13) {
            0..4 => self.member_in_memory(),
            4 => self.member_in_register(),
            5 | 6 => self.block_of_bytes(),
            7 | 8 => self.masked_access(),
            9 => self.reinterpretation(),
            10 => self.ring(),
            _ => self.address(),
        }
    }

    pub fn aggregate(&mut self, depth: u32) -> Aggregate {
        let is_array = depth == 0 && self.dice.bool();
        let (mut types, mut constants, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
        let element = self.number_type();
        for index in 0..self.dice.u32(1..5) {
            if depth > 0 && self.one_in(4) {
                let inner = self.aggregate(depth - 1);
                leaves.extend(inner.leaves.into_iter().map(|(path, ty)| ([vec![index], path].concat(), ty)));
                constants.push(format!("{} {}", inner.ty, inner.constant));
                types.push(inner.ty);
            } else {
                let ty = if is_array { element } else { self.member_type() };
                leaves.push((vec![index], ty));
                constants.push(self.constant(ty).to_string());
                types.push(ty.to_string());
            }
        }
        let constants = list(constants);
        if is_array {
            return Aggregate {
                ty: format!("[{} x {element}]", types.len()),
                constant: format!("[{constants}]"),
                leaves,
            };
        }
        let (open, close) = if self.one_in(5) { ("<{", "}>") } else { ("{", "}") };
        let mut ty = format!("{open} {} {close}", list(types));
        if self.dice.bool() {
            let name = self.name("%struct.s");
            writeln!(self.types, "{name} = type {ty}").unwrap();
            ty = name;
        }
        Aggregate { ty, constant: format!("{open} {constants} {close}"), leaves }
    }

    fn member_type(&mut self) -> Type {
        if self.one_in(6) {
            let element = self.lane_type();
            return self.vector_of(element);
        }
        self.number_type()
    }

    /// Returns the address of a member, and its type.
    pub fn member(&mut self, aggregate: &Aggregate, base: &str) -> (String, Type) {
        let (path, ty) = self.dice.choice(&aggregate.leaves).unwrap();
        let (flags, indices) =
            (self.pick(&["", "inbounds", "inbounds nuw"]), list(path.iter().map(|at| I32.named(at))));
        let operands = format!("{}, ptr {base}, i64 0, {indices}", aggregate.ty);
        match base.starts_with('@') && self.dice.bool() {
            true => (format!("getelementptr {flags} ({operands})"), *ty),
            false => (self.instruction(format!("getelementptr {flags} {operands}")), *ty),
        }
    }

    fn note_distance(&mut self, address: &str, base: &str) {
        let op = self.pick(&["ptrtoint", "ptrtoaddr"]);
        let [address, base] = [address, base].map(|pointer| self.cast(op, &PTR.named(pointer), I64));
        let distance = self.binary("sub", &address, &base);
        self.note(&distance);
    }

    fn variable(&mut self, aggregate: &Aggregate) -> String {
        let Aggregate { ty, constant, .. } = aggregate;
        let kind = self.pick(&["", "internal", "private unnamed_addr", "weak_odr", "linkonce hidden", "thread_local"]);
        let name = self.global(format!("{kind} global {ty} {constant}"));
        match kind {
            "thread_local" => self.intrinsic(PTR, "threadlocal.address", [PTR.named(name)]).name,
            "" | "internal" if self.dice.bool() => self.global(format!("{kind} alias {ty}, ptr {name}")),
            _ => name,
        }
    }

    fn member_in_memory(&mut self) {
        let aggregate = self.aggregate(1);
        let base = if self.one_in(3) {
            let slot = self.alloca(&aggregate.ty);
            self.line(format!("store {} {}, ptr {slot}", aggregate.ty, aggregate.constant));
            slot
        } else {
            self.variable(&aggregate)
        };
        let (address, ty) = self.member(&aggregate, &base);
        let (value, volatile) = (self.operand(ty), self.pick(&["", "volatile"]));
        self.line(format!("store {volatile} {value}, ptr {address}, align 1"));
        for _ in 0..2 {
            let (address, ty) = self.member(&aggregate, &base);
            let hint = self.pick(&["", "", ", !noundef !{}", ", !nontemporal !{i32 1}"]);
            let value = self.emit(ty, format!("load {ty}, ptr {address}, align 1{hint}"));
            self.note(&value);
            self.note_distance(&address, &base);
        }
        let end = self.instruction(format!("getelementptr {}, ptr {base}, i32 1", aggregate.ty));
        self.note_distance(&end, &base);
    }

    fn member_in_register(&mut self) {
        let aggregate = self.aggregate(1);
        let (variable, ty) = (self.variable(&aggregate), &aggregate.ty);
        let old = self.instruction(format!("load {ty}, ptr {variable}"));
        self.note_a_member(&aggregate, &old);
        let new = self.change_a_member(&aggregate, &old);
        self.line(format!("store {ty} {new}, ptr {variable}"));
    }

    pub fn note_a_member(&mut self, aggregate: &Aggregate, name: &str) {
        let (path, ty) = self.dice.choice(&aggregate.leaves).unwrap();
        let value = self.emit(*ty, format!("extractvalue {} {name}, {}", aggregate.ty, list(path)));
        self.note(&value);
    }

    pub fn change_a_member(&mut self, aggregate: &Aggregate, name: &str) -> String {
        let (path, ty) = self.dice.choice(&aggregate.leaves).unwrap();
        let value = self.operand(*ty);
        self.instruction(format!("insertvalue {} {name}, {value}, {}", aggregate.ty, list(path)))
    }

    /// Nodes that point to one another, so that their inferred type is recursive.
    fn ring(&mut self) {
        let (node, payload, [first, second]) =
            (self.name("%struct.node"), self.number_type(), ["@node"; 2].map(|stem| self.name(stem)));
        writeln!(self.types, "{node} = type {{ {payload}, ptr }}").unwrap();
        for (name, next) in [(&first, &second), (&second, &first)] {
            let value = self.constant(payload);
            self.share(format!("{name} = global {node} {{ {value}, ptr {next} }}"));
        }
        let is_first = self.loaded(I1);
        let mut at = self.select(&is_first, &PTR.named(first), &PTR.named(second));
        for _ in 0..self.dice.u8(1..4) {
            let link = self.instruction(format!("getelementptr inbounds {node}, {at}, i32 0, i32 1"));
            at = self.emit(PTR, format!("load ptr, ptr {link}"));
        }
        let (old, new) = (self.emit(payload, format!("load {payload}, {at}")), self.operand(payload));
        self.line(format!("store {new}, {at}"));
        self.note(&old);
    }

    /// 128 bytes, which keep their contents from call to call. As floats they are no NaNs.
    pub fn buffer(&mut self) -> String {
        let bytes: String = (0..128).map(|_| format!("\\{:02X}", self.dice.u8(..) & !0x20)).collect();
        self.global(format!("global [128 x i8] c\"{bytes}\", align 16"))
    }

    pub fn note_buffer(&mut self, buffer: &str) {
        self.share(DIGEST);
        let digest = self.emit(I64, format!("call i64 @digest(ptr {buffer})"));
        self.mix(&digest);
    }

    /// An address in the first 32 bytes from `base`.
    fn near(&mut self, base: &str) -> Value {
        let offset = self.random(5, I64);
        self.emit(PTR, format!("getelementptr inbounds i8, ptr {base}, {offset}"))
    }

    fn block_of_bytes(&mut self) {
        let names = ["memcpy", "memcpy.inline", "memmove", "memset", "memset.inline", "experimental.memset.pattern"];
        let (name, buffer, counter) = (self.pick(&names), self.buffer(), self.pick(&[I32, I64]));
        let (to, mut count_bits) = (self.near(&buffer), 6);
        let from = match name {
            "memmove" => self.near(&buffer),
            "memcpy" | "memcpy.inline" => {
                let other = self.buffer();
                self.near(&other)
            }
            "memset" | "memset.inline" => self.operand(I8),
            _ => {
                count_bits = 2;
                let pattern = self.int_type(&[8, 16, 32, 64, 128]);
                self.operand(pattern)
            }
        };
        let count = match self.dice.bool() {
            true => self.random(count_bits, counter),
            false => counter.named(self.dice.u32(..1 << count_bits)),
        };
        let volatile = I1.named(self.one_in(4));
        self.line(format!("call void @llvm.{name}({to}, {from}, {count}, {volatile})"));
        self.note_buffer(&buffer);
    }

    fn masked_access(&mut self) {
        let names = "masked.load masked.store masked.gather masked.scatter masked.expandload masked.compressstore \
            vp.load vp.store vp.gather vp.scatter";
        let (name, element, buffer) =
            (self.pick(&names.split(' ').collect::<Vec<_>>()), self.lane_type(), self.buffer());
        let ty = self.vector_of(element);
        let address = if name.ends_with("gather") || name.ends_with("scatter") {
            let indices = self.loaded(ty.of(I32));
            let indices = self.binary_with("and", &indices, 15);
            self.emit(ty.of(PTR), format!("getelementptr {element}, ptr {buffer}, {indices}"))
        } else {
            let index = self.random(3, I32);
            self.emit(PTR, format!("getelementptr {element}, ptr {buffer}, {index}"))
        };
        let address = format!("{} align {} {}", address.ty, self.pick(&[1, element.bits() / 8]), address.name);
        let (mask, value) = (self.operand(ty.of(I1)), self.operand(ty));
        let length = name.starts_with("vp.").then(|| self.length(ty));
        if name.ends_with("store") || name.ends_with("scatter") {
            let length = length.map(|length| format!(", {length}")).unwrap_or_default();
            self.line(format!("call void @llvm.{name}({value}, {address}, {mask}{length})"));
            return self.note_buffer(&buffer);
        }
        let last = length.as_ref().unwrap_or(&value);
        let mut loaded = self.emit(ty, format!("call {ty} @llvm.{name}({address}, {mask}, {last})"));
        if let Some(length) = length {
            loaded = self.enabled_lanes(&loaded, &mask, &length);
        }
        self.note(&loaded);
    }

    /// Stores as one type and loads as another.
    fn reinterpretation(&mut self) {
        let (buffer, lane) = (self.buffer(), self.int_type(&[1, 2, 4, 8, 24]));
        let (address, ty) = (self.near(&buffer), lane.times(8));
        match self.dice.u8(..4) {
            // x86 has no arithmetic for this type.
            0 => {
                let kind = if self.release.has(Feature::ByteType) { self.pick(&["b32", "b64"]) } else { "ppc_fp128" };
                let moved = self.instruction(format!("load {kind}, ptr {buffer}, align 1"));
                self.line(format!("store {kind} {moved}, {address}, align 1"));
            }
            1 => {
                let value = self.emit(ty, format!("load {ty}, {address}, align 1"));
                self.note(&value);
            }
            _ => {
                let value = self.operand(ty);
                self.line(format!("store {value}, {address}, align 1"));
            }
        }
        self.note_buffer(&buffer);
    }

    fn address(&mut self) {
        let buffer = self.buffer();
        let start = self.near(&buffer);
        let address = match self.dice.u8(..8) {
            0 => self.intrinsic(PTR, "ptrmask", [start, I64.named(-8)]),
            1 => self.through_integer(&start),
            2 => {
                let far = self.instruction(format!("addrspacecast {start} to ptr addrspace(1)"));
                self.emit(PTR, format!("addrspacecast ptr addrspace(1) {far} to ptr"))
            }
            3 => self.relative(&buffer),
            4 => {
                let link = self.global(format!("global ptr getelementptr (i8, ptr {buffer}, i64 40)"));
                let old = self.emit(PTR, format!("load ptr, ptr {link}, !nonnull !{{}}"));
                self.line(format!("store {start}, ptr {link}"));
                old
            }
            5 => {
                let other = self.near(&buffer);
                let is_lower = self.compare("ult", &start, &other);
                self.select(&is_lower, &start, &other)
            }
            6 => PTR.named(format!("inttoptr (i64 add (i64 ptrtoint (ptr {buffer} to i64), i64 9) to ptr)")),
            _ => return self.dynamic_alloca(&buffer),
        };
        self.note_distance(&address.name, &buffer);
        let ty = self.int_type(&[8, 16, 32, 64]);
        let value = self.emit(ty, format!("load {ty}, {address}, align 1"));
        self.note(&value);
    }

    fn through_integer(&mut self, pointer: &Value) -> Value {
        let ty = self.pick(&[I64, int(128)]);
        if ty != I64 || self.dice.bool() {
            let number = self.cast("ptrtoint", pointer, ty);
            return self.cast("inttoptr", &number, PTR);
        }
        let pointers = self.emit(PTR.times(2), format!("getelementptr i16, {pointer}, <2 x i32> <i32 1, i32 3>"));
        let convert = |this: &mut Self, op: &str, x: &Value, ty: Type| match this.dice.bool() {
            true => this.cast(op, x, ty),
            false => this.intrinsic(ty, &format!("vp.{op}"), [x.clone(), ty.of(I1).splat(true), I32.named(2)]),
        };
        let numbers = convert(self, "ptrtoint", &pointers, I64.times(2));
        let pointers = convert(self, "inttoptr", &numbers, pointers.ty);
        self.lane(&pointers, 1)
    }

    fn relative(&mut self, buffer: &str) -> Value {
        let table = self.name("@table");
        let distance = format!("sub (i64 ptrtoint (ptr {buffer} to i64), i64 ptrtoint (ptr {table} to i64))");
        self.share(format!("{table} = internal constant [2 x i32] [i32 0, i32 trunc (i64 {distance} to i32)]"));
        self.intrinsic(PTR, "load.relative", [PTR.named(table), I32.named(4)])
    }

    fn dynamic_alloca(&mut self, buffer: &str) {
        let (stack, extra) = (self.emit(PTR, "call ptr @llvm.stacksave()"), self.random(4, I32));
        let count = self.binary_with("add", &extra, 16);
        let copy = self.instruction(format!("alloca i64, {count}, align 32"));
        self.line(format!("call void @llvm.memcpy(ptr align 32 {copy}, ptr align 16 {buffer}, i64 128, i1 false)"));
        self.note_buffer(&copy);
        self.line(format!("call void @llvm.stackrestore({stack})"));
    }
}
