//! A board in two or three dimensions, and the names of its squares.

use foregone_core::InputError;
use foregone_formats::Span;

/// The most squares on a board.
pub const MOST_SQUARES: u64 = 1_000_000_000;

/// Squares are numbered from 0 at `a1`, along a rank first.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// Width, height and depth.
    pub sides: [u32; 3],
    /// 2 or 3.
    pub dimensions: usize,
}

impl Board {
    /// Reads `8`, `8x8` or `4x4x4`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let whole = Span::whole(text).trim();
        let sides = text
            .split(['x', 'X', '×', '*'])
            .take(4)
            .map(|side| side.trim().parse().ok().filter(|&side| side > 0));
        let (sides, dimensions) = match sides.collect::<Option<Vec<u64>>>().as_deref() {
            Some(&[side]) => ([side, side, 1], 2),
            Some(&[width, height]) => ([width, height, 1], 2),
            Some(&[width, height, depth]) => ([width, height, depth], 3),
            _ => {
                let fix = "write WIDTHxHEIGHT or WIDTHxHEIGHTxDEPTH, such as 8x8";
                return Err(whole.refusal("is not a board size", fix));
            }
        };
        if sides.into_iter().fold(1, u64::saturating_mul) > MOST_SQUARES {
            return Err(whole.error("the board is too large", "use at most a billion squares"));
        }
        Ok(Self { sides: sides.map(|side| side as u32), dimensions })
    }

    /// The number of squares.
    pub fn squares(self) -> u32 {
        self.sides.iter().product()
    }

    /// A square's place along each axis, from 0.
    #[inline(always)]
    pub fn place(self, square: u32) -> [u32; 3] {
        let [width, height, _] = self.sides;
        [square % width, square / width % height, square / width / height]
    }

    #[inline(always)]
    pub(super) fn square(self, [x, y, z]: [u32; 3]) -> u32 {
        x + self.sides[0] * (y + self.sides[1] * z)
    }

    /// `a1` where there are letters enough, and otherwise `x,y[,z]`.
    pub fn name(self, square: u32) -> String {
        let place = self.place(square);
        match self.dimensions == 2 && self.sides[0] <= 26 {
            true => format!("{}{}", char::from(b'a' + place[0] as u8), place[1] + 1),
            false => place[..self.dimensions]
                .iter()
                .map(|at| (at + 1).to_string())
                .collect::<Vec<_>>()
                .join(","),
        }
    }

    /// Reads squares with spaces between them, such as `d4 e5`, `d4,e5`, `1,2 3,4` or `(1, 2)`.
    pub fn parse_squares(self, text: &str) -> Result<Vec<u32>, InputError> {
        let is_gap = |it: char| it.is_whitespace() || ",;()[]".contains(it);
        let mut words = Span::whole(text).words(is_gap).peekable();
        let mut squares = Vec::new();
        while let Some(first) = words.next() {
            let mut whole = first;
            let mut place: Vec<Option<u64>> = Vec::new();
            if let Some(letter) = first.text.bytes().next().filter(u8::is_ascii_alphabetic) {
                place.extend([
                    Some(u64::from(letter.to_ascii_lowercase() - b'a') + 1),
                    first.text[1..].parse().ok(),
                ]);
            } else {
                place.push(first.text.parse().ok());
                // Numbers that only a comma parts belong to one square, however many they are.
                let is_joined = |whole: Span, next: &Span, count: usize| {
                    let gap = &text[whole.range().end..next.range().start];
                    next.text.starts_with(|it: char| it.is_ascii_digit() || it == '-')
                        && (gap == "," || (count < self.dimensions && gap.trim() == ","))
                };
                while let Some(next) = words.next_if(|next| is_joined(whole, next, place.len())) {
                    whole = Span::of(text, whole.range().start..next.range().end);
                    place.push(next.text.parse().ok());
                }
            }
            let inside = |(at, side): (&Option<u64>, u32)| {
                at.filter(|at| (1..=side.into()).contains(at)).map(|at| at as u32 - 1)
            };
            let found: Option<Vec<_>> = place.iter().zip(self.sides).map(inside).collect();
            match found.filter(|_| place.len() == self.dimensions) {
                Some(at) => {
                    squares.push(self.square([at[0], at[1], at.get(2).copied().unwrap_or(0)]))
                }
                None => {
                    return Err(whole.error(
                        format!("there is no square {} on the {self} board", whole.quoted()),
                        self.range(),
                    ));
                }
            }
        }
        Ok(squares)
    }

    fn range(self) -> String {
        let numbers = |sides: [u32; 3]| {
            sides[..self.dimensions].iter().map(u32::to_string).collect::<Vec<_>>().join(",")
        };
        let (range, last) = (
            format!("from {} to {}", numbers([1; 3]), numbers(self.sides)),
            self.name(self.squares() - 1),
        );
        if last.contains(',') {
            format!("squares run {range}")
        } else {
            format!("squares run from a1 to {last}, or {range}")
        }
    }
}

impl std::fmt::Display for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.sides[0], self.sides[1])?;
        if self.dimensions == 3 { write!(f, "x{}", self.sides[2]) } else { Ok(()) }
    }
}
