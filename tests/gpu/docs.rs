//! The docs' examples and links, and the built-in scenes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let files = [root(), format!("{}/docs", root())].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).map(move |rest| rest.split(close).next().unwrap())
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    headings
        .map(|it| it.replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', ""))
        .collect()
}

#[test]
fn the_two_readmes_have_the_same_parts_links_and_commands() {
    let [english, japanese] = ["README.md", "README.ja.md"].map(|name| {
        let text = fs::read_to_string(Path::new(&root()).join(name)).unwrap();
        let links = between(&text, "](", ")").filter(|link| !link.starts_with('#') && !link.starts_with("README"));
        let commands = text.lines().filter(|line| line.starts_with("scripts/")).filter_map(|it| it.split("  ").next());
        let parts = text.lines().filter_map(|line| ["## ", "- ", "| "].into_iter().find(|it| line.starts_with(it)));
        Vec::from_iter(links.chain(commands).chain(parts).map(str::to_owned))
    });
    assert_eq!(english, japanese);
}

#[test]
fn the_reading_order_with_all_that_it_includes_is_under_1400_lines() {
    let page = Path::new(&root()).join("docs/frame.md");
    let text = fs::read_to_string(&page).unwrap();
    let listed = between(between(&text, "## Reading order", "###").next().unwrap(), "](", ")");
    let (mut unread, mut lines) = (Vec::from_iter(listed.map(|file| page.with_file_name(file))), BTreeMap::new());
    while let Some(path) = unread.pop() {
        let text = fs::read_to_string(&path).unwrap();
        unread.extend(between(&text, "#include \"", "\"").map(|file| path.with_file_name(file)));
        lines.insert(path.canonicalize().unwrap(), text.lines().count());
    }
    let sum: usize = lines.values().sum();
    assert!((700..1400).contains(&sum), "{sum}: {lines:#?}");
}

#[test]
fn every_scene_in_the_docs_loads_and_draws() {
    let pages = pages();
    let scenes: Vec<&str> = pages.iter().flat_map(|(_, text)| between(text, "```toml", "```")).collect();
    assert!(scenes.len() >= 2);
    for scene in scenes {
        assert!(light(scene, "").peak() > 0.5, "{scene}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    for (path, text) in pages() {
        for link in between(&text, "](", ")").filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{link} in {}", path.display());
            assert!(
                anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor),
                "{link} in {}",
                path.display()
            );
        }
    }
    assert!(fs::metadata(Path::new(&root()).join("docs/images/play.gif")).unwrap().len() < 4_000_000);
}

#[test]
fn every_built_in_scene_prints_as_a_file_that_draws_the_same() {
    let list = Folder::new().run("scenes");
    assert_eq!(list.lines().count(), 10);
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        let folder = Folder::new();
        folder.write("scene.toml", folder.run(&format!("scenes {name}")));
        folder.run(&format!("render {name} --time 1 --size {WIDTH}x{HEIGHT} --out built-in.png"));
        let picture = folder.render("file.png", "");
        picture.assert_matches(&Picture::open(&folder.path("built-in.png")), 0.002);
        assert!(picture.peak() > 0.7, "{name}");
    }
}
