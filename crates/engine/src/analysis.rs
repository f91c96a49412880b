//! Reads answers off an oracle: the value, each move's value, and the best line.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use foregone_core::{Arrange, Bounds, Error, Notation, Outcome, Shortfall, Stop, in_limits};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::oracle::has_time;
use crate::{Guess, Oracle, Query, Role};

/// The time for one position, unless the caller gives another.
pub const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Enough to read an ordinary answer from tables on disk, however little time was given.
const LEAST_TIME: Duration = Duration::from_millis(100);
/// The time to read an answer once the work is over.
const READING_TIME: Duration = Duration::from_millis(500);
/// The share of the time that is kept for an estimate, and the most seconds: near the tables, and
/// so many pieces above them that a proof is unlikely.
const ESTIMATE: [[f64; 2]; 2] = [[0.05, 1.0], [0.25, 5.0]];
const FAR_PIECES: u32 = 13;
const LEAST_ESTIMATE_SECONDS: f64 = 0.05;
/// A drawn game may never end, so its line stops at a repetition or at this length.
const MOST_DRAWN_PLIES: usize = 20;

/// What is proved of a position.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Its outcome.
    pub bounds: Bounds,
    /// Each move and its worth, best first.
    pub moves: Vec<(String, Bounds)>,
    /// Best play, or else play that keeps the value.
    pub line: Vec<String>,
    /// The mover's final lead with best play, in a game with a score.
    pub margin: Option<i32>,
    /// The same for each move for which it is proved.
    pub move_margins: FxHashMap<String, i32>,
    /// Why something is missing.
    pub shortfall: Option<Shortfall>,
    /// An engine's estimates, if a value is unknown. The best move's is first.
    pub guesses: Vec<Guess>,
}

/// Work on one game with its oracle.
pub struct Analysis<'a, G: Notation> {
    /// The game.
    pub game: &'a G,
    pub(crate) oracle: &'a mut Oracle<G::Position>,
    /// What the caller wants.
    pub query: Query,
}

impl<'a, G: Notation> Analysis<'a, G> {
    /// The time of one position starts now.
    pub fn new(game: &'a G, oracle: &'a mut Oracle<G::Position>, query: Query) -> Self {
        let mut analysis = Self { game, oracle, query };
        analysis.restart_clock();
        analysis
    }

    /// Gives the time of a whole position again.
    pub fn restart_clock(&mut self) {
        self.query.budget = Query::whole_budget(&self.query.options);
        if let Some(deadline) = self.query.shared_deadline {
            self.query.budget.deadline =
                Some(Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2);
        }
        self.query.budget.deadline =
            self.query.budget.deadline.map(|it| it.max(Instant::now() + LEAST_TIME));
    }

    /// The value of a position, and `with_moves` that of each move and the best line.
    pub fn solve(&mut self, root: &G::Position, with_moves: bool) -> Result<Answer, Error> {
        let mut answer = Answer {
            bounds: Bounds::UNKNOWN,
            moves: Vec::new(),
            line: Vec::new(),
            margin: None,
            move_margins: FxHashMap::default(),
            shortfall: None,
            guesses: Vec::new(),
        };
        let (whole, excess) =
            (self.query.budget.clone(), self.excess(root).filter(|_| self.query.wants_estimates));
        let [share, most] = excess.map_or([0.0; 2], |it| ESTIMATE[usize::from(it >= FAR_PIECES)]);
        let seconds = most.min(share * whole.seconds_left());
        self.query.budget = whole.within(whole.seconds_left() - seconds);
        answer.shortfall = self.finish(root, |it| it.read(root, with_moves, &mut answer))?;
        if self.oracle.has_score && self.query.wants_length && answer.bounds.is_decided() {
            let missing =
                self.read_margins(root, &mut answer).err().map(Stop::shortfall).transpose()?;
            answer.shortfall = answer.shortfall.or(missing);
        }
        let is_open = |bounds: Bounds| !bounds.is_decided();
        if excess.is_some()
            && (is_open(answer.bounds) || answer.moves.iter().any(|it| is_open(it.1)))
        {
            // Where only some moves are open, the caller has the answer that it came for.
            let seconds = if is_open(answer.bounds) { seconds } else { seconds / 4.0 };
            let budget = &whole.untimed().within(seconds.max(LEAST_ESTIMATE_SECONDS));
            answer.guesses = self
                .guesses(root, with_moves, budget)
                .or_else(|it| it.shortfall().map(|_| Vec::new()))?;
        }
        Ok(answer)
    }

    /// Adds the margin of a position, and that of each move in the answer. It fails if one is missing.
    fn read_margins(&mut self, root: &G::Position, answer: &mut Answer) -> Result<(), Stop> {
        answer.margin = self.oracle.margin(root, Role::Root, &self.query)?;
        let (names, moves) =
            if answer.moves.is_empty() { Default::default() } else { self.named_moves(root)? };
        let mut result = Ok(());
        for (name, chosen) in names.into_iter().zip(moves) {
            let margin =
                self.oracle.margin(&self.game.play(root, &chosen), Role::Move, &self.query);
            answer.move_margins.extend(in_limits(margin.clone())?.flatten().map(|it| (name, -it)));
            result = result.and(margin.map(drop));
        }
        result
    }

    /// The proved value of a position, which is learnt if need be. The time of a position then starts again.
    pub fn settle(&mut self, root: &G::Position) -> Result<Bounds, Stop> {
        let known = match self.known(root)? {
            known if known.is_decided() => known,
            _ => self.decide(root)??,
        };
        self.restart_clock();
        Ok(known)
    }

    /// The parts of the oracle's sources that have a type.
    pub fn parts<T: 'static>(&mut self) -> impl Iterator<Item = &mut T> {
        self.oracle.parts()
    }

    /// Learns until the value of a position is proved, or says why it is not.
    pub fn decide(&mut self, root: &G::Position) -> Result<Result<Bounds, Shortfall>, Error> {
        let mut known = Bounds::UNKNOWN;
        let shortfall = self.finish(root, |analysis| {
            known = analysis.known(root)?;
            Ok(known.is_decided())
        })?;
        Ok(shortfall.map_or(Ok(known), Err))
    }

    /// Has `read` record what is known, and say whether that is enough. If not, it learns more
    /// and has it read again. It gives the reason if that is still not enough.
    pub fn finish(
        &mut self,
        root: &G::Position,
        mut read: impl FnMut(&mut Self) -> Result<bool, Stop>,
    ) -> Result<Option<Shortfall>, Error> {
        self.learn_and_read(root, &mut read).err().map(Stop::shortfall).transpose()
    }

    fn learn_and_read(
        &mut self,
        root: &G::Position,
        read: &mut dyn FnMut(&mut Self) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let known = self.known(root)?;
        if (known.is_exact() || (!self.query.wants_length && known.is_decided())) && read(self)? {
            return Ok(());
        }
        let learnt = self.oracle.learn(root, &self.query);
        // Where nothing was learnt the moves may still tell something, but are worth little time.
        let soon = Instant::now() + READING_TIME;
        self.query.budget.deadline = match in_limits(learnt.clone())? {
            Some(()) => self.query.budget.deadline.map(|deadline| deadline.max(soon)),
            None => Some(soon),
        };
        match read(self) {
            Ok(true) => Ok(()),
            Ok(false) => {
                learnt.and(self.query.budget.check()).and(Err(Stop::undecided(self.oracle.gap)))
            }
            Err(stop) if stop.is_limit() => learnt.and(Err(stop)),
            Err(failure) => Err(failure),
        }
    }

    /// What can be proved of a position in the time that is left.
    pub fn bounds(&mut self, position: &G::Position) -> Result<Bounds, Stop> {
        let narrowed =
            self.query.budget.check().and_then(|()| self.oracle.narrow(position, &self.query));
        Ok(in_limits(narrowed)?.unwrap_or(Bounds::UNKNOWN))
    }

    /// What is proved of a position, given the bounds of one that it leads to. The oracle keeps it.
    pub fn inherit(&mut self, position: &G::Position, child: Bounds) -> Result<Bounds, Stop> {
        self.restart_clock();
        let (worth, is_forced) = (child.for_parent(), self.game.count_moves(position)? == 1);
        let most = if is_forced { worth.most } else { Bounds::UNKNOWN.most };
        self.accept(position, Bounds::new(worth.least, most))
    }

    /// Has the oracle keep what an earlier search proved of a position.
    pub fn accept(&mut self, position: &G::Position, known: Bounds) -> Result<Bounds, Stop> {
        self.oracle.accept(position, known, &self.query.budget)
    }

    /// What is proved of a position already.
    pub fn known(&mut self, position: &G::Position) -> Result<Bounds, Stop> {
        self.oracle.bounds(position, &self.query.budget)
    }

    fn read(
        &mut self,
        root: &G::Position,
        with_moves: bool,
        answer: &mut Answer,
    ) -> Result<bool, Stop> {
        let known = self.known(root)?;
        answer.bounds = known;
        let mut all = None;
        if !with_moves {
            // If a win rests on values alone, its moves cost much and seldom give it a length.
            let is_final = known.is_exact() || known.is_unmeasured();
            // There may be millions of moves, so none is named or kept.
            for chosen in if is_final { Vec::new() } else { self.game.moves(root)? } {
                all = Some(self.worth(root, &chosen)?.or(all));
            }
            answer.bounds = known.and(all.unwrap_or(known));
            return Ok(answer.bounds.is_exact());
        }
        // A search finds the line far sooner than the worth of every move.
        let has_line = known.is_exact()
            && in_limits(self.follow_best(root, known.least, &mut answer.line))? == Some(true);
        let (names, moves) = self.named_moves(root)?;
        let mut choices = Vec::new();
        for (name, chosen) in names.into_iter().zip(&moves) {
            let is_first = known.is_exact() && answer.line.first() == Some(&name);
            let worth = if is_first { known } else { self.worth(root, chosen)? };
            // No move is worth more than the position.
            let worth = Bounds::new(worth.least, worth.most.min(known.most).max(worth.least));
            all = Some(worth.or(all));
            choices.push((name, worth));
        }
        answer.bounds = known.and(all.unwrap_or(known));
        let has_line = match has_line || !answer.bounds.is_decided() {
            true => Ok(has_line),
            false => self.follow(root, answer.bounds, &mut answer.line),
        };
        choices
            .arrange_by(|(name, worth)| Reverse((worth.rank(), answer.line.first() == Some(name))));
        answer.moves = choices;
        Ok(has_line? && answer.moves.iter().all(|it| it.1.is_exact()))
    }

    /// The names of a position's moves in order, and the moves.
    pub fn named_moves(&self, position: &G::Position) -> Result<(Vec<String>, Vec<G::Move>), Stop> {
        let moves = self.game.moves(position)?;
        let mut named: Vec<_> =
            self.game.write_moves(position, &moves).into_iter().zip(moves).collect();
        named.arrange_with(|(a, _), (b, _)| (a.len(), a) < (b.len(), b));
        Ok(named.into_iter().unzip())
    }

    /// What a move is worth to its player, as far as that can be found in time.
    pub fn worth(&mut self, from: &G::Position, chosen: &G::Move) -> Result<Bounds, Stop> {
        // On a huge board, even to play a move takes time.
        match has_time(&self.query.budget)? {
            true => self.bounds(&self.game.play(from, chosen)).map(Bounds::for_parent),
            false => Ok(Bounds::UNKNOWN.for_parent()),
        }
    }

    /// One of `moves` that is `worth` so much or more, unless time runs out.
    pub fn best_move(
        &mut self,
        from: &G::Position,
        moves: &[G::Move],
        worth: Outcome,
    ) -> Result<Option<usize>, Stop> {
        let child = |at: usize| self.game.play(from, &moves[at]);
        self.oracle.best_child((moves.len(), &child), worth, &self.query)
    }

    /// One of `moves` that keeps a decided value, unless time runs out. By such moves a win ends.
    pub(crate) fn sound_move(
        &mut self,
        from: &G::Position,
        moves: &[G::Move],
        known: Bounds,
    ) -> Result<Option<usize>, Stop> {
        if known.is_unmeasured()
            && let Some(next) = self.oracle.progress(from, &self.query)?
        {
            return Ok(self.move_to(from, moves, &next));
        } else if known.is_exact()
            && let Some(at) = self.best_move(from, moves, known.least)?
        {
            return Ok(Some(at));
        }
        // Each side takes the move with the best bound, and those fall along a proof.
        let (is_winning, mut best) = (known.least > Outcome::Draw, None);
        for (at, chosen) in moves.iter().enumerate() {
            let worth = self.known(&self.game.play(from, chosen))?.for_parent();
            let bound = if is_winning { worth.least } else { worth.most };
            let keeps = worth.value() == known.value() && (!is_winning || bound >= known.least);
            best = best.max(keeps.then_some((bound, Reverse(at))));
        }
        match best {
            None if is_winning => self.best_move(from, moves, known.least),
            _ => Ok(best.map(|it| it.1.0)),
        }
    }

    /// The same, or if time runs out in a win, one that keeps it and looks like progress. It says
    /// whether the move is of that second kind.
    pub fn keeping_move(
        &mut self,
        from: &G::Position,
        moves: &[G::Move],
        known: Bounds,
    ) -> Result<Option<(usize, bool)>, Stop> {
        if let Some(at) = in_limits(self.sound_move(from, moves, known))?.flatten() {
            return Ok(Some((at, false)));
        }
        Ok(self.likely_move(from, moves)?.map(|at| (at, true)))
    }

    fn likely_move(
        &mut self,
        from: &G::Position,
        moves: &[G::Move],
    ) -> Result<Option<usize>, Stop> {
        Ok(self.oracle.approach(from)?.and_then(|next| self.move_to(from, moves, &next)))
    }

    pub(crate) fn move_to(
        &self,
        from: &G::Position,
        moves: &[G::Move],
        next: &G::Position,
    ) -> Option<usize> {
        moves.iter().position(|it| self.game.play(from, it) == *next)
    }

    /// Sets `line` to play that keeps a decided value, and says whether it is whole and best.
    pub fn follow(
        &mut self,
        root: &G::Position,
        known: Bounds,
        line: &mut Vec<String>,
    ) -> Result<bool, Stop> {
        if known.is_exact() && self.follow_best(root, known.least, line)? {
            return Ok(true);
        }
        let (mut position, mut known, mut found) = (root.clone(), known, Ok(None));
        let (mut proved, mut seen) = (Vec::new(), FxHashSet::default());
        // With no bound on the plies and no table of values, nothing brings the end nearer.
        while (known.is_unmeasured() || known.plies_at_most().is_some())
            && seen.insert(position.clone())
        {
            let (mut names, moves) = self.named_moves(&position)?;
            found = self.sound_move(&position, &moves, known);
            let Ok(Some(at)) = found else { break };
            proved.push(names.swap_remove(at));
            position = self.game.play(&position, &moves[at]);
            known = self.known(&position)?;
        }
        if let Err(stop) = &found
            && stop.is_limit()
            && proved.is_empty()
            && let (mut names, moves) = self.named_moves(root)?
            && let Some(at) = self.likely_move(root, &moves)?
        {
            *line = vec![names.swap_remove(at)];
            return Err(Stop::undecided(format!(
                "{stop}, so the first move keeps the win but may make no progress"
            )));
        } else if proved.len() > line.len() {
            *line = proved;
        }
        found.map(|_| false)
    }

    /// Sets `line` to best play, and says whether it could be followed as far as it should go.
    fn follow_best(
        &mut self,
        root: &G::Position,
        mut outcome: Outcome,
        line: &mut Vec<String>,
    ) -> Result<bool, Stop> {
        line.clear();
        let length = outcome.plies().map_or(MOST_DRAWN_PLIES, |plies| plies as usize);
        let (mut position, mut seen) = (root.clone(), FxHashSet::default());
        while line.len() < length && (outcome != Outcome::Draw || seen.insert(position.clone())) {
            let (mut names, moves) = self.named_moves(&position)?;
            let Some(best) = self.best_move(&position, &moves, outcome)? else {
                return Ok(moves.is_empty());
            };
            (position, outcome) = (self.game.play(&position, &moves[best]), outcome.for_child());
            line.push(names.swap_remove(best));
        }
        Ok(true)
    }
}
