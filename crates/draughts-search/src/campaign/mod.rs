//! A proof that is kept in a folder as it grows.
//!
//! Each job searches from one position, and stores the costly part of its tree: lemmas for what it
//! has proved, and estimates for what is open. Every later search starts from those.

mod jobs;
mod store;

use std::any::Any;
use std::path::{Path, PathBuf};

use foregone_core::words::grouped;
use foregone_core::{Arrange, Bounds, Budget, Error, ErrorKind, Game, Stop};
use foregone_draughts::{Bitboards, Position, Rules, Side, Sparse};
use foregone_engine::{Lesson, Query, Source};
use foregone_proof::certificate::{Aim, Lemma};
use foregone_solve::proving::Task;
use rustc_hash::{FxHashMap, FxHashSet};

use self::jobs::{Jobs, OnForm};
use self::store::Store;
use crate::certificate::Sink;
use crate::values::Libraries;

/// The seconds of a run's first job. Each is twice as long as the last, up to the second figure.
const JOB_SECONDS: [f64; 2] = [0.5, 30.0];
/// The share of a job's time that goes to its search. The rest is for its lemmas.
const SEARCH_SHARE: f64 = 0.85;
/// The most plies from the root to an open job.
const MOST_PLIES: usize = 40;

/// The findings of a folder.
pub struct Campaign {
    game: Sparse,
    store: Store,
    libraries: Libraries,
    jobs: Box<dyn Jobs>,
    /// The files that have been read with their generations, and the latest of those.
    read: FxHashMap<PathBuf, u64>,
    generation: u64,
    /// What they add up to.
    pub totals: Totals,
}

/// The work that a campaign has stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// The jobs that were finished.
    pub jobs: u64,
    /// The steps of their searches.
    pub steps: u64,
    /// Their lemmas.
    pub lemmas: u64,
    /// The positions of those.
    pub positions: u64,
}

/// A question that a proof needs the answer to: can one side win from a position?
#[derive(Clone, Debug)]
pub struct Open {
    /// The root, and each position on the way to that one, which is the last.
    pub line: Vec<Position>,
    /// That side.
    pub attacker: Side,
    /// An estimate of the positions that a proof of the answer will have.
    pub positions: f64,
}

impl Campaign {
    pub(crate) fn open(folder: &Path, rules: Rules, libraries: Libraries) -> Result<Self, Stop> {
        let jobs: Box<dyn Jobs> = match Bitboards::<u64>::new(rules) {
            Some(form) => Box::new(OnForm::new(form)),
            None => Box::new(OnForm::new(Sparse::new(rules))),
        };
        let (store, (read, generation, totals)) =
            (Store::open(folder, &rules)?, Default::default());
        let mut campaign =
            Self { game: Sparse::new(rules), store, libraries, jobs, read, generation, totals };
        campaign.refresh().map(|()| campaign)
    }

    /// Reads the jobs that any process has finished since it last looked.
    pub fn refresh(&mut self) -> Result<(), Stop> {
        for path in self.store.jobs()? {
            if !self.read.contains_key(&path) {
                let (record, _) = self.store.read(&path)?;
                record.findings.iter().for_each(|it| self.jobs.add(it));
                let Totals { jobs, steps, lemmas, positions } = &mut self.totals;
                for (total, more) in [jobs, steps, lemmas, positions].into_iter().zip([
                    1,
                    record.steps,
                    record.lemmas[0],
                    record.lemmas[1],
                ]) {
                    *total = total.saturating_add(more);
                }
                self.generation = self.generation.max(record.generation);
                self.read.insert(path, record.generation);
            }
        }
        Ok(())
    }

    /// What its jobs have proved of a position.
    pub fn found(&self, position: &Position) -> Bounds {
        self.jobs.found(position)
    }

    /// Does one job within a budget: whether a side can win from a position, or with none its value.
    pub fn run(
        &mut self,
        position: &Position,
        attacker: Option<Side>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.refresh()?;
        let (job, tiers) = (
            (position, attacker.map(|it| u8::from(it != position.to_move()))),
            self.libraries.on_disk(),
        );
        let (mut record, lemmas) =
            self.jobs.run(job, &tiers, SEARCH_SHARE * budget.seconds_left(), budget)?;
        record.generation = self.generation.saturating_add(1);
        (!record.findings.is_empty()).then(|| self.store.write(record, lemmas)).transpose()?;
        self.refresh()
    }

    /// The question at the end of a line, unless it is answered. It comes with the logarithms of
    /// the work to prove it and to refute it.
    fn question(
        &mut self,
        line: Vec<Position>,
        attacker: Side,
    ) -> Result<Option<(Open, [f32; 2])>, Stop> {
        let position = &line[line.len() - 1];
        let (hint, own) = (
            self.jobs.hint(position, &self.libraries.on_disk())?,
            u8::from(attacker != position.to_move()),
        );
        let logs = hint.logs[usize::from(own)];
        let (positions, task) = (
            self.jobs.positions(logs[0].min(logs[1])),
            Task { attacker: Some(own), ..Task::VALUE },
        );
        Ok((!task.is_settled(hint.bounds)).then_some((Open { line, attacker, positions }, logs)))
    }

    /// About so many questions that together would settle a root, the hardest first. Where one move
    /// is enough, they follow the likeliest.
    pub fn open_jobs(&mut self, root: &Position, count: usize) -> Result<Vec<Open>, Stop> {
        self.refresh()?;
        let (mut open, mut whole) = (Vec::new(), Vec::new());
        for side in Side::BOTH {
            open.extend(self.question(vec![root.clone()], side)?);
        }
        // A win would answer both questions.
        if let Some(likely) = open.iter().find(|it| it.1[0] < it.1[1]) {
            open = vec![likely.clone()];
        }
        while open.len() + whole.len() < count {
            open.arrange_with(|a, b| a.0.positions < b.0.positions);
            let Some((job, logs)) = open.pop() else { break };
            let (position, wins, mut next) =
                (&job.line[job.line.len() - 1], logs[0] < logs[1], Vec::new());
            for chosen in self.game.moves(position)? {
                let child = self.game.play(position, &chosen);
                if !job.line.contains(&child) {
                    next.extend(self.question([&job.line[..], &[child]].concat(), job.attacker)?);
                }
            }
            if (position.to_move() == job.attacker) == wins {
                next.arrange_with(|a, b| a.1[usize::from(!wins)] < b.1[usize::from(!wins)]);
                next.truncate(1);
            }
            if next.is_empty() || job.line.len() > MOST_PLIES {
                whole.push(job)
            } else {
                open.append(&mut next)
            }
        }
        whole.extend(open.into_iter().map(|it| it.0));
        whole.arrange_with(|a, b| a.positions > b.positions);
        let mut seen = FxHashSet::default();
        whole.retain(|it| seen.insert((it.line.last().cloned(), it.attacker)));
        Ok(whole)
    }

    /// Hands over the lemmas that show some aims from a root, with all that they cite.
    pub(crate) fn lemmas(&self, root: &Position, aims: &[Aim], sink: Sink) -> Result<(), Stop> {
        let mut owed = FxHashSet::from_iter(aims.iter().map(|&aim| (aim, root.clone())));
        let mut held = FxHashSet::default();
        // A job cites only its own lemmas and those of earlier generations.
        let mut jobs = Vec::from_iter(self.read.iter().map(|it| (it.1, it.0)));
        jobs.arrange();
        for (_, path) in jobs.into_iter().rev() {
            let mut lemmas = Vec::from_iter(self.store.lemmas(path)?.into_iter().map(Some));
            let mut has_new = true;
            while std::mem::take(&mut has_new) {
                for slot in &mut lemmas {
                    let aims = |aim: Aim| [aim, Aim { must_win: false, ..aim }];
                    let is_owed = |it: &mut Lemma| {
                        it.claims.iter().any(|claim| {
                            aims(it.aim).iter().any(|&aim| owed.contains(&(aim, claim.clone())))
                        })
                    };
                    let Some(lemma) = slot.take_if(is_owed) else { continue };
                    for claim in &lemma.claims {
                        aims(lemma.aim)
                            .iter()
                            .for_each(|&aim| _ = owed.remove(&(aim, claim.clone())));
                        held.insert((aims(lemma.aim)[1], claim.clone()));
                    }
                    owed.extend(
                        lemma
                            .cites
                            .iter()
                            .map(|it| (lemma.aim, it.clone()))
                            .filter(|it| !held.contains(it)),
                    );
                    has_new = true;
                    sink(lemma)?;
                }
            }
        }
        let missing = || {
            Error::new(ErrorKind::File, "the campaign lacks a job that later ones rest on")
                .with_fix(
                    "restore its folder, or remove every job whose number comes after the gap",
                )
                .into()
        };
        owed.is_empty().then_some(()).ok_or_else(missing)
    }
}

impl Source<Position> for Campaign {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.found(position))
    }

    fn begin(&mut self, _: &Position, _: &Query) -> Result<(), Stop> {
        self.refresh()
    }

    fn learn(
        &mut self,
        &mut Lesson { position, budget, .. }: &mut Lesson<Position>,
    ) -> Result<(), Stop> {
        let mut seconds = JOB_SECONDS[0];
        while !self.found(position).is_decided() {
            budget.check()?;
            let open = self.open_jobs(position, 1)?.iter().map(|it| it.positions).sum::<f64>();
            let Totals { jobs, positions, .. } = self.totals;
            let task = format!(
                "job {}; {} positions are proved, and an estimated {open:.0e} are not",
                jobs + 1,
                grouped(positions)
            );
            self.run(position, None, &budget.within(seconds).doing(task))?;
            seconds = JOB_SECONDS[1].min(2.0 * seconds);
            if budget.seconds_left() < JOB_SECONDS[0] && !self.found(position).is_decided() {
                return Err(Stop::OutOfTime);
            }
        }
        Ok(())
    }

    fn part(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}
