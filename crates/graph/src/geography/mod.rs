//! Geography: the sides move one token along arcs, and each arc or each vertex serves once.

mod notation;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foregone_core::{
    Arrange, Bounds, Budget, Game, Guided, Outcome, Stop, Symmetric, Visit, Visited,
};
use foregone_formats::{ReadError, dot};

use crate::{Digraph, GraphName, Link, Mode, Vertex, words};

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What it uses up: the number of a link, or of a vertex.
    pub item: u32,
    /// Where it leaves the token.
    pub to: Vertex,
    /// Whether it brings the token onto the graph.
    is_opening: bool,
}

/// A game so far. Two are equal if they leave the same future, however they came to it.
#[derive(Clone, Debug)]
pub struct Journey {
    /// None if the first move may be anywhere.
    start: Option<Vertex>,
    steps: Vec<Step>,
    /// In ascending order.
    used: Vec<u32>,
}

impl Journey {
    /// Where the token is, once it is on the graph.
    pub fn token(&self) -> Option<Vertex> {
        self.steps.last().map(|step| step.to).or(self.start)
    }

    /// Where the token began, unless the first move chose that.
    pub fn start(&self) -> Option<Vertex> {
        self.start
    }

    /// The moves so far.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn key(&self) -> (Option<Vertex>, &[u32], usize) {
        (self.token(), &self.used, self.steps.len())
    }

    /// Whether an arc, a vertex or a word has served.
    #[inline]
    pub fn has_used(&self, item: u32) -> bool {
        self.used.binary_search(&item).is_ok()
    }
}

impl PartialEq for Journey {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Journey {}

impl Hash for Journey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl Ord for Journey {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Journey {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// The game on one graph. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Geography {
    /// The graph. For a list of words, its vertices are letters.
    pub graph: Arc<Digraph>,
    /// What serves once. A word always does, so a list of words is in edge mode.
    pub mode: Mode,
    /// The word of each link, if the file is a list of words.
    pub words: Option<Arc<Vec<String>>>,
    /// For each vertex, the link and the far end of each way out. Equal links are together.
    exits: Arc<Vec<Vec<(u32, Vertex)>>>,
}

impl Geography {
    /// Reads the contents of the file that a game's name gives.
    pub fn read(name: &GraphName, text: &str, budget: &Budget) -> Result<Self, ReadError> {
        if name.format.map_or_else(|| words::is_likely(text), |format| format.1.is_none()) {
            let (mut graph, words) = words::read(text, budget)?;
            graph.notices.extend(
                name.is_undirected
                    .then(|| "words lead only one way, so `undirected` was ignored".to_owned()),
            );
            return Ok(Self { words: Some(Arc::new(words)), ..Self::new(graph, Mode::Edge) });
        }
        let as_words = |error: ReadError| match name.format {
            None if !dot::is_dot(text) => {
                error.with_fix(|fix| format!("{fix}; for a list of words, add format=words").into())
            }
            _ => error,
        };
        let mut graph = Digraph::read(name, text, budget).map_err(as_words)?;
        let mode = name.mode.unwrap_or(Mode::Edge);
        if mode == Mode::Edge && graph.has_repeats() {
            graph
                .notices
                .push("some arcs are listed more than once, and each copy serves once".to_owned());
        }
        Ok(Self::new(graph, mode))
    }

    /// The game on a graph.
    pub fn new(graph: Digraph, mode: Mode) -> Self {
        let mut exits = vec![Vec::new(); graph.size()[0]];
        for (link, &Link { ends: [tail, head], is_two_way }) in (0..).zip(&graph.links) {
            exits[tail as usize].push((link, head));
            exits[head as usize].extend((is_two_way && head != tail).then_some((link, tail)));
        }
        for ways in &mut exits {
            ways.arrange_by(|&(link, to)| (to, graph.links[link as usize].is_two_way));
        }
        Self { graph: Arc::new(graph), mode, words: None, exits: Arc::new(exits) }
    }

    /// The game from a vertex, or with a free choice of the first move.
    pub fn journey(&self, start: Option<Vertex>) -> Journey {
        let used = start.filter(|_| self.mode == Mode::Vertex).into_iter().collect();
        Journey { start, steps: Vec::new(), used }
    }

    /// The number of things that serve once.
    pub fn items(&self) -> usize {
        if self.mode == Mode::Edge { self.graph.links.len() } else { self.graph.size()[0] }
    }

    /// A bound on the plies that are still to be played.
    pub fn most_plies(&self, journey: &Journey) -> u32 {
        (self.items() - journey.used.len()) as u32
    }

    /// The graph of what has not been used.
    pub fn remains(&self, journey: &Journey) -> Digraph {
        let is_left = |&(number, link): &(u32, &Link)| match self.mode {
            Mode::Edge => !journey.has_used(number),
            Mode::Vertex => {
                link.ends.iter().all(|&end| !journey.has_used(end) || Some(end) == journey.token())
            }
        };
        let names = (0..self.graph.size()[0] as Vertex).map(|it| self.graph.name(it).to_owned());
        Digraph::new(
            names.collect(),
            (0..).zip(&self.graph.links).filter(is_left).map(|it| *it.1).collect(),
        )
    }

    fn steps_from(
        &self,
        journey: &Journey,
        from: Vertex,
        is_opening: bool,
    ) -> impl Iterator<Item = Step> {
        let mut last = None;
        self.exits[from as usize].iter().filter_map(move |&(link, to)| {
            let item = if self.mode == Mode::Edge { link } else { to };
            // Copies of an arc are one move, but different words are not.
            let kind =
                Some((to, self.mode == Mode::Edge && self.graph.links[link as usize].is_two_way));
            let is_move = !journey.has_used(item)
                && (std::mem::replace(&mut last, kind) != kind || self.words.is_some());
            is_move.then_some(Step { item, to, is_opening })
        })
    }
}

impl Game for Geography {
    type Position = Journey;
    type Move = Step;

    fn visit_moves(&self, journey: &Journey, visit: impl Visit<Step>) -> Visited {
        let vertices = 0..self.graph.size()[0] as Vertex;
        let _ = match (journey.token(), self.mode) {
            (Some(token), _) => self.steps_from(journey, token, false).try_for_each(visit),
            (None, Mode::Edge) => {
                vertices.flat_map(|from| self.steps_from(journey, from, true)).try_for_each(visit)
            }
            (None, Mode::Vertex) => {
                vertices.map(|to| Step { item: to, to, is_opening: true }).try_for_each(visit)
            }
        };
        Ok(())
    }

    fn play(&self, journey: &Journey, &step: &Step) -> Journey {
        let (before, after) =
            journey.used.split_at(journey.used.partition_point(|&it| it < step.item));
        Journey {
            start: journey.start,
            steps: [&journey.steps[..], &[step]].concat(),
            used: [before, &[step.item], after].concat(),
        }
    }
}

impl Symmetric for Geography {}

impl Guided for Geography {
    fn survey(
        &self,
        journey: &Journey,
        target: Outcome,
        children: &mut Vec<Journey>,
    ) -> Result<Bounds, Stop> {
        let mut steps = self.moves(journey)?;
        let bounds = if steps.is_empty() {
            Outcome::Loss(0).into()
        } else {
            Bounds::new(Outcome::Loss(2), Outcome::Win(1))
        };
        if bounds.settle(target).is_none() {
            // Words with the same ends leave the same game.
            steps.dedup_by_key(|step| {
                (step.to, if self.words.is_some() && !step.is_opening { 0 } else { step.item })
            });
            steps.arrange_by(|step| self.exits[step.to as usize].len());
            children.extend(steps.iter().map(|step| self.play(journey, step)));
        }
        Ok(bounds)
    }
}
