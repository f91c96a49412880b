//! The game tree in Graphviz's DOT language.

use std::fmt::Write;

use foregone_core::{Bounds, Error, Stop, Symmetric, excerpt, words};
use foregone_engine::Analysis;
use rustc_hash::FxHashMap;

use crate::Depicted;
use crate::picture::values::colour;
use crate::report::{MoveValue, Value, ending_sentence};

/// Graphviz takes minutes over more.
const MOST_NODES: usize = 10_000;

/// The lines of play from a position, from `Solver::tree`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree(String);

impl Tree {
    #[doc(hidden)]
    pub fn new<F: Depicted + Symmetric>(
        analysis: &mut Analysis<F>,
        root: &F::Position,
        depth: u32,
        rules: &str,
    ) -> Result<Self, Error> {
        draw(analysis, root, depth, rules)
    }

    /// A whole DOT graph. Moves to equivalent positions share an arc, and the best are bold.
    pub fn dot(&self) -> &str {
        &self.0
    }
}

struct Node<P> {
    position: P,
    ply: u32,
    parent: usize,
    /// The moves that lead here, or to an equivalent position.
    moves: Vec<String>,
    bounds: Bounds,
}

fn draw<F: Depicted + Symmetric>(
    analysis: &mut Analysis<F>,
    root: &F::Position,
    depth: u32,
    rules: &str,
) -> Result<Tree, Error> {
    let mut nodes = list(analysis, root, depth)?;
    let read = |analysis: &mut Analysis<F>| -> Result<bool, Stop> {
        for node in &mut nodes {
            node.bounds = match analysis.game.ending_if_over(&node.position) {
                Some(ending) => ending.into(),
                None => analysis.bounds(&node.position)?,
            };
        }
        Ok(nodes.iter().all(|node| node.bounds.is_exact()))
    };
    // A value that is not found is shown as unknown.
    analysis.finish(root, read)?;

    let mut dot = format!(
        "digraph game {{\n  tooltip=\"{}\";\n  node [shape=box, style=rounded, fontname=\"DejaVu Sans Mono,monospace\", fontsize=10];\n  edge [fontname=\"DejaVu Sans,sans-serif\", fontsize=10];\n",
        escaped(rules)
    );
    for (number, node) in nodes.iter().enumerate() {
        let _ = writeln!(dot, "  n{number} [label=\"{}\"];", label(analysis.game, node));
        if number > 0 {
            let worth = node.bounds.for_parent();
            let is_best = worth.is_exact() && worth == nodes[node.parent].bounds;
            let names: Vec<_> = node.moves.iter().map(|name| escaped(&excerpt(name))).collect();
            let _ = writeln!(
                dot,
                "  n{} -> n{number} [label=\" {}\", color=\"{}\", penwidth={}];",
                node.parent,
                names.chunks(4).map(|row| row.join(" ")).collect::<Vec<_>>().join("\\n "),
                colour(MoveValue::new(String::new(), worth).value),
                if is_best { 2.5 } else { 1.0 },
            );
        }
    }
    Ok(Tree(dot + "}\n"))
}

fn list<F: Depicted + Symmetric>(
    analysis: &Analysis<F>,
    root: &F::Position,
    depth: u32,
) -> Result<Vec<Node<F::Position>>, Error> {
    let node = |position, ply, parent| Node {
        position,
        ply,
        parent,
        moves: Vec::new(),
        bounds: Bounds::UNKNOWN,
    };
    let (mut nodes, mut parent) = (vec![node(root.clone(), 0, 0)], 0);
    while let Some(Node { position, ply, .. }) = nodes.get(parent).filter(|node| node.ply < depth) {
        let (position, ply, mut numbers) = (position.clone(), *ply, FxHashMap::default());
        let (names, moves) = analysis.named_moves(&position)?;
        for (name, chosen) in names.into_iter().zip(moves) {
            let child = analysis.game.play(&position, &chosen);
            let number =
                *numbers.entry(analysis.game.representative(child.clone())).or_insert(nodes.len());
            if number == MOST_NODES {
                let cause = format!("the tree has over {} positions", words::grouped(MOST_NODES));
                return Err(Error::input(cause, format!("use a depth of at most {ply}")));
            }
            nodes.extend((number == nodes.len()).then(|| node(child, ply + 1, parent)));
            nodes[number].moves.push(name);
        }
        parent += 1;
    }
    Ok(nodes)
}

fn label<F: Depicted>(game: &F, Node { position, bounds, .. }: &Node<F::Position>) -> String {
    let sides = game.sides(position);
    let board = game.draw(position).unwrap_or_else(|| excerpt(&game.write_position(position)));
    let value = MoveValue::new(String::new(), *bounds);
    let verdict = match game.ending_if_over(position) {
        Some(ending) => ending_sentence(sides, ending).replace("The game is over: ", ""),
        None if value.value == Value::Unknown => {
            format!("{} to move", words::capitalised(sides[0]))
        }
        None => format!("{}: {}", words::capitalised(sides[0]), value.worth()),
    };
    board.lines().chain([&*verdict]).map(|line| escaped(line) + "\\l").collect()
}

/// Text that stays text inside quotes. Graphviz reads entities there too.
fn escaped(text: &str) -> String {
    let escape = |it: char| match it {
        '"' | '\\' => format!("\\{it}"),
        '&' => "&amp;".to_owned(),
        _ if it.is_control() => " ".to_owned(),
        _ => it.to_string(),
    };
    text.chars().map(escape).collect()
}
