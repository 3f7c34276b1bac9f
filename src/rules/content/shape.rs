//! Reading a drawn shape.

use crate::rules::content::{Accepts, Category, Slot, check_slots};
use crate::rules::{Fault, StringEnum, limits};

/// A slot, with the number that the drawing gives it in the fill order.
struct DrawnSlot {
    number: Option<u32>,
    slot: Slot,
}

/// The slots of a drawing whose front is at the top, in fill order.
pub fn parse_shape(drawing: &str) -> Result<Vec<Slot>, Fault> {
    let mut drawn = read_slots(drawing)?;
    if drawn.is_empty() {
        return Err(Fault::new("the shape has no slots"));
    }

    // Numbered slots fill first. The rest fill from front to back, from the centre outward, and left before right.
    drawn
        .sort_by_key(|DrawnSlot { number, slot }| (number.is_none(), *number, slot.back, slot.right.abs(), slot.right));
    let slots: Vec<Slot> = drawn.into_iter().map(|drawn| drawn.slot).collect();
    check_slots(&slots)?;
    Ok(slots)
}

fn read_slots(drawing: &str) -> Result<Vec<DrawnSlot>, Fault> {
    let too_large = || Fault::new("the shape is past the limit of 4,096 slots in a formation");
    let rows: Vec<&str> = drawing.split(['\n', '\r']).filter(|row| !row.trim().is_empty()).collect();
    let width = rows.first().map_or(0, |row| row.split_whitespace().count());
    if width.max(rows.len()) > 2 * limits::SLOTS {
        return Err(too_large());
    }

    let middle_column = (width as i32 - 1) / 2;
    let middle_row = (rows.len() as i32 - 1) / 2;
    let mut drawn: Vec<DrawnSlot> = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        check_row_width(row, y + 1, width)?;
        for (x, word) in row.split_whitespace().enumerate() {
            if word == "." {
                continue;
            }
            let (accepts, number) = parse_slot(word)?;
            if number.is_some() && drawn.iter().any(|other| other.number == number) {
                let problem = format!("`{word}` has the same place in the fill order as another slot");
                return Err(Fault::new(problem).about(word));
            }

            let slot = Slot::new(x as i32 - middle_column, y as i32 - middle_row, accepts);
            drawn.push(DrawnSlot { number, slot });
            if drawn.len() > limits::SLOTS {
                return Err(too_large());
            }
        }
    }
    Ok(drawn)
}

fn check_row_width(row: &str, row_number: usize, width: usize) -> Result<(), Fault> {
    let found = row.split_whitespace().count();
    if found == width {
        return Ok(());
    }
    Err(Fault::new(format!("row {row_number} of the shape has {found} places, and the first has {width}"))
        .about(row.trim())
        .hint("put spaces between places, and `.` for each gap"))
}

/// Reads a word such as `mr2` into the categories that the slot accepts and its number in the fill order.
fn parse_slot(word: &str) -> Result<(Accepts, Option<u32>), Fault> {
    let unreadable = || {
        Fault::new(format!("`{word}` in the shape is not a slot"))
            .about(word)
            .hint("put spaces between slots. Each is some of l (lead), m (melee), r (ranged) and p (protected), then perhaps a number, as in `mr2`; `.` is a gap")
    };

    let first_digit = word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len());
    let (letters, digits) = word.split_at(first_digit);
    if letters.is_empty() {
        return Err(unreadable());
    }

    let category = |letter: char| Category::ALL.iter().copied().find(|category| category.as_str().starts_with(letter));
    let accepts = letters.chars().map(category).collect::<Option<Accepts>>().ok_or_else(unreadable)?;
    let number = if digits.is_empty() { None } else { Some(digits.parse().map_err(|_| unreadable())?) };
    Ok((accepts, number))
}
