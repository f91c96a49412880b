//! Finds outcomes under a drawing rule: from those of the game without it, from tables of resets,
//! and by a search that both guide.

use foregone_core::counting::Counted;
use foregone_core::{Bounds, Budget, Notation, Outcome, Stop, in_limits};
use foregone_solve::countdown::{Clue, Countdown};
use foregone_solve::search::Prover;
use foregone_tablebase::{OPTIMISM, Scheme};

use crate::{
    Aim, Endings, Lesson, Library, Oracle, Query, Role, SmallerTables, Source, Step, Turn,
    WholeTables,
};

/// Tables that take no longer are built before anything else is tried.
const CHEAP_TABLES: Turn = Turn { most: 15.0, ..Turn::share(OPTIMISM) };
/// The work without the rule, while the value is open and once it is proved.
const PLAIN: [Turn; 2] = [Turn::share(0.6), Turn { patience: [0.0, 5.0], ..Turn::share(0.5) }];
/// The search for an exact length, for the root and for a move.
const LENGTH: [Turn; 2] = [
    Turn { if_endless: 30.0, patience: [0.0, 1.0], ..Turn::share(0.25) },
    Turn { if_endless: 1.0, patience: [0.0, 0.05], ..Turn::share(1.0 / 32.0) },
];
const GAP: &str =
    "under a drawing rule tables give only values, and a search did not find every length";

type Work<T, P> = fn(&mut T, &mut Lesson<P>) -> Result<(), Stop>;

/// The one source of a game with a drawing rule.
pub struct DrawingRule<G: Counted, S: Scheme> {
    game: G,
    plain: Oracle<G::Position>,
    resets: Option<Library<S>>,
    /// The bytes that a position holds outside itself.
    heap_bytes: fn(&G::Position) -> usize,
    countdown: Option<Countdown<G>>,
}

fn clue<S: Scheme<Position: Eq + std::hash::Hash + Send>>(
    (plain, resets): (&mut Oracle<S::Position>, &Option<Library<S>>),
    position: &S::Position,
    budget: &Budget,
) -> Result<Clue, Stop> {
    let stored = |tables: &Library<S>| {
        let reader = tables.reader();
        Ok::<_, Stop>(reader.outcome(position)?.map(|it| (it, reader.folder.has_exact_resets())))
    };
    let stored = resets.as_ref().map(stored).transpose()?.flatten();
    Ok(Clue {
        plain: in_limits(plain.bounds(position, budget))?.unwrap_or(Bounds::UNKNOWN),
        stored,
    })
}

/// The search that was kept, or a new one if that is too full.
fn with_room<'a, G: Counted>(
    kept: &'a mut Option<Countdown<G>>,
    game: &G,
    heap_bytes: usize,
    budget: &Budget,
) -> &'a mut Countdown<G> {
    kept.take_if(|it| !it.is_half_empty());
    kept.get_or_insert_with(|| Countdown::new(game.clone(), heap_bytes, budget.memory / 2))
}

impl<G: Counted + Notation, S: Scheme<Position = G::Position>> DrawingRule<G, S> {
    /// The oracle of a game, from that of the game without its rule. With no tables of resets, the
    /// search for a length gets all the time.
    pub fn oracle(
        game: G,
        plain: Oracle<G::Position>,
        resets: Option<Library<S>>,
        heap_bytes: fn(&G::Position) -> usize,
    ) -> Oracle<G::Position> {
        let mut oracle = Oracle::default();
        (oracle.gap, oracle.always_values_moves) = (GAP, true);
        oracle.add(Endings(game.clone()));
        let source = oracle.add(Self { game, plain, resets, heap_bytes, countdown: None });
        oracle.root_steps = vec![Step::new(&[source], Aim::EverythingIfWanted, Turn::ALL)];
        (oracle.move_steps, oracle.move_turn) = (oracle.root_steps.clone(), Turn::share(0.25));
        oracle
    }

    fn whole_tables(&self) -> Option<WholeTables<S, G>> {
        Some(WholeTables { library: self.resets.clone()?, game: self.game.clone(), rival: None })
    }

    /// Does some work for a turn, and says whether the value is then proved.
    fn attempt(
        &mut self,
        lesson: &mut Lesson<G::Position>,
        turn: Turn,
        work: Work<Self, G::Position>,
    ) -> Result<bool, Stop> {
        let seconds = turn.seconds(0.0, lesson.query);
        let budget = &lesson.budget.within(seconds);
        let mut part = Lesson { seconds, budget, ..*lesson };
        in_limits(work(self, &mut part))?;
        lesson.known =
            part.known.and(self.bounds(lesson.position, &lesson.budget.untimed().within(0.5))?);
        Ok(lesson.known.is_decided())
    }

    fn build(&mut self, lesson: &mut Lesson<G::Position>) -> Result<(), Stop> {
        // An earlier search did not have the new tables.
        self.countdown = None;
        self.whole_tables().map_or(Ok(()), |mut it| it.learn(lesson))
    }

    fn build_smaller(&mut self, lesson: &mut Lesson<G::Position>) -> Result<(), Stop> {
        self.countdown = None;
        let smaller = |library| SmallerTables { library, most_pieces: |it| it.saturating_sub(1) };
        self.resets.clone().map_or(Ok(()), |it| smaller(it).learn(lesson))
    }

    fn learn_plainly(&mut self, lesson: &mut Lesson<G::Position>) -> Result<(), Stop> {
        let position = &self.game.uncounted(lesson.position);
        // It is the length that shows a win to be within the rule.
        let query =
            &Query { budget: lesson.budget.clone(), wants_length: true, ..lesson.query.clone() };
        if lesson.role != Role::Root {
            return self.plain.narrow(position, query).map(drop);
        }
        self.countdown = None;
        self.plain.learn(position, query)
    }

    /// Searches for the value, or if that is proved for the length.
    fn search(
        &mut self,
        Lesson { position, known, budget, .. }: &mut Lesson<G::Position>,
    ) -> Result<(), Stop> {
        let Self { game, plain, resets, heap_bytes, countdown } = self;
        let countdown = with_room(countdown, game, heap_bytes(position), budget);
        let (guide, mut searched) = (&mut |it: &_| clue((plain, resets), it, budget), 0_u64);
        let poll = &mut |more| {
            searched += more;
            searched.is_multiple_of(1 << 14).then(|| budget.note("searching", searched));
            budget.check()
        };
        let (mut prover, wants_length) = (countdown.with(guide), known.is_decided());
        // The rule seldom costs the winner anything, so that is tried first.
        let hope = match (known.least, known.most) {
            (Outcome::Draw | Outcome::Win(_), win @ Outcome::Win(1..)) => Some(win),
            (loss @ Outcome::Loss(1..), Outcome::Draw | Outcome::Loss(_)) => {
                Some(loss.just_above())
            }
            _ => None,
        };
        if let Some(target) = hope.filter(|&it| known.settle(it).is_none()) {
            known.tighten(prover.bound(position, target, poll)?, target);
        }
        while !known.is_decided() {
            let target = if known.most > Outcome::Draw { Outcome::ANY_WIN } else { Outcome::Draw };
            known.tighten(prover.bound(position, target, poll)?, target);
        }
        if wants_length { prover.narrow(position, known, poll) } else { Ok(()) }
    }
}

impl<G: Counted + Notation, S: Scheme<Position = G::Position>> Source<G::Position>
    for DrawingRule<G, S>
{
    fn bounds(&mut self, position: &G::Position, budget: &Budget) -> Result<Bounds, Stop> {
        let clue = clue((&mut self.plain, &self.resets), &self.game.uncounted(position), budget)?;
        let known = clue.bounds(&self.game, position, self.game.left(position));
        Ok(self.countdown.iter().fold(known, |known, it| known.and(it.known(position))))
    }

    fn begin(&mut self, root: &G::Position, query: &Query) -> Result<(), Stop> {
        self.resets.iter_mut().try_for_each(|it| it.begin(root, query))
    }

    fn learn(&mut self, lesson: &mut Lesson<G::Position>) -> Result<(), Stop> {
        let is_root = lesson.role == Role::Root;
        // The moves may need these tables even if the root does not.
        let mut is_decided = is_root && self.attempt(lesson, CHEAP_TABLES, Self::build)?;
        if !is_decided || lesson.query.wants_length {
            let turn = PLAIN[usize::from(lesson.known.is_decided())];
            is_decided = self.attempt(lesson, turn, Self::learn_plainly)?;
        }
        let has_tables = is_root && self.resets.is_some();
        is_decided = is_decided
            || has_tables
                && (self.attempt(lesson, Turn::SHORT, Self::search)?
                    || self.attempt(lesson, Turn::share(OPTIMISM), Self::build)?
                    || self.attempt(
                        lesson,
                        Turn { most: 45.0, ..Turn::share(0.3) },
                        Self::build_smaller,
                    )?);
        if !is_decided {
            self.search(lesson)?;
        }
        if lesson.known.is_exact() || !lesson.query.wants_length {
            return Ok(());
        }
        let turn = if self.resets.is_some() { LENGTH[usize::from(!is_root)] } else { Turn::ALL };
        self.attempt(lesson, turn, Self::search)?;
        lesson.known.is_exact().then_some(()).ok_or(Stop::undecided(GAP))
    }

    fn explain(&self, root: &G::Position, stop: Stop, query: &Query) -> Result<Stop, Stop> {
        match (self.whole_tables(), &stop) {
            (_, Stop::Undecided(_)) => Ok(stop),
            (Some(tables), _) if self.resets.iter().all(|it| !it.has_tables_for(root)) => {
                tables.explain(root, stop, query)
            }
            (Some(_), _) => Ok(stop),
            (None, _) => self.plain.explain(root, stop, query),
        }
    }

    fn bound_within(
        &mut self,
        position: &G::Position,
        target: Outcome,
        query: &Query,
    ) -> Result<Option<Outcome>, Stop> {
        let Self { game, plain, resets, heap_bytes, countdown } = self;
        let (budget, safe) = (&query.budget, game.safe_plies(game.left(position)));
        let Some(bound) = plain.bound_within(&game.uncounted(position), target, query)? else {
            return Ok(None);
        };
        // The rule makes no win shorter, and cannot cut one that ends before any count does.
        if target.plies() <= Some(safe) || (bound >= target) == (target < Outcome::Draw) {
            return Ok(Some(bound));
        }
        let guide = &mut |it: &_| clue((plain, resets), it, budget);
        let countdown = with_room(countdown, game, heap_bytes(position), budget);
        countdown.with(guide).bound(position, target, &mut |_| budget.check()).map(Some)
    }

    /// The move that comes soonest to a reset that wins, or latest to one that loses.
    fn progress(&mut self, position: &G::Position, _: &Query) -> Result<Option<G::Position>, Stop> {
        let Some(tables) = self.resets.as_ref().map(Library::reader) else { return Ok(None) };
        let mut best = None;
        for child in self.game.moves(position)?.iter().map(|it| self.game.play(position, it)) {
            let plain = self.game.uncounted(&child);
            let stored =
                tables.outcome(&plain)?.or_else(|| self.game.plain().ending_if_over(&plain));
            let Some(stored) = stored.filter(|_| tables.folder.has_exact_resets()) else {
                return Ok(None);
            };
            let worth = self.game.stored_worth([position, &child], stored);
            best = best.filter(|(best, _)| *best >= worth).or(Some((worth, child)));
        }
        Ok(best.map(|it| it.1))
    }
}
