//! `match GAME GAMES SECONDS SEED FIRST SECOND` plays two Hub commands against each other. Each opening
//! is played twice, with the colours swapped.

use std::error::Error;

use foregone_draughts::{Sparse, VARIANTS};
use foregone_draughts_trainer::matches::{Contestant, openings, play};

const USAGE: &str = "usage: match GAME GAMES SECONDS-A-MOVE SEED 'FIRST COMMAND' 'SECOND COMMAND'";

fn main() -> Result<(), Box<dyn Error>> {
    let [name, games, seconds, seed, first, second] = &Vec::from_iter(std::env::args().skip(1))[..]
    else {
        return Err(USAGE.into());
    };
    let game = Sparse::new(VARIANTS.into_iter().find(|it| it.variant == name).ok_or(USAGE)?);
    let (mut engines, seconds) =
        ([Contestant::start(first)?, Contestant::start(second)?], seconds.parse()?);
    let (mut wins, mut draws, mut losses) = (0_u32, 0, 0);
    for opening in openings(&game, games.parse::<usize>()?.div_ceil(2), seed.parse()?)? {
        for place in 0..2 {
            let mut seated = engines.each_mut();
            seated.rotate_left(place);
            *match play(&game, &opening, seated, seconds)? {
                Some(winner) if winner == place => &mut wins,
                Some(_) => &mut losses,
                None => &mut draws,
            } += 1;
        }
        eprint!("\r+{wins} ={draws} -{losses}");
    }
    let games = f64::from(wins + draws + losses);
    let score = (f64::from(wins) + f64::from(draws) / 2.0) / games;
    let spread =
        ((f64::from(wins) + f64::from(draws) / 4.0) / games - score * score).sqrt() / games.sqrt();
    let [own, other] = engines.map(|it| 1000.0 * it.spent.1 / f64::from(it.spent.0));
    eprintln!();
    println!(
        "The first won {wins}, drew {draws} and lost {losses}: {:.1}%, give or take {:.1}.",
        100.0 * score,
        196.0 * spread
    );
    println!("A move took it {own:.1} ms, and the second {other:.1} ms.");
    Ok(())
}
