//! Evaluates the body of a row: its names, its control flow, and what is known during translation.

use std::borrow::Cow;

use llconv_ir::{FloatKind, InstId, Lanes, Release, Type, TypeId, Value, intrinsics, limits};

use super::super::lowering::Lowering;
use super::Marks;
use super::syntax::{Expression, Rows};
use crate::build::numbers::Numbers;

/// What an expression comes to.
#[derive(Clone)]
pub(super) enum Term {
    /// Known during translation. As an operand it takes the type that is needed there.
    Number(i64),
    /// Text, a keyword, or the name of something to call.
    Word(String),
    Type(TypeId),
    Value(Value),
    /// A pointer with its alignment in bytes.
    Aligned(Value, u64),
    /// Several arguments.
    List(Vec<Term>),
}

/// One row, applied to one call.
pub(super) struct Frame<'n> {
    pub(super) name: &'n str,
    rows: &'n Rows,
    captures: Vec<&'n str>,
    pub(super) result: TypeId,
    pub(super) arguments: &'n [Value],
    variables: Vec<(&'static str, Term)>,
}

/// Every step gives None if the row does not fit the call or the target.
pub(super) struct Evaluator<'l, 'a, 'b> {
    pub(super) b: &'l mut Lowering<'a, 'b>,
    pub(super) marks: &'l Marks,
    /// The call being rewritten.
    pub(super) call: InstId,
    /// The intrinsics whose rows are being evaluated. Rows lead both up and down, so they form circles.
    pub(super) active: Vec<String>,
    /// The instruction that is to get the call's name.
    pub(super) heir: Option<Value>,
}

impl Evaluator<'_, '_, '_> {
    /// The value that the first row that fits gives for a call. Any value stands for `void`.
    pub(super) fn apply_rows(
        &mut self,
        name: &str,
        result: TypeId,
        arguments: &[Value],
        only_upgrades: bool,
    ) -> Option<Value> {
        let rows = Rows::of(name).filter(|_| !self.active.iter().any(|active| active == name))?;
        self.active.push(name.to_owned());
        let value =
            rows.matching(name).filter(|(row, _)| row.is_upgrade || !only_upgrades).find_map(|(row, captures)| {
                let frame = &mut Frame { name, rows, captures, result, arguments, variables: Vec::new() };
                self.attempt(|this| match this.evaluate(frame, &row.body)? {
                    Term::Word(other) => this.rename(frame, &other),
                    term if result == TypeId::VOID => term.value(),
                    term => this.reinterpret(&term, result),
                })
            });
        self.active.pop();
        value
    }

    /// Takes back what a failed step has emitted.
    pub(super) fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        let (block, heir) = (self.b.block(), self.heir);
        let length = self.b.body.blocks[block].insts.len();
        let value = step(self);
        if value.is_none() && self.b.block() == block {
            self.b.body.blocks[block].insts.truncate(length);
            self.heir = heir;
        }
        value
    }

    fn evaluate(&mut self, frame: &mut Frame<'_>, expression: &Expression) -> Option<Term> {
        match expression {
            &Expression::Number(number) => Some(Term::Number(number)),
            Expression::Word(word) => self.word(frame, &frame.substitute(word)),
            Expression::Text(text) => Some(Term::Word(frame.substitute(text).into_owned())),
            Expression::Infix(operator, operands) => {
                let (left, right) = (self.count(frame, &operands[0])?, self.count(frame, &operands[1])?);
                arithmetic(operator, left, right).map(Term::Number)
            }
            Expression::Choice(parts) => {
                let holds = self.count(frame, &parts[0])? != 0;
                self.evaluate(frame, &parts[if holds { 1 } else { 2 }])
            }
            Expression::Let(name, parts) => {
                let value = self.evaluate(frame, &parts[0])?;
                self.with(frame, [(*name, value)], &parts[1])
            }
            Expression::Call(name, arguments) => {
                let name = match frame.variable(name) {
                    Some(Term::Word(other)) => Cow::Owned(other.clone()),
                    _ => frame.substitute(name),
                };
                self.call_lazily(frame, &name, arguments)
            }
        }
    }

    fn count(&mut self, frame: &mut Frame<'_>, expression: &Expression) -> Option<i64> {
        let term = self.evaluate(frame, expression)?;
        self.number(&term)
    }

    fn with(
        &mut self,
        frame: &mut Frame<'_>,
        variables: impl IntoIterator<Item = (&'static str, Term)>,
        expression: &Expression,
    ) -> Option<Term> {
        let outer = frame.variables.len();
        frame.variables.extend(variables);
        let term = self.evaluate(frame, expression);
        frame.variables.truncate(outer);
        term
    }

    fn word(&mut self, frame: &Frame<'_>, word: &str) -> Option<Term> {
        if let Some(term) = frame.variable(word) {
            return Some(term.clone());
        }
        Some(match (word, word.as_bytes()) {
            (_, &[letter @ b'a'..=b'h']) => Term::Value(*frame.arguments.get(usize::from(letter - b'a'))?),
            ("all", _) => Term::List(frame.arguments.iter().copied().map(Term::Value).collect()),
            ("count", _) => Term::Number(frame.arguments.len() as i64),
            ("R", _) => Term::Type(frame.result),
            ("n", _) => Term::Number(self.b.module.types.lanes(frame.result)?.count.into()),
            ("pointer_bits", _) => Term::Number(self.b.support.layout.pointer_bits(0).into()),
            _ => {
                let (number, ty) = (word.parse().ok().map(Term::Number), self.named_type(word).map(Term::Type));
                number.or(ty).unwrap_or_else(|| Term::Word(word.to_owned()))
            }
        })
    }

    fn named_type(&mut self, word: &str) -> Option<TypeId> {
        let ty = match word {
            "void" => Type::Void,
            "half" => Type::Float(FloatKind::Half),
            "bfloat" => Type::Float(FloatKind::BFloat),
            "float" => Type::Float(FloatKind::Float),
            "double" => Type::Float(FloatKind::Double),
            _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
        };
        Some(self.b.module.types_mut().intern(ty))
    }

    /// The functions that evaluate an argument for each lane, or not at all.
    fn call_lazily(&mut self, frame: &mut Frame<'_>, name: &str, arguments: &[Expression]) -> Option<Term> {
        match (name, arguments) {
            ("pick", [index, choices @ ..]) => {
                let index = usize::try_from(self.count(frame, index)?).ok()?;
                self.evaluate(frame, choices.get(index)?)
            }
            ("shuffle", [first, second, count, lane]) => {
                let (first, second) = (self.evaluate(frame, first)?, self.evaluate(frame, second)?);
                let picks = self.steps(frame, count)?.map(|index| {
                    let pick = self.with(frame, [("i", Term::Number(index))], lane)?;
                    u32::try_from(self.number(&pick)?).ok()
                });
                let picks: Vec<u32> = picks.collect::<Option<_>>()?;
                self.shuffle(&first, &second, &picks).map(Term::Value)
            }
            ("repeat", [count, start, step]) => {
                let start = self.evaluate(frame, start)?;
                let mut steps = self.steps(frame, count)?;
                steps.try_fold(start, |it, index| self.with(frame, [("i", Term::Number(index)), ("it", it)], step))
            }
            _ => {
                let mut terms = Vec::new();
                for argument in arguments {
                    match self.evaluate(frame, argument)? {
                        Term::List(list) => terms.extend(list),
                        term => terms.push(term),
                    }
                }
                self.call(frame, name, &terms)
            }
        }
    }

    fn steps(&mut self, frame: &mut Frame<'_>, count: &Expression) -> Option<std::ops::Range<i64>> {
        self.count(frame, count).filter(|count| (1..=limits::EXPANDED_WIDTH.into()).contains(count)).map(|end| 0..end)
    }

    fn call(&mut self, frame: &mut Frame<'_>, name: &str, terms: &[Term]) -> Option<Term> {
        if let Some(shape) = frame.rows.shape(name).filter(|shape| shape.params.len() == terms.len()) {
            return self.with(frame, shape.params.iter().copied().zip(terms.iter().cloned()), &shape.body);
        }
        let position = |index: i64| usize::try_from(index + if index < 0 { frame.arguments.len() as i64 } else { 0 });
        Some(match (name, terms) {
            _ if name.starts_with('@') => Term::Value(self.intrinsic(frame, name, None, terms)?),
            ("typed", [Term::Type(result), Term::Word(name), terms @ ..]) => {
                Term::Value(self.intrinsic(frame, name, Some(*result), terms)?)
            }
            ("arg", &[Term::Number(index)]) => Term::Value(*frame.arguments.get(position(index).ok()?)?),
            ("args", &[Term::Number(start), Term::Number(end)]) => {
                let arguments = frame.arguments.get(position(start).ok()?..position(end).ok()?)?;
                Term::List(arguments.iter().copied().map(Term::Value).collect())
            }
            ("need", [condition]) => Term::Number(self.number(condition).filter(|&holds| holds != 0)?),
            ("has", [Term::Word(name)]) => {
                let name = format!("llvm.{}", frame.full_name(name)?);
                Term::Number(intrinsics::by_base_name(&name, self.b.support.target()).is_some().into())
            }
            ("since", [Term::Word(release)]) => {
                Term::Number((self.b.support.target() >= Release::from_version(release)?).into())
            }
            ("joined", _) => {
                let words = terms.iter().map(|term| if let Term::Word(word) = term { Some(&**word) } else { None });
                Term::Word(words.collect::<Option<_>>()?)
            }
            ("aligned", [pointer, bytes]) => Term::Aligned(pointer.value()?, self.number(bytes)? as u64),
            _ => {
                match self.query(name, terms).map(Term::Number).or_else(|| self.make_type(name, terms).map(Term::Type))
                {
                    Some(known) => known,
                    None => Term::Value(self.operation(name, terms)?),
                }
            }
        })
    }

    fn query(&self, name: &str, terms: &[Term]) -> Option<i64> {
        let (types, ty) = (&self.b.module.types, self.type_of(terms.first()?)?);
        let known = terms[0].value().and_then(|value| self.b.module.as_i64(value));
        Some(match (name, &terms[1..]) {
            ("lanes", []) => types.lanes(ty).map_or(1, |lanes| lanes.count).into(),
            ("bits", []) => types.number_bits(types.scalar(ty))?.into(),
            ("size", []) => self.size(ty)?.try_into().ok()?,
            ("space", []) => types.address_space(ty)?.into(),
            ("is_float", []) => self.b.kind(ty).is_some().into(),
            ("is_known", []) => known.is_some().into(),
            ("equals", &[Term::Number(number)]) => (known == Some(number)).into(),
            ("is", &[Term::Type(other)]) => (ty == other).into(),
            _ => return None,
        })
    }

    fn make_type(&mut self, name: &str, terms: &[Term]) -> Option<TypeId> {
        let width =
            |number: i64| u32::try_from(number).ok().filter(|width| (1..=limits::EXPANDED_WIDTH).contains(width));
        Some(match (name, terms) {
            ("type", [of]) => self.type_of(of)?,
            ("element", [of]) => self.b.module.types.scalar(self.type_of(of)?),
            ("ints", [like, Term::Number(bits)]) => {
                let like = self.type_of(like)?;
                self.b.ints_like(like, width(*bits)?)
            }
            ("vector" | "scalable", &[Term::Number(count), Term::Type(element)]) => {
                let lanes = Lanes { count: width(count)?, scalable: name == "scalable" };
                self.b.module.types.number_bits(element)?;
                self.b.module.types_mut().with_lanes(element, Some(lanes))
            }
            ("pointer", &[Term::Type(pointee), Term::Number(space)]) => self.b.module.pointer_to(pointee, space as u32),
            ("struct", _) => {
                let fields: Vec<TypeId> = terms.iter().map(|term| self.type_of(term)).collect::<Option<_>>()?;
                self.b.module.types_mut().tuple(&fields)
            }
            _ => return None,
        })
    }

    /// An integer constant is read as unsigned.
    pub(super) fn number(&self, term: &Term) -> Option<i64> {
        match *term {
            Term::Number(number) => Some(number),
            _ => self.b.module.as_u64(term.value()?).map(|number| number as i64),
        }
    }

    pub(super) fn type_of(&self, term: &Term) -> Option<TypeId> {
        match *term {
            Term::Type(ty) => Some(ty),
            _ => term.value().map(|value| self.b.type_of(value)),
        }
    }

    /// In bits, for a number or a vector of them.
    pub(super) fn size(&self, ty: TypeId) -> Option<u64> {
        let types = &self.b.module.types;
        let lanes = types.lanes(ty).map_or(1, |lanes| lanes.count);
        Some(u64::from(lanes) * u64::from(types.number_bits(types.scalar(ty))?))
    }
}

impl Term {
    pub(super) fn value(&self) -> Option<Value> {
        match *self {
            Term::Value(value) | Term::Aligned(value, _) => Some(value),
            _ => None,
        }
    }
}

impl Frame<'_> {
    fn variable(&self, name: &str) -> Option<&Term> {
        self.variables.iter().rfind(|variable| variable.0 == name).map(|variable| &variable.1)
    }

    /// Puts the captures in the place of `\1`, `\2` and so on.
    fn substitute(&self, text: &'static str) -> Cow<'static, str> {
        if !text.contains('\\') {
            return text.into();
        }
        let numbered = self.captures.iter().zip(1..);
        numbered.fold(text.to_owned(), |text, (capture, number)| text.replace(&format!("\\{number}"), capture)).into()
    }

    /// For `@self`, `@.name` of the same architecture, and `@name`.
    pub(super) fn full_name(&self, word: &str) -> Option<String> {
        Some(match word.strip_prefix('@')? {
            "self" => self.name.to_owned(),
            name if name.starts_with('.') => [self.name.split('.').next()?, name].concat(),
            name => name.to_owned(),
        })
    }
}

fn arithmetic(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        "<=" => Some((left <= right).into()),
        ">" => Some((left > right).into()),
        ">=" => Some((left >= right).into()),
        _ => None,
    }
}
