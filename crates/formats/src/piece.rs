//! Pieces by name or by offsets, and the steps that they take.

use foregone_core::{Arrange, InputError, closest};

use crate::Span;

/// The longest offset along one axis, and the most parts that a piece may be made of.
const MOST_OFFSET: i64 = 1_000_000;
const MOST_PARTS: usize = 32;

/// Each name as the parts that it stands for. Those with three offsets exist only in space.
const NAMED: [(&str, &str); 16] = [
    ("knight", "leaper:2,1"),
    ("king", "leaper:1,0+leaper:1,1+leaper:1,1,1"),
    ("queen", "rider:1,0+rider:1,1+rider:1,1,1"),
    ("rook", "rider:1,0"),
    ("bishop", "rider:1,1"),
    ("camel", "leaper:3,1"),
    ("zebra", "leaper:3,2"),
    ("giraffe", "leaper:4,1"),
    ("nightrider", "rider:2,1"),
    ("wazir", "leaper:1,0"),
    ("ferz", "leaper:1,1"),
    ("dabbaba", "leaper:2,0"),
    ("alfil", "leaper:2,2"),
    ("archbishop", "bishop+knight"),
    ("chancellor", "rook+knight"),
    ("amazon", "queen+knight"),
];

/// One direction of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// Along x, y and z.
    pub offset: [i64; 3],
    /// Whether it may be repeated within one move.
    pub rides: bool,
}

/// A piece that moves by some offsets, in every order and with every sign.
#[derive(Clone, Debug)]
pub struct Piece {
    name: String,
    parts: Vec<Step>,
}

impl Piece {
    /// The pieces that have names.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|named| named.0)
    }

    /// Reads a name, `leaper:A,B[,C]`, `rider:A,B[,C]`, or several of those joined by `+`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let (mut names, mut parts) = (Vec::new(), Vec::new());
        for part in Span::whole(text).split('+').map(Span::trim) {
            if names.len() == MOST_PARTS {
                return Err(
                    part.error(format!("a piece has at most {MOST_PARTS} parts"), "use fewer")
                );
            }
            if let Some((name, meaning)) =
                NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(part.text))
            {
                names.push((*name).to_owned());
                parts.extend(Self::parse(meaning)?.parts);
                continue;
            }
            let step = offsets(part)?;
            let used = if step.offset[2] == 0 { 2 } else { 3 };
            let numbers: Vec<_> = step.offset[..used].iter().map(i64::to_string).collect();
            names.push(format!(
                "{}:{}",
                if step.rides { "rider" } else { "leaper" },
                numbers.join(",")
            ));
            parts.push(step);
        }
        Ok(Self { name: names.join("+"), parts })
    }

    /// The name in its clean form.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every direction that can be used on a board with some sides.
    pub fn steps(&self, sides: [u32; 3], dimensions: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for part in &self.parts {
            for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
                for signs in 0..8 {
                    let offset = [0, 1, 2]
                        .map(|axis| part.offset[order[axis]] * (1 - 2 * (signs >> axis & 1)));
                    steps.extend(
                        (dimensions == 3 || offset[2] == 0).then_some(Step { offset, ..*part }),
                    );
                }
            }
        }
        // In this order a leaper's targets rise, and a rider comes before the leaper that it covers.
        let [width, height, _] = sides.map(i64::from);
        steps.arrange_by(|&Step { offset: [x, y, z], rides }| {
            (x + width * (y + height * z), [x, y, z], !rides)
        });
        steps.dedup_by_key(|step| step.offset);
        steps
    }
}

fn offsets(part: Span) -> Result<Step, InputError> {
    let form = "write a piece as leaper:1,2 or rider:1,1, with two or three offsets";
    let is_letter = |it: char| it.is_alphabetic();
    let kind = part
        .text
        .split(|it| !is_letter(it))
        .find(|word| !word.is_empty())
        .unwrap_or("leaper")
        .to_lowercase();
    if !matches!(kind.as_str(), "leaper" | "rider") {
        let fix = match closest(&kind, Piece::names().chain(["leaper", "rider"])) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!(
                "the pieces are {}; or {form}",
                Piece::names().collect::<Vec<_>>().join(", ")
            ),
        };
        return Err(part.error(format!("there is no piece called {}", part.quoted()), fix));
    }
    let numbers = part.text.trim_matches(|it: char| is_letter(it) || " :-()[]".contains(it));
    let numbers = numbers.split([',', ' ']).filter(|it| !it.is_empty()).take(4);
    let numbers = numbers.map(|it| {
        it.trim_start_matches('-').parse().ok().filter(|size| (0..=MOST_OFFSET).contains(size))
    });
    let offset = match numbers.collect::<Option<Vec<i64>>>().as_deref() {
        Some(&[x, y]) => [x, y, 0],
        Some(&[x, y, z]) => [x, y, z],
        _ => {
            return Err(part.refusal("does not give a piece's offsets", form));
        }
    };
    if offset == [0; 3] {
        return Err(part.error("a piece must move", "give an offset that is not 0"));
    }
    Ok(Step { offset, rides: kind == "rider" })
}
