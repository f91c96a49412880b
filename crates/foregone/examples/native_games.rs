//! Two of the bundled games, written in Rust on bitboards. The benchmark `rules-files` times these
//! beside the files: `cargo run --release -p foregone --example native_games breakthrough 3 5`.

use std::fmt;

use foregone::{Ending, Game, Options, Report, Rules, Solver};

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;

/// Bit `8 * y + x` is a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Board {
    mine: u64,
    theirs: u64,
    is_first: bool,
}

impl Board {
    fn sides(self) -> [&'static str; 2] {
        if self.is_first { ["first", "second"] } else { ["second", "first"] }
    }

    /// The next position, once the mover has some squares.
    fn with(self, mine: u64) -> Self {
        Self { mine: self.theirs & !mine, theirs: mine, is_first: !self.is_first }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}/{:x} {}", self.mine, self.theirs, self.sides()[0])
    }
}

fn step(set: u64, dx: i32, dy: i32) -> u64 {
    let (set, by) = (set & ![LEFT, 0, RIGHT][(dx + 1) as usize], 8 * dy + dx);
    if by > 0 { set << by } else { set >> -by }
}

fn squares(set: u64) -> impl Iterator<Item = u64> {
    let rests = std::iter::successors(Some(set), |it| Some(it & it.wrapping_sub(1)));
    rests.take_while(|&it| it != 0).map(|it| it & it.wrapping_neg())
}

fn rows(width: u32, rows: std::ops::Range<u32>) -> u64 {
    rows.map(|y| ((1 << width) - 1) << (8 * y)).sum()
}

struct Breakthrough {
    all: u64,
    homes: [u64; 2],
    start: Board,
}

impl Rules for Breakthrough {
    type Position = Board;
    /// Its two squares.
    type Move = u64;

    fn start(&self) -> Board {
        self.start
    }

    fn sides(&self, board: &Board) -> [&str; 2] {
        board.sides()
    }

    fn moves(&self, board: &Board) -> Vec<u64> {
        if board.theirs & self.homes[usize::from(!board.is_first)] != 0 {
            return Vec::new();
        }
        let (dy, mut moves) = (if board.is_first { 1 } else { -1 }, Vec::with_capacity(24));
        for (dx, barred) in [(-1, board.mine), (0, board.mine | board.theirs), (1, board.mine)] {
            let ends = step(board.mine, dx, dy) & self.all & !barred;
            moves.extend(squares(ends).map(|end| end | step(end, -dx, -dy)));
        }
        moves
    }

    fn play(&self, board: &Board, ends: &u64) -> Board {
        board.with(board.mine ^ ends)
    }
}

const WAYS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

struct Othello {
    all: u64,
    start: Board,
}

fn run(from: u64, (dx, dy): (i32, i32), through: u64) -> u64 {
    (0..6).fold(0, |run, _| step(from | run, dx, dy) & through)
}

impl Othello {
    fn places(&self, mine: u64, theirs: u64) -> u64 {
        let ends = WAYS.map(|way| step(run(mine, way, theirs), way.0, way.1));
        ends.into_iter().fold(0, |all, it| all | it) & self.all & !(mine | theirs)
    }
}

impl Rules for Othello {
    type Position = Board;
    /// Its square, or none for a pass.
    type Move = u64;

    fn start(&self) -> Board {
        self.start
    }

    fn sides(&self, board: &Board) -> [&str; 2] {
        board.sides()
    }

    fn moves(&self, board: &Board) -> Vec<u64> {
        match self.places(board.mine, board.theirs) {
            0 if self.places(board.theirs, board.mine) != 0 => vec![0],
            places => squares(places).collect(),
        }
    }

    fn play(&self, board: &Board, &place: &u64) -> Board {
        let turned = WAYS.map(|way| {
            let run = run(place, way, board.theirs);
            if step(run, way.0, way.1) & board.mine == 0 { 0 } else { run }
        });
        board.with(turned.into_iter().fold(board.mine | place, |all, it| all | it))
    }

    fn ending(&self, board: &Board) -> Ending {
        let lead = board.mine.count_ones().cmp(&board.theirs.count_ones());
        [Ending::Loss, Ending::Draw, Ending::Win][(lead as i8 + 1) as usize]
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let usage = "give breakthrough or othello, and a width and a height from 2 to 8";
    let [name, width, height] =
        <[_; 3]>::try_from(Vec::from_iter(std::env::args().skip(1))).or(Err(usage))?;
    let (width @ 2..=8, height @ 2..=8) = (width.parse()?, height.parse()?) else {
        return Err(usage.into());
    };
    let all = rows(width, 0..height);
    let game = match name.as_str() {
        "breakthrough" => {
            let [mine, theirs] = [0..2, height - 2..height].map(|it| rows(width, it));
            let homes = [0, height - 1].map(|y| rows(width, y..y + 1));
            Game::from_rules(
                &name,
                Breakthrough { all, homes, start: Board { mine, theirs, is_first: true } },
            )
        }
        "othello" => {
            let [mine, theirs] =
                [0x201, 0x102].map(|it| it << (8 * (height / 2 - 1) + width / 2 - 1));
            Game::from_rules(&name, Othello { all, start: Board { mine, theirs, is_first: true } })
        }
        _ => return Err(usage.into()),
    };
    println!("{}", Solver::new(Options::new().threads(1)).value(&game.start()?)?.to_json());
    Ok(())
}
