//! The draughts family.

use foregone_core::counting::Counted;
use foregone_core::{Budget, Builder, Error, Names, Notation, Options, Stop, words};
use foregone_draughts::{Counts, Form, MOST_PIECES, Position, Rules, Sparse, array};
use foregone_draughts_tables::Endgames;
use foregone_draughts_values::Values;
use foregone_engine::Oracle;
use foregone_markov::UBig;
use foregone_present::report::PositionList;
use foregone_proof::{Mill, Rejection};
use foregone_solve::Fastest;
use foregone_tablebase::{Citations, Cited};

use crate::family::{Family, Figure, MOST_BOUND_CELLS, breach};
use crate::handles::Game;
use crate::mining::{self, Criteria};
use crate::table_set::{self, TableSet, table_set_with};

pub(crate) fn game(rules: Rules) -> Game {
    Game::of(
        Sparse::new(rules),
        Names::new([rules.full_name(), rules.short_name()], rules.sentence()),
    )
}

fn values(rules: Rules, options: &Options) -> table_set::Values<Position> {
    let options = options.clone();
    Box::new(move |positions, found| {
        foregone_draughts_search::look_up_values(rules, positions, found, &options)
    })
}

impl Family for Sparse {
    const HAS_CAMPAIGNS: bool = true;

    fn start(&self) -> Result<Position, Error> {
        Self::start(self).ok_or_else(|| {
            let cause =
                format!("this board starts with over {} pieces", words::grouped(MOST_PIECES));
            Error::input(cause, "give a position")
        })
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Position>, Stop> {
        foregone_draughts_search::oracle(self.rules(), options)
    }

    fn fastest(&self, each_route: bool) -> Box<dyn Fastest<Position>> {
        foregone_draughts_search::fastest(self.rules(), each_route)
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        table_set_with(Endgames::new(*self.rules()), values(*self.rules(), options), options)
    }

    fn wdl_tables(
        &self,
        per_side: Option<u32>,
        options: &Options,
    ) -> Result<Box<dyn TableSet>, Error> {
        let (cause, fix) = if self.rules().drawing().is_some() {
            (
                "a drawing rule needs tables of distances",
                "leave the rule out, or use the ordinary tables",
            )
        } else if options.chosen_builder() == Builder::General {
            ("the general builder makes only tables of distances", "use the portable one")
        } else if per_side == Some(0) {
            ("no table has 0 pieces a side", "allow 1 or more")
        } else {
            return table_set_with(
                Values::new(*self.rules(), per_side),
                values(*self.rules(), options),
                options,
            );
        };
        Err(Error::input(cause, fix))
    }

    fn find(
        &self,
        game: &Game,
        (material, criteria): (&str, &Criteria),
        options: &Options,
    ) -> Result<PositionList, Error> {
        mining::find((game, self, Endgames::new(*self.rules())), material, criteria, options)
    }

    fn cite(
        &self,
        which: Citations<Position>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<Position>>, Stop> {
        foregone_draughts_search::cite(*self.rules(), which, options, budget)
    }

    fn check_mill(
        &self,
        position: &Position,
        mill: &Mill,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        foregone_proof::check_mill(self, position, mill, budget)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        array::write(self, position)
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        array::read(self, cells)
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        array::scatter(self, pieces, random).map(Some)
    }

    fn with_counts(&self, from: Option<&Position>, text: &str) -> Option<Position> {
        let ruled =
            Self::new(self.rules().official().filter(|_| self.rules().drawing().is_none())?);
        let Some(from) = from else {
            return text.contains(['H', 'h']).then(|| ruled.parse_position(text).ok())?;
        };
        // Legal moves fail under the rule only if it has ended the game.
        let run_out = Counts { quiet_plies: u32::MAX, ..Counts::default() };
        let ended =
            |_| self.play_text(&self.uncounted(from), text).map(|it| it.with_counts(run_out));
        ruled.play_text(from, text).or_else(ended).ok()
    }

    fn warning(
        &self,
        root: &Position,
        plies: u32,
        line: impl FnOnce() -> Vec<String>,
    ) -> Option<String> {
        let ruled = self.rules().official().filter(|_| self.rules().drawing().is_none())?;
        breach(
            (&Self::new(ruled), root.clone()),
            plies,
            line,
            ["the official drawing rule", &self.rules().short_name()],
        )
    }

    fn placements(&self, budget: &Budget) -> Result<Figure, Error> {
        let board = self.rules().board;
        if board.width.max(board.height) > Rules::MOST_COUNTED_SIDE {
            let fix = format!("use a board of up to {0}x{0}", Rules::MOST_COUNTED_SIDE);
            return Err(Error::input(
                "this board is too large for its placements to be counted",
                fix,
            ));
        }
        let meaning = "the boards with at least one piece, no more pieces a side than the start has, \
                       and no man on its crowning row";
        Ok((self.rules().placements(budget)?, meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Position) -> [Option<Figure>; 2] {
        let squares = self.rules().board.squares() as usize;
        let meaning = || format!("5^{squares}: a dark square is empty or has one of 4 pieces");
        [(squares <= MOST_BOUND_CELLS).then(|| (UBig::from(5_u8).pow(squares), meaning())), None]
    }
}
