//! Checks the lemmas of a certificate as they are read, with the rules and the tables alone.

use std::cmp::Ordering;
use std::io::Read;

use foregone_core::{Budget, Notation, Stop, excerpt, parallel, words};
use foregone_draughts::{Form, Position, Sparse};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::certificate::{Aim, Lemma, Table, take_number};
use crate::{Rejection, Unreadable, flaw, require};

/// The ends of lines are looked up so many at a time, on all threads.
const BATCH: usize = 1 << 15;
/// What a check holds for each position of a lemma, at worst.
const POSITION_BYTES: u64 = 128;

/// The tables at which lines end.
pub trait Tables<F: Form>: Sync {
    /// Makes some ready.
    fn open(&mut self, tables: &[Table]) -> Result<(), Rejection>;

    /// The value of a position in one of those.
    fn value(&self, position: &F::Position) -> Result<Option<Ordering>, Stop>;
}

/// Checks that lemmas achieve some aims from a root, and gives the positions that they have moves from.
pub fn check_lemmas<F: Form>(
    form: &F,
    (root, aims): (&Position, &[Aim]),
    input: &mut dyn Read,
    tables: &mut dyn Tables<F>,
    budget: &Budget,
) -> Result<u64, Rejection> {
    // A win may rest only on later lemmas, so no circle of them can pass. Other aims may rest on any.
    let mut owed = FxHashSet::from_iter(aims.iter().map(|&aim| (aim, root.clone())));
    let (mut held, mut positions) = (FxHashSet::default(), 0);
    let (mut batch, mut bytes) = (Vec::<Lemma>::new(), 0);
    loop {
        let lemma = Lemma::read(input, form.rules().board).map_err(Rejection::Unreadable)?;
        let size = |it: &Lemma| {
            let listed = it.cites.len() + it.claims.len() + it.tables.len() + 1;
            (it.positions + listed as u64) * POSITION_BYTES + it.choices.len() as u64
        };
        if lemma.as_ref().is_none_or(|it| bytes + size(it) > budget.memory / 2) {
            parallel::try_each(batch.len(), |at| {
                Check::new(form, &batch[at], tables, budget).run()
            })?;
            budget.note("checking", positions);
            (batch, bytes) = (Vec::new(), 0);
        }
        let Some(lemma) = lemma else { break };
        let needed = size(&lemma) + (owed.len() + held.len()) as u64 * POSITION_BYTES;
        if needed > budget.memory {
            let reason = format!("it needs over {} of memory", words::memory(needed as f64));
            return Err(Stop::undecided(reason).into());
        }
        tables.open(&lemma.tables)?;
        let holds = Aim { must_win: false, ..lemma.aim };
        for claim in &lemma.claims {
            owed.remove(&(lemma.aim, claim.clone()));
            held.insert((holds, claim.clone()));
        }
        owed.extend(lemma.cites.iter().map(|it| (lemma.aim, it.clone())));
        (positions, bytes) = (positions + lemma.positions, bytes + size(&lemma));
        batch.push(lemma);
    }
    match input.read(&mut [0]) {
        Ok(0) => Ok(()),
        Ok(_) => Err(Unreadable::Malformed("there are bytes after its end".to_owned())),
        Err(error) => Err(Unreadable::Failed(error.to_string())),
    }
    .map_err(Rejection::Unreadable)?;
    match owed.iter().filter(|it| !held.contains(it)).min_by_key(|it| &it.1) {
        Some((aim, position)) => {
            let (side, result) = (aim.side.title(), if aim.must_win { "wins" } else { "holds" });
            flaw(format!(
                "no lemma in its place shows that {side} {result} {}",
                name(form, position)
            ))
        }
        None => Ok(positions),
    }
}

fn name<F: Form>(form: &F, position: &Position) -> String {
    excerpt(&Sparse::new(*form.rules()).write_position(position))
}

/// The check of one lemma.
struct Check<'a, F: Form> {
    form: &'a F,
    lemma: &'a Lemma,
    tables: &'a dyn Tables<F>,
    budget: &'a Budget,
    /// The positions in tables that have not been looked up yet.
    ends: Vec<F::Position>,
}

impl<'a, F: Form> Check<'a, F> {
    fn new(form: &'a F, lemma: &'a Lemma, tables: &'a dyn Tables<F>, budget: &'a Budget) -> Self {
        Self { form, lemma, tables, budget, ends: Vec::new() }
    }

    fn flaw(&self, lead: &str, position: &F::Position, rest: &str) -> Result<(), Rejection> {
        flaw(format!("{lead} {}{rest}", name(self.form, &self.form.unpack(position))))
    }

    /// Fails unless a line may end in a position that has a value.
    fn accept(&self, position: &F::Position, value: Option<Ordering>) -> Result<(), Rejection> {
        let Aim { side, must_win } = self.lemma.aim;
        match value.map(|it| if F::to_move(position) == side { it } else { it.reverse() }) {
            Some(Ordering::Greater) => Ok(()),
            Some(Ordering::Equal) if !must_win => Ok(()),
            Some(_) => self.flaw("play can reach", position, ", which is not good enough"),
            None => self.flaw("the tables have no value for", position, ""),
        }
    }

    fn look_up_ends(&mut self) -> Result<(), Rejection> {
        let ends = std::mem::take(&mut self.ends);
        parallel::try_map_range(ends.len(), |at| {
            self.accept(&ends[at], self.tables.value(&ends[at])?)
        })
        .map(drop)
    }

    fn run(mut self) -> Result<(), Rejection> {
        let (form, Lemma { aim, claims, cites, tables, choices, positions }) =
            (self.form, self.lemma);
        let (tables, mut choices) = (FxHashSet::from_iter(tables), &choices[..]);
        // For each position, whether the current line passes through it.
        let mut seen = FxHashMap::from_iter(cites.iter().map(|it| (form.pack(it), false)));
        // Each position to enter, or with `false` to leave.
        let mut tasks = Vec::from_iter(claims.iter().rev().map(|it| (form.pack(it), true)));
        require(tasks.iter().all(|it| !seen.contains_key(&it.0)), "a lemma cites its own claim")?;
        let mut count = 0_u64;
        while let Some((position, enters)) = tasks.pop() {
            if tables.contains(&(F::counts(&position), F::to_move(&position))) {
                self.ends.push(position);
                (self.ends.len() == BATCH).then(|| self.look_up_ends()).transpose()?;
                continue;
            }
            match seen.get_mut(&position) {
                Some(is_on_line) if !enters => *is_on_line = false,
                Some(true) if aim.must_win => {
                    return self.flaw("play can go round for ever through", &position, "");
                }
                Some(_) => {}
                None => {
                    let mut moves = form.moves(&position)?;
                    if moves.is_empty() {
                        self.accept(&position, Some(form.ending(&position).sign()))?;
                        continue;
                    }
                    F::put_in_order(&mut moves);
                    if F::to_move(&position) == aim.side && moves.len() > 1 {
                        match take_number(&mut choices).filter(|&it| it < moves.len() as u64) {
                            Some(at) => moves = vec![moves.swap_remove(at as usize)],
                            None => return self.flaw("no legal move is given for", &position, ""),
                        }
                    }
                    count += 1;
                    require(count <= *positions, "a lemma has more positions than it says")?;
                    (F::heap_bytes(1) > 0 || count.is_multiple_of(1024))
                        .then(|| self.budget.check())
                        .transpose()?;
                    tasks.extend(aim.must_win.then(|| (position.clone(), false)));
                    tasks.extend(moves.iter().rev().map(|it| (form.play(&position, it), true)));
                    seen.insert(position, true);
                }
            }
        }
        self.look_up_ends()?;
        require(
            count == *positions && choices.is_empty(),
            "a lemma has moves that are never played",
        )
    }
}
