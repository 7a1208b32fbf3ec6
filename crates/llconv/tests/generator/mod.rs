//! Makes a valid program for x86-64 Linux from a seed. It has no undefined behaviour.
//!
//! A program is a list of parts, each a function that depends on no other. `main` calls each on many inputs, and prints
//! a checksum of every value that it computed.

mod atomics;
mod calls;
mod control;
pub mod edge_values;
mod environment;
mod hints;
mod memory;
mod operands;
mod operations;
mod rearranging;
mod table;
mod types;
mod writer;

use std::ops::Range;

use fastrand::Rng;
use llconv_ir::Release;

use types::I64;
use writer::Writer;

const HEADER: &str = r#"target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@state = global i64 1
@format = private constant [6 x i8] c"%llx\0A\00"

!notes = !{!0}
!0 = !{!"generated", ptr @state, i32 7, !1}
!1 = !{!0}

declare i32 @printf(ptr noundef captures(none), ...) nounwind

define internal void @try(ptr %part) noinline {
entry:
  store volatile i64 1, ptr @state
  br label %again
again:
  %round = phi i32 [ 0, %entry ], [ %next, %again ]
  %sum = phi i64 [ 0, %entry ], [ %new, %again ]
  %old = load volatile i64, ptr @state
  %scaled = mul i64 %old, 6364136223846793005
  %high = lshr i64 %scaled, 29
  %seed = xor i64 %scaled, %high
  store volatile i64 %seed, ptr @state
  %value = call i64 %part(i64 %seed)
  %mixed = mul i64 %sum, 1099511628211
  %new = add i64 %mixed, %value
  %next = add i32 %round, 1
  %is_done = icmp eq i32 %next, 300
  br i1 %is_done, label %done, label %again
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %new)
  ret void
}
"#;

/// Text of LLVM 22 or 23 with one part for each seed. It prints one line for each.
pub fn program(seeds: Range<u64>, version: &str) -> String {
    let (mut writer, mut calls) = (Writer::new(Release::from_version(version).unwrap()), String::new());
    for seed in seeds {
        // Seeds that lie close would draw alike.
        writer.dice = Rng::with_seed(seed).fork();
        let attributes = writer.pick(&["", "nounwind", "noinline uwtable", "mustprogress", "optsize"]);
        let name = writer.checksum_function(attributes, |writer, _| writer.statements(1));
        calls += &format!("  call void @try(ptr {name})\n");
    }
    format!("{HEADER}{}\ndefine i32 @main() {{\n{calls}  ret i32 0\n}}\n", writer.finish())
}

impl Writer {
    /// Control flow nests to `depth`.
    fn statements(&mut self, depth: u32) {
        for _ in 0..self.dice.u32(1..=depth + 1) {
            match self.dice.u8(..40) {
                0..5 if depth > 0 => self.control(depth - 1),
                0..22 => self.operation(),
                22..25 => self.rearrangement(),
                25..30 => self.memory(),
                30..33 => self.atomic(),
                33..37 => self.call(),
                _ => self.hint(),
            }
        }
    }

    /// Defines a function from `%seed` to the checksum of what `body` notes, which is given its name.
    fn checksum_function(&mut self, attributes: &str, body: impl FnOnce(&mut Self, &str)) -> String {
        let name = self.name("@part");
        self.function(&format!("internal i64 {name}(i64 noundef %seed) {attributes}"), |this| {
            this.body.sum = I64.named("%seed");
            body(this, &name);
            this.line(format!("ret {}", this.body.sum));
        });
        name
    }
}
