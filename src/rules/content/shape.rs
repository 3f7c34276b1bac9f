//! Reading a drawn shape.

use crate::rules::content::{Accepts, Category, Slot, check_slots};
use crate::rules::{Fault, StringEnum, limits};

/// The slots of a drawing whose front is at the top, in fill order.
pub fn parse_shape(drawing: &str) -> Result<Vec<Slot>, Fault> {
    let rows: Vec<&str> = drawing.split(['\n', '\r']).filter(|row| !row.trim().is_empty()).collect();
    let width = rows.first().map_or(0, |row| row.split_whitespace().count());
    if width.max(rows.len()) > 2 * limits::SLOTS {
        return Err(Fault::new("the shape is past the limit of 4,096 slots in a formation"));
    }
    let middle_column = (width as i32 - 1) / 2;
    let middle_row = (rows.len() as i32 - 1) / 2;
    let mut drawn: Vec<(Option<u32>, Slot)> = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let found = row.split_whitespace().count();
        if found != width {
            return Err(Fault::new(format!(
                "row {} of the shape has {found} places, and the first has {width}",
                y + 1
            ))
            .about(row.trim())
            .hint("put spaces between places, and `.` for each gap"));
        }
        for (x, word) in row.split_whitespace().enumerate().filter(|&(_, word)| word != ".") {
            let (accepts, number) = parse_slot(word)?;
            if number.is_some() && drawn.iter().any(|(other, _)| *other == number) {
                return Err(
                    Fault::new(format!("`{word}` has the same place in the fill order as another slot")).about(word)
                );
            }
            drawn.push((number, Slot::new(x as i32 - middle_column, y as i32 - middle_row, accepts)));
            if drawn.len() > limits::SLOTS {
                return Err(Fault::new("the shape is past the limit of 4,096 slots in a formation"));
            }
        }
    }
    if drawn.is_empty() {
        return Err(Fault::new("the shape has no slots"));
    }
    drawn.sort_by_key(|(number, slot)| (number.is_none(), *number, slot.back, slot.right.abs(), slot.right));
    let slots: Vec<Slot> = drawn.into_iter().map(|(_, slot)| slot).collect();
    check_slots(&slots).map(|()| slots)
}

fn parse_slot(word: &str) -> Result<(Accepts, Option<u32>), Fault> {
    let unreadable = || {
        Fault::new(format!("`{word}` in the shape is not a slot"))
            .about(word)
            .hint("a slot is some of the letters l, m, r and p, then perhaps a number, as in `mr2`; `.` is a gap")
    };
    let (letters, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    let category = |letter: char| Category::ALL.iter().copied().find(|category| category.as_str().starts_with(letter));
    let accepts = letters.chars().map(category).collect::<Option<Accepts>>().filter(|_| !letters.is_empty());
    let number = Some(digits).filter(|digits| !digits.is_empty()).map(str::parse).transpose();
    Ok((accepts.ok_or_else(unreadable)?, number.map_err(|_| unreadable())?))
}
