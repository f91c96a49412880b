//! Python's words for a remedy: a keyword, or a whole call.

use foregone::{Remedy, Request};

/// JSON's strings are Python's too.
fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn limits(request: &Request) -> String {
    let memory = request.memory.map(|bytes| format!(", memory=\"{}\"", Remedy::size(bytes)));
    let tables =
        request.tables.as_ref().map(|it| format!(", tables={}", literal(&it.to_string_lossy())));
    memory.into_iter().chain(tables).collect()
}

pub(crate) fn as_keyword(remedy: &Remedy) -> Option<String> {
    let keyword = match remedy {
        Remedy::Memory(bytes) => return Some(format!("memory=\"{}\"", Remedy::size(*bytes))),
        Remedy::Format(format) => return Some(format!("format=\"{format}\"")),
        Remedy::Build(it) => {
            let pieces = it.pieces.map(|pieces| pieces.to_string()).unwrap_or_default();
            let call = it
                .position
                .as_ref()
                .map_or(format!("build({pieces})"), |it| format!("build_for({})", literal(it)));
            let per_side =
                it.per_side.map(|pieces| format!(", per_side={pieces}")).unwrap_or_default();
            let wdl = if it.wdl { ", wdl=True" } else { "" };
            return Some(format!(
                "foregone.Tables({}{wdl}{per_side}{}).{call}",
                literal(&it.game),
                limits(it)
            ));
        }
        Remedy::Solve(it) => {
            let (game, position) = (literal(&it.game), literal(it.position.as_ref()?));
            return Some(format!(
                "foregone.solve({game}, {position}, time=\"none\"{})",
                limits(it)
            ));
        }
        Remedy::Time => "time=",
        Remedy::Tables => "tables=",
        Remedy::Pieces => "pieces=",
        Remedy::Depth => "depth=",
        Remedy::Moves => "Position.after()",
        Remedy::Batch => "foregone.label()",
        Remedy::Proof => "foregone.prove()",
        Remedy::Deep => "deep=True",
        Remedy::Game => "game=",
        Remedy::From => "start=",
        Remedy::AllStarts => "Chain.every_start()",
        Remedy::Exact => "exact=True",
        Remedy::Weights => "weights=True",
        Remedy::Normalize => "normalize=True",
        Remedy::Undirected => "undirected=True",
        Remedy::Transpose => "transpose=True",
        Remedy::Fields => "to_json()",
        _ => return None,
    };
    Some(keyword.to_owned())
}
