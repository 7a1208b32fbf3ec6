//! Writes a `@main` that calls each function `@try.*` of a case on edge values, and prints a line for each call.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::generator::edge_values::{COUNT, edges, width};

/// The first two numbers among a call's arguments come in every pair of edge values.
const CALLS: usize = COUNT * COUNT;

/// The most numbers in the arguments of one function.
const NUMBERS: usize = 16;

/// A vector's length and element.
fn lanes(ty: &str) -> Option<(usize, &str)> {
    let (count, element) = ty.strip_prefix('<')?.strip_suffix('>')?.split_once(" x ")?;
    Some((count.parse().unwrap(), element))
}

/// That of the integers in a type's table.
fn stored_width(ty: &str) -> u32 {
    width(ty).next_power_of_two().max(8)
}

#[derive(Default)]
struct Writer<'a> {
    text: String,
    values: usize,
    numbers: usize,
    tables: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn value(&mut self, instruction: &str) -> String {
        self.values += 1;
        writeln!(self.text, "  %v{} = {instruction}", self.values).unwrap();
        format!("%v{}", self.values)
    }

    fn resize(&mut self, value: String, from: u32, to: u32) -> String {
        let op = if from < to { "zext" } else { "trunc" };
        if from == to { value } else { self.value(&format!("{op} i{from} {value} to i{to}")) }
    }

    fn printf(&mut self, arguments: &str) {
        self.value(&format!("call i32 (ptr, ...) @printf({arguments})"));
    }

    /// The next argument of call number `%call`.
    fn argument(&mut self, ty: &'a str) -> String {
        if let Some((count, element)) = lanes(ty) {
            return (0..count).fold("poison".to_owned(), |vector, lane| {
                let number = self.argument(element);
                self.value(&format!("insertelement {ty} {vector}, {element} {number}, i32 {lane}"))
            });
        }
        assert!(self.numbers < NUMBERS);
        self.tables.insert(ty);
        let (bits, stored) = (width(ty), stored_width(ty));
        let at = self.value(&format!("getelementptr [{NUMBERS} x i8], ptr @choices, i32 %call, i32 {}", self.numbers));
        self.numbers += 1;
        let choice = self.value(&format!("load i8, ptr {at}"));
        let at = self.value(&format!("getelementptr i{stored}, ptr @edges.{ty}, i8 {choice}"));
        let value = self.value(&format!("load i{stored}, ptr {at}, align 1"));
        let value = self.resize(value, stored, bits);
        let value = self.value(&format!("bitcast i{bits} {value} to {ty}"));
        self.print(ty, &value);
        value
    }

    /// In words of 64 bits, highest first. All NaNs are alike.
    fn print(&mut self, ty: &str, value: &str) {
        if let Some(members) = ty.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            for (index, member) in members.split(", ").enumerate() {
                let part = self.value(&format!("extractvalue {ty} {value}, {index}"));
                self.print(member, &part);
            }
        } else if let Some((count, element)) = lanes(ty) {
            for lane in 0..count {
                let part = self.value(&format!("extractelement {ty} {value}, i32 {lane}"));
                self.print(element, &part);
            }
        } else {
            let (bits, whole) = (width(ty), width(ty).next_multiple_of(64));
            let mut number = self.value(&format!("bitcast {ty} {value} to i{bits}"));
            if !ty.starts_with('i') {
                let is_nan = self.value(&format!("fcmp uno {ty} {value}, {value}"));
                number = self.value(&format!("select i1 {is_nan}, i{bits} -1, i{bits} {number}"));
            }
            let number = self.resize(number, bits, whole);
            for shift in (0..whole).step_by(64).rev() {
                let word = self.value(&format!("lshr i{whole} {number}, {shift}"));
                let word = self.resize(word, whole, 64);
                self.printf(&format!("ptr @word, i64 {word}"));
            }
        }
    }

    fn run(&mut self, name: &str, result: &str, params: &'a str) {
        writeln!(self.text, "@name.{name} = constant [{} x i8] c\"\\0A{name}\\00\"", name.len() + 2).unwrap();
        writeln!(self.text, "define void @run.{name}() {{\nentry:\n  br label %again\nagain:").unwrap();
        self.text += "  %call = phi i32 [ 0, %entry ], [ %next, %again ]\n";
        self.printf(&format!("ptr @name.{name}"));
        self.numbers = 0;
        let types = params.split(", ").filter_map(|param| Some(param.rsplit_once(" %")?.0));
        let arguments: Vec<String> = types.map(|ty| format!("{ty} {}", self.argument(ty))).collect();
        let value = self.value(&format!("call {result} @try.{name}({})", arguments.join(", ")));
        self.printf("ptr @gives");
        self.print(result, &value);
        writeln!(self.text, "  %next = add i32 %call, 1\n  %is_done = icmp eq i32 %next, {CALLS}").unwrap();
        self.text += "  br i1 %is_done, label %done, label %again\ndone:\n  ret void\n}\n";
    }
}

fn bytes(name: &str, bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
    format!("@{name} = constant [{} x i8] c\"{escaped}\"\n", bytes.len())
}

fn table(ty: &str) -> String {
    let byte =
        |bits: &[bool], at: u32| (0..8).map(|bit| u8::from(bits.get((at + bit) as usize) == Some(&true)) << bit).sum();
    let packed = |bits: Vec<bool>| (0..stored_width(ty)).step_by(8).map(move |at| byte(&bits, at));
    bytes(&format!("edges.{ty}"), &edges(ty).into_iter().flat_map(packed).collect::<Vec<u8>>())
}

pub fn around(case: &str) -> String {
    let (mut writer, mut main) = (Writer::default(), String::new());
    for line in case.lines().filter_map(|line| line.strip_prefix("define ")) {
        let Some((result, rest)) = line.trim_start_matches("internal ").split_once(" @try.") else { continue };
        let (name, rest) = rest.split_once('(').unwrap();
        writer.run(name, result, rest.split_once(')').unwrap().0);
        writeln!(main, "  call void @run.{name}()").unwrap();
    }
    let mut dice = fastrand::Rng::with_seed(0);
    let choice = |at: usize| match (at / NUMBERS, at % NUMBERS) {
        (call, 0) => call / COUNT,
        (call, 1) => call % COUNT,
        _ => dice.usize(..COUNT),
    };
    let choices: Vec<u8> = (0..CALLS * NUMBERS).map(choice).map(|choice| choice as u8).collect();
    let tables: String = writer.tables.iter().map(|ty| table(ty)).collect();
    let constants =
        [bytes("choices", &choices), bytes("word", b" %llx\0"), bytes("gives", b" gives\0"), tables].concat();
    format!(
        "{case}{}{constants}declare i32 @printf(ptr, ...)\ndefine i32 @main() {{\n{main}  ret i32 0\n}}\n",
        writer.text
    )
}
