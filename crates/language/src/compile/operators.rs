//! The operators of expressions, on each kind of value.

use foregone_core::InputError;

use super::terms::{Id, TRUE};
use super::values::{Evaluator, Value};
use crate::reading::syntax::{Parsed, Place};

const MOST_ITEMS: i64 = 1000;

impl Evaluator<'_> {
    /// One of two values of the same kind. `place` is that of the first.
    pub(super) fn choose(
        &mut self,
        test: Id,
        a: &Value,
        b: &Value,
        place: &Place,
    ) -> Parsed<Value> {
        Ok(match (a, b) {
            _ if test == TRUE || a == b => a.clone(),
            (Value::Set(_), _) | (_, Value::Set(_)) => Value::Set(self.terms.select(
                test,
                Self::as_set(a, place)?,
                Self::as_set(b, place)?,
            )),
            (Value::Number(_), _) | (_, Value::Number(_)) => Value::Number(self.terms.select(
                test,
                Self::as_number(a, place)?,
                Self::as_number(b, place)?,
            )),
            (Value::Truth(_), _) | (_, Value::Truth(_)) => {
                let [a, b] = [self.as_truth(a, place)?, self.as_truth(b, place)?];
                Value::Truth(self.terms.select(test, a, b))
            }
            _ => {
                return Err(InputError::new(
                    place.clone(),
                    "ways and lists must not change in play",
                    "pick one, as in: pick d in king",
                ));
            }
        })
    }

    pub(super) fn negated(&mut self, value: &Value, place: &Place) -> Parsed<Value> {
        match value {
            Value::List(items) => items
                .iter()
                .map(|it| self.negated(it, place))
                .collect::<Parsed<_>>()
                .map(Value::List),
            Value::Path(links) => Ok(Value::Path(
                self.terms.tuples(links.iter().map(|it| vec![it[1], it[0]]).collect()),
            )),
            _ => Ok(Value::Number(self.terms.negative(Self::as_number(value, place)?))),
        }
    }

    /// The result of an operator on two values that stand in some places.
    pub(super) fn operate(
        &mut self,
        sign: &str,
        [a, b]: [&Value; 2],
        [here, there]: [&Place; 2],
    ) -> Parsed<Value> {
        let is_set = matches!((a, b), (Value::Set(_), _) | (Value::Nothing, Value::Set(_)));
        let sets = || Ok::<_, InputError>([Self::as_set(a, here)?, Self::as_set(b, there)?]);
        let numbers =
            || Ok::<_, InputError>([Self::as_number(a, here)?, Self::as_number(b, there)?]);
        Ok(match (sign, a, b) {
            ("or", &Value::Set(first), Value::Set(_)) => {
                let test = self.terms.any(first);
                self.choose(test, a, b, here)?
            }
            ("or" | "and", ..) => {
                let both = [self.as_truth(a, here)?, self.as_truth(b, there)?];
                Value::Truth(if sign == "or" {
                    self.terms.or(&both)
                } else {
                    self.terms.and(&both)
                })
            }
            ("+" | "|", Value::List(_) | Value::Path(_), Value::List(_) | Value::Path(_)) => {
                let items = |it: &Value| match it {
                    Value::List(items) if self.vector(it).is_none() => items.clone(),
                    way => vec![way.clone()],
                };
                Value::List([items(a), items(b)].concat())
            }
            ("in", _, Value::List(items)) => {
                let test = |item| {
                    let is_equal = self.operate("==", [a, item], [here, there])?;
                    self.as_truth(&is_equal, there)
                };
                let tests = items.iter().map(test).collect::<Parsed<Vec<_>>>()?;
                Value::Truth(self.terms.or(&tests))
            }
            ("in", ..) => {
                let [a, b] = sets()?;
                let outside = self.terms.without(a, b);
                let [has_some, strays] = [a, outside].map(|it| self.terms.any(it));
                Value::Truth(self.terms.without(has_some, strays))
            }
            ("&", ..) => Value::Set(self.terms.and(&sets()?)),
            ("|" | "+", ..) if is_set || sign == "|" => Value::Set(self.terms.or(&sets()?)),
            ("-", ..) if is_set => Value::Set(self.terms.without(sets()?[0], sets()?[1])),
            ("==" | "!=", ..) => {
                let is_equal = match (a, b) {
                    (Value::List(_) | Value::Path(_), Value::List(_) | Value::Path(_)) => {
                        (a == b).into()
                    }
                    (Value::Truth(a), Value::Truth(b)) => self.terms.equal(*a, *b),
                    _ => if is_set { sets() } else { numbers() }
                        .map(|[a, b]| self.terms.equal(a, b))?,
                };
                Value::Truth(if sign == "==" { is_equal } else { self.terms.not(is_equal) })
            }
            ("<" | ">" | "<=" | ">=", ..) => {
                let [a, b] = numbers()?;
                let is_less = if ["<", ">="].contains(&sign) {
                    self.terms.less(a, b)
                } else {
                    self.terms.less(b, a)
                };
                Value::Truth(if sign.len() == 1 { is_less } else { self.terms.not(is_less) })
            }
            ("+", ..) => Value::Number(self.terms.sum(&numbers()?)),
            ("-", ..) => {
                let parts = [numbers()?[0], self.terms.negative(numbers()?[1])];
                Value::Number(self.terms.sum(&parts))
            }
            ("*", ..) => Value::Number(self.terms.product(numbers()?[0], numbers()?[1])),
            _ => {
                match (sign, self.fixed(numbers()?[0], here)?, self.fixed(numbers()?[1], there)?) {
                    ("..", a, b) if b - a < MOST_ITEMS => self.list(&Vec::from_iter(a..=b)),
                    ("..", ..) => {
                        return Err(InputError::new(
                            there.clone(),
                            "this range has over 1,000 numbers",
                            "shorten it",
                        ));
                    }
                    (_, _, 0) => {
                        return Err(InputError::new(
                            there.clone(),
                            "this divides by 0",
                            "change it",
                        ));
                    }
                    (_, a, b) => Value::Number(self.terms.number(if sign == "/" {
                        a.div_euclid(b)
                    } else {
                        a.rem_euclid(b)
                    })),
                }
            }
        })
    }
}
