//! Runs every `console` block of the README and the docs, and checks what they name.
//!
//! A line `...` stands for any lines. `$ cat FILE` shows a file that the example is given.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Desk;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let entries =
        [root(), root().join("docs")].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    entries.map(|it| it.unwrap().path()).filter(|it| it.extension().is_some_and(|it| it == "md"))
}

/// Each command of a page, with the lines shown after it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut found = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| !line.starts_with("```")) {
            match line.strip_prefix("$ ") {
                Some(command) => found.push((command, Vec::new())),
                None => found.last_mut().expect("a block starts with a command").1.push(line),
            }
        }
    }
    found
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        ([line, shown @ ..], [same, printed @ ..]) => line == same && matches(shown, printed),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_example_prints_what_the_docs_show() {
    let (mut checked, mut faults) = (0, Vec::new());
    for path in pages() {
        let (page, desk) = (fs::read_to_string(&path).unwrap(), Desk::new());
        for (command, shown) in examples(&page) {
            if let Some(name) =
                command.strip_prefix("cat ").filter(|name| !desk.path(name).exists())
            {
                desk.write(name, shown.join("\n") + "\n");
                continue;
            }
            let script =
                format!("foregone() {{ command foregone --quiet \"$@\"; }}; exec 2>&1; {command}");
            let printed = desk.shell(&script).stdout;
            if !matches(&shown, &printed.lines().collect::<Vec<_>>()) {
                faults.push(format!("{}: $ {command}\n{printed}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked > 5);
}

#[test]
fn every_path_link_and_example_that_the_docs_name_exists() {
    let (root, mut named) = (root(), Vec::new());
    let examples = root.join("crates/foregone/examples");
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let words: Vec<_> = page
            .split(|it: char| it.is_whitespace() || "`()[]\",;".contains(it))
            .filter(|it| !it.is_empty())
            .collect();
        for pair in words.windows(2) {
            let word = pair[1].split('#').next().unwrap().trim_end_matches(['.', ':']);
            let is_ours = |top| word.starts_with(top) && !word.contains(['*', '<']);
            if [
                "crates/",
                "docs/",
                "scripts/",
                "fuzz/",
                "benchmarks/",
                "python/",
                "examples/",
                ".ci/",
            ]
            .into_iter()
            .any(is_ours)
            {
                named.push(root.join(word));
            } else if pair[0] == "--example" || page.contains(&format!("example `{word}`")) {
                named.push(examples.join(word).with_extension("rs"));
            }
        }
        let links = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        named.extend(
            links
                .filter(|it| !it.contains("://") && !it.is_empty())
                .map(|it| path.with_file_name(it)),
        );
    }
    assert!(named.len() > 50, "{}", named.len());
    named.retain(|path| !path.exists());
    assert_eq!(named, [] as [PathBuf; 0]);
}
