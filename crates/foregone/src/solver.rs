//! Turns what an oracle knows into a solution: the value, each move's value, and the best line.

use std::any::Any;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

use foregone_core::{Budget, Halt, Outcome};
use foregone_solve::search::{UNKNOWN, Window};
use rustc_hash::FxHashSet;

use crate::erased::Named;
use crate::family::{Family, Oracle, Shortfall, Stop, has_time};
use crate::game::checked_depth;
use crate::proving::is_decided;
use crate::report::{Choice, MoveValue, Solution};
use crate::{Error, Game, Options, Position, Proof, Tree};

pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Enough to read an ordinary answer from tables on disk, however little time was given.
const LEAST_TIME: Duration = Duration::from_millis(100);
/// The time to read an answer once the work is over.
const READING_TIME: Duration = Duration::from_millis(500);
/// A drawn game may never end, so its line stops at a repetition or at this length.
const MOST_DRAWN_PLIES: usize = 20;

/// The full name of the last game solved, and its oracle.
pub(crate) type Memory = Option<(String, Box<dyn Any + Send>)>;

/// Solves positions, building the tables that it lacks. Keep one for many positions: it holds
/// tables open between them, and remembers what it has searched.
#[derive(Debug)]
pub struct Solver {
    pub(crate) options: Options,
    memory: Memory,
}

impl Solver {
    /// A solver that gives each position the time and memory of `options`.
    pub fn new(options: Options) -> Self {
        Self { options, memory: None }
    }

    /// Gives the later positions other options, such as a new time or canceller. What has been
    /// searched is kept, unless the tables are in another folder.
    pub fn set_options(&mut self, options: Options) {
        self.memory.take_if(|_| options.table_root().ok() != self.options.table_root().ok());
        self.options = options;
    }

    /// The value of a position and of each move, and the best line.
    pub fn solve(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(Solution::unknown(position, true))
    }

    /// The value of a position alone. The solution has no moves and no line.
    pub fn value(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(Solution::unknown(position, false))
    }

    /// The move that a perfect opponent plays: the quickest win, or else the trickiest defence.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, Error> {
        let mut choice = Choice::unknown(position);
        position.0.choose(&mut choice, &mut self.memory, &self.options)?;
        Ok(choice)
    }

    /// The game tree to a depth, with the values that can be found in time.
    pub fn tree(&mut self, position: &Position, depth: u32) -> Result<Tree, Error> {
        position.0.tree(checked_depth(depth)?, &mut self.memory, &self.options)
    }

    /// A proof of the value: a strategy for a win or a loss, or one for each side to hold a draw.
    ///
    /// Finding the value and writing the proof each get the time of one position.
    pub fn prove(&mut self, position: &Position) -> Result<Proof, Error> {
        position.0.prove(&mut self.memory, &self.options)
    }

    /// Does some work with the oracle of a game that is known to be of some family.
    pub(crate) fn with_reader<F: Family>(
        &mut self,
        game: &Game,
        work: impl FnOnce(&mut Reader<F>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        game.named()
            .map_or(Ok(()), |named| with_oracle(named, &mut self.memory, &self.options, work))
    }

    fn answer(&mut self, mut solution: Solution) -> Result<Solution, Error> {
        let position = solution.source.clone();
        position.0.solve(&mut solution, &mut self.memory, &self.options)?;
        Ok(solution)
    }
}

/// Does some work with the game's oracle, which `memory` then keeps.
pub(crate) fn with_oracle<F: Family, T>(
    Named { family: game, names }: &Named<F>,
    memory: &mut Memory,
    options: &Options,
    work: impl FnOnce(&mut Reader<F>) -> Result<T, Error>,
) -> Result<T, Error> {
    let kept = memory.take().filter(|kept| kept.0 == names.full);
    let kept = kept.and_then(|kept| kept.1.downcast::<F::Oracle>().ok());
    let mut oracle = match kept.filter(|oracle| oracle.serves(game)) {
        Some(oracle) => oracle,
        None => Box::new(game.oracle(options)?),
    };
    let result = work(&mut Reader {
        game,
        oracle: &mut *oracle,
        options: options.clone(),
        budget: one_position(options),
    });
    *memory = Some((names.full.clone(), oracle));
    result
}

/// The budget of a position whose time starts now.
fn one_position(options: &Options) -> Budget {
    let budget = options.budget(Some(DEFAULT_TIME));
    Budget { deadline: budget.deadline.map(|it| it.max(Instant::now() + LEAST_TIME)), ..budget }
}

pub(crate) fn is_exact(window: Window) -> bool {
    window[0] == window[1]
}

/// What a move to a position is worth to the player who makes it.
pub(crate) fn for_parent([least, most]: Window) -> Window {
    [most.for_parent(), least.for_parent()]
}

/// A result, or `otherwise` if a limit was reached on the way. What is in hand is then not lost.
fn or_in_time<T>(result: Result<T, Stop>, otherwise: T) -> Result<T, Stop> {
    match result {
        Err(Stop::Undecided(_)) => Ok(otherwise),
        other => other,
    }
}

/// Reads answers off an oracle.
pub(crate) struct Reader<'a, F: Family> {
    pub(crate) game: &'a F,
    oracle: &'a mut F::Oracle,
    pub(crate) options: Options,
    pub(crate) budget: Budget,
}

impl<F: Family> Reader<'_, F> {
    /// Gives the time of a whole position again.
    pub(crate) fn restart_clock(&mut self) {
        self.budget = one_position(&self.options);
    }

    /// Says whether the next position is a neighbour of the last.
    pub(crate) fn keep_search(&mut self, keeps_search: bool) {
        self.options.keeps_search = keeps_search;
    }

    /// Fills in an unknown `solution`.
    pub(crate) fn solve(
        &mut self,
        root: &F::Position,
        solution: &mut Solution,
    ) -> Result<(), Error> {
        if let Err(stop) = self.finish(root, |reader| reader.read(root, solution)) {
            solution.explain(stop.shortfall()?);
        }
        let (game, mut followed) = (self.game, Ok(true));
        let line = || {
            let mut line = solution.line.clone();
            if !solution.has_moves {
                followed = self.known(root).and_then(|window| self.follow(root, window, &mut line));
            }
            line
        };
        solution.warning = solution
            .plies
            .or(solution.plies_at_most)
            .and_then(|plies| game.warning(root, plies, line));
        followed.or_else(|stop| stop.shortfall().map(|_| false))?;
        Ok(())
    }

    /// Has `read` record what is known, and say whether that is enough. If not, it learns more
    /// and has it read again.
    pub(crate) fn finish(
        &mut self,
        root: &F::Position,
        mut read: impl FnMut(&mut Self) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let known = self.known(root)?;
        if (is_exact(known) || (self.options.skips_length && is_decided(known))) && read(self)? {
            return Ok(());
        }
        let learnt = self.oracle.learn(root, &self.options, &self.budget);
        if let Err(Stop::Failed(_)) = learnt {
            return learnt;
        }
        // Where nothing was learnt the moves may still tell something, but are worth only a glance.
        let glance = Instant::now() + READING_TIME;
        self.budget.deadline = match learnt {
            Ok(()) => self.budget.deadline.map(|deadline| deadline.max(glance)),
            Err(_) => Some(glance),
        };
        match read(self) {
            Ok(true) => Ok(()),
            Ok(false) => {
                learnt?;
                self.budget.check()?;
                Err(Stop::Undecided(Shortfall::new(F::Oracle::GAP)))
            }
            Err(undecided @ Stop::Undecided(..)) => learnt.and(Err(undecided)),
            Err(failed) => Err(failed),
        }
    }

    /// What can be proved of a position in the time that is left.
    pub(crate) fn window(&mut self, position: &F::Position) -> Result<Window, Stop> {
        match has_time(&self.budget)? {
            true => or_in_time(self.oracle.narrow(position, &self.options, &self.budget), UNKNOWN),
            false => Ok(UNKNOWN),
        }
    }

    /// What is proved of a position already.
    pub(crate) fn known(&mut self, position: &F::Position) -> Result<Window, Stop> {
        self.oracle.window(position, &self.budget)
    }

    fn read(&mut self, root: &F::Position, solution: &mut Solution) -> Result<bool, Stop> {
        let mut window = self.known(root)?;
        solution.set(window);
        if is_exact(window) && !solution.has_moves {
            return Ok(true);
        }
        // A search finds the line far sooner than the worth of every move.
        let had_value = is_exact(window);
        let mut has_line =
            had_value && or_in_time(self.follow_best(root, window[0], &mut solution.line), false)?;
        let (names, moves) = self.named_moves(root)?;
        let mut choices = Vec::new();
        for (name, chosen) in names.into_iter().zip(&moves) {
            let is_first = had_value && solution.line.first() == Some(&name);
            choices.push((
                if is_first { window } else { self.worth(root, chosen)? },
                is_first,
                name,
            ));
        }
        let best =
            |end: usize| choices.iter().map(|choice| choice.0[end]).max().unwrap_or(window[end]);
        window = [window[0].max(best(0)), window[1].min(best(1))];
        solution.set(window);
        if !solution.has_moves {
            return Ok(is_exact(window));
        }
        let knows_all = choices.iter().all(|choice| is_exact(choice.0));
        choices.sort_by_key(|&(worth, is_first, _)| Reverse((rank(worth), is_first)));
        solution.moves =
            choices.into_iter().map(|(worth, _, name)| MoveValue::new(name, worth)).collect();
        if is_decided(window) && !has_line {
            has_line = self.follow(root, window, &mut solution.line)?;
        }
        Ok(has_line && knows_all)
    }

    /// The names of a position's moves in order, and the moves.
    pub(crate) fn named_moves(
        &self,
        position: &F::Position,
    ) -> Result<(Vec<String>, Vec<F::Move>), Halt> {
        let moves = self.game.moves(position)?;
        let mut named: Vec<_> =
            self.game.write_moves(position, &moves).into_iter().zip(moves).collect();
        named.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        Ok(named.into_iter().unzip())
    }

    /// What a move is worth to its player, as far as that can be found in time.
    pub(crate) fn worth(&mut self, from: &F::Position, chosen: &F::Move) -> Result<Window, Stop> {
        // On a huge board, even to play a move takes time.
        match has_time(&self.budget)? {
            true => self.window(&self.game.play(from, chosen)).map(for_parent),
            false => Ok(for_parent(UNKNOWN)),
        }
    }

    /// One of `moves` that achieves a position's outcome, unless time runs out.
    pub(crate) fn best_move(
        &mut self,
        from: &F::Position,
        moves: &[F::Move],
        outcome: Outcome,
    ) -> Result<Option<usize>, Stop> {
        self.oracle.best_move(self.game, (from, moves), outcome, &self.options, &self.budget)
    }

    /// Sets `line` to play that keeps a decided value, and says whether it is whole and best.
    pub(crate) fn follow(
        &mut self,
        root: &F::Position,
        window: Window,
        line: &mut Vec<String>,
    ) -> Result<bool, Stop> {
        if is_exact(window) && self.follow_best(root, window[0], line)? {
            return Ok(true);
        } else if window[0] == Outcome::Draw {
            return Ok(false);
        }
        // Each side takes the move with the best bound, and those fall along a proof.
        let (mut position, mut proved) = (root.clone(), Vec::new());
        let end = usize::from(window[0] < Outcome::Draw);
        while proved.len() < window[end].plies().unwrap_or(0) as usize {
            let mut best: Option<(Outcome, String, F::Position)> = None;
            let (names, moves) = self.named_moves(&position)?;
            for (name, child) in
                names.into_iter().zip(moves.iter().map(|it| self.game.play(&position, it)))
            {
                let worth = for_parent(self.known(&child)?);
                let is_mover_winning = (end + proved.len()).is_multiple_of(2);
                let bound = worth[usize::from(!is_mover_winning)];
                if bound.sign().is_gt() == is_mover_winning
                    && is_decided(worth)
                    && best.as_ref().is_none_or(|it| bound > it.0)
                {
                    best = Some((bound, name, child));
                }
            }
            let Some((_, name, child)) = best else { break };
            proved.push(name);
            position = child;
        }
        if proved.len() > line.len() {
            *line = proved;
        }
        Ok(false)
    }

    /// Sets `line` to best play, and says whether it could be followed as far as it should go.
    fn follow_best(
        &mut self,
        root: &F::Position,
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

/// Orders moves by what is proved of them. An unknown one comes between draws and losses.
pub(crate) fn rank([least, most]: Window) -> (Outcome, Outcome) {
    (least.max(most.min(Outcome::Draw)), least)
}
