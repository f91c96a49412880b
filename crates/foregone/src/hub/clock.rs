//! The limits of a search, and the time that a clock leaves for one move.

use foregone_draughts::hub::Line;

/// The moves that are taken to be left, when a clock does not say.
const USUAL_MOVES: f64 = 25.0;
/// What is kept for a move to reach the board.
const LAG_SECONDS: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    pub(super) depth: u32,
    pub(super) nodes: u64,
    /// The seconds after which no pass is begun, and those after which the search is stopped.
    pub(super) seconds: [f64; 2],
}

impl Limits {
    pub(super) const NONE: Self =
        Self { depth: u32::MAX, nodes: u64::MAX, seconds: [f64::INFINITY; 2] };

    /// The same, with those of a `level` command.
    pub(super) fn with(mut self, line: &Line) -> Result<Self, String> {
        let number = |name: &str| {
            let parse = |text: &str| {
                text.parse::<f64>()
                    .ok()
                    .filter(|it| it.is_finite())
                    .ok_or(format!("{name} is not a number"))
            };
            line.get(name).map(parse).transpose()
        };
        self.depth = number("depth")?.map_or(self.depth, |it| it as u32);
        self.nodes = number("nodes")?.map_or(self.nodes, |it| it as u64);
        if let Some(seconds) = number("move-time")? {
            self.seconds = [seconds.max(0.0); 2];
        } else if let Some(time) = number("time")? {
            let (increment, moves) =
                (number("inc")?.unwrap_or(0.0).max(0.0), number("moves")?.filter(|&it| it >= 1.0));
            // The increment is added before the move.
            let (left, moves) = (
                (time + increment - LAG_SECONDS).max(0.0),
                moves.unwrap_or(USUAL_MOVES).min(2.0 * USUAL_MOVES),
            );
            let share = (left + increment * (moves - 1.0)) / moves;
            self.seconds = [0.6 * share, 3.0 * share]
                .map(|it| it.min(if moves > 1.0 { 0.5 } else { 0.9 } * left));
        } else if line.get("infinite").is_some() {
            self = Self::NONE;
        }
        Ok(self)
    }
}

#[test]
fn a_clock_is_never_overrun() {
    for (level, left) in [
        ("time=60", 60.0),
        ("time=0.1 inc=5", 5.1),
        ("moves=1 time=2", 2.0),
        ("time=-3 inc=1", 0.0),
    ] {
        let [soft, hard] =
            Limits::NONE.with(&Line::parse(&format!("level {level}"))).unwrap().seconds;
        assert!(
            left / 100.0 <= soft && soft <= hard && hard <= 0.9 * left,
            "{level}: {soft} {hard}"
        );
    }
    assert!(Limits::NONE.with(&Line::parse("level time=NaN")).is_err());
}
