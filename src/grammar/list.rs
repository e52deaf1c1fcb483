//! Several failures of one test, in one message.

/// The items of a list that is numbered `1)`, `2)` and so on, each with the lines below it.
pub fn numbered_items(text: &str) -> Vec<String> {
    let mut items = Vec::<String>::new();
    for line in text.lines() {
        let next_number = format!("{}) ", items.len() + 1);
        if let Some(start) = line.trim_start().strip_prefix(&next_number) {
            items.push(start.into());
        } else if let Some(item) = items.last_mut() {
            item.extend(["\n", line]);
        }
    }
    items
}
