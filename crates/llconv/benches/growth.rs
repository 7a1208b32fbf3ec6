//! How time and memory grow at ten times the size: `cargo bench --bench growth -- [SHAPE...]`

mod common;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use common::{Cost, LLCONV, Result, in_turn};

/// Writes a module with so many of something.
type Shape = fn(&mut dyn Write, usize) -> io::Result<()>;

/// Each with its smaller count, which is large enough that starting the process hides nothing.
const SHAPES: [(&str, Shape, usize); 12] = [
    ("functions", functions, 10_000),
    ("instructions", instructions, 30_000),
    ("blocks", blocks, 10_000),
    ("globals", globals, 20_000),
    ("types", types, 20_000),
    ("metadata", metadata, 100_000),
    ("initializer", initializer, 50_000),
    ("invokes", invokes, 5_000),
    ("ladder", ladder, 10_000),
    ("stack slots", stack_slots, 3_000),
    ("typed arguments", typed_arguments, 20_000),
    ("shared lists", shared_lists, 10_000),
];

fn functions(out: &mut dyn Write, count: usize) -> io::Result<()> {
    (0..count).try_for_each(|n| {
        writeln!(out, "define i32 @f{n}(ptr noundef %p) {{\n  %v = load i32, ptr %p, align 4")?;
        writeln!(out, "  %w = call i32 @f{}(ptr %p)\n  %m = call i32 @llvm.smax.i32(i32 %v, i32 %w)", n / 2)?;
        writeln!(out, "  ret i32 %m\n}}")
    })?;
    writeln!(out, "declare i32 @llvm.smax.i32(i32, i32)")
}

fn instructions(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "define i64 @f(ptr %p, i64 %s0) {{")?;
    (0..count).try_for_each(|n| {
        writeln!(
            out,
            "  %a{n} = getelementptr inbounds nuw i8, ptr %p, i64 {n}\n  %v{n} = load i64, ptr %a{n}, align 8"
        )?;
        writeln!(out, "  %f{n} = freeze i64 %v{n}\n  %s{} = call i64 @llvm.umin.i64(i64 %s{n}, i64 %f{n})", n + 1)
    })?;
    writeln!(out, "  ret i64 %s{count}\n}}\ndeclare i64 @llvm.umin.i64(i64, i64)")
}

/// A chain of loops, each of which may leave for one block with a long phi.
fn blocks(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "define ptr @f(ptr %p0, i32 %k) {{\nb0:\n  br label %b1")?;
    (1..=count).try_for_each(|n| {
        let (before, after) = (n - 1, n + 1);
        writeln!(out, "b{n}:\n  %p{n} = phi ptr [ %p{before}, %b{before} ], [ %q{n}, %b{n} ]")?;
        writeln!(out, "  %q{n} = getelementptr i{}, ptr %p{n}, i64 1", 16 << (n % 3))?;
        writeln!(out, "  switch i32 %k, label %b{after} [ i32 0, label %b{n} i32 1, label %end ]")
    })?;
    write!(out, "b{0}:\n  br label %end\nend:\n  %r = phi ptr [ null, %b{0} ]", count + 1)?;
    (1..=count).try_for_each(|n| write!(out, ", [ %q{n}, %b{n} ]"))?;
    writeln!(out, "\n  ret ptr %r\n}}")
}

fn globals(out: &mut dyn Write, count: usize) -> io::Result<()> {
    (0..count).try_for_each(|n| writeln!(out, "@g{n} = global {{ ptr, i32 }} {{ ptr @g{}, i32 {n} }}", n / 2))
}

fn types(out: &mut dyn Write, count: usize) -> io::Result<()> {
    (0..count).try_for_each(|n| writeln!(out, "%t{n} = type {{ ptr, [{n} x i8], %leaf }}"))?;
    writeln!(out, "%leaf = type {{ i32 }}")?;
    (0..count).try_for_each(|n| writeln!(out, "declare void @f{n}(ptr byval(%t{n}))"))
}

fn metadata(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "@opaque = global ptr null\n!chain = !{{!0}}")?;
    (0..count).try_for_each(|n| writeln!(out, "!{n} = !{{!{}, !\"link {n}\"}}", n + 1))?;
    writeln!(out, "!{count} = !{{}}")
}

fn initializer(out: &mut dyn Write, count: usize) -> io::Result<()> {
    write!(out, "@table = global [{} x {{ i32, ptr }}] [{{ i32, ptr }} zeroinitializer", count + 1)?;
    (0..count)
        .try_for_each(|n| write!(out, ", {{ i32, ptr }} {{ i32 {n}, ptr getelementptr (i8, ptr @table, i64 {n}) }}"))?;
    writeln!(out, "]")
}

/// Their results meet in one phi, and each needs a cast on its edge.
fn invokes(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "declare i32 @personality(...)\ndefine ptr @make() {{\n  %p = alloca i64\n  ret ptr %p\n}}")?;
    writeln!(out, "define ptr @f(i32 %k) personality ptr @personality {{\nstart:\n  %own = alloca float")?;
    writeln!(out, "  switch i32 %k, label %end [")?;
    (0..count).try_for_each(|n| writeln!(out, "    i32 {n}, label %b{n}"))?;
    writeln!(out, "  ]")?;
    (0..count)
        .try_for_each(|n| writeln!(out, "b{n}:\n  %r{n} = invoke ptr @make() to label %end unwind label %pad"))?;
    write!(out, "pad:\n  landingpad {{}} cleanup\n  unreachable\nend:\n  %r = phi ptr [ %own, %start ]")?;
    (0..count).try_for_each(|n| write!(out, ", [ %r{n}, %b{n} ]"))?;
    writeln!(out, "\n  store float 0.0, ptr %r\n  ret ptr %r\n}}")
}

/// Blocks that both ends of a long chain lead to, so that their dominator is far from one of those.
fn ladder(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "define void @f(i32 %k) {{")?;
    for next in [0, count + 1] {
        writeln!(out, "  switch i32 %k, label %b{next} [")?;
        (0..count).try_for_each(|n| writeln!(out, "    i32 {n}, label %side{n}"))?;
        writeln!(out, "  ]")?;
        if next == 0 {
            (0..count).try_for_each(|n| writeln!(out, "side{n}:\n  ret void\nb{n}:\n  br label %b{}", n + 1))?;
        }
        writeln!(out, "b{}:", next.max(count))?;
    }
    writeln!(out, "  ret void\n}}")
}

/// Each expansion adds to an entry block that is long already.
fn stack_slots(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "define void @f(double %x) {{")?;
    (0..count).try_for_each(|n| writeln!(out, "  %s{n} = call {{ double, i32 }} @llvm.frexp.f64.i32(double %x)"))?;
    writeln!(out, "  ret void\n}}")
}

/// The attribute of each loses its type.
fn typed_arguments(out: &mut dyn Write, count: usize) -> io::Result<()> {
    write!(out, "declare void @g(...)\ndefine void @f(ptr %p) {{\n  call void (...) @g(i32 0")?;
    (0..count).try_for_each(|_| write!(out, ", ptr byval(i32) %p"))?;
    writeln!(out, ")\n  ret void\n}}")
}

/// Many functions share long lists of attributes, ranges and loop hints.
fn shared_lists(out: &mut dyn Write, count: usize) -> io::Result<()> {
    (0..count).try_for_each(|n| {
        writeln!(out, "define void @f{n}(ptr %p) #0 {{\n  br label %loop\nloop:\n  load i32, ptr %p, !range !0")?;
        writeln!(out, "  br label %loop, !llvm.loop !1\n}}")
    })?;
    write!(out, "attributes #0 = {{")?;
    (0..count).try_for_each(|n| write!(out, " \"key{n}\""))?;
    write!(out, " }}\n!0 = !{{i32 0, i32 1")?;
    (1..count).try_for_each(|n| write!(out, ", i32 {n}0, i32 {n}5"))?;
    write!(out, "}}\n!1 = distinct !{{!1")?;
    (0..count).try_for_each(|n| write!(out, ", !{{!\"hint {n}\"}}"))?;
    writeln!(out, "}}")
}

/// `stem` names the text and the bitcode of one module.
fn run(job: &str, stem: &Path) -> Result<Cost> {
    let [text, bitcode, out] = ["ll", "bc", "out"].map(|extension| stem.with_extension(extension));
    match job {
        "as" => Cost::of(LLCONV, &[&"as", &text, &"--from", &"22", &"-o", &bitcode]),
        "dis" => Cost::of(LLCONV, &[&"dis", &bitcode, &"-o", &out]),
        release => Cost::of(LLCONV, &[&"convert", &bitcode, &"--to", &release, &"-q", &"-o", &out]),
    }
}

fn main() -> Result<()> {
    let (wanted, scratch) = (common::arguments(), tempfile::tempdir()?);
    let [small, large] = ["small", "large"].map(|name| scratch.path().join(name));
    println!("| Shape | `as` | `dis` | `--to 14` | `--to 7` |\n| --- |{}", " ---: |".repeat(4));
    for (name, shape, count) in
        SHAPES.into_iter().filter(|row| wanted.is_empty() || wanted.iter().any(|name| name == row.0))
    {
        for (stem, count) in [(&small, count), (&large, 10 * count)] {
            let mut out = BufWriter::new(File::create(stem.with_extension("ll"))?);
            shape(&mut out, count).and_then(|()| out.flush())?;
        }
        print!("| {name} |");
        for job in ["as", "dis", "14", "7"] {
            let [small, large] = in_turn(5, [&|| run(job, &small), &|| run(job, &large)])?;
            print!(" {:.1} / {:.1} |", large.milliseconds / small.milliseconds, large.mebibytes / small.mebibytes);
        }
        println!();
    }
    Ok(())
}
