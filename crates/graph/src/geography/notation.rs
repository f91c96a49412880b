//! A position is its start and the moves since: `a, b, c`. A start of `*` is a free choice.

use foregone_core::{Game, InputError, Notation};
use foregone_formats::Span;

use super::{Geography, Journey, Step};
use crate::{Mode, lists};

const ANYWHERE: &str = "*";
/// Keeps a long list of moves from being tried as one name at each of its arrows.
const MOST_ARROWS: usize = 64;

impl Geography {
    fn step_name(&self, step: &Step) -> String {
        let to = self.graph.name(step.to);
        if self.mode == Mode::Vertex {
            return to.to_owned();
        } else if let Some(words) = &self.words {
            return words[step.item as usize].clone();
        }
        let link = self.graph.links[step.item as usize];
        let from = link.ends[0] + link.ends[1] - step.to;
        let is_arc = |&(other, to): &(u32, u32)| {
            to == step.to && !self.graph.links[other as usize].is_two_way
        };
        let has_rival = link.is_two_way && self.exits[from as usize].iter().any(is_arc);
        match (has_rival, step.is_opening) {
            (true, _) => format!("{}--{to}", self.graph.name(from)),
            (_, true) => format!("{}->{to}", self.graph.name(from)),
            _ => to.to_owned(),
        }
    }

    fn is_name(&self, text: Span) -> bool {
        let name = text.unquoted().to_lowercase();
        let is_vertex = |part: &str| self.graph.find(Span::whole(part)).is_some();
        match &self.words {
            Some(words) => words.iter().any(|word| word.to_lowercase() == name),
            None => {
                // A name may hold an arrow itself, so any of them may be the one between the two.
                let is_arc = |arrow: &str| {
                    let cuts = text.text.char_indices().map(|(at, _)| text.text.split_at(at));
                    cuts.filter_map(|(a, rest)| Some((a, rest.strip_prefix(arrow)?)))
                        .take(MOST_ARROWS)
                        .any(|(a, b)| !a.ends_with(' ') && is_vertex(a) && is_vertex(b))
                };
                self.graph.parse_vertex(text).is_ok() || is_arc("->") || is_arc("--")
            }
        }
    }

    fn play_names(&self, from: &Journey, names: &[Span]) -> Result<Journey, InputError> {
        names.iter().try_fold(from.clone(), |journey, name| {
            let steps = self.moves(&journey).unwrap_or_default();
            let (known, typed) = (self.write_moves(&journey, &steps), name.unquoted());
            let mut alike =
                (0..known.len()).filter(|&at| known[at].to_lowercase() == typed.to_lowercase());
            let exact = known.iter().position(|it| *it == name.text || *it == typed);
            match exact.or(alike.next().filter(|_| alike.next().is_none())) {
                Some(at) => Ok(self.play(&journey, &steps[at])),
                None if steps.is_empty() => {
                    Err(name
                        .error("the game is over before this move", "remove it, and any after it"))
                }
                None => {
                    Err(name.refusal("is not a legal move here", lists::choose_from(known.iter())))
                }
            }
        })
    }
}

impl Notation for Geography {
    fn parse_position(&self, text: &str) -> Result<Journey, InputError> {
        let names = lists::split(Span::whole(text), |name| self.is_name(name));
        let Some((&first, rest)) = names.split_first() else { return Ok(self.journey(None)) };
        match self.graph.parse_vertex(first) {
            Ok(start) => self.play_names(&self.journey(Some(start)), rest),
            Err(_) if first.text == ANYWHERE => self.play_names(&self.journey(None), rest),
            Err(_) if self.words.is_some() || self.is_name(first) => {
                self.play_names(&self.journey(None), &names)
            }
            Err(error) => Err(error),
        }
    }

    fn write_position(&self, journey: &Journey) -> String {
        let start = journey.start.map_or(ANYWHERE, |start| self.graph.name(start));
        lists::join(
            [start.to_owned()]
                .into_iter()
                .chain(journey.steps.iter().map(|step| self.step_name(step))),
        )
    }

    fn play_text(&self, from: &Journey, moves: &str) -> Result<Journey, InputError> {
        self.play_names(from, &lists::split(Span::whole(moves), |name| self.is_name(name)))
    }

    fn write_moves(&self, _from: &Journey, steps: &[Step]) -> Vec<String> {
        steps.iter().map(|step| self.step_name(step)).collect()
    }
}
