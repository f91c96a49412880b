//! The jobs of a campaign, for those who share them among machines.

use std::time::Duration;

use foregone_core::{Error, ErrorKind, Notation, Stop, excerpt};
use foregone_draughts::{Side, Sparse};
use foregone_draughts_search::{Open, Totals};
use foregone_engine::{Analysis, Thought};
use foregone_present::report::{Campaign, OpenJob};

use crate::handles::Position;
use crate::solver::Solver;

const JOB_TIME: Duration = Duration::from_secs(30);
const MOST_JOBS: u32 = 100_000;

pub(crate) fn none_here() -> Error {
    Error::input("only draughts has campaigns", "leave the folder of work out")
}

fn stored<'a>(
    analysis: &'a mut Analysis<Sparse>,
) -> Result<&'a mut foregone_draughts_search::Campaign, Error> {
    analysis
        .parts()
        .next()
        .ok_or_else(|| Error::input("there is no campaign", "give a folder of work"))
}

fn error(stop: Stop) -> Error {
    stop.shortfall().map_or_else(|fault| fault, |it| Error::new(ErrorKind::Budget, it.reason.text))
}

impl Solver {
    /// What the campaign of [`Options::work`](crate::Options::work) holds, with about so many jobs
    /// that are open for a position. It does no work.
    pub fn campaign(&mut self, position: &Position, jobs: u32) -> Result<Campaign, Error> {
        let (game, root) = position.in_family::<Sparse>().ok_or_else(none_here)?;
        let describe = |analysis: &mut Analysis<Sparse>| {
            let campaign = stored(analysis)?;
            let (mut open, mut listed) =
                (campaign.open_jobs(root, jobs.min(MOST_JOBS) as usize)?, Vec::new());
            let Totals { jobs: finished, lemmas, positions, steps } = campaign.totals;
            open.retain(|_| jobs > 0);
            for Open { mut line, attacker, positions } in open {
                let position = game.write_position(&line[line.len() - 1]);
                let moves =
                    analysis.guess(root, &Thought { score: 0, line: line.split_off(1) })?.line;
                listed.push(OpenJob::new(position, moves, attacker.name(), positions));
            }
            Ok(Campaign::new([finished, lemmas, positions, steps], listed))
        };
        self.context.analyse(position.game(), game, describe).map_err(error)
    }

    /// Does one job of that campaign: it searches whether the side called `attacker` can win from a
    /// position, for 30 s unless a time is given, and stores what it finds. Any number of processes
    /// may do so at once.
    pub fn run_job(&mut self, position: &Position, attacker: &str) -> Result<(), Error> {
        let (game, root) = position.in_family::<Sparse>().ok_or_else(none_here)?;
        let side = Side::BOTH.into_iter().find(|it| it.name().eq_ignore_ascii_case(attacker));
        let side = side.ok_or_else(|| {
            Error::input(format!("no side is called `{}`", excerpt(attacker)), "use black or white")
        })?;
        let options = self.options().clone();
        let run = |analysis: &mut Analysis<Sparse>| {
            let campaign = stored(analysis)?;
            options.on_threads(|| campaign.run(root, Some(side), &options.budget(Some(JOB_TIME))))
        };
        self.context.analyse(position.game(), game, run).map_err(error)
    }
}
