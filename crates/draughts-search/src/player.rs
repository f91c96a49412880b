//! The playing engine, as an oracle holds it.

use foregone_core::Stop;
use foregone_draughts::{Form, Position, Sparse};
use foregone_draughts_engine::{Engine, Evaluation};
use foregone_engine::{Player, Request, Thought, Thoughts};

use crate::values::Libraries;

/// On a board with more, one pass of one ply takes too long.
const MOST_PIECES: usize = 10_000;
/// Tables of so many pieces are quick to build, if they are not there yet.
const LEAST_REACH: u32 = 6;

pub(crate) struct Playing<F> {
    form: F,
    libraries: Libraries,
    /// It is made for the first search.
    engine: Option<Engine<F>>,
}

impl<F: Form> Playing<F> {
    pub(crate) fn new(form: F, libraries: Libraries) -> Self {
        Self { form, libraries, engine: None }
    }
}

impl<F: Form> Player<Position> for Playing<F> {
    fn think(&mut self, request: &Request<Position>) -> Result<Thoughts<Position>, Stop> {
        let (form, rules) = (&self.form, self.form.rules());
        let engine =
            self.engine.get_or_insert_with(|| Engine::new(form.clone(), Evaluation::of(rules)));
        // The tables know nothing of `draw_after`.
        engine.tiers =
            if rules.draw_after.is_none() { self.libraries.tiers() } else { Default::default() };
        let [history, candidates] = [request.history, request.candidates]
            .map(|all| Vec::from_iter(all.iter().map(|it| form.pack(it))));
        let unpacked = |Thoughts { moves, depth, nodes }: &Thoughts<F::Position>| {
            let unpack = |it: &Thought<_>| Thought {
                score: it.score,
                line: it.line.iter().map(|it| form.unpack(it)).collect(),
            };
            Thoughts { moves: moves.iter().map(unpack).collect(), depth: *depth, nodes: *nodes }
        };
        let listener =
            request.listener.map(|listener| move |it: &Thoughts<_>| listener(&unpacked(it)));
        let Request { scores_all, depth, nodes, budget, .. } = *request;
        let (root, listener) = (&form.pack(request.root), listener.as_ref().map(|it| it as _));
        let request = Request {
            root,
            history: &history,
            candidates: &candidates,
            scores_all,
            depth,
            nodes,
            budget,
            listener,
        };
        Ok(unpacked(&engine.think(&request)?))
    }

    fn excess(&self, position: &Position) -> Option<u32> {
        let pieces = Some(position.pieces().len()).filter(|&it| it <= MOST_PIECES)? as u32;
        Some(pieces.saturating_sub(self.libraries.most_pieces().max(LEAST_REACH)))
    }

    fn forget(&mut self) {
        self.engine.iter_mut().for_each(Engine::forget);
    }
}

/// An engine that may know nothing of a drawing rule. This puts the counts back in its lines.
pub(crate) struct Counting {
    pub(crate) game: Sparse,
    pub(crate) engine: Box<dyn Player<Position>>,
}

impl Counting {
    fn counted(
        game: &Sparse,
        root: &Position,
        mut thoughts: Thoughts<Position>,
    ) -> Thoughts<Position> {
        for Thought { line, .. } in &mut thoughts.moves {
            let count = |last: &mut Position, next| {
                *last = (!game.has_run_out(last)).then(|| game.counted(last, next))?;
                Some(last.clone())
            };
            *line = line.drain(..).scan(root.clone(), count).collect();
        }
        thoughts
    }
}

impl Player<Position> for Counting {
    fn think(&mut self, request: &Request<Position>) -> Result<Thoughts<Position>, Stop> {
        let (game, root) = (&self.game, request.root);
        let listener = request.listener.map(|listener| {
            move |it: &Thoughts<_>| listener(&Self::counted(game, root, it.clone()))
        });
        let request = Request { listener: listener.as_ref().map(|it| it as _), ..*request };
        Ok(Self::counted(game, root, self.engine.think(&request)?))
    }

    fn excess(&self, position: &Position) -> Option<u32> {
        self.engine.excess(position)
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}
