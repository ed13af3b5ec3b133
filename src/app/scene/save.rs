//! Writes an edited scene into the text that it was read from. Only the keys that have changed are touched,
//! so the file keeps its comments, its order and its spelling.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use toml_edit::{DocumentMut, Item, Key, TableLike, Value};

use super::Scene;
use super::parse::{self, Pictures};

/// Text that loads as `scene` from the file at `path`, and is otherwise `original`.
pub fn rewrite(original: &str, scene: &Scene, path: &Path) -> Result<String> {
    let read = |text: &str| parse::read(text, path, Pictures::Skip).map_err(|problem| anyhow!(problem.message));
    let meaning_of = |text: &str| -> Result<toml::Table> { Ok(toml::Table::try_from(read(text)?)?) };

    let mut scene = scene.clone();
    let typed = read(original)?;
    for texture in scene.textures_mut() {
        // Its path stays as it was typed, if that still leads to it.
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        let leads_there = |typed: &PathBuf| folder.join(typed).canonicalize().is_ok_and(|it| it == texture.path);
        let typed = typed.textures().map(|it| it.path.clone()).find(leads_there);
        texture.path = typed.or_else(|| relative(&texture.path, &folder)).unwrap_or(texture.path.clone());
    }
    let wanted = toml::Table::try_from(scene)?;

    // Twice, because another law has other defaults for the keys that the file leaves out.
    let mut text = original.to_owned();
    for _ in 0..2 {
        let (mut document, mut comments) = (text.parse::<DocumentMut>()?, String::new());
        update_table(document.as_table_mut(), TableStyle::Top, &meaning_of(&text)?, &wanted, &mut comments)?;
        text = document.to_string();
        if !comments.is_empty() {
            text += &format!("\n{comments}");
        }
    }
    ensure!(meaning_of(&text)? == wanted, "the edits cannot be written into this file's text");
    let mark = if original.starts_with('\u{feff}') && !text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(mark.to_owned() + &text.replace("\r\n", "\n").replace('\n', line_end))
}

/// With `/` between folders, which every system reads. There is none from one Windows drive to another.
fn relative(file: &Path, folder: &Path) -> Option<PathBuf> {
    let (ups, rest) =
        folder.ancestors().enumerate().find_map(|(ups, above)| Some((ups, file.strip_prefix(above).ok()?)))?;
    Some(("../".repeat(ups) + &rest.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")).into())
}

#[derive(Clone, Copy, PartialEq)]
enum TableStyle {
    Top,
    UnderHeader,
    InBraces,
}

/// `old` is what `table` means now, defaults included. `comments` gathers those that have lost their key, until
/// they can be put above a later one.
fn update_table(
    table: &mut dyn TableLike,
    style: TableStyle,
    old: &toml::Table,
    new: &toml::Table,
    comments: &mut String,
) -> Result<()> {
    let written = Vec::from_iter(table.iter().map(|(name, _)| name.to_owned()));
    for name in &written {
        if !new.contains_key(name) && old.contains_key(name) {
            *comments += &commented_out(table, name);
            table.remove(name);
            continue;
        }
        let Some((mut key, item)) = table.get_key_value_mut(name) else { continue };
        if style != TableStyle::InBraces && item.is_value() && !comments.is_empty() {
            let prefix = key.leaf_decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
            key.leaf_decor_mut().set_prefix(std::mem::take(comments) + &prefix);
        }
        if let Some(new) = new.get(name).filter(|&new| Some(new) != old.get(name)) {
            update_item(item, old.get(name), new, comments)?;
        }
    }
    for (name, new) in new.iter().filter(|&(name, new)| !written.contains(name) && Some(new) != old.get(name)) {
        let mut item = match new.is_table() {
            true if style == TableStyle::Top => toml_edit::table(),
            true => Item::Value(toml_edit::InlineTable::new().into()),
            false => Item::None,
        };
        update_item(&mut item, old.get(name), new, comments)?;
        table.insert(name, item);
    }
    Ok(())
}

fn update_item(item: &mut Item, old: Option<&toml::Value>, new: &toml::Value, comments: &mut String) -> Result<()> {
    let empty = toml::Table::new();
    let style = if item.is_inline_table() { TableStyle::InBraces } else { TableStyle::UnderHeader };
    let olds = old.and_then(toml::Value::as_array).map_or(&[][..], Vec::as_slice);
    match new {
        toml::Value::Table(new) => {
            let (old, count) =
                (old.and_then(toml::Value::as_table).unwrap_or(&empty), item.as_table_like().map(|it| it.len()));
            item.as_table_like_mut().map_or(Ok(()), |table| update_table(table, style, old, new, comments))?;
            // Braces that have gained or lost a key are spaced anew, unless they hold a comment.
            if let Some(table) = item.as_inline_table_mut().filter(|it| Some(it.len()) != count && !has_comment(it)) {
                table.fmt();
            }
            Ok(())
        }
        // A lone table stands for a list of one.
        toml::Value::Array(news) if item.is_table_like() => update_item(item, olds.first(), &news[0], comments),
        toml::Value::Array(news) if lines_up(item, olds, news) => {
            for (index, (old, new)) in olds.iter().zip(news).enumerate().filter(|(_, (old, new))| old != new) {
                item.get_mut(index).map_or(Ok(()), |item| update_item(item, Some(old), new, comments))?;
            }
            Ok(())
        }
        _ => {
            let mut value: Value = new.to_string().parse()?;
            if let Some(old) = item.as_value_mut() {
                *value.decor_mut() = std::mem::take(old.decor_mut());
                if old.is_array() && old.to_string().contains('#') {
                    *comments += &as_comment(&old.to_string());
                }
            }
            *item = Item::Value(value);
            Ok(())
        }
    }
}

fn has_comment(table: &toml_edit::InlineTable) -> bool {
    let mut bare = table.clone();
    bare.decor_mut().clear();
    bare.to_string().contains('#')
}

/// Whether a list can be changed item by item. A colour may leave out its alpha, while that stays as it is.
fn lines_up(item: &Item, old: &[toml::Value], new: &[toml::Value]) -> bool {
    let written = item.as_array().map(toml_edit::Array::len).or(item.as_array_of_tables().map(|it| it.len()));
    old.len() == new.len() && (written == Some(old.len()) || (written == Some(3) && old.get(3..) == new.get(3..)))
}

/// A removed key that has a comment is kept, commented out.
fn commented_out(table: &dyn TableLike, name: &str) -> String {
    let Some((key, item)): Option<(&Key, _)> = table.get_key_value(name) else { return String::new() };
    let mut alone = DocumentMut::new();
    alone.insert_formatted(key, item.clone());
    Some(alone.to_string()).filter(|text| text.contains('#')).map_or(String::new(), |text| as_comment(&text))
}

pub fn as_comment(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("{}{line}\n", if line.starts_with('#') { "" } else { "# " })).collect()
}
