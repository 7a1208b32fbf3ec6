//! An error as the command shows it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::error::Subject;
use crate::{Error, Position};

impl Error {
    /// What the command would print on standard error, without the last newline.
    ///
    /// An error of [`convert`](crate::convert) or [`info`](crate::info) names its input, and shows the line at fault.
    pub fn diagnostic(&self) -> String {
        let Some(subject) = &self.subject else { return format!("error: {self}") };
        let first = match self.position() {
            Some(Position::Text { line, .. }) => self.excerpt(subject, line),
            _ => format!("error: {}: {self} [{}]", subject.name, self.code()),
        };
        subject.notes.iter().fold(first, |text, note| text + "\n" + note)
    }

    /// The message above the line of text that it is about.
    fn excerpt(&self, subject: &Subject, line: usize) -> String {
        // The renderer shows ASCII's control characters as pictures, but passes the others on.
        let shown =
            |bytes| String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}");
        let before = shown(&subject.before);
        let before = before.trim_start_matches('\u{feff}');
        let source = format!("{before}{}", shown(&subject.after));
        let mark = AnnotationKind::Primary.span(before.len()..before.len());
        let snippet = Snippet::source(&source).line_start(line).path(&subject.name).annotation(mark);
        let title = format!("{} [{}]", self.message(), self.code());
        Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)])
    }
}
