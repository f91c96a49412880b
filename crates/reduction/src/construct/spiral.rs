//! Picket lines, which are nested squares of White kings, and the spiral that they open into.

use foregone_core::Stop;
use foregone_draughts::Side::{Black, White};

use super::{Built, Evidence, passed};
use crate::plane::{Kings, Point, from_true};
use crate::{Stage, refusal};

/// The true x or y of each line's top and right sides. The others are at two more, negated.
#[derive(Clone, Copy)]
pub(super) struct Rings {
    pub(super) radius: i32,
    pub(super) turns: i32,
}

impl Rings {
    pub(super) fn new(radius: u64, turns: u64) -> Result<Self, Stop> {
        if radius < 8 || !radius.is_multiple_of(4) || turns == 0 {
            let fix = "use a radius that is a multiple of 4, from 8, and at least one turn";
            return Err(refusal(
                format!("there is no spiral of radius {radius} with {turns} turns"),
                fix,
            ));
        }
        let kings = Self::count(radius.into(), turns.into());
        Stage::check_size(2 * radius + 8 * turns, kings.try_into().unwrap_or(u64::MAX))?;
        Ok(Self { radius: radius as i32, turns: turns as i32 })
    }

    /// The kings in so many lines.
    pub(super) fn count(radius: u128, turns: u128) -> u128 {
        turns.saturating_mul(4 * radius + 8 * turns - 4)
    }

    fn radii(self) -> impl Iterator<Item = i32> {
        (self.radius..).step_by(4).take(self.turns as usize)
    }

    fn closed(self) -> Kings {
        let line = |far: i32| {
            let sides = move |along: i32| {
                [[along, far], [along, -far - 2], [far, along], [-far - 2, along]]
            };
            (-far - 2..=far).step_by(2).flat_map(sides)
        };
        self.radii().flat_map(line).map(|place| (from_true(place), White)).collect()
    }

    /// For each line, the path of the one king that closes it.
    fn gates(self) -> impl Iterator<Item = [Point; 3]> {
        self.radii().map(|far| [[0, far - 2], [1, far - 1], [0, far]].map(from_true))
    }

    pub(super) fn open(self) -> Kings {
        let mut kings = self.closed();
        for [inside, _, gate] in self.gates() {
            kings.remove(&gate);
            kings.insert(inside, White);
        }
        kings
    }

    /// Where a Black king takes the whole spiral from.
    pub(super) fn mouth(self) -> Point {
        from_true([-1, self.radius - 3])
    }
}

fn with_black_king(mut kings: Kings, at: Point) -> Result<Built, Stop> {
    kings.insert(at, Black);
    Ok(Built::new(Stage::new(&kings, Black)?))
}

/// Closed picket lines around a Black king.
pub fn pickets(radius: u64, turns: u64) -> Result<Built, Stop> {
    let rings = Rings::new(radius, turns)?;
    let mut built = with_black_king(rings.closed(), from_true([1, rings.radius - 1]))?;
    let Stage { game, position, .. } = &built.stage;
    let is_swept = game.sweep(position).map_err(Stop::from)?.is_ok();
    match turns {
        1 => built.claim("One picket line alone can be taken in one move.", is_swept),
        _ => built.claim("The Black king cannot take all the picket lines in one move.", !is_swept),
    }
    built
        .claim("Enough picket lines are as good as a phalanx, and win for White.", Evidence::Paper);
    built.sizes.push(("White kings".to_owned(), Rings::count(radius.into(), turns.into())));
    Ok(built)
}

/// The open spiral, with a Black king at its mouth.
pub fn spiral(radius: u64, turns: u64) -> Result<Built, Stop> {
    /// Each step is checked on the whole position.
    const MOST_CLOSING_WORK: u128 = 20_000_000;
    let rings = Rings::new(radius, turns)?;
    let mut built = with_black_king(rings.open(), rings.mouth())?;
    built.label(rings.mouth(), "mouth");
    let (stage, kings) = (built.stage.clone(), Rings::count(radius.into(), turns.into()));
    let sweep = stage.game.sweep(&stage.position).map_err(Stop::from)?;
    built.claim("Black takes the whole spiral in one move.", sweep.is_ok());
    if let Ok(found) = sweep {
        built.lines.push((
            "Sweep".to_owned(),
            vec![stage.move_name(<[_; 2]>::from(found.ends()).map(|it| stage.point(it)))],
        ));
        built.picture.route = found.route().to_vec();
    }

    let steps: Vec<_> = rings.gates().flat_map(|[a, b, c]| [[a, b], [b, c]]).collect();
    let closes = || -> Result<bool, Stop> {
        let white = stage.position.pieces().iter().copied().filter(|placed| placed.1.side == White);
        let mut position = foregone_draughts::Position::new(white, White);
        for &step in &steps {
            let Some((_, next)) = stage.forced_line(&position, step)? else { return Ok(false) };
            position = passed(&next);
        }
        Ok(stage.kings(&position) == rings.closed())
    };
    let evidence = if kings * steps.len() as u128 > MOST_CLOSING_WORK {
        Evidence::Unchecked
    } else {
        closes()?.into()
    };
    built.claim("Left alone, White closes it into picket lines in two steps a turn.", evidence);
    built.lines.push((
        "White's closing steps".to_owned(),
        steps.into_iter().map(|step| stage.move_name(step)).collect(),
    ));
    built.sizes.push(("White kings".to_owned(), kings));
    Ok(built)
}
